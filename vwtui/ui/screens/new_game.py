"""The form for a new game, made from that game's options."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Button, Input

from vwtui.errors import UserError
from vwtui.games import TITLES, rules_of
from vwtui.match.setup import Setup
from vwtui.text import printable
from vwtui.ui import flows
from vwtui.ui.screens.dialogs import Dialog, buttons
from vwtui.ui.session import Session, new_save
from vwtui.ui.widgets.fields import SEED, OptionField
from vwtui.ui.widgets.readout import Readout


class NewGameScreen(Dialog[None]):
    AUTO_FOCUS = "#start"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "start", "Start")]

    def __init__(self, game: str) -> None:
        super().__init__(f"New game: {TITLES[game]}")
        self.rules = rules_of(game)
        self._started = False

    def compose_body(self) -> ComposeResult:
        for option in (*self.rules.options, SEED):
            yield OptionField(self.rules, option)
        yield Readout(id="problem")
        yield buttons(start="Start", cancel="Cancel")

    @on(Input.Submitted)
    @on(Button.Pressed, "#start")
    def action_start(self) -> None:
        if self._started:
            return
        try:
            options = {field.option.name: field.value for field in self.query(OptionField)}
            setup = Setup.for_person(self.rules.name, options.pop("seed"), options)
            session = Session.begin(setup, new_save(self.app.database_path, setup))
        except UserError as error:
            self.query_one("#problem", Readout).show(printable(str(error)))
        else:
            self._started = True
            self.app.follow(flows.play(self.app, session))

    @on(Button.Pressed, "#cancel")
    def cancel(self) -> None:
        self.answer(None)

"""One game's page of the Arena: its bots, those that are entered, and its settings."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from textual import events, getters, on
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList

from vwtui import grants
from vwtui.bots.entrants import bot_summary, resolve_entrants
from vwtui.game import AnyRules, Entrant, Option
from vwtui.grants import Grant
from vwtui.text import printable
from vwtui.tournament.plan import DEFAULT_GAMES, MAX_GAMES, games_help
from vwtui.ui.app import VwtuiApp
from vwtui.ui.new_game.own_bots import ask_for_own_bot
from vwtui.ui.screens.base import AppScreen
from vwtui.ui.widgets.fields import SEED, Field, OptionField

WIDE = 120


class Lineup(Horizontal):
    if TYPE_CHECKING:
        app = getters.app(VwtuiApp)

    @dataclass
    class Hinted(Message):
        text: str

    def __init__(self, rules: AnyRules) -> None:
        super().__init__(id=rules.name)
        self.rules = rules
        self._offered = list(rules.bots)
        self.bots: list[str] = []
        """The entrants, as they would be typed."""
        own = [Content.styled("Your own bot…", "italic")] if grants.allows(Grant.PROGRAMS) else []
        self._first_row = len(own)
        self._offer = OptionList(*own, *map(Content, self._offered), classes="offer")
        self._entered = OptionList(classes="entered")

    def compose(self) -> ComposeResult:
        self._offer.border_title = "Bots"
        yield self._offer
        yield self._entered
        games = Option("games", "integer", games_help(self.rules), DEFAULT_GAMES, (), 1, MAX_GAMES)
        with VerticalScroll(classes="settings", can_focus=False) as settings:
            settings.border_title = "Settings"
            for option in (games, *self.rules.options, SEED):
                if option.kind != "bot":
                    yield OptionField(self.rules, option)

    def on_mount(self) -> None:
        self._enter(list(self.rules.default_field or self._offered[-2:]))
        self._entered.highlighted = 0

    def on_resize(self) -> None:
        """Where there is the room, each bot's summary stands beside its name."""
        column = max(map(len, self._offered)) + 2
        for row, bot in enumerate(self._offered, self._first_row):
            about = self._about(bot) if self.size.width >= WIDE else ""
            prompt = Content.assemble(bot.ljust(column) if about else bot, (about, "dim"))
            self._offer.replace_option_prompt_at_index(row, prompt)

    def values(self) -> dict[str, Any]:
        """The game's options, with `games` and `seed`. Raises `UserError`."""
        return {field.option.name: field.value for field in self.query(OptionField)}

    def _enter(self, bots: list[str]) -> None:
        """Add to the end of the list. Raises `UserError`."""
        entrants = resolve_entrants(self.rules, [Entrant("", bot) for bot in [*self.bots, *bots]])
        self.bots += bots
        self._entered.set_options(Content(printable(entrant.name)) for entrant in entrants)
        self._entered.action_last()
        self._count()

    def _count(self) -> None:
        self._entered.border_title = f"Playing ({len(self.bots)})"

    @on(OptionList.OptionSelected, ".offer")
    def add(self, event: OptionList.OptionSelected) -> None:
        assert isinstance(self.screen, AppScreen)
        self.screen.run_flow(self._add(event.option_index - self._first_row))

    async def _add(self, row: int) -> None:
        if row >= 0:
            self._enter([self._offered[row]])
        elif bot := await ask_for_own_bot(self.app, self.rules):
            self._enter([bot])

    @on(OptionList.OptionSelected, ".entered")
    def withdraw(self, event: OptionList.OptionSelected) -> None:
        if event.option in self._entered.options:  # a double click may select it twice
            row = self._entered.options.index(event.option)
            del self.bots[row]
            self._entered.remove_option_at_index(row)
            self._count()
            self._hint()

    def clear(self) -> None:
        self.bots.clear()
        self._enter([])

    @on(OptionList.OptionHighlighted)
    @on(Field.Changed)
    @on(events.DescendantFocus)
    def _hint(self) -> None:
        fields = [field for field in self.query(OptionField) if field.entry.has_focus]
        if fields:
            text = fields[0].meaning.plain
        elif self._offer.has_focus:
            row = (self._offer.highlighted or 0) - self._first_row
            text = self._about(self._offered[row]) if row >= 0 else "A Python file, or any program."
            text = f"Enter adds it. {text}"
        elif self._entered.has_focus and self._entered.highlighted is not None:
            text = f"Enter removes it. {self._about(self.bots[self._entered.highlighted])}"
        elif self._entered.has_focus:
            text = "Add bots from the list on the left."
        else:
            return
        self.post_message(self.Hinted(text))

    def _about(self, bot: str) -> str:
        return bot_summary(self.rules.bots[bot]) if bot in self.rules.bots else bot

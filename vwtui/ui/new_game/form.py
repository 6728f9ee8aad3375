"""The form for a new game, made from that game's options."""

import asyncio
from pathlib import Path
from typing import Any

from textual import on, work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Button, Input

from vwtui import grants
from vwtui.errors import UserError
from vwtui.game import AnyGame, Option
from vwtui.games import TITLES, rules_of
from vwtui.grants import Grant
from vwtui.match.setup import Setup, seed_for
from vwtui.settings import maps_folder
from vwtui.text import printable
from vwtui.ui.app import VwtuiApp
from vwtui.ui.keys import bindings, with_keys
from vwtui.ui.new_game.pictures import Gallery, gallery_for, picture_for
from vwtui.ui.new_game.recent import (
    ask_for_own_bot,
    is_first_time,
    keep_choices,
    last_choices,
    own_bots,
)
from vwtui.ui.screens.dialogs import Answer, Dialog, Report, ask_until_accepted, buttons
from vwtui.ui.screens.play import brief, start_game
from vwtui.ui.widgets.fields import SEED, Field, OptionField, offer_styles, style_option
from vwtui.ui.widgets.readout import Readout

Values = dict[str, Any]


class GameForm(Dialog[Answer]):
    """A form of a game's options. Subclasses write `answer_for`, and may add `extra` rows."""

    AUTO_FOCUS = "#start"
    VERTICAL_BREAKPOINTS = [(0, "-short"), (34, "-tall")]  # noqa: RUF012
    BINDINGS = bindings("form")

    def __init__(
        self, game: str, heading: str, start: str = "Start", extra: tuple[Option, ...] = ()
    ) -> None:
        super().__init__(f"{heading}: {TITLES[game]}")
        self.rules, self._start = rules_of(game), start
        self._seed = seed_for(self.rules, None)
        """The seed to use if none is typed, so that the game is the one in the picture."""
        last, bots = last_choices(game), own_bots(self.rules)
        self.picture, self.gallery = picture_for(game), gallery_for(game, last)
        self.set_class(self.gallery is not None, "-pictured")
        options = [*extra, *self.rules.options, SEED]
        if self.rules.styles:
            options.insert(
                [each.kind for each in options].index("bot") + 1, style_option(self.rules)
            )
        self.fields = {
            option.name: OptionField(self.rules, option, last.get(option.name), bots)
            for option in options
            if option.name not in (self.gallery.OPTIONS if self.gallery else ())
            and (option.kind != "path" or grants.allows(Grant.PATHS))
        }
        self._bot_field = next((f for f in self.fields.values() if f.option.kind == "bot"), None)
        self._caption, self._hint = Readout(id="caption"), Readout(id="meaning")
        self._problem = ""

    def make_setup(self, values: Values) -> Setup:
        """Makes the setup from every field's value. It may run in a thread."""
        options = {option.name: values.get(option.name) for option in self.rules.options}
        return Setup.for_person(self.rules.name, values["seed"], options)

    def answer_for(self, setup: Setup, values: Values) -> Answer:
        """Returns the dialog's answer. It may raise `UserError`, which the form shows."""
        raise NotImplementedError

    def compose_body(self) -> ComposeResult:
        labels = {"start": self._start}
        if self.gallery and self.picture:
            with Horizontal(id="choices"):
                yield Vertical(*self.fields.values(), id="fields")
                yield Vertical(self.picture, self._caption)
            yield self.gallery
            labels["shuffle"] = "Shuffle"
            if grants.allows(Grant.PATHS):
                labels["file"] = "Map file…"
        else:
            yield from self.fields.values()
        if grants.allows(Grant.PROGRAMS) and self._bot_field:
            labels["bot"] = "Own bot…"
        yield self._hint
        yield buttons(**labels, cancel="Cancel")

    def on_mount(self) -> None:
        self._fit_fields_to_map()

    def values(self) -> Values:
        """Returns every option's value. Raises `UserError`."""
        values = {name: field.value for name, field in self.fields.items() if not field.disabled}
        if values["seed"] is None:
            values["seed"] = self._seed
        if (bot := self._bot_field) and values.get("style") in self.rules.styles_of(bot.value):
            values[bot.key] += f":{values['style']}"
        if self.gallery:
            self.gallery.follow(values["seed"], values)
            values |= self.gallery.values
        return values

    def _deal(self, values: Values) -> tuple[Setup, AnyGame]:
        setup = self.make_setup(values)
        return setup, self.rules.new(setup.seed, setup.settings, setup.names)

    @on(Gallery.Changed)
    def _map_chosen(self) -> None:
        chosen = self.gallery.values if self.gallery else {}
        for field in self.fields.values():
            if chosen.get(field.option.default_from or ""):
                field.reset()  # or a choice from an earlier game would overrule the map's own
        self._fit_fields_to_map()

    def _fit_fields_to_map(self) -> None:
        for name, field in self.fields.items():
            if self.gallery:
                field.disabled = name in self.gallery.fixed
                field.beside = self.gallery.values
            field.consider_others()
        self._preview()

    def on_field_changed(self, event: Field.Changed) -> None:
        """Picking a style picks the level on show too, in place of a map's own bots."""
        if self._bot_field and event.field.key == "style":
            self._bot_field.choose_bot(self._bot_field.entry.value)

    @on(Field.Changed)
    def _preview(self) -> None:
        if self._bot_field and "style" in self.fields:
            offer_styles(self.fields["style"], self.rules, self._bot_field.entry.value)
        self._complain("")
        if self.picture:
            self._draw()

    @work(exclusive=True, group="picture")
    async def _draw(self) -> None:
        assert self.picture
        try:
            setup, game = await asyncio.to_thread(self._deal, self.values())
        except UserError as error:
            self.picture.show(None)
            self._caption.show()
            self._complain(error)
        else:
            self.picture.show(game)
            self._caption.show(printable(self.picture.describe(setup, game)))
            if self._bot_field:
                self._bot_field.follow(setup)

    def _complain(self, problem: object) -> None:
        self._problem = str(problem).replace(":\n  ", ": ").replace("\n  ", "; ")
        self._explain()

    def on_descendant_focus(self) -> None:
        self._explain()

    def _explain(self) -> None:
        """Show the problem, or else, beside a gallery, the meaning of the focused row."""
        field = next((field for field in self.fields.values() if field.entry.has_focus), None)
        if self._problem:
            self._hint.show(Content.styled(printable(self._problem), "$text-error"))
        elif self.gallery:
            self._hint.show(field.meaning if field else printable(self.gallery.meaning()))
        else:
            self._hint.show()

    @on(Input.Submitted)
    @on(Button.Pressed, "#start")
    def action_start(self) -> None:
        try:
            values = self.values()
            answer = self.answer_for(self._deal(values)[0], values)
        except UserError as error:
            self._complain(error)
            return
        typed = {name: field.typed for name, field in self.fields.items() if name != "seed"}
        keep_choices(self.rules.name, typed | (self.gallery.values if self.gallery else {}))
        self.answer(answer)

    @on(Button.Pressed, "#shuffle")
    def _shuffle(self) -> None:
        self._seed = seed_for(self.rules, None)
        self.fields["seed"].reset()
        self._preview()

    @on(Button.Pressed, "#file")
    @work
    async def _ask_for_map(self) -> None:
        prompt = f"A map or mission in TOML. Those in {maps_folder()} are always offered."
        if self.gallery and self.is_active:  # a double click asks twice
            await ask_until_accepted(self.app, "Map file", prompt, self.gallery.add_file)
            self.query_one("#start").focus()

    @on(Button.Pressed, "#bot")
    @work
    async def _ask_for_bot(self) -> None:
        if self._bot_field and self.is_active:
            if bot := await ask_for_own_bot(self.app, self.rules):
                self._bot_field.choose_bot(bot, own_bots(self.rules))
            self.query_one("#start").focus()


class NewGameScreen(GameForm[Setup]):
    def __init__(self, game: str) -> None:
        super().__init__(game, "New game")

    def answer_for(self, setup: Setup, values: Values) -> Setup:
        return setup


async def start_new_game(app: VwtuiApp, game: str) -> None:
    """Asks for the settings and starts the game. The first time, it shows the game's `goal.txt`."""
    goal, is_first = Path(__file__).parents[1] / game / "goal.txt", is_first_time(game)
    if setup := await app.push_screen_wait(NewGameScreen(game)):
        await start_game(app, setup)
        await brief(app, setup)
        if is_first and goal.exists():
            words = Content(with_keys(goal.read_text(encoding="utf-8").strip()))
            await app.push_screen(Report(TITLES[game], words, play="Play"))

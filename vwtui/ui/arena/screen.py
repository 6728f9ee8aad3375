"""The Arena's first screen: a page of bots and settings for each game."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events, getters, on
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.types import CSSPathType
from textual.widgets import Button, ContentSwitcher, Label, OptionList

from vwtui import grants
from vwtui.bots import confinement
from vwtui.bots.entrants import bot_summary, resolve_entrants
from vwtui.errors import UserError
from vwtui.game import AnyRules, Entrant, Option
from vwtui.games import TITLES, rules_of
from vwtui.grants import Grant
from vwtui.match.setup import Setup
from vwtui.text import printable
from vwtui.tournament.plan import DEFAULT_GAMES, MAX_GAMES, Plan, games_help
from vwtui.ui.app import VwtuiApp
from vwtui.ui.arena.tournament import TournamentScreen
from vwtui.ui.keys import bindings
from vwtui.ui.new_game.recent import ask_for_own_bot
from vwtui.ui.screens.base import AppScreen, KeyBar
from vwtui.ui.screens.dialogs import FORMS_CSS, buttons, confirm
from vwtui.ui.screens.play import start_game
from vwtui.ui.widgets.fields import SEED, Chooser, Field, OptionField
from vwtui.ui.widgets.readout import Readout

WIDE = 120

_GAMES = {title: game for game, title in TITLES.items()}


class Lineup(Horizontal):
    """One game's page: its bots, those that are entered, and its settings."""

    if TYPE_CHECKING:
        app = getters.app(VwtuiApp)

    @dataclass
    class Hinted(Message):
        text: str

    def __init__(self, rules: AnyRules) -> None:
        super().__init__(id=rules.name)
        self.rules = rules
        self._offered = list(rules.offered_bots({}))
        self.bots: list[str] = []
        """The entrants, as they would be typed."""
        self._first_row = int(grants.allows(Grant.PROGRAMS))
        """The row of the first bot. Above it there may be one for the player's own."""
        self._offer = OptionList(classes="offer")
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
        self._list_bots()
        self._enter(list(self.rules.default_field or self._offered[-2:]))
        self._entered.highlighted = 0

    def on_field_changed(self) -> None:
        """The settings decide which bots are offered. A lineup that is untouched follows them."""
        if self.rules.opponents is None:  # the offer is fixed, and `settings` may read files
            return
        with suppress(UserError):  # a field is half typed
            settings = self.rules.settings(self.values(), None)
            if (offered := list(self.rules.offered_bots(settings))) != self._offered:
                is_untouched, self._offered = self.bots == self._offered[-2:], offered
                self._list_bots()
                if is_untouched:
                    self.bots.clear()
                    self._enter(offered[-2:])

    @property
    def _listed(self) -> list[str]:
        styled = (f"{bot}:{style}" for bot in self._offered for style in self.rules.styles_of(bot))
        return [*self._offered, *styled]

    @on(events.Resize)
    def _list_bots(self) -> None:
        """List the bots on offer, each with its summary if there is room."""
        rows = [Content.styled("Your own bot…", "italic")] * self._first_row
        column, highlighted = max(map(len, self._listed)) + 2, self._offer.highlighted
        for bot in self._listed:
            about = self._about(bot) if self.size.width >= WIDE else ""
            rows.append(Content.assemble(bot.ljust(column) if about else bot, (about, "dim")))
        self._offer.set_options(rows).highlighted = highlighted or 0

    def values(self) -> dict[str, Any]:
        """Returns the game's options, with `games` and `seed`. Raises `UserError`."""
        return {field.option.name: field.value for field in self.query(OptionField)}

    def _enter(self, bots: list[str]) -> None:
        """Add `bots` to the entrants. Raises `UserError`."""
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
            self._enter([self._listed[row]])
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
            text = self._about(self._listed[row]) if row >= 0 else "A Python file, or any program."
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


class ArenaScreen(AppScreen):
    CSS_PATH: ClassVar[CSSPathType] = [FORMS_CSS, "arena.tcss"]
    AUTO_FOCUS = "#field-game Chooser"
    BINDINGS = bindings("arena")
    DEFAULT_CLASSES = "-wide-only -crowded"

    def __init__(self) -> None:
        super().__init__()
        self._game = Field("game", "Game", entry=Chooser(list(_GAMES)))
        self._pages = ContentSwitcher()
        self._hint = Readout(id="hint")

    def compose(self) -> ComposeResult:
        yield Label("Arena", classes="heading")
        yield self._game
        yield self._pages
        more = {"tournament": "Run a tournament"} if grants.allows(Grant.PROGRAMS) else {}
        yield buttons(watch="Watch a match", **more)
        yield self._hint
        yield KeyBar()

    async def on_mount(self) -> None:
        self._hint.show("Pick a game with ← →, then Tab to its bots.")
        await self._turn_page()

    async def on_field_changed(self, event: Field.Changed) -> None:
        if event.field is self._game:
            await self._turn_page()

    async def _turn_page(self) -> None:
        game = _GAMES[self._game.entry.value]
        if not self._pages.query_children(f"#{game}"):
            await self._pages.add_content(Lineup(rules_of(game)))
        self._pages.current = game

    @property
    def lineup(self) -> Lineup:
        return self._pages.query_one(f"#{self._pages.current}", Lineup)

    def on_lineup_hinted(self, event: Lineup.Hinted) -> None:
        self._hint.show(printable(event.text))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "tournament" or grants.allows(Grant.PROGRAMS)

    def action_clear(self) -> None:
        self.lineup.clear()

    @on(Button.Pressed, "#watch")
    def action_watch(self) -> None:
        self.run_flow(self._start(tournament=False))

    @on(Button.Pressed, "#tournament")
    def action_tournament(self) -> None:
        self.run_flow(self._start(tournament=True))

    async def _start(self, *, tournament: bool) -> None:
        game, bots = self.lineup.rules.name, self.lineup.bots
        if not bots:
            raise UserError("Nobody is playing: add bots from the list on the left.")
        options = self.lineup.values()
        games, seed = options.pop("games") or DEFAULT_GAMES, options.pop("seed")
        if tournament:
            if plan := await self._with_consent(Plan.make(game, bots, games, seed, options)):
                await self.app.push_screen(TournamentScreen(plan))
        else:
            setup = Setup.for_bots(game, seed, options, bots)
            await start_game(self.app, setup, saved=False, paused=False)

    async def _with_consent(self, plan: Plan) -> Plan | None:
        """Where outside bots cannot be confined, asks whether to run them. Returns None on a no."""
        if not (plan.setup.outside_bots and (why := confinement.obstacle())):
            return plan
        question = f"This system cannot confine bots ({why}), so they would have all your rights."
        if await confirm(self.app, "Run them unconfined?", question, "Run them"):
            return replace(plan, limits=replace(plan.limits, confine=False))
        return None

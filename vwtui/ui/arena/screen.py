"""The Arena's first screen: a page for each game, and what to do with its bots."""

from dataclasses import replace
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.types import CSSPathType
from textual.widgets import Button, ContentSwitcher, Label

from vwtui import grants
from vwtui.bots import confinement
from vwtui.errors import UserError
from vwtui.games import TITLES, rules_of
from vwtui.grants import Grant
from vwtui.match.setup import Setup
from vwtui.text import printable
from vwtui.tournament.plan import DEFAULT_GAMES, Plan
from vwtui.ui.arena.lineup import Lineup
from vwtui.ui.arena.tournament import TournamentScreen
from vwtui.ui.keys import bindings
from vwtui.ui.screens.base import AppScreen
from vwtui.ui.screens.dialogs import FORMS_CSS, Confirm, buttons
from vwtui.ui.screens.play import start_game
from vwtui.ui.widgets.fields import Chooser, Field
from vwtui.ui.widgets.key_bar import KeyBar
from vwtui.ui.widgets.readout import Readout

_GAMES = {title: game for game, title in TITLES.items()}


class ArenaScreen(AppScreen):
    CSS_PATH: ClassVar[CSSPathType] = [FORMS_CSS, "arena.tcss"]
    AUTO_FOCUS = "#field-game Chooser"
    BINDINGS = bindings("arena")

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
        """Where outside bots cannot be confined, they play only on a yes."""
        if not (plan.setup.outside_bots and (why := confinement.obstacle())):
            return plan
        question = f"This system cannot confine bots ({why}), so they would have all your rights."
        dialog = Confirm("Run them unconfined?", question, "Run them", asked=True)
        if await self.app.push_screen_wait(dialog):
            return replace(plan, limits=replace(plan.limits, confine=False))
        return None

"""Trying out the map that is being edited: by playing it, or by having bots play it."""

from dataclasses import dataclass
from functools import partial

from textual import work
from textual.content import Content
from textual.message import Message

from vwtui.bots.entrants import resolve_entrants
from vwtui.errors import UserError
from vwtui.games.virus.definition import RULES
from vwtui.games.virus.editing.draft import Draft
from vwtui.games.virus.maps.mapfile import parse_map
from vwtui.games.virus.setup import map_settings
from vwtui.live.game import LiveGame
from vwtui.match.setup import Setup
from vwtui.rng import fresh_seed
from vwtui.text import counted
from vwtui.tournament.background import Background
from vwtui.tournament.virus import (
    FEWEST_FOR_A_VERDICT,
    Findings,
    Played,
    even_bot_for,
    play_games,
    runner_for,
)
from vwtui.ui.app import VwtuiApp
from vwtui.ui.keys import bindings, with_keys
from vwtui.ui.screens.dialogs import Report
from vwtui.ui.screens.game import leave_game
from vwtui.ui.screens.play import PlayScreen, show_game
from vwtui.ui.themes import MUTED, palette_of
from vwtui.ui.virus.campaign.words import GOLD, show_briefing
from vwtui.ui.virus.looks import colour_of
from vwtui.ui.widgets.readout import Panel


class TryOutScreen(PlayScreen):
    """A game that is not saved, and leads back to the editor."""

    BINDINGS = bindings("play.leave", description="Editor")

    def caption(self) -> Content:
        return Content.styled("Trying out", MUTED)

    async def finish(self) -> None:
        match await self.ask_what_next(self.end_report(edit="Editor", again="Again")):
            case "edit":
                await leave_game(self.app)
            case "again":
                await try_out(self.app, self.live.setup)


async def try_out(app: VwtuiApp, setup: Setup) -> None:
    await show_game(app, TryOutScreen(LiveGame(setup, None)))
    await show_briefing(app)


def setup_for(draft: Draft) -> Setup:
    """A mission is played as in a campaign, and a plain map as New game would play it."""
    if draft.objective:
        return Setup.for_mission(RULES.name, draft.document)
    settings = map_settings(parse_map(draft.document)) | {"ticks": draft.rule_set.person_ticks}
    entrants = resolve_entrants(RULES, RULES.lineup({}, settings))
    return Setup(RULES.name, fresh_seed(), settings, entrants)


def _as_played(draft: Draft) -> object:
    """The map without its words and stars, which change no game."""
    return draft.as_mission().document | dict.fromkeys(("name", "briefing", "hints", "par"))


class BotsPanel(Panel):
    """What the bots have found so far, updated as their games come in."""

    @dataclass
    class Heard(Message):
        trial: Background[Played]
        news: Played | UserError

    def __init__(self) -> None:
        super().__init__("Bots", id="bots")
        self._trial: Background[Played] | None = None
        self._found: Findings | None = None
        self.running = False
        self._draft = Draft()

    @property
    def findings(self) -> Findings | None:
        """What the bots found, unless the map has changed since."""
        found = self._found
        return found if found and _as_played(found.draft) == _as_played(self._draft) else None

    def start(self) -> None:
        self.stop()
        self._trial = Background("the bots' process", partial(play_games, self._draft), polite=True)
        self._found, self.running = Findings(self._draft), True
        self._listen(self._trial)

    def stop(self) -> None:
        self.running = False
        if self._trial:
            self._trial.cancel()

    def on_unmount(self) -> None:
        self.stop()

    async def on_click(self) -> None:
        await self.run_action("screen.bots")

    @work(thread=True)
    def _listen(self, trial: Background[Played]) -> None:
        try:
            for game in trial.records():
                self.post_message(self.Heard(trial, game))
        except UserError as error:
            self.post_message(self.Heard(trial, error))

    def on_bots_panel_heard(self, event: Heard) -> None:
        if event.trial is not self._trial or not self._found:
            return
        if isinstance(event.news, UserError):
            self.stop()
            self.notify(str(event.news), severity="error", markup=False)
        else:
            self._found.add(event.news)
            self.running &= self._found.games < self._found.planned
        self.follow(self._draft)

    def follow(self, draft: Draft) -> None:
        self._draft, found = draft, self._found
        if found is None:
            offer = with_keys("{editor.bots} has bots play it,\nto see if it is fair.")
            self.show(Content.styled(offer, MUTED))
            return
        games = found.games
        count = f"{games} of {found.planned}" if self.running else counted(games, "game")
        self.retitle(f"Bots: {count}" if self.findings else "Bots: before a change")
        self.show(self._shares(found, short=True), _verdict(found, self.running), _stars(found, 3))

    def _shares(self, found: Findings, *, short: bool) -> Content:
        palette, teams = palette_of(self.app), found.draft.teams
        initials = short and len(teams) > 2
        return Content(" " if initials else "  ").join(
            Content.styled(
                f"{team[0] if initials else team} {found.wins[team] / (found.decided or 1):.0%}",
                colour_of(team, palette),
            )
            for team in teams
        )

    def report(self, found: Findings) -> Report:
        even = (
            f"The bot {even_bot_for(found.draft)} played every seat in "
            f"{counted(found.wins.total(), 'game')}, with {counted(found.wins[None], 'draw')}. "
            "Shares of the wins:"
        )
        runs = (
            f"\nThe bot {runner_for(found.draft)} played Red against your opponents, "
            f"and won {len(found.won_runs)} of {len(found.runs)}."
        )
        lines = [Content(even), self._shares(found, short=False), _verdict(found, self.running)]
        lines += [Content(runs), _stars(found, 3), _stars(found, 2)] if found.runs else []
        choices = {"close": "Close", "stars": "Use for the stars", "again": "Start again"}
        if self.running:
            choices["stop"] = "Stop"
            del choices["again"]
        if found.par is None:
            del choices["stars"]
        return Report("What the bots found", Content("\n").join(lines), **choices)


def _verdict(found: Findings, running: bool) -> Content:
    if found.decided < FEWEST_FOR_A_VERDICT:
        drawn = found.wins[None] > found.decided
        return Content.styled("Most games are drawn" if drawn else "Too soon to say", MUTED)
    if team := found.favoured:
        return Content.styled(f"It favours {team}", "bold $text-warning")
    if running:
        return Content.styled("Fair so far", MUTED)
    return Content.styled("✓ It looks fair", "bold $text-success")


def _stars(found: Findings, stars: int) -> Content:
    if (par := found.par) is None:
        return Content.styled("Red has won no run" if found.runs and stars == 3 else "", MUTED)
    figure = par.three if stars == 3 else par.two
    survive = found.draft.objective == "survive"
    needed = f"with {counted(figure, 'cell')}" if survive else f"by tick {figure:,}"
    return Content.assemble(("★" * stars, GOLD), f" {needed}")

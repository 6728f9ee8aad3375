"""Playing the map that is being edited. The game is not saved, and leads back to the editor."""

from textual.content import Content

from vwtui.bots.entrants import resolve_entrants
from vwtui.games.virus.campaigns.mission import Mission
from vwtui.games.virus.definition import RULES
from vwtui.games.virus.editing.draft import Draft
from vwtui.games.virus.maps.mapfile import parse_map
from vwtui.games.virus.setup import map_settings
from vwtui.live.game import LiveGame
from vwtui.match.setup import Setup
from vwtui.rng import fresh_seed
from vwtui.ui.app import VwtuiApp
from vwtui.ui.keys import bindings
from vwtui.ui.screens.dialogs import Report
from vwtui.ui.screens.game import leave_game
from vwtui.ui.screens.play import PlayScreen, show_game
from vwtui.ui.themes import MUTED
from vwtui.ui.virus.campaign import words


class TryOutScreen(PlayScreen):
    BINDINGS = bindings("play.leave", description="Editor")

    def on_mount(self) -> None:
        self.call_after_refresh(lambda: self.run_flow(self._brief()))

    async def _brief(self) -> None:
        mission = Mission.played_with(self.live.setup.settings)
        if mission and mission.briefing:
            body = words.briefing(mission, self.live.setup)
            await self.app.push_screen_wait(Report(mission.name, body, start="Start"))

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


def setup_for(draft: Draft) -> Setup:
    """A mission is played as in a campaign, and a plain map as New game would play it."""
    if draft.objective:
        return Setup.for_mission(RULES.name, draft.document)
    settings = map_settings(parse_map(draft.document)) | {"ticks": draft.rule_set.person_ticks}
    entrants = resolve_entrants(RULES, RULES.lineup({}, settings))
    return Setup(RULES.name, fresh_seed(), settings, entrants)

"""A campaign's mission being played. It ends in stars, and leads back to the path."""

from functools import partial

from vwtui.files import naming
from vwtui.games.virus.campaigns.mission import Mission
from vwtui.games.virus.definition import RULES
from vwtui.games.virus.rules.battle import Battle
from vwtui.live.game import LiveGame
from vwtui.match.setup import Setup
from vwtui.store.campaigns import NOT_BEGUN, Attempt, Campaign, StoredMission
from vwtui.store.names import stem_of
from vwtui.store.writer import SaveWriter
from vwtui.text import printable, quoted
from vwtui.ui.app import VwtuiApp
from vwtui.ui.keys import bindings
from vwtui.ui.screens.base import flow
from vwtui.ui.screens.dialogs import Report
from vwtui.ui.screens.game import EndReport
from vwtui.ui.screens.play import PlayScreen, show_game
from vwtui.ui.virus.campaign import words
from vwtui.ui.virus.campaign.finding import begin_campaign, missions_of


class MissionScreen(PlayScreen):
    BINDINGS = (
        bindings("play.save_as", show=False)
        + bindings("mission")
        + bindings("play.leave", description="Campaign")
    )

    def __init__(self, live: LiveGame, mission: Mission, campaign: Campaign, index: int) -> None:
        super().__init__(live)
        self.mission, self.campaign, self.index = mission, campaign, index

    async def finish(self) -> None:
        battle, app = self.live.game, self.app
        assert isinstance(battle, Battle) and battle.outcome
        last = self.index == len(self.campaign.missions) - 1
        if not self.mission.stars(battle):
            heading, tone = "Mission failed", "bad"
            choices = {"retry": "Retry", "rewind": "Rewind", "path": "Campaign"}
        elif last:
            heading, tone = "Campaign complete", "good"
            choices = {"path": "Campaign", "retry": "Retry", "replay": "Replay"}
        else:
            heading, tone = "Mission complete", "good"
            choices = {"next": "Next", "retry": "Retry", "replay": "Replay", "path": "Campaign"}
        verdict = words.result(self.mission, battle, battle.outcome.reason)
        match await self.ask_what_next(EndReport(heading, verdict, self.board, tone, **choices)):
            case "next":
                await app.go("virus.campaign.screen:brief_next", self.campaign, self.index + 1)
            case "retry":
                await start_mission(app, self.campaign, self.index)
            case "rewind":
                await self.rewind()
            case "replay":
                await self.open_replay(None)
            case "path":
                await self._back_to_path()

    def action_leave(self) -> None:
        self.run_flow(self._back_to_path())

    async def _back_to_path(self) -> None:
        await self.app.go("virus.campaign.screen:back_to_path", self.campaign, self.index)

    @flow
    async def action_briefing(self) -> None:
        heading = f"{self.index + 1}. {self.mission.name}"
        body = words.briefing(self.mission, self.live.setup)
        report = Report(heading, body, close="Go on", restart="Restart")
        if await self.app.push_screen_wait(report) == "restart":
            await start_mission(self.app, self.campaign, self.index)


def playable(stored: StoredMission) -> tuple[Mission, Setup]:
    with naming(f"The mission {quoted(stored.key)} cannot be played"):
        return Mission.of(stored.document), Setup.for_mission(RULES.name, stored.document)


async def start_mission(app: VwtuiApp, campaign: Campaign, index: int) -> None:
    """Start a try as a save of its own, so that an earlier try can still be replayed."""
    stored = campaign.missions[index]
    mission, setup = playable(stored)
    if campaign.info.id == NOT_BEGUN:
        campaign = await app.in_store(begin_campaign, None, missions_of(campaign))
    name = stem_of(printable(mission.name).strip()) or campaign.info.name
    attempt = Attempt(campaign.info.id, stored.key)
    live = LiveGame(setup, partial(SaveWriter, app.database, setup, name, attempt=attempt))
    await show_game(app, MissionScreen(live, mission, campaign, index))

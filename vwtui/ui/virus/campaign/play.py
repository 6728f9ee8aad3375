"""A campaign's mission being played. It ends in stars, and leads back to the path."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from vwtui.games.virus.campaigns.mission import Mission
from vwtui.games.virus.rules.battle import Battle
from vwtui.live.game import LiveGame
from vwtui.store.campaigns import Campaign
from vwtui.ui.screens.dialogs import Report
from vwtui.ui.screens.play import PlayScreen
from vwtui.ui.virus.campaign import words
from vwtui.ui.virus.campaign.places import BackToPath, StartMission


class MissionScreen(PlayScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "save_as", "Save as", show=False, id="play.save_as"),
        Binding("i", "briefing", "Briefing", id="mission.briefing"),
        Binding("m", "leave", "Campaign", id="play.leave"),
    ]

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
        body = Content("\n\n").join([verdict, self.board.summary()])
        match await self.ask_what_next(Report(heading, body, tone, **choices)):
            case "next":
                await app.go(BackToPath(self.campaign, self.index + 1, briefed=True))
            case "retry":
                await app.go(StartMission(self.campaign, self.index))
            case "rewind":
                await self.rewind()
            case "replay":
                await self.open_replay(None)
            case "path":
                await app.go(BackToPath(self.campaign, self.index))

    def action_leave(self) -> None:
        self.go(BackToPath(self.campaign, self.index))

    def action_briefing(self) -> None:
        self.run_flow(self._brief_again())

    async def _brief_again(self) -> None:
        heading = f"{self.index + 1}. {self.mission.name}"
        body = words.briefing(self.mission, self.live.setup)
        report = Report(heading, body, close="Go on", restart="Restart")
        if await self.app.push_screen_wait(report) == "restart":
            await self.app.go(StartMission(self.campaign, self.index))

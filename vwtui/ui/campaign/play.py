"""A campaign's mission being played. It ends in stars, and leads back to the path."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from vwtui.games.virus.battle import Battle
from vwtui.games.virus.mission import Mission
from vwtui.store.campaigns import Campaign
from vwtui.ui.campaign import flows, words
from vwtui.ui.screens.dialogs import Report
from vwtui.ui.screens.play import PlayScreen
from vwtui.ui.session import Session


class MissionScreen(PlayScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "save_as", "Save as", show=False),
        Binding("i", "briefing", "Briefing"),
        Binding("m", "leave", "Campaign"),
    ]

    def __init__(self, session: Session, mission: Mission, campaign: Campaign, index: int) -> None:
        super().__init__(session, paused=True)
        self.mission, self.campaign, self.index = mission, campaign, index

    async def finish(self) -> None:
        battle, app = self.match.game, self.app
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
        match await app.push_screen_wait(Report(heading, body, tone, **choices)):
            case "next":
                await flows.leave_mission(app, self.campaign, self.index + 1, briefed=True)
            case "retry":
                await flows.start(app, self.campaign, self.index)
            case "rewind":
                self.action_rewind()
            case "replay":
                await self.open_replay(None)
            case "path":
                self.action_leave()

    def action_leave(self) -> None:
        self.app.follow(flows.leave_mission(self.app, self.campaign, self.index))

    def action_briefing(self) -> None:
        self.app.follow(self._brief_again())

    async def _brief_again(self) -> None:
        heading = f"{self.index + 1}. {self.mission.name}"
        body = words.briefing(self.mission, self.match.setup)
        report = Report(heading, body, close="Go on", restart="Restart")
        if await self.app.push_screen_wait(report) == "restart":
            await flows.start(self.app, self.campaign, self.index)

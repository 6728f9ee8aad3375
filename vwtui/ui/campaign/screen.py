"""The campaign screen: the path, and the mission that is chosen on it."""

from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Footer

from vwtui.errors import UserError
from vwtui.games.virus.mission import Mission
from vwtui.games.virus.rules import RULES
from vwtui.store.campaigns import MAX_STARS, Campaign, StoredMission
from vwtui.text import printable
from vwtui.ui.campaign import flows, shelf, words
from vwtui.ui.campaign.path import CampaignPath, Stop
from vwtui.ui.screens.base import AppScreen
from vwtui.ui.themes import MUTED
from vwtui.ui.widgets.readout import Panel, Readout


def _name_of(stored: StoredMission) -> str:
    return str(stored.document.get("name") or stored.key)[:200]


class CampaignScreen(AppScreen):
    DEFAULT_CSS = Path(__file__).with_suffix(".tcss").read_text(encoding="utf-8")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "shelf", "Campaigns"),
        Binding("question_mark", f"app.help('{RULES.name}')", "Help"),
        Binding("escape,m", "app.back", "Menu"),
    ]

    def __init__(self, campaign: Campaign, chosen: int) -> None:
        super().__init__()
        self.campaign = campaign
        self.path = CampaignPath()
        self.path.chosen = chosen
        self._heading, self._tally = Readout(id="name"), Readout(id="tally")
        self._detail = Panel("", id="detail")

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._tally, self.path, self._detail)
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.show(self.campaign, self.path.chosen)

    def show(self, campaign: Campaign, chosen: int) -> None:
        self.campaign, info = campaign, campaign.info
        title = "" if info.title == info.name else f"  {printable(info.title)}"
        self._heading.show(Content.assemble((printable(info.name), "bold"), (title, MUTED)))
        self._tally.show(
            Content.assemble(
                f"{info.won} of {info.mission_count} won  ",
                (f"★ {info.stars}/{info.mission_count * MAX_STARS}", f"bold {words.GOLD}"),
            )
        )
        self.path.stops = [Stop(_name_of(m), m.stars, m.unlocked) for m in campaign.missions]
        self.path.choose(chosen)

    def on_campaign_path_moved(self) -> None:
        index, missions = self.path.chosen, self.campaign.missions
        stored, under_way = missions[index], self.campaign.info.under_way
        self._detail.retitle(f"{index + 1}. {printable(_name_of(stored))}")
        if not stored.unlocked:
            before = printable(_name_of(missions[index - 1]))
            self._detail.show(Content.styled(f"Locked. Win {before} to open it.", MUTED))
            return
        try:
            mission = Mission.of(stored.document)
        except UserError as error:
            self._detail.show(Content.styled(f"It cannot be played: {error}", "$text-error"))
            return
        if under_way and under_way.key == stored.key:
            state = f"Under way at tick {under_way.tick:,}. Enter goes on."
        elif stored.stars:
            best = "" if mission.objective.kind == "survive" else f" at tick {stored.best_ticks}"
            state = f"Won{best}. Enter plays it again."
        else:
            state = "Press Enter, or click it, for the briefing."
        lines = words.goal_line(mission), words.par_line(mission)
        self._detail.show(*lines, Content.styled(state, "$text-accent"))

    def on_campaign_path_picked(self, event: CampaignPath.Picked) -> None:
        if self.is_active and self.campaign.missions[event.index].unlocked:
            self.app.follow(flows.brief(self.app, self.campaign, event.index))

    def action_shelf(self) -> None:
        self.app.follow(shelf.browse(self))

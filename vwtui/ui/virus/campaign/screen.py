"""The campaign screen: the path, and the mission that is chosen on it."""

from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from vwtui.errors import UserError
from vwtui.games.virus.campaigns.campaign import AIRBORNE, OUTBREAK, TITLES, built_in
from vwtui.games.virus.campaigns.mission import Mission
from vwtui.games.virus.definition import RULES
from vwtui.store.campaigns import MAX_STARS, Campaign, StoredMission
from vwtui.store.transfer import copy_campaign
from vwtui.text import printable, quoted
from vwtui.ui.keys import key_of
from vwtui.ui.screens.base import AppScreen
from vwtui.ui.screens.dialogs import ask_for_name
from vwtui.ui.themes import MUTED
from vwtui.ui.virus.campaign import words
from vwtui.ui.virus.campaign.path import CampaignPath, Stop
from vwtui.ui.virus.campaign.places import Briefing, CampaignOn, Campaigns
from vwtui.ui.virus.campaign.updates import can_update, offer_update
from vwtui.ui.widgets.key_bar import KeyBar
from vwtui.ui.widgets.readout import Panel, Readout


def _name_of(stored: StoredMission) -> str:
    return str(stored.document.get("name") or stored.key)[:200]


class CampaignScreen(AppScreen):
    DEFAULT_CSS = Path(__file__).with_suffix(".tcss").read_text(encoding="utf-8")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "save_as", "Save as", id="campaign.save_as"),
        Binding("c", "campaigns", "Campaigns", id="campaign.campaigns"),
        Binding("a", "airborne", "Try Airborne", id="campaign.airborne"),
        Binding("o", "outbreak", "Outbreak", id="campaign.outbreak"),
        Binding("u", "update", "Update", id="campaign.update"),
        Binding("question_mark", f"help('{RULES.name}')", "Help", id="campaign.help"),
        Binding("escape,m", "back", "Back", id="campaign.back"),
    ]

    def __init__(self, campaign: Campaign, chosen: int | None) -> None:
        super().__init__()
        self.campaign = campaign
        self._can_update = False
        self.path = CampaignPath()
        self.path.chosen = campaign.next_to_play if chosen is None else chosen
        self._heading, self._tally = Readout(id="name"), Readout(id="tally")
        self._detail = Panel("", id="detail")

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._tally, self.path, self._detail)
        yield KeyBar()

    def on_mount(self) -> None:
        self.show(self.campaign, self.path.chosen)

    def show(self, campaign: Campaign, chosen: int | None = None) -> None:
        self.campaign, info = campaign, campaign.info
        self._can_update = can_update(campaign)
        self.refresh_bindings()
        title = "" if info.title == info.name else f"  {printable(info.title)}"
        self._heading.show(Content.assemble((printable(info.name), "bold"), (title, MUTED)))
        self._tally.show(
            Content.assemble(
                f"{info.standing}  ",
                (f"★ {info.stars}/{info.mission_count * MAX_STARS}", f"bold {words.GOLD}"),
            )
        )
        self.path.stops = [Stop(_name_of(m), m.stars, m.unlocked) for m in campaign.missions]
        self.path.choose(campaign.next_to_play if chosen is None else chosen)

    def on_campaign_path_moved(self) -> None:
        index, missions = self.path.chosen, self.campaign.missions
        stored = missions[index]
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
        play = key_of("campaign.play")
        if under_way := self.campaign.info.try_at(stored.key):
            state = f"Under way at tick {under_way.tick:,}. {play} goes on."
        elif stored.stars:
            best = "" if mission.objective.kind == "survive" else f" at tick {stored.best_ticks}"
            state = f"Won{best}. {play} plays it again."
        else:
            state = f"Press {play}, or click it, for the briefing."
        lines = words.goal_line(mission), words.par_line(mission)
        self._detail.show(*lines, Content.styled(state, "$text-accent"))

    def on_campaign_path_picked(self, event: CampaignPath.Picked) -> None:
        if self.campaign.missions[event.index].unlocked:
            self.go(Briefing(self.campaign, event.index))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """Airborne leads to Outbreak, and every other campaign to Airborne."""
        in_airborne = self.campaign.info.title == TITLES[AIRBORNE]
        offered = {"airborne": not in_airborne, "outbreak": in_airborne, "update": self._can_update}
        return offered.get(action, True) and super().check_action(action, parameters)

    def action_airborne(self) -> None:
        self.go(CampaignOn(built_in(AIRBORNE)))

    def action_outbreak(self) -> None:
        self.go(CampaignOn(built_in(OUTBREAK)))

    def action_update(self) -> None:
        self.run_flow(self._update())

    async def _update(self) -> None:
        self.show(await offer_update(self.app, self.campaign, again=True), self.path.chosen)

    def action_campaigns(self) -> None:
        self.go(Campaigns(self.campaign, self.path.chosen))

    def action_save_as(self) -> None:
        self.run_flow(self._save_as())

    async def _save_as(self) -> None:
        app, campaign = self.app, self.campaign
        prompt = "The campaign saves itself as you play. Go on in a copy, under this name:"

        async def save(name: str, *, replace: bool = False) -> Campaign:
            return await app.in_store(copy_campaign, campaign, name, replace=replace)

        if copy := await ask_for_name(app, "Save as", prompt, campaign.info.name, save):
            self.show(copy, self.path.chosen)
            self.notify(f"Saved as {quoted(copy.info.name, 110)}.", markup=False)

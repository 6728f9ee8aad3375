"""The list of saves, narrowed to the campaigns. A new campaign can be begun here."""

from pathlib import Path

from vwtui.games.virus.campaigns.campaign import AIRBORNE, OUTBREAK, TITLES, read_missions
from vwtui.games.virus.editing.folders import own_campaigns
from vwtui.store import campaigns
from vwtui.store.campaigns import Campaign, CampaignInfo
from vwtui.store.catalogue import Entry
from vwtui.store.names import fresh
from vwtui.ui.keys import bindings
from vwtui.ui.screens.base import flow
from vwtui.ui.screens.dialogs import Choose, ask_until_accepted
from vwtui.ui.screens.saves import SavesScreen
from vwtui.ui.virus.campaign.finding import begin_campaign, missions_of

_BACK_TO_PATH = "virus.campaign.screen:back_to_path"


class CampaignList(SavesScreen, inherit_bindings=False):
    HEADING = "Campaigns"
    WHEN_EMPTY = "No campaign is saved yet. One saves itself here from its first mission on."
    BINDINGS = bindings("campaigns")

    def __init__(self, campaign: Campaign, index: int) -> None:
        super().__init__(campaign.info)
        self._way_back = campaign, index

    def lists(self, entry: Entry) -> bool:
        return isinstance(entry, CampaignInfo)

    async def go_back(self) -> None:
        await self.app.go(_BACK_TO_PATH, *self._way_back)

    @flow
    async def action_new(self) -> None:
        """Begin a campaign on built-in missions, the player's own, or another campaign's."""
        app, infos = self.app, await self.app.in_store(campaigns.list_campaigns)
        others: dict[str, str | Path] = {
            **{i.title: i.name for i in reversed(infos) if i.title not in TITLES.values()},
            **{folder.name: folder for folder in own_campaigns()},
        }
        choices = ["Airborne: the swarm rules", "Outbreak: the standard rules", *others]
        picked = await app.push_screen_wait(Choose("Which missions?", choices))
        if picked is None:
            return
        source = [AIRBORNE, OUTBREAK, *others.values()][picked]
        if isinstance(source, Path):
            missions = read_missions(source)
        else:
            missions = missions_of(await app.in_store(campaigns.open_campaign, str(source)))
        name = fresh(campaigns.name_for(missions.title), {info.name for info in infos})

        async def begin(name: str) -> Campaign:
            return await app.in_store(begin_campaign, name, missions)

        begun: Campaign | None = await ask_until_accepted(
            app, "New campaign", "Its name:", begin, name
        )
        if begun:
            await app.go(_BACK_TO_PATH, begun, 0)

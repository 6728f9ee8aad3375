"""Where the campaign's screens can ask to go."""

from dataclasses import dataclass

from vwtui.games.virus.campaigns.campaign import MissionSet
from vwtui.games.virus.definition import RULES
from vwtui.store.campaigns import Campaign
from vwtui.ui.places import CampaignPlace


class _Own(CampaignPlace):
    game = RULES.name


@dataclass
class CampaignOn(_Own):
    """The latest campaign on these missions, or a new one."""

    missions: MissionSet


@dataclass
class Briefing(_Own):
    campaign: Campaign
    index: int


@dataclass
class StartMission(_Own):
    campaign: Campaign
    index: int


@dataclass
class Campaigns(_Own):
    """The list of campaigns, from the path of this one, where this mission is chosen."""

    campaign: Campaign
    index: int


@dataclass
class BackToPath(_Own):
    """Out of a mission or the list of campaigns, with this mission chosen."""

    campaign: Campaign
    index: int
    briefed: bool = False

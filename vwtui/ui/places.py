"""The places that a screen can ask to go to. `routes` turns each into a screen."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the menu draws before any of these is loaded
    from vwtui.live.autosave import MakeWriter
    from vwtui.match.history.records import Moment
    from vwtui.match.history.replay import Replay
    from vwtui.match.seats import Limits
    from vwtui.match.setup import Setup
    from vwtui.net.friends.host import Host as GameHost
    from vwtui.net.invitation import Invitation
    from vwtui.store.hosting import Hosting
    from vwtui.store.saves import OpenedSave, SaveInfo
    from vwtui.tournament.plan import Plan


class Place:
    """A destination for `app.go`. Its fields say what to show there."""


class Menu(Place):
    pass


class Arena(Place):
    pass


class Settings(Place):
    pass


class SavedGames(Place):
    pass


class Records(Place):
    pass


class QuickMatch(Place):
    pass


class DailyMap(Place):
    pass


class OutOfGame(Place):
    """Back to the screen that the game was opened from."""


class Quit(Place):
    pass


@dataclass
class Help(Place):
    game: str | None


@dataclass
class NewGame(Place):
    game: str


@dataclass
class Play(Place):
    setup: "Setup"
    saved: bool = True
    paused: bool = True
    limits: "Limits | None" = None


@dataclass
class Resume(Place):
    name: str | None
    """Of a game, or else a campaign. None for the latest."""


@dataclass
class WatchReplay(Place):
    name: str
    tick: int | None = None
    """Where to open it, paused. None plays it from the start."""


@dataclass
class TakeOver(Place):
    save: "SaveInfo"
    replay: "Replay"


@dataclass
class Tournament(Place):
    plan: "Plan"


class FriendsPlace(Place):
    """The routes to these are in `routes/friends.py`."""


@dataclass
class PlayAFriend(FriendsPlace):
    game: str


@dataclass
class Host(FriendsPlace):
    host: "GameHost"
    name: str | None = None


@dataclass
class HostAgain(FriendsPlace):
    opened: "OpenedSave"
    setup: "Setup"
    """The save's own, less the outside bots that the player declined to run."""
    hosting: "Hosting"
    limits: "Limits | None"


@dataclass
class Join(FriendsPlace):
    invitation: "Invitation"
    name: str | None = None
    watch: bool = False
    asks_name: bool = False


class EditorPlace(Place):
    """The routes to these are the game's own, in `ui/GAME/editor/routes.py`."""

    game: str


@dataclass
class Editor(EditorPlace):
    game: str


class CampaignPlace(Place):
    """The routes to these are the game's own, in `ui/GAME/campaign/routes.py`."""

    game: str


@dataclass
class LatestCampaign(CampaignPlace):
    game: str


@dataclass
class SavedCampaign(CampaignPlace):
    game: str
    name: str


@dataclass
class ResumeMission(CampaignPlace):
    """Continue a saved game that is a campaign's mission, from `moment`."""

    game: str
    save: "SaveInfo"
    setup: "Setup"
    make_writer: "MakeWriter"
    moment: "Moment"

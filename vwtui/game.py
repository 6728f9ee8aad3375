"""What a game offers, so that saves, replays, bots and tournaments are written once.

`Game` is one game in progress, `Bot` plays a seat in it, and `Rules` describes the kind of game.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Protocol, TypeVar

from vwtui.rng import Rng

Json = dict[str, Any]

ViewT = TypeVar("ViewT")
OrderT = TypeVar("OrderT")
ViewT_co = TypeVar("ViewT_co", covariant=True)
OrderT_contra = TypeVar("OrderT_contra", contravariant=True)


RESIGNATION: Json = {"resign": True}
"""How a person's resignation is written in a log. It is no part of the bot protocol."""


@dataclass(frozen=True)
class Outcome:
    winner: int | None
    """The winning seat, or None for a draw."""
    scores: tuple[float, ...]
    reason: str


class Refusal(NamedTuple):
    seat: int
    order: Any
    why: str


class Game(Protocol[ViewT_co, OrderT_contra]):
    """A game in progress: deterministic, given its seed and its orders. Seats count from 0."""

    @property
    def tick(self) -> int:
        """How many times `step` has been called."""

    @property
    def elapsed(self) -> float:
        """The seconds that the game so far takes on screen at normal speed."""

    @property
    def seats(self) -> Sequence[str]:
        """What the game calls each seat: the `you` of the bot protocol."""

    @property
    def outcome(self) -> Outcome | None: ...

    def briefing(self) -> Json:
        """The settings that every bot is told at the start. Never the seed."""

    def to_move(self) -> Sequence[int]:
        """The seats whose bots are asked for orders before the next step."""

    def is_out(self, seat: int) -> bool:
        """Whether the seat has nothing left to play with."""

    def view(self, seat: int) -> ViewT_co:
        """What the seat may see. It holds until the next step, and cannot change the game."""

    def apply(self, seat: int, order: OrderT_contra) -> None:
        """Take a person's order now, between steps, or raise `Refused` and change nothing."""

    def step(self, orders: Sequence[Sequence[OrderT_contra]]) -> Sequence[Refusal] | None:
        """Play one tick with each seat's orders. Returns those that were refused, and skipped."""

    def dump(self) -> Json:
        """The whole state, random generator included, sharing nothing that the game changes.

        Only a number under the key `rng`, `random` or `seed` may be above 10**11.
        """

    def describe(self) -> Json:
        """What an onlooker sees, for `saves show`."""


@dataclass(frozen=True)
class Briefing:
    """What a bot knows before its first turn."""

    you: str
    seed: int
    settings: Json


class Bot(Generic[ViewT, OrderT]):
    """Plays one seat. Subclasses write `turn`, and the first line of their docstring is shown."""

    thinks_long: ClassVar[bool] = False
    """True moves a built-in bot to a child process, where it cannot slow a screen that shows it."""

    briefing: Briefing
    rng: Rng
    """Seeded anew for each turn, so a resumed game draws what the unbroken one would."""
    slips: list[Exception]
    """Errors that `turn` caught and played on after; the match counts and reports them."""
    refused: Sequence[Refusal] = ()
    """The orders of its last turn that the rules refused."""

    def join(self, briefing: Briefing) -> None:
        self.briefing = briefing
        self.rng = Rng(briefing.seed)
        self.slips = []
        self.start()

    def play(self, tick: int, view: ViewT) -> list[OrderT]:
        self.rng.setstate(((self.briefing.seed << 32) + tick,))
        return list(self.turn(view) or ())

    def start(self) -> None:
        """Prepare for a game; `self.briefing` is set."""

    def turn(self, view: ViewT) -> Iterable[OrderT] | None:
        raise NotImplementedError

    def memory(self) -> Json | None:
        """A fresh copy of all that the bot carries between turns; None if it never carries any."""
        return None

    def recall(self, memory: Json) -> None:
        """Take back what `memory` returned, after `start`."""


@dataclass(frozen=True)
class Entrant:
    """Who sits in a seat: a bot, a person, or a person with a bot's help."""

    name: str
    bot: str | None = None
    """A built-in name, a Python file, `exec:COMMAND` or `student:PATH`."""
    person: bool = False
    folder: str | None = None
    """The folder in which an outside bot runs, or None for the current one."""
    remote: bool = False
    """Whether the person plays at another machine, as a friend in a hosted game does."""
    owns_folder: bool = False
    """Whether all that is in `folder` is the bot's own, as it is when named with `cd`."""


class Option(NamedTuple):
    """A setting, from which both its command-line flag and its new-game field are made."""

    name: str
    kind: Literal["integer", "choice", "path", "bot"]
    help: str
    default: int | str | None = None
    choices: tuple[str, ...] = ()
    low: int = 0
    high: int = 1_000_000
    overridden_by: str | None = None
    """Another option that leaves this one without effect."""
    meanings: Mapping[str, str] = {}
    """What a form says of each choice, in place of `help`."""
    suggested: str | None = None
    """The choice that a form starts on and gives, in place of the command line's `default`."""
    default_from: str | None = None
    """Another option that, if it is given, brings a default of its own for this one."""

    def warning(self, values: Mapping[str, Any]) -> str | None:
        """What to tell a user who gave this option in vain. None in `values` means not given."""
        if values.get(self.name) is None or values.get(self.overridden_by or "") is None:
            return None
        return f"{self.name} is ignored, because the {self.overridden_by} decides that."


class Portrait(NamedTuple):
    """What a player is told of a style in which built-in bots can play."""

    title: str
    habit: str
    weakness: str


PLAIN = "plain"
"""What a picker calls playing in no style."""

MAX_MISSIONS = 200
"""The most missions that one campaign may have."""


class Missions(NamedTuple):
    """What a game with campaigns offers. A mission is a document that only its game understands."""

    settings: Callable[[Json], Json]
    """Turns a mission into the settings of a try at it, or refuses one that cannot be played."""
    stars: Callable[[Json, Any], int]
    """Takes those settings and a game that the player has won, and returns its stars."""


class Friends(NamedTuple):
    """What a game offers so that it can be hosted. Guests are sent the whole of it."""

    options: Callable[[Mapping[str, Any], int], Mapping[str, Any]]
    """Takes the options given and the number of people, and returns the options to host with."""
    publish: Callable[[Any], Json]
    """Returns what guests need to draw a game, without anything that foretells its course."""
    mirror: Callable[[Json, Any], Any]
    """Takes what was published and the previous mirror, if any, and returns a game to draw."""


class Ladder(NamedTuple):
    """What a game with a rating offers: levels, which are built-in bots of a measured strength."""

    ratings: Mapping[str, int]
    """Each level's rating, weakest first. A lead of 400 points wins ten games to one."""
    levels: Mapping[str, str]
    """The level that a built-in bot plays at, for each bot that has one."""
    options: Callable[[str, Rng], Mapping[str, Any]]
    """Draws the option values of a rated game against a level."""
    daily: Callable[[date], tuple[Mapping[str, Any], Sequence[str]]]
    """Returns the option values of a day's map, and lines that describe it to the player."""
    pace_setters: Sequence[str]
    """The bots whose times in the player's seat set the daily map's medals."""
    shares: Callable[[Any, int], Sequence[float]]
    """Takes a game and a seat, and returns its standing from the start until now, from 0 to 1."""


@dataclass(frozen=True, kw_only=True)
class Rules(Generic[ViewT, OrderT]):
    """A kind of game. Its functions raise `UserError` on bad input."""

    name: str
    version: int
    """Raised whenever `Game.dump` changes shape; `load` must still read every older shape."""

    options: tuple[Option, ...]
    """Options of kind `bot` pick the player's opponent or helper, so only `play` has them."""
    settings: Callable[[Mapping[str, Any], Sequence[Entrant] | None], Json]
    """Turns option values into settings that name no file. An absent or None value is the default.

    The second argument is the bots of a game between bots, or None when a person plays.
    """
    lineup: Callable[[Mapping[str, Any], Json], Sequence[Entrant]]
    """Takes option values and settings, and returns the entrants of a person's game."""
    new: Callable[[int, Json, Sequence[str]], Game[ViewT, OrderT]]
    """Makes a game from a seed, settings and the entrants' names."""
    load: Callable[[Json], Game[ViewT, OrderT]]

    encode_order: Callable[[OrderT], Json]
    decode_order: Callable[[object], OrderT]
    resignation: object = None
    """The order with which a person gives up, written as `RESIGNATION`. None if they cannot."""
    encode_view: Callable[[ViewT], Json]
    """The keys that the protocol's `turn` message has beside `type` and `tick`."""
    decode_view: Callable[[Json, Briefing], ViewT]
    """Makes a view from a whole `turn` message."""
    imagine: Callable[[ViewT, Json], Game[ViewT, OrderT]] | None = None
    """Makes a game from a view and a briefing's settings. It is None if views hide too much."""

    bots: Mapping[str, type[Bot[ViewT, OrderT]]]
    """The built-in bots, weakest first, and then those in a style, which are named `BOT:STYLE`."""
    styles: Mapping[str, Portrait] = field(default_factory=dict)
    opponents: Callable[[Mapping[str, Any]], Mapping[str, str]] | None = None
    """Takes settings, and returns the bots for a picker with their labels. By default, all."""
    stand_in: str
    """The built-in bot that replaces an outside one which the user declines to run."""
    starter: Path
    """A working Python bot, for `bots new`."""
    first_opponent: str | None = None
    """The built-in bot that `bots new` suggests a match against. By default, `stand_in`."""
    java_starter: Path | None = None
    """A folder with a working Java bot, for `bots new --java`."""

    contest: Literal["duel", "field"]
    """A tournament plays every pair and ranks by wins, or everyone at once and ranks by median."""
    solo: bool = False
    """Whether the seats of a field never meet, so that a bot's score is the same played alone."""
    default_field: tuple[str, ...] = ()
    """The bots that play when `match` or `tournament` names none."""
    fill_seats: Callable[[Mapping[str, Any], Sequence[str]], Sequence[str]] = lambda _, bots: bots
    """Takes option values and the bots that the user named, and returns all the bots that play."""
    log_entry: Callable[[Mapping[str, float]], str] | None = None
    """One game's scores in the contest's own log format, for `tournament --log`."""

    missions: Missions | None = None
    ladder: Ladder | None = None
    friends: Friends | None = None
    """A game without these three has no campaigns, has no rating, and cannot be hosted."""
    why_no_review: Callable[[Any], str | None] = lambda game: "only swarm games are reviewed"
    """Takes a game as it stands, and returns None if its replay has a review."""
    libraries: tuple[str, ...] = ()
    """The modules that a Python bot's process needs, to build its views."""

    assisted: bool = False
    """Whether a seat's bot plays on beside a person who takes the seat over."""
    snapshot_every: int = 100
    """Ticks between the snapshots that a save keeps: fewer seek faster and take more room."""
    default_seed: int | None = None
    """None draws a fresh seed for each game."""
    notice: Callable[[Json], str | None] = lambda settings: None
    """Something about these settings that the user must be told, such as whose maps they use."""

    def offered_bots(self, settings: Mapping[str, Any]) -> Mapping[str, str]:
        return self.opponents(settings) if self.opponents else {name: name for name in self.bots}

    def styles_of(self, bot: str) -> list[str]:
        return [style for style in self.styles if f"{bot}:{style}" in self.bots]

    def as_offered(self, bot: str, offered: Iterable[str]) -> str:
        """Returns the offered bot that plays just as `bot` does, or else `bot` itself."""
        levels = self.ladder.levels if self.ladder and ":" not in bot else {}
        same = (each for each in offered if levels.get(each) == levels.get(bot, bot))
        return next(same, bot)

    def decode_persons_order(self, data: object) -> Any:
        """Like `decode_order`, but a person may also resign."""
        if self.resignation is not None and data == RESIGNATION:
            return self.resignation
        return self.decode_order(data)


AnyGame = Game[Any, Any]
AnyBot = Bot[Any, Any]
AnyRules = Rules[Any, Any]

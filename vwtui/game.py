"""What a game offers, so that saves, replays, bots and tournaments are written once.

`Game` is one game in progress, `Bot` plays a seat in it, and `Rules` describes the kind of game.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, Protocol, TypeVar

from vwtui.rng import Rng

Json = dict[str, Any]

ViewT = TypeVar("ViewT")
OrderT = TypeVar("OrderT")
ViewT_co = TypeVar("ViewT_co", covariant=True)
OrderT_contra = TypeVar("OrderT_contra", contravariant=True)


@dataclass(frozen=True)
class Outcome:
    winner: int | None
    """The winning seat, or None for a draw."""
    scores: tuple[float, ...]
    reason: str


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

    def step(self, orders: Sequence[Sequence[OrderT_contra]]) -> None:
        """Play one tick with each seat's orders, skipping those that the rules refuse."""

    def dump(self) -> Json:
        """The whole state, random generator included, sharing nothing that the game changes."""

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
    """True moves a built-in bot to a child process while a screen shows its game."""

    briefing: Briefing
    rng: Rng
    """Seeded anew for each turn, so a resumed game draws what the unbroken one would."""
    slips: list[Exception]
    """Errors that `turn` caught and played on after; the match counts and reports them."""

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
    """A built-in name, a Python file or `exec:COMMAND`."""
    person: bool = False


@dataclass(frozen=True)
class Option:
    """A setting, from which both its command-line flag and its new-game field are made."""

    name: str
    kind: Literal["integer", "choice", "path", "bot"]
    help: str
    default: int | str | None = None
    choices: tuple[str, ...] = ()
    low: int = 0
    high: int = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Rules(Generic[ViewT, OrderT]):
    """A kind of game. Its functions raise `UserError` on bad input."""

    name: str
    version: int
    """Raised whenever `Game.dump` changes shape; `load` must still read every older shape."""

    options: tuple[Option, ...]
    """Those of kind `bot` choose a person's company, so only `play` has them."""
    settings: Callable[[Mapping[str, Any], Sequence[Entrant] | None], Json]
    """From option values (absent or None: the default) to settings that name no file.

    The second argument is the bots of a game between bots, or None when a person plays.
    """
    lineup: Callable[[Mapping[str, Any], Json], Sequence[Entrant]]
    """From option values and settings to the seats of a person's game."""
    new: Callable[[int, Json, Sequence[str]], Game[ViewT, OrderT]]
    """From a seed, settings and the entrants' names."""
    load: Callable[[Json], Game[ViewT, OrderT]]

    encode_order: Callable[[OrderT], Json]
    decode_order: Callable[[object], OrderT]
    encode_view: Callable[[ViewT], Json]
    """The keys that the protocol's `turn` message has beside `type` and `tick`."""
    decode_view: Callable[[Json, Briefing], ViewT]
    """From a whole `turn` message."""

    bots: Mapping[str, type[Bot[ViewT, OrderT]]]
    """The built-in bots, weakest first."""
    stand_in: str
    """The built-in bot that replaces an outside one which the user declines to run."""
    starter: Path
    """A working Python bot, for `bots new`."""
    java_starter: Path | None = None
    """A folder with a working Java bot, for `bots new --java`."""

    contest: Literal["duel", "field"]
    """A tournament plays every pair and ranks by wins, or everyone at once and ranks by median."""
    default_field: tuple[str, ...] = ()
    """The bots that play when `match` or `tournament` names none."""
    fill_seats: Callable[[Mapping[str, Any], Sequence[str]], Sequence[str]] = lambda _, bots: bots
    """From option values and the bots that the user named to all the bots that play."""
    log_entry: Callable[[Mapping[str, float]], str] | None = None
    """One game's scores in the contest's own log format, for `tournament --log`."""

    assisted: bool = False
    """Whether a seat's bot plays on beside a person who takes the seat over."""
    snapshot_every: int = 100
    """Ticks between the snapshots that a save keeps: fewer seek faster and take more room."""
    default_seed: int | None = None
    """None draws a fresh seed for each game."""
    notice: Callable[[Json], str | None] = lambda settings: None
    """Something about these settings that the user must be told, such as whose maps they use."""


AnyGame = Game[Any, Any]
AnyBot = Bot[Any, Any]
AnyRules = Rules[Any, Any]

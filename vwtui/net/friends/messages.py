"""What a host and its guests say to each other: one JSON object to a WebSocket message."""

from importlib.metadata import version
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from vwtui.errors import UserError
from vwtui.game import Json
from vwtui.settings import LONGEST_NAME
from vwtui.text import printable

VERSION = version("vwtui")
MOST_ORDERS = 2_000

Name = Annotated[str, Field(max_length=LONGEST_NAME)]
Token = Annotated[str, Field(min_length=1, max_length=64)]
Words = Annotated[str, AfterValidator(lambda words: words[:500])]
Phase = Literal["lobby", "playing", "over"]
Status = Literal["open", "here", "ready", "away", "handed over", "bot"]


class Message(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)


class Greeting(Message):
    """The part of `Hello` that never changes, so that any two versions can see they differ."""

    version: Token = VERSION


class Hello(Greeting):
    type: Literal["hello"] = "hello"
    key: Token
    """Identifies the person: it is the same whenever they come to this invitation."""
    ticket: Token
    """Identifies this run of the program, so that a reconnection is told from a new window."""
    name: Name
    insists: bool = False
    """Whether the player chose this name, so that they get no seat kept under another."""
    watch: bool = False
    playing: Token | None = None
    """The round that was under way when the connection was lost."""


class Rename(Message):
    type: Literal["rename"] = "rename"
    name: Name


class Ready(Message):
    """Says that a player is ready. Once a game is over, it asks for a rematch."""

    type: Literal["ready"] = "ready"
    ready: bool


class Orders(Message):
    type: Literal["orders"] = "orders"
    orders: Annotated[list[Any], Field(max_length=MOST_ORDERS)]


class SetPace(Message):
    type: Literal["pace"] = "pace"
    change: Literal["pause", "go", "step", "faster", "slower"]


class HandOver(Message):
    """Let bots play for all who are missing."""

    type: Literal["hand over"] = "hand over"


class Presence(Message):
    """Says whether a browser's tab is gone. Its guest stays connected meanwhile."""

    type: Literal["presence"] = "presence"
    is_away: bool


class Welcome(Message):
    type: Literal["welcome"] = "welcome"
    seat: Annotated[int, Field(ge=0)] | None
    may_hand_over: bool


class SeatState(Message):
    name: Words
    status: Status


class ClockState(Message):
    paused: bool = False
    speed: Annotated[float, Field(gt=0, le=1_000)] = 1
    progress: Annotated[float, Field(ge=0, le=2)] = 0
    ticks_a_second: Annotated[float, Field(ge=0, le=100_000)] = 0


class State(Message):
    """All that there is to see. Since it is whole, a guest who misses one has lost nothing."""

    type: Literal["state"] = "state"
    round: Token
    """Each rematch is another round, with its lobby, its game and its end."""
    phase: Phase
    seats: list[SeatState]
    onlookers: int
    waiting_for: list[Words]
    paused_by: Words
    countdown: int
    clock: ClockState
    setup: Json
    game: Json
    result: Json | None
    offers_rematch: bool
    last_game: Words
    """How the round before this one ended."""


class Refusal(Message):
    type: Literal["refusal"] = "refusal"
    why: Words
    """Empty if only some of the orders were refused, which a person need not hear."""
    orders: list[tuple[Json, Words]] = []
    """The first few orders that were refused, each with its reason."""


class Record(Message):
    """The game, for a player to keep: as in an export, or None if it is unsaved or too large."""

    type: Literal["record"] = "record"
    round: Token
    seat: Annotated[int, Field(ge=0)] = 0
    is_over: bool
    game: Json | None


class Goodbye(Message):
    type: Literal["goodbye"] = "goodbye"
    why: Words
    cause: Literal["closed", "interrupted", "full", "refused"]
    """A host that was interrupted may come back."""


Request = Rename | Ready | Orders | SetPace | HandOver | Presence
FromHost = Welcome | State | Refusal | Record | Goodbye

REQUESTS = TypeAdapter[Request](Annotated[Request, Field(discriminator="type")])
FROM_HOST = TypeAdapter[FromHost](Annotated[FromHost, Field(discriminator="type")])

Kind = TypeVar("Kind")


def read(kinds: TypeAdapter[Kind], text: str | bytes) -> Kind:
    try:
        return kinds.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{part}: " for part in first["loc"])
        cause = printable(where + first["msg"])[:300]
        raise UserError(f"a message cannot be read ({cause})") from None


_GREETINGS, _HELLOS = TypeAdapter(Greeting), TypeAdapter(Hello)


def read_hello(text: str | bytes) -> Hello:
    if (theirs := read(_GREETINGS, text).version) != VERSION:
        versions = f"the host has vwtui {VERSION} and you have {printable(theirs)}"
        raise UserError(f"{versions}; both need the same version")
    return read(_HELLOS, text)


def check_player_name(typed: str) -> str:
    name = printable(typed.strip())
    if not 0 < len(name) <= LONGEST_NAME:
        raise UserError(f"a player's name has 1 to {LONGEST_NAME} characters, not {len(name)}")
    return name

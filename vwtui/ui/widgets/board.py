"""What a game puts on screen, and what the games' controls have in common.

The play and replay screens are written once, against `Board`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, ClassVar, Generic, Literal, TypeVar

from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from vwtui.game import AnyGame, Json
from vwtui.live.clock import Pace
from vwtui.live.game import Player
from vwtui.match.setup import Setup
from vwtui.ui.themes import Palette, palette_of
from vwtui.ui.widgets.map_view import MapView

GameT = TypeVar("GameT", bound=AnyGame)
Thing = TypeVar("Thing")
Tone = Literal["plain", "good", "bad"]


@dataclass(frozen=True)
class Reply:
    """What comes of a click or a key: a line to show, and the orders to give."""

    words: str = ""
    tone: Tone = "plain"
    orders: Sequence[Any] = ()


class Board(Widget, Generic[GameT]):
    """A game's map and panels. It reads the game and never changes it: it calls `answer`."""

    REPLY_SECONDS: ClassVar[float] = 4
    """For how much game time the answer to an order stays up before the advice returns."""
    FITS_NARROW: ClassVar[bool] = False

    @dataclass
    class Said(Message):
        """A line for under the board: what to do next, or why something did not work."""

        text: str
        tone: Tone = "plain"

    def __init__(self, game: GameT, setup: Setup, player: Player | None) -> None:
        """With no `player`, or one who has no seat, it is only looked at."""
        super().__init__()
        self.game = game
        self.setup = setup
        self.player = player
        self.seat = None if player is None else player.seat
        self.clock: Pace | None = None
        """The screen's clock, for animating between ticks."""
        self.numbered = False
        """Whether the map should show the ids by which bots name its pieces."""
        self._reply, self._replied_at = self.Said(""), 0.0

    @property
    def palette(self) -> Palette:
        return palette_of(self.app)

    def on_resize(self) -> None:
        self.call_after_refresh(self.show)  # once the panels have their new sizes

    def answer(self, reply: Reply, *, takes_turn: bool = False) -> None:
        self.note_reply(reply.words, reply.tone)
        self.give(reply.orders, takes_turn=takes_turn)

    def give(self, orders: Sequence[Any], *, takes_turn: bool = False) -> None:
        """Have the player's orders, if any, applied now, and show the game.

        It is a call rather than a message, or the next click could find the game as it was before.
        """
        if orders and self.player:
            refusal = self.player.order(orders, takes_turn=takes_turn)
            if refusal is None:
                return  # the game has told its screen, which has shown it
            self.note_reply(f"Refused: {refusal}.", "bad")
        self.show()

    def note_reply(self, words: str, tone: Tone) -> None:
        """Show these words in place of the advice, for `REPLY_SECONDS`."""
        self._reply, self._replied_at = self.Said(words, tone), self.game.elapsed

    def advise(self, words: str, tone: Tone = "plain") -> None:
        if self._reply.text and 0 <= self.game.elapsed - self._replied_at < self.REPLY_SECONDS:
            words, tone = self._reply.text, self._reply.tone
        self.post_message(self.Said(words, tone))

    def show(self) -> None:
        """Bring every part up to date. In a replay `game` may be another object, at any tick."""
        raise NotImplementedError

    def standing(self, width: int) -> Content:
        """Who is ahead, for the status line, in at most `width` columns."""
        raise NotImplementedError

    def summary(self) -> Content:
        """Up to 10 lines of 56 columns, or of 44 in a narrow window, for when the game ends."""
        raise NotImplementedError

    def pose(self) -> None:
        """For pictures: show the whole map, and nothing that asks for a key or a click."""
        self.query_one(MapView).fit()

    def remember(self) -> Json:
        """The zoom, the selection and the like, to be saved with the game."""
        return {}

    def restore(self, state: Json) -> None:
        """Take back what `remember` returned, before mounting. May raise on a damaged state."""


def board_for(game: AnyGame, setup: Setup, player: Player | None) -> Board[Any]:
    board: Board[Any] = import_module(f"vwtui.ui.{setup.game}.board").BOARD(game, setup, player)
    return board


def next_toward(
    places: Mapping[Thing, tuple[float, float]], origin: Thing, across: float, up: float
) -> Thing:
    """Where an arrow key leads: to the nearest thing that way, favouring those straight ahead."""
    x, y = places[origin]
    best, least = origin, float("inf")
    for thing, (to_x, to_y) in places.items():
        ahead = (to_x - x) * across + (to_y - y) * up
        # The width of the circle that touches the origin, lies that way and passes the thing.
        if ahead > 0 and (width := ((to_x - x) ** 2 + (to_y - y) ** 2) / ahead) < least:
            best, least = thing, width
    return best


def next_in(things: Sequence[Thing], current: object, step: int) -> Thing:
    """Step round a list. If `current` is not in it, start at the first, or backward at the last."""
    place = things.index(current) + step if current in things else min(step, 0)
    return things[place % len(things)]

"""What a game puts on screen. The play and replay screens are written once, against this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, ClassVar, Generic, Literal, TypeVar

from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from vwtui.game import AnyGame, Json
from vwtui.match.setup import Setup
from vwtui.ui.themes import Palette, palette_of

GameT = TypeVar("GameT", bound=AnyGame)
Tone = Literal["plain", "good", "bad"]


class Board(Widget, Generic[GameT]):
    """A game's map and panels. It reads the game and never changes it: it calls `give`."""

    REPLY_SECONDS: ClassVar[float] = 4
    """For how much game time the answer to an order stays up before the advice returns."""

    @dataclass
    class Said(Message):
        """A line for under the board: what to do next, or why something did not work."""

        text: str
        tone: Tone = "plain"

    def __init__(self, game: GameT, setup: Setup, seat: int | None) -> None:
        """`seat` is the player's, or None for an onlooker, who gives no orders."""
        super().__init__()
        self.game = game
        self.setup = setup
        self.seat = seat
        self.on_orders: Callable[[Sequence[Any], bool], None] | None = None
        """Set by the screen. A message would let the next click find the game as it was before."""
        self._reply, self._replied_at = self.Said(""), 0.0

    @property
    def palette(self) -> Palette:
        return palette_of(self.app.current_theme)

    def give(self, orders: Sequence[Any], *, takes_turn: bool = False) -> None:
        """Have the player's orders, if any, applied now, and show the game.

        With `takes_turn` a paused game then plays one tick, so it can be played turn by turn.
        """
        if orders and self.on_orders:
            self.on_orders(orders, takes_turn)
        else:
            self.show()

    def note_reply(self, words: str, tone: Tone) -> None:
        """What came of a click or a key. It stands in for the advice for a while."""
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
        """Up to 10 lines of 56 columns, for when the game ends."""
        raise NotImplementedError

    def remember(self) -> Json:
        """The zoom, the selection and the like, to be saved with the game."""
        return {}

    def restore(self, state: Json) -> None:
        """Take back what `remember` returned, before mounting. May raise on a damaged state."""


def board_for(game: AnyGame, setup: Setup, seat: int | None) -> Board[Any]:
    board: Board[Any] = import_module(f"vwtui.ui.{setup.game}.board").BOARD(game, setup, seat)
    return board

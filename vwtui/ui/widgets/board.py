"""What a game puts on screen. The play and replay screens are written once, against this."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Generic, Literal, TypeVar

from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from vwtui.game import AnyGame, Json
from vwtui.match.setup import Setup
from vwtui.ui.themes import Palette, palette_of

GameT = TypeVar("GameT", bound=AnyGame)
Tone = Literal["plain", "good", "bad"]


class Board(Widget, Generic[GameT]):
    """A game's map and panels. It reads the game and never changes it: it posts `Ordered`."""

    @dataclass
    class Ordered(Message):
        """The player's orders. The screen applies them, shows any refusal, and calls `show`."""

        orders: Sequence[Any]
        takes_turn: bool = False
        """Whether a paused game then plays one tick, so that it can be played turn by turn."""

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

    @property
    def palette(self) -> Palette:
        return palette_of(self.app.current_theme)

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

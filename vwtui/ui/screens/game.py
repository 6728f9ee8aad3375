"""A board between a status line and a hint line, with a clock. Play and replay build on it."""

from typing import Any

from textual.app import ComposeResult
from textual.content import Content

from vwtui.live.clock import Clock, Pace
from vwtui.live.game import Player
from vwtui.text import printable
from vwtui.ui.app import VwtuiApp
from vwtui.ui.keys import bindings
from vwtui.ui.screens.base import AppScreen
from vwtui.ui.themes import MUTED
from vwtui.ui.widgets.board import Board, Tone
from vwtui.ui.widgets.key_bar import KeyBar
from vwtui.ui.widgets.readout import Readout

_TONES = {"plain": MUTED, "good": "$text-success", "bad": "bold $text-error"}
CAPTION_WIDTH = 24


class GameScreen(AppScreen):
    """Subclasses write `caption`. The `timekeeper` works the clock: itself, or a `Player`."""

    AUTO_FOCUS = "MapView"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    BINDINGS = bindings("game")

    def __init__(self, board: Board[Any], clock: Pace, timekeeper: Clock | Player) -> None:
        super().__init__()
        self.board = board
        self.clock = board.clock = clock
        self.timekeeper = timekeeper
        self._status = Readout(id="status")
        self._hint = Readout(id="hint")

    def caption(self) -> Content:
        """The right end of the status line."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self._status
        yield self.board
        yield from self.compose_extras()
        yield self._hint
        yield KeyBar()

    def compose_extras(self) -> ComposeResult:
        """What goes between the board and the hint line."""
        yield from ()

    def on_mount(self) -> None:
        self.watch(self.app, "too_small", self._hold_if_hidden)
        self.watch(self.app, "is_unseen", self.follow_tab)
        self.app.theme_changed_signal.subscribe(self, lambda _: self.show())

    def on_screen_resume(self) -> None:
        self._hold_if_hidden()
        self.show()

    def on_screen_suspend(self) -> None:
        self.timekeeper.hold(True)

    def follow_tab(self, is_unseen: bool) -> None:
        if is_unseen and self.board.seat is not None and not self.clock.paused:
            self.timekeeper.pause(True)

    def on_resize(self) -> None:
        self.show()

    def _hold_if_hidden(self) -> None:
        self.timekeeper.hold(self.app.too_small or not self.is_active)

    def show(self) -> None:
        if self.board.is_mounted and self.board.is_attached:
            self.board.show()
            self.show_status()

    def show_status(self) -> None:
        game, clock, width = self.board.game, self.clock, self.app.size.width
        if game.outcome is not None:
            state = " OVER ", "bold reverse"
        elif clock.paused:
            state = " PAUSED ", "bold reverse $warning"
        else:
            state = " ▶ ", "bold reverse $success"
        left = Content.assemble(state, (f" Tick {game.tick} ", "bold"), f"{clock.speed:g}×  ")
        right = self.caption().truncate(min(CAPTION_WIDTH, width // 7), ellipsis=True)
        room = max(0, width - left.cell_length - right.cell_length - 2)
        middle = self.board.standing(room).truncate(room, pad=True)
        self._status.show(Content.assemble(left, middle, " ", right))

    def say(self, text: str, tone: Tone = "plain") -> None:
        self._hint.show(Content.styled(printable(text), _TONES[tone]))

    def on_board_said(self, event: Board.Said) -> None:
        self.say(event.text, event.tone)

    def action_toggle_pause(self) -> None:
        self.timekeeper.pause(not self.clock.paused)
        self.show()  # the last tick may have come between frames

    def action_step(self) -> None:
        self.timekeeper.step()

    def action_speed(self, notches: int) -> None:
        self.timekeeper.change_speed(notches)
        self.show_status()

    def action_help(self, game: str | None = None) -> None:
        super().action_help(self.board.setup.game)


async def leave_game(app: VwtuiApp) -> bool:
    """Back to the screen under the game. Returns False if the player chose to stay after all."""
    if not await app.close_game():
        return False
    if isinstance(app.screen, GameScreen):
        app.pop_screen()
    return True

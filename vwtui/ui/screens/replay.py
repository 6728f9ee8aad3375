"""A saved game played back, to scrub through and to take over."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from vwtui.errors import UserError
from vwtui.match.replay import Replay
from vwtui.store.saves import SaveInfo
from vwtui.text import printable
from vwtui.ui import flows
from vwtui.ui.screens.stage import Stage
from vwtui.ui.widgets.board import Board, board_for
from vwtui.ui.widgets.timeline import Timeline

JUMPS = 20
"""How many jumps cross the whole game."""


class ReplayScreen(Stage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("comma", "step_back", "Back"),
        Binding("less_than_sign,pageup,r", "jump(-1)", "Jump back", show=False),
        Binding("greater_than_sign,pagedown", "jump(1)", "Jump on", show=False),
        Binding("home", f"jump({-2 * JUMPS})", "Start", show=False),
        Binding("end", f"jump({2 * JUMPS})", "End", show=False),
        Binding("b", "take_over", "Take over"),
        Binding("escape,m", "app.back", "Close"),
    ]

    def __init__(self, info: SaveInfo, replay: Replay, *, paused: bool) -> None:
        super().__init__(board_for(replay.game, replay.setup, None), paused=paused)
        self.info = info
        self.replay = replay
        self._timeline = Timeline(replay.first_tick, replay.last_tick)

    def compose_extras(self) -> ComposeResult:
        yield self._timeline

    def on_mount(self) -> None:
        self.say("Replay: drag the timeline, or jump with < and >. Press b to play on.")

    def on_board_said(self, event: Board.Said) -> None:
        event.prevent_default()  # the line above is the one that matters here

    def caption(self) -> Content:
        return Content.styled(printable(self.info.name), "$text-muted")

    def show(self) -> None:
        self.board.game = self.replay.game
        self._timeline.tick = self.replay.game.tick
        super().show()

    async def advance(self) -> float | None:
        tick, before = self.replay.game.tick, self.replay.game.elapsed
        if tick >= self.replay.last_tick or not self._seek(tick + 1):
            return None
        return self.replay.game.elapsed - before

    def _seek(self, tick: int) -> bool:
        try:
            self.replay.seek(tick)
        except UserError as error:
            self.say(str(error), "bad")
            return False
        return True

    def _go_to(self, tick: int) -> None:
        self.clock.pause(True)
        self._seek(tick)
        self.show()

    def on_timeline_scrubbed(self, event: Timeline.Scrubbed) -> None:
        self._go_to(event.tick)

    def action_toggle_pause(self) -> None:
        if self.clock.paused and self.replay.game.tick == self.replay.last_tick:
            self._go_to(self.replay.first_tick)
        super().action_toggle_pause()

    def action_step(self) -> None:
        self._go_to(self.replay.game.tick + 1)

    def action_step_back(self) -> None:
        self._go_to(self.replay.game.tick - 1)

    def action_jump(self, jumps: int) -> None:
        stride = max(5, (self.replay.last_tick - self.replay.first_tick) // JUMPS)
        self._go_to(self.replay.game.tick + jumps * stride)

    def action_take_over(self) -> None:
        self.clock.pause(True)
        self.lead_on(flows.take_over(self.app, self.info, self.replay))

"""A saved game played back, to scrub through and to take over."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.reactive import reactive
from textual.style import Style
from textual.widget import Widget
from textual.widgets import Static

from vwtui.errors import UserError
from vwtui.live.clock import Clock
from vwtui.match.replay import Commentary, Kind, Remark, Replay, seat_labels
from vwtui.store.rated import why_no_review
from vwtui.store.saves import SaveInfo, read_recording
from vwtui.text import printable
from vwtui.ui.app import VwtuiApp
from vwtui.ui.keys import bindings, key_of, with_keys
from vwtui.ui.screens.game import GameScreen
from vwtui.ui.themes import MUTED
from vwtui.ui.widgets.board import Board, board_for

_STYLES = {"error": "$text-error", "refused": "$text-warning", "orders": "", "printed": ""}
_LONGEST_LABEL, _KIND_WIDTH = 18, 9

JUMPS = 20
"""How many jumps cross the whole game."""
_TROUBLES = {"error": "error", "refused": "refused order"}


class Timeline(Widget):
    """A bar to click or drag along."""

    tick = reactive(0)

    @dataclass
    class Scrubbed(Message):
        tick: int

        def can_replace(self, message: Message) -> bool:
            """Only the latest position counts, so a fast drag queues up no seeks."""
            return isinstance(message, Timeline.Scrubbed)

    def __init__(self, first: int, last: int) -> None:
        super().__init__()
        self.first, self.last = first, last
        self._labels = f" {first} ", f" {last} "

    @property
    def _track(self) -> int:
        return max(2, self.size.width - sum(map(len, self._labels)))

    def column_of(self, tick: int) -> int:
        return round(max(0, tick - self.first) / max(1, self.last - self.first) * (self._track - 1))

    def tick_at(self, column: int) -> int:
        share = max(0, min(column / (self._track - 1), 1))
        return self.first + round(share * (self.last - self.first))

    def render(self) -> Content:
        knob = self.column_of(self.tick)
        return Content.assemble(
            (self._labels[0], MUTED),
            ("━" * knob + "●", "$primary"),
            ("─" * (self._track - knob - 1) + self._labels[1], MUTED),
        )

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._scrub(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._scrub(event)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _scrub(self, event: events.MouseEvent) -> None:
        column = event.screen_x - self.region.x - len(self._labels[0])
        self.post_message(self.Scrubbed(self.tick_at(column)))


class RemarksPanel(VerticalScroll, can_focus=False):
    """What each seat ordered and printed. The map keeps the focus, so the screen scrolls this."""

    def __init__(self, labels: Sequence[str]) -> None:
        super().__init__()
        self._label_width = min(_LONGEST_LABEL, max(map(cell_len, labels)))
        self._labels = [
            Content(label).truncate(self._label_width, ellipsis=True, pad=True) for label in labels
        ]
        self._text = Static()

    def compose(self) -> ComposeResult:
        yield self._text

    def show(self, remarks: Sequence[Remark]) -> None:
        room = max(20, self.app.size.width - self._label_width - _KIND_WIDTH - 4)
        lines, last_seat = [], None
        for seat, kind, text in remarks:
            heading: str = kind
            for line in (part for whole in text.split("\n") for part in _wrapped(whole, room)):
                label = self._labels[seat] if seat != last_seat else " " * self._label_width
                lines.append(
                    Content.assemble(
                        Content.assemble(label).stylize("bold"),
                        (f" {heading:<{_KIND_WIDTH - 1}}", _STYLES[kind] or MUTED),
                        line.stylize(_STYLES[kind]),
                    )
                )
                heading, last_seat = "", seat
        self._text.update(Content("\n").join(lines))

    def say(self, text: str) -> None:
        self._text.update(Content.styled(text, MUTED))


def _wrapped(line: str, width: int) -> list[Content]:
    return Content(line).wrap(width) if cell_len(line) > width else [Content(line)]


class ReplayScreen(GameScreen):
    DEFAULT_CSS = """
    Timeline {
        height: 1;
        background: $surface;
    }

    RemarksPanel {
        height: 25%;
        padding-left: 1;
        border-top: solid $foreground 25%;
        border-title-color: $primary;
        border-title-align: right;
        background: $surface;
        scrollbar-size-vertical: 1;
        text-wrap: nowrap;

        &.-tall {
            height: 60%;
        }
    }
    """
    BINDINGS = bindings("replay")

    clock: Clock

    def __init__(self, info: SaveInfo, replay: Replay, *, paused: bool) -> None:
        clock = Clock(self._advance, self.show, paused=paused)
        super().__init__(board_for(replay.game, replay.setup, None), clock, clock)
        self.info = info
        self.replay = replay
        self._timeline = Timeline(replay.first_tick, replay.last_tick)
        self._commentary = Commentary(replay.recording)
        self._remarks = RemarksPanel(seat_labels(replay.game.seats, replay.setup.names))
        self._remarks.display = bool(replay.setup.outside_bots)

    def compose_extras(self) -> ComposeResult:
        yield self._remarks
        yield self._timeline

    def on_mount(self) -> None:
        self.say(with_keys(self.welcome()))
        self.run_worker(self.clock.run())

    def welcome(self) -> str:
        offer = with_keys(", {replay.take_over} plays on", ". [Take over] plays on")
        take_over = offer if self.check_action("take_over", ()) else ""
        return with_keys(
            "Replay: drag the timeline, or jump with {replay.jump_back} and {replay.jump_on}. "
            f"{{replay.remarks}} shows orders{take_over}.",
            f"Replay: drag the timeline{take_over}.",
        )

    def on_board_said(self, event: Board.Said) -> None:
        event.prevent_default()  # the replay's own hint stays, in place of the board's

    def caption(self) -> Content:
        return Content.styled(printable(self.info.name), MUTED)

    def show(self) -> None:
        self.board.game = self.replay.game
        self._timeline.tick = self.replay.game.tick
        self.board.numbered = self._remarks.display
        if self._remarks.display:
            self._show_remarks()
        super().show()

    def _show_remarks(self) -> None:
        panel, game = self._remarks, self.replay.game
        larger = "hide" if panel.has_class("-tall") else "larger"
        buttons = (
            ("replay.next_error", "next error", "find('error', 1)"),
            ("replay.next_refusal", "next refusal", "find('refused', 1)"),
            ("replay.remarks", larger, "resize_remarks"),
        )
        panel.border_title = Content("  ").join(
            Content(f"{key_of(binding)} {words}").stylize(
                Style.from_meta({"@click": f"screen.{action}"})
            )
            for binding, words, action in buttons
        )
        try:
            if remarks := self._remarks_at(game.tick):
                panel.show(remarks)
            else:
                panel.say(game.outcome.reason if game.outcome else "No orders at this tick.")
        except UserError as error:
            panel.say(str(error))

    def _remarks_at(self, tick: int) -> list[Remark]:
        """Returns a tick's remarks. A visitor sees no built-in bot's error, which has paths."""
        remarks, outside = self._commentary.at(tick), self.replay.setup.outside_seats
        return [
            each._replace(text="It failed.")
            if self.app.is_web and each.kind == "error" and each.seat not in outside
            else each
            for each in remarks
        ]

    async def _advance(self) -> float | None:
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
        self.clock.restart_tick()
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

    def action_resize_remarks(self) -> None:
        """Cycles the panel through shown, tall and hidden."""
        panel = self._remarks
        was_shown, was_tall = panel.display, panel.has_class("-tall")
        panel.set_class(was_shown and not was_tall, "-tall")
        panel.display = not was_tall
        self.call_after_refresh(self.show)

    def action_scroll_remarks(self, direction: int) -> None:
        self._remarks.scroll_relative(y=3 * direction, animate=False)

    def action_find(self, kind: Kind, direction: int) -> None:
        self.clock.pause(True)
        self.run_flow(self._find(kind, direction))

    async def _find(self, kind: Kind, direction: int) -> None:
        """The search runs in a thread, since it may play the whole game again."""
        now, find = self.replay.game.tick, self._commentary.find
        if (tick := await asyncio.to_thread(find, kind, now, direction)) is None:
            self.say(f"There is no {'later' if direction > 0 else 'earlier'} {_TROUBLES[kind]}.")
        else:
            seat, _, text = next(each for each in self._remarks_at(tick) if each.kind == kind)
            self.say(
                f"Tick {tick}, {self.replay.setup.names[seat]}: {text.splitlines()[-1]}", "bad"
            )
            self._remarks.display = True
            self._remarks.scroll_home(animate=False)
        self._go_to(now if tick is None else tick)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Taking over is not offered among friends, since it would replace their game."""
        return action != "take_over" or self.app.party is None or self.app.party.done()

    def action_take_over(self) -> None:
        self.clock.pause(True)
        self.run_flow(self.app.go("resume:take_over", self.info, self.replay))


async def watch_replay(app: VwtuiApp, name: str, tick: int | None = None) -> None:
    """Rewinds the save to `tick`, or with none shows the whole game."""
    save, recording = await app.in_store(read_recording, name)
    replay = Replay(recording)
    if tick is None:
        await show_replay(app, save, replay)
    else:
        replay.seek(tick)
        await app.push_screen(ReplayScreen(save, replay, paused=True))


async def show_replay(app: VwtuiApp, save: SaveInfo, replay: Replay, playing: bool = False) -> None:
    """A game that has a review waits at it, unless `playing`. Any other plays from the start."""
    setup = replay.setup
    if await app.in_store(why_no_review, save, replay.recording):
        await app.push_screen(ReplayScreen(save, replay, paused=False))
    else:
        await app.go(f"{setup.game}.review:ReviewScreen", save, replay, setup.person or 0, playing)

"""The map. It keeps the camera, animates, and knows what is drawn where."""

from collections.abc import Sequence
from time import monotonic

from textual.geometry import Offset, Region
from textual.timer import Timer

from vwtui.games.virus.rules.stats import Event
from vwtui.games.virus.rules.view import CellView
from vwtui.live.clock import Pace
from vwtui.ui.shape import shape
from vwtui.ui.virus.battle_painter import BattlePainter
from vwtui.ui.virus.controls import Controls
from vwtui.ui.virus.motion_painter import BURST_TICKS, MotionPainter, Sends
from vwtui.ui.virus.painter import Drawn
from vwtui.ui.widgets.camera import Bounds, Camera
from vwtui.ui.widgets.canvas import Canvas
from vwtui.ui.widgets.map_view import CameraMap

MAX_SCALE = 11.0
ROOMY_SCALE = 3.8
"""The columns to a unit that a cramped map is stretched toward."""
CRAMPED_SCALE = 2.5
FLIGHT_SECONDS = 0.4
# On a narrow map a swarm crosses fewer dots in a second, so it needs fewer frames.
NARROW, NARROW_FRAMES, WIDE_FRAMES = 100, 20, 30
# Where sends land at once, a crowded map is redrawn once a tick only, to leave time for clicks.
MOST_CELLS_ANIMATED = 80
FINGER = (0, 0), (-1, 0), (1, 0), (0, 1), (0, -1), (-2, 0), (2, 0)
"""The characters that a fingertip covers, from its middle outward."""


def bounds_of(cells: Sequence[CellView], margin: float = 1.0) -> Bounds:
    xs, ys = [cell.x for cell in cells], [cell.y for cell in cells]
    return Bounds(min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)


class Field(CameraMap):
    """The still map is painted when the game changes. A frame paints what moves on a copy."""

    def __init__(self, controls: Controls) -> None:
        super().__init__()
        self.controls = controls
        self.camera = Camera(self.extent(), MAX_SCALE, stretch_to=ROOMY_SCALE)
        self._is_wide = self.camera.bounds.is_wide
        """Settled at the start, or a cell that walks could turn the map."""
        self.clock: Pace | None = None
        self.folded = False
        """Whether the side panel is folded."""
        self._still: BattlePainter | None = None
        self._still_holds = False
        """Whether only a frame is being drawn, so that the last still map can be used again."""
        self._launched: dict[Event, float] = {}
        self._frames: Timer | None = None

    @property
    def drawn(self) -> dict[int, Drawn]:
        return self._still.drawn if self._still else {}

    @property
    def is_turned(self) -> bool:
        return self._is_wide and shape().is_tall

    @property
    def is_cramped(self) -> bool:
        """Whether folding the side panel would spread out cells that are now too close."""
        camera = self.camera
        close = camera.scale_across * camera.scale_down < CRAMPED_SCALE**2
        would_gain = camera.is_short_of_width and not (self.folded or shape().is_narrow)
        return close and would_gain and camera.zoom == 1

    def paint(self, canvas: Canvas) -> None:
        if not (self._still and self._still_holds):
            self._still = self._paint_still(Canvas(canvas.width, canvas.height, canvas.palette))
        canvas.copy_from(self._still.canvas)
        motion = MotionPainter(canvas, self._still)
        travels = self.controls.battle.rule_set.travels
        self._keep_framing(self._paint_swarms(motion) if travels else self._paint_sends(motion))
        if self.drag:
            self._paint_drag(canvas, *self.drag)

    def _paint_still(self, canvas: Canvas) -> BattlePainter:
        self.camera.width, self.camera.height = canvas.width, canvas.height
        self.camera.turned = self.is_turned
        self._keep_cells_in_bounds()
        painter = BattlePainter(canvas, self.camera, self.controls, self._still)
        painter.paint()
        return painter

    def _keep_cells_in_bounds(self) -> None:
        """The view widens only when a cell leaves it, so that it stays still under the mouse."""
        held, cells = self.camera.bounds, self.controls.battle.cells
        left, bottom, right, top = bounds_of(cells, margin=0.5)
        if left < held.left or bottom < held.bottom or right > held.right or top > held.top:
            self.camera.bounds = bounds_of(cells, margin=1.5)

    def _paint_swarms(self, motion: MotionPainter) -> bool:
        """Swarms move by the game's clock. Returns whether they move on before the next tick."""
        battle, clock = self.controls.battle, self.clock
        if clock is None or self.app.animation_level == "none":
            motion.paint_swarms(battle.tick, bursting=False)
            return False
        now, landings = battle.tick + clock.progress, battle.stats.sends
        motion.paint_swarms(now, bursting=clock.is_running)
        bursting = bool(landings) and now - landings[-1].tick < BURST_TICKS
        return clock.is_running and (bool(battle.swarms) or bursting)

    def _paint_sends(self, motion: MotionPainter) -> bool:
        """Sends that land at once move by the wall clock, since they land in a pause too."""
        battle, now = self.controls.battle, monotonic()
        recent = [event for event in battle.stats.sends if event.tick >= battle.tick - 1]
        sends: Sends = [(event, None) for event in recent]
        if self.app.animation_level != "none" and len(battle.cells) <= MOST_CELLS_ANIMATED:
            self._launched = {event: self._launched.get(event, now) for event in recent}
            flights = [(e, (now - time) / FLIGHT_SECONDS) for e, time in self._launched.items()]
            sends = [(event, flown if flown < 1 else None) for event, flown in flights]
        motion.paint_sends(sends)
        return any(flown is not None for _, flown in sends)

    def _keep_framing(self, moving: bool) -> None:
        if moving and self._frames is None:
            a_second = NARROW_FRAMES if self.size.width < NARROW else WIDE_FRAMES
            self._frames = self.set_interval(1 / a_second, self._next_frame)
        elif not moving and self._frames:
            self._frames.stop()
            self._frames = None

    def _next_frame(self) -> None:
        if still := self._still:  # in fast play the game moves on between showings
            same_size = (still.canvas.width, still.canvas.height) == self.size
            self._still_holds = same_size and still.cells is self.controls.battle.cells
        self.redraw()
        self._still_holds = False

    def _paint_drag(self, canvas: Canvas, start: Offset, end: Offset) -> None:
        left, top, right, bottom = start.x + 0.5, start.y + 0.5, end.x + 0.5, end.y + 0.5
        if self.controls.owns(self.cell_at(start)) and self.cell_at(end) is not None:
            canvas.line((left, top), (right, bottom), canvas.palette.accent)
            return
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        for side in range(4):
            canvas.line(corners[side - 1], corners[side], canvas.palette.accent)

    def cell_at(self, at: Offset) -> int | None:
        """The cell that is drawn there, or whose sign is. A finger need only come close."""
        if self._still is None:
            return None
        steps = FINGER if shape().by_touch else FINGER[:1]
        near = (self._still.cell_at(at + step) for step in steps)
        return next((cell for cell in near if cell is not None), None)

    def pointed_at(self, at: Offset) -> int | None:
        """The cell there, or else the one to which the stream there is going."""
        cell = self.cell_at(at)
        return self._still.streams.targets.get(at) if self._still and cell is None else cell

    def is_alarm_at(self, at: Offset) -> bool:
        """Whether the sign of a cell that the player is about to lose is there."""
        cell, rows = self.cell_at(at), self._still.sign_rows if self._still else {}
        return cell is not None and cell in self.controls.falling and rows.get(cell) == at.y

    def cells_in(self, start: Offset, end: Offset) -> list[int]:
        box = Region.from_union([Region(*start, 1, 1), Region(*end, 1, 1)])
        return [n for n, drawn in self.drawn.items() if box.contains(drawn.column, drawn.row)]

    def extent(self) -> Bounds:
        return bounds_of(self.controls.battle.cells)

    def zoom_anchor(self) -> tuple[float, float] | None:
        cells = (self.controls.battle.cells[cell] for cell in self.controls.inspected)
        return next(((cell.x, cell.y) for cell in cells), None)

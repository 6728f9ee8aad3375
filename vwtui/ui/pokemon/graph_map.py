"""The map: it keeps the camera, and knows what is drawn where."""

from textual.geometry import Offset, Region

from vwtui.games.pokemon.graph import Point
from vwtui.games.pokemon.view import Agent
from vwtui.ui.pokemon.controls import Controls, Target
from vwtui.ui.pokemon.painter import Painter, Spot
from vwtui.ui.widgets.board import next_toward
from vwtui.ui.widgets.camera import Bounds, Camera
from vwtui.ui.widgets.canvas import Canvas
from vwtui.ui.widgets.map_view import CameraMap

# Every graph is stretched to this shape. Unstretched, the course's would fill a third of the map.
WIDTH, HEIGHT, MARGIN = 100, 72, 5
MAX_SCALE = 20.0
NEAR_MISS = 3
"""A click within this many columns of something is meant for it."""


class GraphMap(CameraMap):
    def __init__(self, controls: Controls) -> None:
        super().__init__()
        self.controls = controls
        self.camera = Camera(self.extent(), MAX_SCALE)
        self.drawn: list[tuple[Region, Target | Agent]] = []
        xs, ys, _ = zip(*controls.view.graph.nodes.values(), strict=True)
        self._nodes_bounds = Bounds(min(xs), min(ys), max(xs), max(ys))

    def extent(self) -> Bounds:
        return Bounds(-MARGIN, -MARGIN, WIDTH + MARGIN, HEIGHT + MARGIN)

    def stretched(self, point: Point) -> tuple[float, float]:
        left, bottom, right, top = self._nodes_bounds
        return WIDTH * _share(point[0], left, right), HEIGHT * _share(point[1], bottom, top)

    def project(self, point: Point) -> Spot:
        return self.camera.to_screen(*self.stretched(point))

    def paint(self, canvas: Canvas) -> None:
        controls = self.controls
        self.camera.width, self.camera.height = canvas.width, canvas.height
        painter = Painter(canvas, controls, self.project, self.camera.zoom)
        painter.paint()
        self.drawn = painter.drawn
        if self.drag and controls.in_command:
            start, end = ((at.x + 0.5, at.y + 0.5) for at in self.drag)
            canvas.line(start, end, canvas.palette.accent, gap=2)

    def thing_at(self, at: Offset) -> Target | Agent | None:
        return _nearest(self.drawn, at)

    def target_at(self, at: Offset) -> Target | None:
        """Like `thing_at`, but ignoring agents."""
        found = _nearest([entry for entry in self.drawn if not isinstance(entry[1], Agent)], at)
        return None if isinstance(found, Agent) else found

    def target_toward(self, across: int, up: int) -> Target | None:
        """The next node or Pokémon that way from the cursor, or from the picked agent."""
        controls, view = self.controls, self.controls.view
        targets: list[Target] = [*view.pokemons, *view.graph.nodes]
        origin = controls.pointed
        if origin is None:
            origin = controls.agent.node if view.agents else targets[0]
        places = {
            target: self.stretched(controls.place_of(target)) for target in (*targets, origin)
        }
        return next_toward(places, origin, across, up)

    def reveal(self, point: Point) -> None:
        self.camera.reveal(*self.stretched(point))


def _share(value: float, low: float, high: float) -> float:
    """Scale a value to 0..1, clamped, since a server may put a point outside its graph."""
    return min(1.0, max(0.0, (value - low) / (high - low))) if high > low else 0.5


def _nearest(drawn: list[tuple[Region, Target | Agent]], at: Offset) -> Target | Agent | None:
    """The topmost thing drawn there, else the nearest one close by."""

    def gap(region: Region) -> int:
        across = max(region.x - at.x, at.x - region.right + 1, 0)
        return across + 2 * max(region.y - at.y, at.y - region.bottom + 1, 0)

    close = [entry for entry in reversed(drawn) if gap(entry[0]) <= NEAR_MISS]
    return min(close, key=lambda entry: gap(entry[0]))[1] if close else None

"""All the swarms of one team that are bound for one cell, drawn as one stream with one arrowhead.

Points are complex, and in columns both ways so that circles are round: a row counts as 2.
"""

import cmath
import math
from collections import Counter
from typing import NamedTuple

from vwtui.games.virus.rules.battle import Battle
from vwtui.ui.themes import blend
from vwtui.ui.virus.layout import Spot
from vwtui.ui.virus.painter import Painter
from vwtui.ui.widgets.canvas import DOT_BITS

HEADS, ARROWS = "▶◢▼◣◀◤▲◥", "→↘↓↙←↖↑↗"
"""By eighths of a turn, clockwise from east."""
ARROW_GAP = 4
MOST_DOTS = 5_000
"""Past this, the streams that come last show only their swarms and arrowheads."""
_TURNS = sorted((step * math.tau / 16 for step in range(-7, 9)), key=abs)
_BOWS = (0, 1.5, -1.5, 3, -3, 4.5, -4.5)


class Stream(NamedTuple):
    colour: str
    target: int
    sources: Counter[int]
    """The viruses that have left each."""
    is_attack: bool


def streams_of(battle: Battle) -> list[Stream]:
    """The attacks, largest first, and then the reinforcements. A dry supply line is one too."""
    cells, found = battle.cells, dict[tuple[str, int], Counter[int]]()
    for swarm in battle.swarms:
        found.setdefault((swarm.colour, swarm.target), Counter())[swarm.source] += swarm.viruses
    for source, target in battle.supply_lines.items():
        found.setdefault((cells[source].colour, target), Counter())[source] += 0
    streams = [Stream(*key, found[key], key[0] != cells[key[1]].colour) for key in found]
    return sorted(streams, key=lambda stream: (not stream.is_attack, -stream.sources.total()))


class Route(NamedTuple):
    """The way from one source to the arrowhead. It bends to join the stream's other routes."""

    target: complex
    angle: float
    """The arrowhead's bearing from the target."""
    bend: float
    """How far from that the source's bearing is."""
    near: float
    far: float
    """The distances from the target to the arrowhead, and to the source's edge."""
    bow: float = 0
    """How many columns it swings aside, half way, to keep off other cells."""

    def at(self, left: float) -> complex:
        """`left` is the share of the way that is left: 1 at the source, and 0 at the arrowhead."""
        target, angle, bend, near, far, bow = self
        step = complex(near + (far - near) * left, 4 * bow * left * (1 - left))
        return target + step * cmath.rect(1, angle + bend * left * left * (3 - 2 * left))

    @property
    def length(self) -> float:
        return max(1, math.hypot(self.far - self.near, self.bend * (self.far + self.near) / 2))


def spot_of(point: complex) -> Spot:
    return math.floor(point.real), math.floor(point.imag / 2)


def girth_of(viruses: int, *, is_attack: bool) -> int:
    """A stream's width in dots, of which a column has two."""
    return max(1, min(round(math.sqrt(viruses) / (3 if is_attack else 6)), 6))


def _glyph_toward(way: complex, glyphs: str) -> str:
    return glyphs[round(cmath.phase(way) / math.tau * 8) % 8]


class Specks(dict[Spot, tuple[int, str]]):
    """Braille dots and their colour, gathered by character, since most dots share one."""

    def add(self, at: complex, colour: str) -> None:
        x, y = math.floor(at.real * 2), math.floor(at.imag * 2)
        spot = x >> 1, y >> 2
        self[spot] = (self[spot][0] if spot in self else 0) | DOT_BITS[y & 3][x & 1], colour


class StreamPainter:
    """Draws in what room the cells and their signs have left."""

    def __init__(self, painter: Painter) -> None:
        self.routes: dict[tuple[str, int, int], Route] = {}
        """By team, source and target."""
        self.targets: dict[Spot, int] = {}
        """Where the stream in each character is going."""
        self._painter, self._canvas, self._palette = painter, painter.canvas, painter.palette
        self._arrows: set[Spot] = set()
        self._dots = 0

    def centre(self, cell: int) -> complex:
        column, row = self._painter.centre_of(cell)
        return complex(column, 2 * row)

    def is_open(self, spot: Spot, *, over_rims: bool = False) -> bool:
        painter = self._painter
        on_map = 0 <= spot[0] < painter.camera.width and 0 <= spot[1] < painter.camera.height
        is_taken = spot in painter.bodies or spot in self._arrows
        return on_map and not is_taken and (over_rims or spot not in painter.rims)

    def paint(self, stream: Stream, colour: str) -> None:
        """An attack is a lit band with white arrows. Other streams are thinner, and faint."""
        ink = self._palette.text if stream.is_attack else colour
        angle, near = self._mouth(stream)
        head = self.centre(stream.target) + cmath.rect(near, angle)
        self._arrow(head, _glyph_toward(cmath.rect(-1, angle), HEADS), ink, stream)
        trunk = girth_of(stream.sources.total(), is_attack=stream.is_attack)
        spacing = ARROW_GAP if stream.is_attack else 2 * ARROW_GAP
        for source, viruses in stream.sources.items():
            route = self._route(source, stream.target, angle, near)
            self.routes[stream.colour, source, stream.target] = route
            if self._dots < MOST_DOTS:
                girth = girth_of(viruses, is_attack=stream.is_attack)
                self._band(self._dots_along(route, girth, trunk), colour, stream, trunk)
                gaps = min(40, round(route.length / spacing))
                for gap in range(1, gaps):
                    at = route.at(gap / gaps)
                    way = route.at((gap - 0.2) / gaps) - at
                    self._arrow(at, _glyph_toward(way, ARROWS), ink, stream)

    def point(self, source: int, target: int, shaft: str, ink: str, ground: str) -> None:
        """An arrow over the streams, for an order that is only shown."""
        angle, near = self._mouth(Stream("", target, Counter({source: 0}), False))
        route = self._route(source, target, angle, near)
        steps = min(400, math.ceil(route.length))
        glyphs = {spot_of(route.at(0)): _glyph_toward(cmath.rect(-1, angle), HEADS)}
        for step in range(1, steps + 3):  # a little further, to touch the source
            at, ahead = route.at(step / steps), route.at((step - 1) / steps)
            glyphs.setdefault(spot_of(at), _glyph_toward(ahead - at, shaft))
        for spot, glyph in glyphs.items():
            if spot not in self._painter.bodies:
                self._canvas.put(*spot, glyph, ink, ground, bold=True)
                self._arrows.add(spot)

    def _mouth(self, stream: Stream) -> tuple[float, float]:
        """The bearing and distance from the target of the open spot that best faces the sources."""
        centre, painter = self.centre(stream.target), self._painter
        ways = ((self.centre(n) - centre, viruses + 1) for n, viruses in stream.sources.items())
        facing = cmath.phase(sum(way / (abs(way) or 1) * weight for way, weight in ways))
        least, mouth, sign_row = math.inf, (facing, 0.0), painter.sign_rows.get(stream.target, -1)
        for turn in _TURNS:
            if abs(turn) >= least:
                break
            way, near = cmath.rect(1, facing + turn), 0.5
            while painter.cell_at(spot_of(centre + way * near)) == stream.target:
                near += 0.5
            head, *approach = (spot_of(centre + way * (near + more)) for more in (0, 2, 4))
            # By a sign, an arrowhead would pass for one more pointer.
            cost = abs(turn) + 9 * (not self.is_open(head)) + 2 * (head[1] <= sign_row)
            cost += sum(not self.is_open(spot, over_rims=True) for spot in approach) / 1.5
            if cost < least:
                least, mouth = cost, (facing + turn, near)
        return mouth

    def _route(self, source: int, target: int, angle: float, near: float) -> Route:
        """Of a few curves, the one that cells hide least."""
        centre, drawn = self.centre(target), self._painter.drawn.get(source)
        way = self.centre(source) - centre
        far = max(near, abs(way) - (drawn.width / 3 if drawn else 0))
        bend = math.remainder(cmath.phase(way) - angle, math.tau)
        straight = Route(centre, angle, bend, near, far)
        least, best = math.inf, straight
        for bow in _BOWS if self._dots < MOST_DOTS else ():
            if abs(bow) / 4 >= least or abs(bow) > max(3, (far - near) / 2.5):
                break
            route = straight._replace(bow=bow)
            passed = (self._painter.bodies.get(spot_of(route.at(n / 12))) for n in range(1, 11))
            hidden = sum(cell not in (None, source) for cell in passed)
            if hidden + abs(bow) / 4 < least:
                least, best = hidden + abs(bow) / 4, route
        return best

    def _dots_along(self, route: Route, girth: int, trunk: int) -> Specks:
        """It widens from its own girth to that of the whole stream, where the routes join."""
        # A zoomed route can be miles long, and then its dots spread out.
        dots, steps, before = Specks(), min(400, round(2 * route.length)), route.at(-0.01)
        for step in range(steps + 1):
            at = route.at(step / steps)
            lanes = round(girth + (trunk - girth) * (1 - step / steps) ** 3)
            aside, before = (at - before) * 0.5j / (abs(at - before) or 1), at
            for lane in range(lanes):
                dots.add(at + aside * (lane - (lanes - 1) / 2), "")
        self._dots += steps * trunk
        return dots

    def _band(self, dots: Specks, colour: str, stream: Stream, trunk: int) -> None:
        canvas, ground = self._canvas, self._palette.ground
        faint = blend(colour, ground, 0.2 if stream.is_attack else 0.55)
        glow = blend(colour, ground, 0.85 - 0.06 * trunk) if stream.is_attack else ground
        for spot, (bits, _) in dots.items():
            is_lit = stream.is_attack and bits.bit_count() > 2
            if self.targets.setdefault(spot, stream.target) != stream.target:
                continue  # a larger stream passes over it
            if self.is_open(spot, over_rims=is_lit):
                if self._painter.rims.pop(spot, None) is not None:
                    canvas.put(*spot, " ", faint)
                canvas.add_dots(*spot, bits, faint)
            if is_lit and (self.is_open(spot) or spot in self._arrows):
                ink, _, bold = canvas.inks[spot[1]][spot[0]]
                canvas.inks[spot[1]][spot[0]] = ink, glow, bold

    def _arrow(self, at: complex, glyph: str, ink: str, stream: Stream) -> None:
        spot = spot_of(at)
        is_own = glyph in HEADS or self.targets.get(spot) == stream.target
        if is_own and self.is_open(spot):
            self._canvas.put(*spot, glyph, ink, bold=True)
            self._arrows.add(spot)
            self.targets[spot] = stream.target

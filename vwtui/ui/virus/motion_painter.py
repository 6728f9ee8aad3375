"""Draws what moves between ticks, over a copy of the still map: swarms, sends and bursts."""

import cmath
import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from vwtui.games.virus.rules.stats import Event
from vwtui.games.virus.rules.swarm import Swarm
from vwtui.ui.themes import blend
from vwtui.ui.virus.battle_painter import BattlePainter
from vwtui.ui.virus.looks import colour_of, letter_of, short_count
from vwtui.ui.virus.painter import Detail
from vwtui.ui.widgets.canvas import DOT_BITS, Canvas

BURST_TICKS = 1
MOST_SWARMS_DRAWN = 300
CHARACTERS_TO_A_LABEL = 100
"""More labels than this would bury the cells, so the smallest swarms go without."""
MOST_SPECKS, SPECKS_A_FRAME, MOST_TRACKS = 90, 900, 12
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))

Sends = Sequence[tuple[Event, float | None]]
"""Those that land at once, each with how far it has flown, from 0 to 1, or None when done."""


class Flight(NamedTuple):
    """From the centre of a swarm's source to the edge of its target."""

    start: complex
    way: complex
    flown: float
    length: float


class MotionPainter:
    """Points are complex, in columns both ways, so that circles are round: a row counts as 2."""

    def __init__(self, canvas: Canvas, still: BattlePainter) -> None:
        self.canvas, self.still, self.palette = canvas, still, canvas.palette
        self.battle = still.controls.battle
        self.taken = set(still.taken)
        self._specks: dict[tuple[int, int], tuple[int, str]] = {}

    def paint_swarms(self, now: float) -> None:
        """`now` is in ticks, with a fraction. The same game and time give the same picture."""
        stats, zoom = self.battle.stats, self.still.camera.scale / 4
        swarms = sorted(self.battle.swarms, key=lambda swarm: -swarm.viruses)[:MOST_SWARMS_DRAWN]
        room = self.canvas.width * self.canvas.height // CHARACTERS_TO_A_LABEL
        wanted = [min(MOST_SPECKS, swarm.viruses**0.7 * (0.5 + 1.5 * zoom)) for swarm in swarms]
        thinning = min(1, SPECKS_A_FRAME / max(1, sum(wanted)))
        heads = []
        for rank, swarm in enumerate(swarms):
            flight = self._flight(swarm, now)
            if rank < MOST_TRACKS and swarm.viruses >= 15:
                self._track(swarm, flight)
            self._cloud(swarm, flight, 2 + round(wanted[rank] * thinning), zoom, now)
            heads.append(flight.start + flight.way * flight.flown)
        hits = [event for event in stats.sends if event.kind in ("attack", "clash")]
        for event in (*hits, *stats.events):
            if event.cell != event.target and 0 <= now - event.tick < BURST_TICKS:
                self._burst(event, (now - event.tick) / BURST_TICKS)
        self._draw_specks()
        for rank, swarm in enumerate(swarms):
            self._label(swarm, heads[rank], counted=rank < room)

    def paint_sends(self, sends: Sends) -> None:
        for event, flown in sends:
            start, end = self._centre(event.cell), self._centre(event.target)
            colour, steps = colour_of(event.colour, self.palette), min(400, 2 * abs(end - start))
            for step in range(round(steps)):
                self._speck(start + (end - start) * step / steps, colour)
            if event.kind in ("capture", "wipe"):
                self._burst(event, flown or 0)
            if flown is not None:
                for lag, char in ((0, "●"), (0.12, "•"), (0.24, "·")):
                    at = start + (end - start) * (0.25 + 0.6 * max(0, flown - lag))
                    self._spark(at, char, blend(colour, self.palette.text, 0.6))
        self._draw_specks()

    def _centre(self, cell: int) -> complex:
        column, row = self.still.centre_of(cell)
        return complex(column, 2 * row)

    def _radius(self, cell: int) -> float:
        drawn = self.still.drawn.get(cell)
        return drawn.radius if drawn else 0

    def _flight(self, swarm: Swarm, now: float) -> Flight:
        start, end = self._centre(swarm.source), self._centre(swarm.target)
        way = (end - start) / abs(end - start) if end != start else 1
        first, last = self._radius(swarm.source), abs(end - start) - self._radius(swarm.target)
        share = min(1, (now - swarm.departed) / (swarm.arrives - swarm.departed))
        return Flight(start, way, max(last * share, min(first, last)), last)

    def _track(self, swarm: Swarm, flight: Flight) -> None:
        """Faint dots that say where it is bound."""
        start, way, flown, length = flight
        faint = blend(colour_of(swarm.colour, self.palette), self.palette.ground, 0.55)
        for step in range(min(40, int((length - flown) / 1.5))):
            self._speck(start + way * (length - 1.5 * step), faint)

    def _cloud(self, swarm: Swarm, flight: Flight, specks: int, zoom: float, now: float) -> None:
        """A drop of specks that swirl, or for Angry ones a dart with sparks."""
        (start, way, flown, _), colour = flight, colour_of(swarm.colour, self.palette)
        girth = min(3.0, (0.3 + math.sqrt(swarm.viruses) / 8) * max(0.7, zoom))
        length, girth = (4 * girth, girth / 2) if swarm.angry else (3 * girth, girth)
        for speck, (behind, breadth) in enumerate(_drop(specks)):
            if (along := flown - length * behind) <= 0:
                break
            aside = girth * breadth * math.sin(speck * GOLDEN_ANGLE + now * (3 + speck % 3))
            at = start + way * complex(along, aside)
            if swarm.angry and speck % 12 == 0:
                self._spark(at, "*", blend(colour, self.palette.text, 0.35))
            else:
                self._speck(at, colour)

    def _label(self, swarm: Swarm, head: complex, *, counted: bool) -> None:
        """`r42`, or `>r42<` if Angry. A supply line's swarms, and those with no room, are `r`."""
        still, letter = self.still, letter_of(swarm.colour).lower()
        colour = colour_of(swarm.colour, self.palette)
        column, row = _character_at(head)
        supplied = self.battle.supply_lines.get(swarm.source) == swarm.target
        if counted and still.detail > Detail.LETTER and not (supplied and swarm.viruses < 25):
            text = letter + short_count(swarm.viruses)
            text = f">{text}<" if swarm.angry else text
            left = column - len(text) // 2
            # With room to spare it keeps off its own cloud.
            rows = (-1, 1, 0) if still.detail == Detail.DISC else (0, -1, 1)
            spots = [(left + shift, row + down) for down in rows for shift in (0, -1, 1, -2, 2)]
            if spot := still.free_spot(len(text), spots, self.taken):
                bright = blend(colour, self.palette.text, 0.25)
                self.canvas.write(*spot, text, bright, self.palette.ground, bold=True)
                self.taken.update((spot[0] + across, spot[1]) for across in range(len(text)))
                return
        if still.free_spot(1, [(column, row)], self.taken):
            self.canvas.put(column, row, letter, colour, self.palette.ground)

    def _burst(self, event: Event, age: float) -> None:
        """A ring of sparks flies off a cell that is taken, and a few specks off one that holds."""
        centre, radius = self._centre(event.target), self._radius(event.target)
        colour = colour_of(event.colour, self.palette)
        spread = 1 - (1 - age) ** 2
        if event.kind not in ("capture", "wipe"):
            facing = cmath.phase(self._centre(event.cell) - centre)
            for ray in range(-3, 4) if age < 0.5 else ():
                self._speck(
                    centre + cmath.rect(radius + 0.7 + 2 * spread, facing + ray / 4), colour
                )
            return
        fade = round(age * 4) / 4
        colour = blend(
            blend(colour, self.palette.text, 0.5 - fade / 2), self.palette.ground, fade / 2
        )
        reach = radius + 1 + spread * max(2, self.still.camera.scale)
        for ray in range(36):
            turn = math.tau * ray / 36
            self._speck(centre + cmath.rect(reach - 0.8 * (ray % 2), turn), colour)
            if ray % 4 == 0:
                self._spark(centre + cmath.rect(reach + 0.6, turn), "**+·."[round(age * 4)], colour)

    def _is_open(self, column: int, row: int) -> bool:
        """Whether it is on the map, and neither text nor the edge of a cell."""
        if not (0 <= column < self.canvas.width and 0 <= row < self.still.camera.height):
            return False
        char = self.canvas.chars[row][column]
        return (char in " ·+" or "⠀" <= char <= "⣿") and (column, row) not in self.taken

    def _speck(self, at: complex, colour: str) -> None:
        """Specks are gathered by character, since most share one, and drawn at the end."""
        x, y = math.floor(at.real * 2), math.floor(at.imag * 2)
        spot = x >> 1, y >> 2
        bits = self._specks[spot][0] if spot in self._specks else 0
        self._specks[spot] = bits | DOT_BITS[y & 3][x & 1], colour

    def _draw_specks(self) -> None:
        for (column, row), (bits, colour) in self._specks.items():
            if self._is_open(column, row):
                over_cell = self.canvas.inks[row][column][1] != self.palette.ground
                ink = blend(colour, self.palette.text, 0.6) if over_cell else colour
                self.canvas.add_dots(column, row, bits, ink)

    def _spark(self, at: complex, char: str, colour: str) -> None:
        if self._is_open(*_character_at(at)):
            self.canvas.put(*_character_at(at), char, colour, bold=True)


@cache
def _drop(specks: int) -> list[tuple[float, float]]:
    """How far behind the head each speck is, and how far aside it may swing, both from 0 to 1."""
    lags = [(speck / specks) ** 1.4 for speck in range(specks)]
    return [(lag, math.sin(math.pi * (0.15 + 0.8 * lag) ** 0.7)) for lag in lags]


def _character_at(point: complex) -> tuple[int, int]:
    return math.floor(point.real), math.floor(point.imag / 2)

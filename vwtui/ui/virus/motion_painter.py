"""Draws what moves between ticks, over a copy of the still map: swarms, sends and bursts."""

import cmath
import math
from collections.abc import Sequence
from functools import cache

from vwtui.games.virus.rules.stats import Event
from vwtui.games.virus.rules.swarm import Swarm
from vwtui.ui.themes import blend
from vwtui.ui.virus.battle_painter import BattlePainter
from vwtui.ui.virus.layout import Spot
from vwtui.ui.virus.looks import colour_of
from vwtui.ui.virus.streams import Route, Specks, girth_of, spot_of
from vwtui.ui.widgets.canvas import Canvas

BURST_TICKS = 1
MOST_SPECKS, SPECKS_A_FRAME = 60, 900
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))

Sends = Sequence[tuple[Event, float | None]]
"""Those that land at once, each with how far it has flown, from 0 to 1, or None when done."""


class MotionPainter:
    """Points are complex numbers, in columns both ways, as in `streams.py`."""

    def __init__(self, canvas: Canvas, still: BattlePainter) -> None:
        self.canvas, self.still, self.palette = canvas, still, canvas.palette
        self.battle, self.streams = still.controls.battle, still.streams
        self._specks, self._sparks = Specks(), dict[Spot, tuple[str, str]]()

    def paint_swarms(self, now: float, *, bursting: bool) -> None:
        """`now` is in ticks, with a fraction. The same game and time give the same picture."""
        swarms, stats = self.battle.swarms, self.battle.stats
        wanted = [min(MOST_SPECKS, 1.5 * swarm.viruses**0.7) for swarm in swarms]
        thinning = min(1, SPECKS_A_FRAME / max(1, sum(wanted)))
        for swarm, specks in zip(swarms, wanted, strict=True):
            if route := self.streams.routes.get((swarm.colour, swarm.source, swarm.target)):
                self._cloud(swarm, route, 2 + round(specks * thinning), now)
        for event in stats.sends if bursting else ():
            if 0 <= now - event.tick < BURST_TICKS:
                self._burst(event, (now - event.tick) / BURST_TICKS)
        self._draw()

    def paint_sends(self, sends: Sends) -> None:
        for event, flown in sends:
            start, end = self.streams.centre(event.cell), self.streams.centre(event.target)
            colour, steps = colour_of(event.colour, self.palette), min(400, 2 * abs(end - start))
            for step in range(round(steps)):
                self._specks.add(start + (end - start) * step / steps, colour)
            if flown is not None:
                if event.kind in ("capture", "wipe"):
                    self._burst(event, flown)
                for lag, char in ((0, "●"), (0.12, "•"), (0.24, "·")):
                    at = start + (end - start) * (0.25 + 0.6 * max(0, flown - lag))
                    self._spark(at, char, blend(colour, self.palette.text, 0.6))
        self._draw()

    def _cloud(self, swarm: Swarm, route: Route, specks: int, now: float) -> None:
        """A bright drop of specks that swirl along its stream."""
        is_attack = swarm.colour != self.still.cells[swarm.target].colour
        colour = blend(colour_of(swarm.colour, self.palette), self.palette.text, 0.45 * is_attack)
        left = max(0, (swarm.arrives - now) / (swarm.arrives - swarm.departed))
        girth = girth_of(swarm.viruses, is_attack=is_attack) / 4
        head = route.at(left)
        back = route.at(left + 2 / route.length) - head
        back /= abs(back) or 1
        for speck, (behind, breadth) in enumerate(_drop(specks)):
            aside = girth * breadth * math.sin(speck * GOLDEN_ANGLE + now * (3 + speck % 3))
            self._specks.add(head + back * complex(behind * (2 + girth) - 1, aside), colour)

    def _burst(self, event: Event, age: float) -> None:
        """A ring of sparks flies off a cell that is taken, and a few specks off one that holds."""
        centre, drawn = self.streams.centre(event.target), self.still.drawn.get(event.target)
        colour, radius = colour_of(event.colour, self.palette), drawn.width / 2 if drawn else 0
        spread = 1 - (1 - age) ** 2
        if event.kind not in ("capture", "wipe"):
            facing = cmath.phase(self.streams.centre(event.cell) - centre)
            for ray in range(-3, 4) if age < 0.5 else ():
                at = centre + cmath.rect(radius + 0.7 + 2 * spread, facing + ray / 4)
                self._specks.add(at, colour)
            return
        fade = round(age * 4) / 4
        flash = blend(colour, self.palette.text, 0.5 - fade / 2)
        colour = blend(flash, self.palette.ground, fade / 2)
        reach = radius + 1 + spread * max(2, self.still.camera.scale)
        for ray in range(36):
            turn = math.tau * ray / 36
            self._specks.add(centre + cmath.rect(reach - 0.8 * (ray % 2), turn), colour)
            if ray % 4 == 0:
                self._spark(centre + cmath.rect(reach + 0.6, turn), "**+·."[round(age * 4)], colour)

    def _spark(self, at: complex, char: str, colour: str) -> None:
        self._sparks.setdefault(spot_of(at), (char, colour))

    def _draw(self) -> None:
        """Only where the cells, their signs and the arrows have left room."""
        for spot, (bits, colour) in self._specks.items():
            if self.streams.is_open(spot):
                self.canvas.add_dots(*spot, bits, colour)
        for spot, (char, colour) in self._sparks.items():
            if self.streams.is_open(spot):
                self.canvas.put(*spot, char, colour, bold=True)


@cache
def _drop(specks: int) -> list[tuple[float, float]]:
    """How far behind the head each speck is, and how far aside it may swing, both from 0 to 1."""
    lags = [(speck / specks) ** 1.4 for speck in range(specks)]
    return [(lag, math.sin(math.pi * (0.15 + 0.8 * lag) ** 0.7)) for lag in lags]

"""Draws one world: roads, routes, nodes, Pokémon, agents and fresh catches, in that order.

Agents and Pokémon are told apart by colour, and always by number or shape as well.
"""

import math
from collections.abc import Callable, Iterable
from itertools import pairwise

from textual.geometry import Region

from vwtui.games.pokemon.graph import Point
from vwtui.games.pokemon.view import Agent, Pokemon
from vwtui.games.pokemon.world import Catch
from vwtui.ui.pokemon.controls import Controls, Target
from vwtui.ui.themes import DARK, Palette, blend, text_on
from vwtui.ui.widgets.canvas import Canvas
from vwtui.ui.widgets.discs import disc, draw_disc

Spot = tuple[float, float]
"""A fractional column and row."""

ARROWS = "→↘↓↙←↖↑↗"
FLASH_MS = 700
RECENT_CATCHES = 20
RADIUS = 3.0
# With this many characters of map per node, nodes get numbers, and then pieces become discs.
ROOM_FOR_NUMBERS, ROOM_FOR_DISCS = 24, 85
BALL = "◓"
AGENT = "@"
RICH = 12
"""A Pokémon of this value or more has a golden ball."""


def agent_colour(number: int, palette: Palette) -> str:
    red, blue, green, _ = palette.teams
    return (blue, green, blend(red, blue, 0.45))[number % 3]


def ball_colour(pokemon: Pokemon, palette: Palette) -> str:
    return palette.teams[3 if pokemon.value >= RICH else 0]


class Painter:
    def __init__(
        self, canvas: Canvas, controls: Controls, project: Callable[[Point], Spot], zoom: float
    ) -> None:
        self.canvas, self.palette = canvas, canvas.palette
        self.controls, self.view = controls, controls.view
        self.project = project
        self.drawn: list[tuple[Region, Target | Agent]] = []
        """What can be clicked, the topmost last."""
        nodes = self.view.graph.nodes
        self.spots = {node: _centred(project(point)) for node, point in nodes.items()}
        room = canvas.width * canvas.height * zoom**2 / max(len(nodes), 30)
        self.numbered = room >= ROOM_FOR_NUMBERS
        self.has_discs = room >= ROOM_FOR_DISCS

    def paint(self) -> None:
        view, palette = self.view, self.palette
        catches = self.controls.world.catches[-RECENT_CATCHES:]
        fresh = [catch for catch in catches if 0 <= view.now - catch.time < FLASH_MS]
        self._roads()
        for agent in view.agents:
            self._route(agent, agent.route, agent_colour(agent.id, palette))
        if self.controls.in_command and self.controls.pointed is not None:
            agent = self.controls.agent
            self._route(agent, view.route_to(agent, self.controls.pointed), palette.text)
        for catch in fresh:
            self._burst(catch)
        self._one_way_signs()
        self._nodes()
        for pokemon in view.pokemons:
            self._pokemon(pokemon)
        for agent in view.agents:
            self._agent(agent)
        for catch in fresh:
            self._prize(catch)
        self._cursor()

    def _roads(self) -> None:
        edges, colour = self.view.graph.edges, blend(self.palette.grid, self.palette.muted, 0.3)
        for src, dest in edges:
            if src < dest or (dest, src) not in edges:
                self._road(src, dest, colour)

    def _road(self, src: int, dest: int, colour: str) -> None:
        # Always from the same end, so that a route lights up the very dots of its road.
        self.canvas.line(self.spots[min(src, dest)], self.spots[max(src, dest)], colour)

    def _route(self, agent: Agent, route: Iterable[int], colour: str) -> None:
        """Draw a route that fades with distance, to show its direction."""
        legs = list(enumerate(pairwise((agent.node, *route))))
        for number, (src, dest) in reversed(legs):
            self._road(src, dest, blend(colour, self.palette.ground, min(0.4, number * 0.05)))
        if not agent.idle:
            self.canvas.line(self._spot_of(agent), self.spots[agent.dest], colour)
        for _, (src, dest) in reversed(legs):
            self._sign(src, dest, colour)

    def _one_way_signs(self) -> None:
        edges = self.view.graph.edges
        routed = {leg for a in self.view.agents for leg in pairwise((a.node, *a.route))}
        for src, dest in edges:
            if (dest, src) not in edges and (src, dest) not in routed:
                self._sign(src, dest, self.palette.muted)

    def _sign(self, src: int, dest: int, colour: str) -> None:
        column, row = _character(self._between(src, dest, 0.55))
        self.canvas.put(column, row, self._arrow(src, dest), colour, bold=True)

    def _nodes(self) -> None:
        palette = self.palette
        on_route = {
            node: agent_colour(agent.id, palette)
            for agent in self.view.agents
            for node in (agent.dest, *agent.route)
        }
        written: set[tuple[int, int]] = set()
        for node, spot in self.spots.items():
            colour = on_route.get(node)
            fill = blend(colour, palette.ground, 0.65) if colour else palette.grid
            label = f" {node} " if self.has_discs else str(node)
            region = _chip_region(spot, label)
            # Two numbers that touched would read as one.
            reach = {(x, region.y) for x in range(region.x - 1, region.right + 1)}
            if self.numbered and not reach & written:
                written |= {(x, region.y) for x in region.column_range}
                self._chip(node, spot, label, palette.text if colour else palette.muted, fill)
            else:
                self._chip(node, spot, "●", colour or palette.muted, None)

    def _pokemon(self, pokemon: Pokemon) -> None:
        palette, colour = self.palette, ball_colour(pokemon, self.palette)
        share = self.view.graph.share_nearest(pokemon.src, pokemon.dest, pokemon.pos)
        spot = self._clear_of_others(self._between(pokemon.src, pokemon.dest, share))
        label = f"{pokemon.value:g}{self._arrow(pokemon.src, pokemon.dest)}"
        key = self.controls.label_of(pokemon)
        if not self.has_discs:
            self._chip(pokemon, spot, f"{key or BALL}{label}", text_on(colour), colour, bold=True)
            if key:
                left, row = self.drawn[-1][0].offset
                self.canvas.write(left, row, key, palette.ground, palette.text, bold=True)
            return
        (column, row), shape = _character(spot), disc(RADIUS)
        white = blend("#ffffff", palette.neutral, 0.12 if palette.dark else 0.7)
        for down, fill in ((-1, colour), (0, DARK.grid), (1, white)):
            band = {offset: glyph for offset, glyph in shape.items() if offset[1] == down}
            draw_disc(self.canvas, column, row, band, fill, DARK.text)
        self.canvas.write(column - 1, row, label, DARK.text, bold=True)
        if key:
            self.canvas.write(column - len(key) // 2, row + 1, key, text_on(white), bold=True)
        self.drawn.append((Region(column - 3, row - 1, 7, 3), pokemon))

    def _clear_of_others(self, spot: Spot) -> Spot:
        """A Pokémon steps up or down rather than hide another's value."""
        others = [region for region, thing in self.drawn if isinstance(thing, Pokemon)]
        inward = 1 if spot[1] < self.canvas.height / 2 else -1
        for rows in (0, inward, -inward, 2 * inward, -2 * inward, 3 * inward):
            nudged = spot[0], spot[1] + rows
            if not any(_chip_region(nudged, "a15→").overlaps(other) for other in others):
                return nudged
        return spot

    def _agent(self, agent: Agent) -> None:
        colour, spot = agent_colour(agent.id, self.palette), self._spot_of(agent)
        ink = text_on(colour)
        heading = " " if agent.idle else self._arrow(agent.src, agent.dest)
        label = f"{AGENT}{agent.id}{heading}"
        if self.has_discs:
            column, row = _character(spot)
            draw_disc(self.canvas, column, row, disc(RADIUS), colour, ink)
            self.canvas.write(column - 1, row, label, ink, bold=True)
            self.drawn.append((Region(column - 3, row - 1, 7, 3), agent))
        else:
            self._chip(agent, spot, label, ink, colour, bold=True)
        controls = self.controls
        if controls.in_command and len(self.view.agents) > 1 and agent == controls.agent:
            self._bracket(self.drawn[-1][0], "»«", colour)

    def _burst(self, catch: Catch) -> None:
        age = (self.view.now - catch.time) / FLASH_MS
        colour = blend(self.palette.teams[3], self.palette.ground, round(age * 0.8, 1))
        radius = (2 + 4 * age) * (1.8 if self.has_discs else 1)
        self.canvas.ring(self.project(catch.pos), radius, colour, gap=3)

    def _prize(self, catch: Catch) -> None:
        column, row = _character(self.project(catch.pos))
        rise = 1 + self.has_discs + 2 * (self.view.now - catch.time) // FLASH_MS
        row += rise if row < 3 else -rise
        gold, ground = self.palette.teams[3], self.palette.ground
        self.canvas.write(column - 1, row, f"+{catch.value:g}", gold, ground, bold=True)

    def _cursor(self) -> None:
        for region, thing in self.drawn:
            if thing == self.controls.pointed:
                self._bracket(region, "[]", self.palette.accent)

    def _bracket(self, region: Region, marks: str, colour: str) -> None:
        row = region.y + region.height // 2
        for column, mark in zip((region.x - 1, region.right), marks, strict=True):
            self.canvas.put(column, row, mark, colour, self.palette.ground, bold=True)

    def _chip(
        self,
        thing: Target | Agent,
        spot: Spot,
        text: str,
        fg: str,
        bg: str | None,
        bold: bool = False,
    ) -> None:
        region = _chip_region(spot, text)
        self.canvas.write(region.x, region.y, text, fg, bg, bold)
        self.drawn.append((region, thing))

    def _spot_of(self, agent: Agent) -> Spot:
        if agent.idle:
            return self.spots[agent.src]
        return self._between(agent.src, agent.dest, self.view.progress(agent))

    def _between(self, src: int, dest: int, share: float) -> Spot:
        (x, y), (to_x, to_y) = self.spots[src], self.spots[dest]
        return x + share * (to_x - x), y + share * (to_y - y)

    def _arrow(self, src: int, dest: int) -> str:
        (x, y), (to_x, to_y) = (self.project(self.view.graph.nodes[n]) for n in (src, dest))
        return ARROWS[round(math.atan2(2 * (to_y - y), to_x - x) / math.tau * 8) % 8]


def _character(spot: Spot) -> tuple[int, int]:
    return math.floor(spot[0]), math.floor(spot[1])


def _chip_region(spot: Spot, text: str) -> Region:
    column, row = _character(spot)
    return Region(column - (len(text) - 1) // 2, row, len(text), 1)


def _centred(spot: Spot) -> Spot:
    column, row = _character(spot)
    return column + 0.5, row + 0.5

"""Where Pokémon appear. Bots may know `spawn_edges`, but never see the generator."""

from typing import Self

from vwtui.games.pokemon.graph import Edge, Graph
from vwtui.games.pokemon.view import Pokemon

STATES = 1 << 48
_MULTIPLIER = 0x5DEECE66D


class JavaRandom:
    """The linear congruential generator that `java.util.Random` documents."""

    def __init__(self, state: int) -> None:
        self.state = state

    @classmethod
    def seeded(cls, seed: int) -> Self:
        return cls((seed ^ _MULTIPLIER) % STATES)

    def next_double(self) -> float:
        return ((self._bits(26) << 27) + self._bits(27)) / (1 << 53)

    def _bits(self, count: int) -> int:
        self.state = (self.state * _MULTIPLIER + 11) % STATES
        return self.state >> (48 - count)


def spawn_edges(graph: Graph) -> list[Edge]:
    """The edges on which a Pokémon may appear, all equally likely."""
    return [graph.leaving[node][0] for node in sorted(graph.nodes)]


def spawn(graph: Graph, random: JavaRandom) -> Pokemon:
    edges = spawn_edges(graph)
    edge = edges[int(random.next_double() * len(edges))]
    position = graph.point(edge.src, edge.dest, 0.2 + 0.6 * random.next_double())
    return Pokemon(int(5 + 11 * random.next_double()), position, edge.src, edge.dest)

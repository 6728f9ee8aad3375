"""The directed graph that agents run on, and the course's JSON form of it."""

import heapq
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from vwtui import checks
from vwtui.arithmetic import dist, float_sum
from vwtui.errors import UserError
from vwtui.files import compact_json, naming, parse_json
from vwtui.game import Json
from vwtui.text import quoted

MAX_NODES = 500
MAX_EDGES = 5_000
MAX_ID = 2**31 - 1
FARTHEST = 10**9
HEAVIEST = 10**6

Point = tuple[float, float, float]


class Edge(NamedTuple):
    src: int
    dest: int
    weight: float
    """The seconds that the edge takes at speed 1."""

    @property
    def type(self) -> int:
        """The `type` of a Pokémon on this edge."""
        return 1 if self.dest > self.src else -1


class Graph:
    """An immutable graph. Nodes and edges keep their file's order, on which spawning depends."""

    def __init__(self, nodes: Mapping[int, Point], edges: Iterable[Edge]) -> None:
        self.nodes = dict(nodes)
        self.edges = {(edge.src, edge.dest): edge for edge in edges}
        self.leaving: dict[int, list[Edge]] = {node: [] for node in nodes}
        self.entering: dict[int, list[Edge]] = {node: [] for node in nodes}
        for edge in self.edges.values():
            self.leaving[edge.src].append(edge)
            self.entering[edge.dest].append(edge)
        self.mean_weight = float_sum(edge.weight for edge in self.edges.values()) / len(self.edges)
        self._searches: dict[int, tuple[dict[int, float], dict[int, int]]] = {}

    def distances(self, start: int) -> Mapping[int, float]:
        """The least total weight from `start` to each node."""
        return self._search(start)[0]

    def path(self, start: int, end: int) -> tuple[int, ...]:
        """The nodes after `start` on a shortest path to `end`."""
        previous = self._search(start)[1]
        nodes = []
        while end != start:
            nodes.append(end)
            end = previous[end]
        return tuple(reversed(nodes))

    def _search(self, start: int) -> tuple[dict[int, float], dict[int, int]]:
        if start not in self._searches:
            distances: dict[int, float] = {}
            previous: dict[int, int] = {}
            frontier = [(0.0, start, start)]
            while frontier:
                distance, node, before = heapq.heappop(frontier)
                if node not in distances:
                    distances[node], previous[node] = distance, before
                    for edge in self.leaving[node]:
                        heapq.heappush(frontier, (distance + edge.weight, edge.dest, node))
            self._searches[start] = distances, previous
        return self._searches[start]

    def point(self, src: int, dest: int, share: float) -> Point:
        """The point that is `share` of the way from one node to another."""
        (x, y, z), (to_x, to_y, to_z) = self.nodes[src], self.nodes[dest]
        return x + share * (to_x - x), y + share * (to_y - y), z + share * (to_z - z)

    def length(self, src: int, dest: int) -> float:
        return dist(self.nodes[src], self.nodes[dest])

    def share_nearest(self, src: int, dest: int, point: Point) -> float:
        """Where the line through two nodes comes nearest to `point`: 0 at `src`, 1 at `dest`."""
        axes = list(zip(self.nodes[src], self.nodes[dest], point, strict=True))
        squared = float_sum((end - start) ** 2 for start, end, _ in axes)
        along = float_sum((end - start) * (at - start) for start, end, at in axes)
        return along / squared if squared else 0.0

    def edges_under(self, point: Point, type: int) -> list[Edge]:
        """The edges that a Pokémon of this position and type may be on, likeliest first."""

        def gap(edge: Edge) -> float:
            share = min(1.0, max(0.0, self.share_nearest(edge.src, edge.dest, point)))
            return dist(point, self.point(edge.src, edge.dest, share))

        # A strongly connected graph has edges of both types.
        gaps = {edge: gap(edge) for edge in self.edges.values() if edge.type == type}
        least = min(gaps.values())
        overlapping = [edge for edge in gaps if gaps[edge] <= least + 1e-9]
        return sorted(overlapping, key=lambda edge: edge != self.leaving[edge.src][0])

    def dump(self) -> Json:
        return {
            "Edges": [{"src": e.src, "w": e.weight, "dest": e.dest} for e in self.edges.values()],
            "Nodes": [{"pos": format_point(at), "id": node} for node, at in self.nodes.items()],
        }


def format_point(point: Point) -> str:
    return ",".join(map(repr, point))


def parse_point(value: object) -> Point:
    try:
        numbers = [float(part) for part in checks.string(value, "pos").split(",")]
    except ValueError:
        numbers = []
    if len(numbers) not in (2, 3):
        raise UserError(f'pos must be "x,y,z", not {quoted(value)}')
    return check_point([*numbers, 0.0][:3])


def check_point(value: object) -> Point:
    x, y, z = (checks.number(n, "pos", -FARTHEST, FARTHEST) for n in checks.array(value, "pos", 3))
    return x, y, z


def load_graph(data: object) -> Graph:
    """Check and build a graph. Equal data gives the same object, so its paths stay cached."""
    try:
        text = compact_json(data)
    except ValueError:  # NaN or infinity: parse without the cache, to say where it is
        return _parse_graph(data)
    return _graph_of(text)


@lru_cache(maxsize=8)
def _graph_of(text: str) -> Graph:
    return _parse_graph(parse_json(text))


def _parse_graph(data: object) -> Graph:
    listed_nodes, listed_edges = _fields(data, "a graph", "Nodes", "Edges")
    nodes: dict[int, Point] = {}
    for number, entry in enumerate(checks.array(listed_nodes, "Nodes", MAX_NODES), 1):
        with naming(f"entry {number} of Nodes"):
            node, position = _fields(entry, "a node", "id", "pos")
            node = checks.integer(node, "id", high=MAX_ID)
            if node in nodes:
                raise UserError(f"node {node} is listed twice")
            nodes[node] = parse_point(position)
    edges: dict[tuple[int, int], Edge] = {}
    for number, entry in enumerate(checks.array(listed_edges, "Edges", MAX_EDGES), 1):
        with naming(f"entry {number} of Edges"):
            edge = _parse_edge(entry, nodes)
            if edges.setdefault((edge.src, edge.dest), edge) is not edge:
                raise UserError(f"the edge from {edge.src} to {edge.dest} is listed twice")
    if len(nodes) < 2:
        raise UserError(f"a graph needs at least 2 nodes, and this has {len(nodes)}")
    if not edges:
        raise UserError("it is not strongly connected: it has no edges")
    graph = Graph(nodes, edges.values())
    _check_connected(graph)
    return graph


def _fields(value: object, what: str, *keys: str) -> list[object]:
    table = {key.casefold(): entry for key, entry in checks.table(value, what).items()}
    for key in keys:
        if key.casefold() not in table:
            raise UserError(f'{what} needs the key "{key}"')
    return [table[key.casefold()] for key in keys]


def _parse_edge(entry: object, nodes: Mapping[int, Point]) -> Edge:
    src, dest, weight = _fields(entry, "an edge", "src", "dest", "w")
    edge = Edge(
        checks.integer(src, "src"),
        checks.integer(dest, "dest"),
        checks.number(weight, "the weight w", high=HEAVIEST),
    )
    name = f"the edge from {edge.src} to {edge.dest}"
    for end in (edge.src, edge.dest):
        if end not in nodes:
            raise UserError(f"{name} names node {end}, which is not in Nodes")
    if edge.src == edge.dest:
        raise UserError(f"{name} is a loop")
    if edge.weight <= 0:
        raise UserError(f"{name} has weight {edge.weight:g}, and a weight must be positive")
    return edge


def _check_connected(graph: Graph) -> None:
    first = next(iter(graph.nodes))
    backwards = Graph(graph.nodes, (Edge(e.dest, e.src, e.weight) for e in graph.edges.values()))
    for node in graph.nodes:
        for searched, src, dest in ((graph, first, node), (backwards, node, first)):
            if node not in searched.distances(first):
                raise UserError(
                    f"it is not strongly connected: no path leads from node {src} to node {dest}"
                )

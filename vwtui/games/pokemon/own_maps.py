"""The four maps that ship with the game, of about the size of the course's."""

import re
from typing import NamedTuple

from vwtui.arithmetic import dist
from vwtui.games.pokemon.graph import Edge, Graph

# The catching distance is fixed, so the maps are drawn to the course's scale.
_UNIT = 0.0004
_WEST, _NORTH = 35.18, 32.12
_UPHILL = 0.03


class Design(NamedTuple):
    name: str
    places: str
    """Each node's x,y, with y growing southwards."""
    roads: str
    """Chains of nodes, joined by - for a two-way road and > for a one-way road."""


DESIGNS = {
    "A0": Design(
        "Twin Lakes",
        "0,14 9,2 23,4 32,14 41,24 55,26 64,14 55,2 41,4 23,24 9,26",
        "0-1-2-3-4-5-6-7-8>3>9-10-0 2-8 4-9",
    ),
    "A1": Design(
        "Harbour",
        "0,10 8,1 21,0 33,3 45,0 58,2 64,12 60,24 48,28 41,20 32,26 23,20 15,28 3,23 13,12 32,12"
        " 51,12",
        "0-1-2-3-4-5-6-7-8-9-10-11-12-13-0 14>2 11>14-0 15-3 9>15>11 16-6 4>16>9",
    ),
    "A2": Design(
        "Old Town",
        "0,14 4,5 13,0 23,1 32,0 41,1 51,0 60,5 64,14 60,23 51,28 41,27 32,28 23,27 13,28 4,23"
        " 9,14 15,8 24,8 32,7 40,8 49,8 55,14 49,20 40,20 32,21 24,20 15,20 22,14 32,14 42,14",
        "0-1-2-3-4-5-6-7-8-9-10-11-12-13-14-15-0 16>17>18>19>20>21>22>23>24>25>26>27>16"
        " 0-16-28-29-30-22-8 4-19-29-25-12 2-17 6-21 10-23 14-27 18-28-26 20-30-24",
    ),
    "A3": Design(
        "Three Isles",
        "0,8 5,1 14,0 21,4 20,12 12,15 4,15 11,7 43,4 50,0 59,1 64,8 60,15 52,15 44,12 53,7"
        " 23,21 32,17 41,21 42,28 32,30 22,28 32,24 28,1 36,1 32,6 27,11 37,11 0,22 6,28 14,29"
        " 9,22 16,21 64,22 58,28 50,29 55,22 48,21 32,12 26,6",
        "0-1-2-3-4-5-6-0 1>7>4 5>7>2 8-9-10-11-12-13-14-8 10>15>14 13>15>9 16-17-18-19-20-21-16"
        " 22-17 19>22>21 3-23-24-8 23>25>24 4-26-38-27-14 25-38-17 3-39-25 6-28-29-30-21"
        " 29-31-32-16 5-31 12-33-34-35-19 34-36-37-18 13-36 26-16 27-18",
    ),
}


def build(design: Design) -> Graph:
    places = [tuple(map(int, place.split(","))) for place in design.places.split()]
    roads = []
    for src, link, dest in re.findall(r"(\d+)([->])(?=(\d+))", design.roads):
        roads.append((int(src), int(dest)))
        if link == "-":
            roads.append((int(dest), int(src)))
    # Pokémon appear on a node's first edge: this order has them face both ways.
    roads.sort(key=lambda road: (road[0], (7 * road[0] + 3 * road[1]) % 5))

    def weight(src: int, dest: int) -> float:
        climb = places[src][1] - places[dest][1]
        return round(0.4 + 0.085 * dist(places[src], places[dest]) + _UPHILL * climb, 2)

    nodes = {
        node: (round(_WEST + x * _UNIT, 4), round(_NORTH - y * _UNIT, 4), 0.0)
        for node, (x, y) in enumerate(places)
    }
    return Graph(nodes, (Edge(src, dest, weight(src, dest)) for src, dest in roads))

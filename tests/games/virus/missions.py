"""Plays the built-in missions as a person would: by the cells' names, between ticks."""

import json
from copy import copy
from itertools import pairwise
from pathlib import Path

from vwtui.games.virus.analysis.hints import Situation, choose_hint
from vwtui.games.virus.analysis.preview import preview_send
from vwtui.games.virus.campaigns.campaign import AIRBORNE, OUTBREAK, read_missions
from vwtui.games.virus.campaigns.mission import Mission
from vwtui.games.virus.rules.objective import PLAYER
from vwtui.games.virus.rules.orders import (
    Attack,
    Move,
    Send,
    SetMood,
    Supply,
    decode_order,
    encode_order,
)
from vwtui.match.runner import Match
from vwtui.match.setup import Setup

SOLUTIONS = Path(__file__).with_name("solutions.jsonl")
PACE = 2
"""A person gives a command every second tick at most, without pausing."""
HALF = 0.5


def documents_in(folder):
    missions = read_missions(folder).missions
    return {key[3:].removesuffix(".toml"): document for key, document in missions.items()}


AIRBORNE_DOCUMENTS, OUTBREAK_DOCUMENTS = documents_in(AIRBORNE), documents_in(OUTBREAK)
DOCUMENTS = AIRBORNE_DOCUMENTS | OUTBREAK_DOCUMENTS
TUTORIALS = [*list(AIRBORNE_DOCUMENTS)[:3], *list(OUTBREAK_DOCUMENTS)[:3]]
PAUSE_PUZZLE = "dominoes"
"""Its one idea is a chain of orders in a single pause, so it is held to no pace."""


class Player:
    """One try at a mission. Orders that are refused, or given once it is over, are dropped."""

    def __init__(self, key, pace=PACE, document=None):
        document = document or DOCUMENTS[key]
        self.mission, self.pace = Mission.of(document), pace
        self.match = Match(Setup.for_mission("virus", document))
        self.battle = self.match.game
        self.ids = {cell.name: n for n, cell in enumerate(self.mission.cells) if cell.name}
        self.given = {}
        """The orders, by tick."""
        self._snapshots = [self.match.snapshot()]

    def __getitem__(self, name):
        return self.battle.cells[self.ids.get(name, name)]

    @property
    def stars(self):
        return self.mission.stars(self.battle)

    @property
    def mine(self):
        return [cell.id for cell in self.battle.cells if cell.colour == PLAYER]

    @property
    def is_ready(self):
        return not self.given or self.battle.tick >= next(reversed(self.given)) + self.pace

    def rewound(self, tick):
        """Another try, which is this one up to the start of `tick`."""
        other = copy(self)
        other.match = Match(self.match.setup, self._snapshots[tick])
        other.battle, other._snapshots = other.match.game, self._snapshots[: tick + 1]
        other.given = {when: orders for when, orders in self.given.items() if when < tick}
        return other

    def hint(self, *selected, action=None):
        situation = Situation(self.battle, [self[name].id for name in selected], action)
        return choose_hint(self.mission.hints, situation)

    def wait(self, until=lambda: False):
        while not self.battle.outcome and not until():
            self.match.play_turn()
            self._snapshots.append(self.match.snapshot())

    def wait_for_tick(self, tick):
        self.wait(lambda: self.battle.tick >= tick)

    def command(self, orders):
        """As soon as the pace allows."""
        self.wait(lambda: self.is_ready)
        for order in orders:
            if not self.battle.outcome and not self.battle.refusal(PLAYER, order):
                self.match.order(0, order)
                self.given.setdefault(self.battle.tick, []).append(order)

    def send(self, target, *sources, share=1):
        """From every cell, unless some are named."""
        self.wait(lambda: self.is_ready)
        self.command(
            sends([self[name].id for name in sources or self.mine], self[target].id, share)
        )

    def relay(self, *route):
        """From each cell to the next."""
        for source, target in pairwise(route):
            self.send(target, source)

    def supply(self, target, *sources):
        self.command([Supply(self[name].id, self[target].id) for name in sources or self.mine])

    def turn(self, mood, *names):
        for name in names:
            self.command([SetMood(self[name].id, mood)])

    def move(self, name, x, y):
        self.command([Move(self[name].id, x, y)])

    def can_take(self, target, *sources):
        sources = [self[name].id for name in sources if self[name].colour == PLAYER] or self.mine
        return preview_send(self.battle, sources, self[target].id).good

    def strike(self, target, *sources):
        """With these cells together, as soon as they are enough."""
        self.wait(lambda: self.is_ready and self.can_take(target, *sources))
        self.send(target, *sources)

    def take(self, target, *sources):
        self.strike(target, *sources)
        self.wait(lambda: self[target].colour == PLAYER)

    def follow(self, given):
        for tick, orders in given.items():
            self.wait_for_tick(tick)
            self.command(orders)
        self.wait()
        return self


def sends(sources, target, share=1):
    return [Attack(n, target) if share == 1 else Send(n, target, share) for n in sources]


def is_command(orders):
    """One change of mood or one walk; or one send, of all or half, or one line, to one target."""
    first = orders[0]
    if isinstance(first, SetMood | Move):
        return len(orders) == 1
    kinds = {(type(o), getattr(o, "target", None), getattr(o, "share", 1)) for o in orders}
    once_each = len({order.cell for order in orders}) == len(orders)
    return len(kinds) == 1 and once_each and getattr(first, "share", 1) in (1, HALF)


def keeps_pace(given):
    in_time = all(later - earlier >= PACE for earlier, later in pairwise(given))
    return in_time and all(map(is_command, given.values()))


def read_solutions():
    solutions = {}
    for row in map(json.loads, SOLUTIONS.read_text(encoding="utf-8").splitlines()):
        orders = list(map(decode_order, row["orders"]))
        solutions.setdefault(row["mission"], {})[row["tick"]] = orders
    return solutions


def write_solutions(solutions):
    rows = (
        {"mission": key, "tick": tick, "orders": list(map(encode_order, orders))}
        for key in DOCUMENTS
        for tick, orders in solutions.get(key, {}).items()
    )
    lines = (json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
    SOLUTIONS.write_text("".join(lines), encoding="utf-8")

"""Plays the shipped missions as a person would: by the cells' names, between ticks."""

import json
from itertools import pairwise
from pathlib import Path

from vwtui.games.virus.mapfile import ids_of
from vwtui.games.virus.mission import Mission, read_pack
from vwtui.games.virus.orders import Attack, Move, SetMood, Supply, decode_order, encode_order
from vwtui.match.runner import Match
from vwtui.ui.campaign.attempts import mission_setup

SOLUTIONS = Path(__file__).with_name("solutions.jsonl")
DOCUMENTS = {key[3:].removesuffix(".toml"): entry for key, entry in read_pack().missions.items()}

# The pace that a solution keeps: a person with the space bar manages it without toil.
ORDERS_IN_A_PAUSE = 12
TICKS_BETWEEN_PAUSES = 2
ORDERS_A_TICK = 2


class Player:
    """One try at a mission. Orders given once it is over are dropped."""

    def __init__(self, key):
        document = DOCUMENTS[key]
        self.mission = Mission.of(document)
        self.match = Match(mission_setup(document))
        self.battle = self.match.game
        self.ids = ids_of(document["cells"])
        self.pauses = {}
        """The orders given, by tick."""

    def __getitem__(self, name):
        return self.battle.cells[self.ids.get(name, name)]

    @property
    def stars(self):
        return self.mission.stars(self.battle)

    def order(self, order):
        if not self.battle.outcome:
            self.match.order(0, order)
            self.pauses.setdefault(self.battle.tick, []).append(encode_order(order))

    def send(self, *route):
        """From each cell to the next."""
        for source, target in pairwise(route):
            self.order(Attack(self[source].id, self[target].id))

    def supply(self, *route):
        for source, target in pairwise(route):
            self.order(Supply(self[source].id, self[target].id))

    def turn(self, mood, *names):
        for name in names:
            self.order(SetMood(self[name].id, mood))

    def move(self, name, x, y):
        self.order(Move(self[name].id, x, y))

    def can_take(self, target, *names):
        cells, goal = [self[name] for name in names], self[target]
        return sum(cell.viruses for cell in cells if cell.reaches(goal)) > goal.strength

    def wait(self, until=lambda: False):
        while not self.battle.outcome and not until():
            self.match.play_turn()

    def wait_for_tick(self, tick):
        self.wait(lambda: self.battle.tick >= tick)

    def strike(self, target, *names):
        """With these cells together, as soon as they are enough."""
        earliest = max(self.pauses, default=0) + TICKS_BETWEEN_PAUSES
        if not self.can_take(target, *names):
            self.wait(lambda: self.battle.tick >= earliest and self.can_take(target, *names))
        for name in names:
            if self[name].reaches(self[target]):
                self.send(name, target)

    def follow(self, pauses):
        for tick, orders in pauses.items():
            self.wait_for_tick(tick)
            for order in orders:
                self.order(decode_order(order))
        self.wait()


def is_humane(pauses, ticks):
    gaps = [later - earlier for earlier, later in pairwise(pauses)]
    sizes = [len(orders) for orders in pauses.values()]
    return (
        min(gaps, default=TICKS_BETWEEN_PAUSES) >= TICKS_BETWEEN_PAUSES
        and max(sizes) <= ORDERS_IN_A_PAUSE
        and sum(sizes) <= ORDERS_IN_A_PAUSE + ORDERS_A_TICK * ticks
    )


def solution_of(key):
    rows = map(json.loads, SOLUTIONS.read_text(encoding="utf-8").splitlines())
    return {row["tick"]: row["orders"] for row in rows if row["mission"] == key}

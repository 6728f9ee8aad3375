"""A game's statistics, at a bounded size: recent events, cells over time, and totals."""

from collections import Counter, deque
from collections.abc import Sequence
from typing import NamedTuple, Self

from vwtui import checks
from vwtui.game import Json
from vwtui.games.virus.core import CHOOSABLE_MOODS, NEUTRAL, TEAMS
from vwtui.games.virus.rules.standing import Holding

KEPT_EVENTS = 30
KEPT_SENDS = 200
KEPT_SAMPLES = 128


class Event(NamedTuple):
    tick: int
    kind: str
    """`capture`, `wipe` (left neutral), `attack`, `reinforce` or `clash`."""
    colour: str
    cell: int
    target: int
    amount: int
    victim: str
    """The target's colour before the event."""


KINDS = ("capture", "wipe", "attack", "reinforce", "clash", *CHOOSABLE_MOODS)
"""The saves of 0.1.0 and 0.2.0 list changes of mood too."""


class Stats:
    def __init__(self, teams: Sequence[str]) -> None:
        self.events: deque[Event] = deque(maxlen=KEPT_EVENTS)
        """The latest changes of owner, for the event log."""
        self.sends: deque[Event] = deque(maxlen=KEPT_SENDS)
        """The latest sends, for the map to animate. They last a moment, and are not saved."""
        self.balance: list[tuple[int, ...]] = []
        """Each team's cells, every `stride` ticks from the start. All are 0 if it is unknown."""
        self.stride = 1
        self.captures = dict.fromkeys(teams, 0)
        self.losses = dict.fromkeys(teams, 0)

    def note(self, event: Event) -> None:
        self.sends.append(event)
        if event.kind in ("capture", "wipe"):
            self.events.append(event)
            if event.kind == "capture":
                self.captures[event.colour] += 1
            if event.victim != NEUTRAL:
                self.losses[event.victim] += 1

    def note_balance(self, holdings: Sequence[Holding]) -> None:
        self.balance.append(tuple(holding.cells for holding in holdings))
        if len(self.balance) > KEPT_SAMPLES:
            self.balance = self.balance[::2]
            self.stride *= 2

    def dump(self) -> Json:
        return {
            "events": [list(event) for event in self.events],
            "cells": [list(sample) for sample in self.balance],
            "stride": self.stride,
            "captures": dict(self.captures),
            "losses": dict(self.losses),
        }

    @classmethod
    def load(cls, state: Json, held: dict[str, int], cell_count: int) -> Self:
        """`held` is each team's cells."""
        stats, teams = cls(list(held)), list(held)
        events = [load_event(row, cell_count) for row in state["events"]]
        stats.events.extend(event for event in events if event.kind not in CHOOSABLE_MOODS)
        stats.stride = checks.integer(state["stride"], "stride", low=1)
        if "cells" in state:
            stats.balance = [
                tuple(checks.integer(sample[seat], "a balance") for seat in range(len(teams)))
                for sample in state["cells"]
            ]
        else:  # 0.1.0 and 0.2.0 kept each team's viruses
            ticks = range(0, len(state["balance"]) * stats.stride, stats.stride)
            stats.balance = [_held_at(tick, held, events) for tick in ticks]
        for team in teams:
            stats.captures[team] = checks.integer(state["captures"][team], "captures")
            stats.losses[team] = checks.integer(state["losses"][team], "losses")
        return stats


def _held_at(tick: int, held: dict[str, int], events: Sequence[Event]) -> tuple[int, ...]:
    """Works back from the cells held now, as far as the events go."""
    if len(events) >= KEPT_EVENTS and tick < events[0].tick:
        return (0,) * len(held)
    since = [e for e in events if e.tick > tick and e.kind not in CHOOSABLE_MOODS]
    lost = Counter(event.victim for event in since)
    taken = Counter(event.colour for event in since if event.kind == "capture")
    return tuple(max(0, cells + lost[team] - taken[team]) for team, cells in held.items())


def load_event(row: object, cell_count: int) -> Event:
    tick, kind, colour, cell, target, amount, victim = checks.array(row, "an event")
    return Event(
        checks.integer(tick, "tick"),
        checks.choice(kind, "event", KINDS),
        checks.choice(colour, "colour", TEAMS),
        checks.integer(cell, "cell", high=cell_count - 1),
        checks.integer(target, "target", high=cell_count - 1),
        checks.integer(amount, "amount"),
        checks.choice(victim, "colour", (NEUTRAL, *TEAMS)),
    )

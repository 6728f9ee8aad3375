"""A game's statistics, at a bounded size: recent events, viruses over time, and totals."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple, Self

from vwtui import checks
from vwtui.game import Json
from vwtui.games.virus.core import CHOOSABLE_MOODS, NEUTRAL, TEAMS

KEPT_EVENTS = 30
KEPT_SENDS = 200
KEPT_SAMPLES = 128


class Event(NamedTuple):
    tick: int
    kind: str
    """`capture`, `wipe` (left neutral), `attack`, `reinforce`, `clash`, or the new mood."""
    colour: str
    cell: int
    target: int
    amount: int
    victim: str
    """The target's colour before the event."""


KINDS = ("capture", "wipe", "attack", "reinforce", "clash", *CHOOSABLE_MOODS)


class Stats:
    def __init__(self, teams: Sequence[str]) -> None:
        self.events: deque[Event] = deque(maxlen=KEPT_EVENTS)
        """The latest changes of owner or mood, for the event log."""
        self.sends: deque[Event] = deque(maxlen=KEPT_SENDS)
        """The latest sends, for the map to animate. They last a moment, and are not saved."""
        self.balance: list[tuple[int, ...]] = []
        """Each team's viruses, every `stride` ticks from the start."""
        self.stride = 1
        self.captures = dict.fromkeys(teams, 0)
        self.losses = dict.fromkeys(teams, 0)

    def note(self, event: Event) -> None:
        (self.events if event.kind in CHOOSABLE_MOODS else self.sends).append(event)
        if event.kind in ("capture", "wipe"):
            self.events.append(event)
            if event.kind == "capture":
                self.captures[event.colour] += 1
            if event.victim != NEUTRAL:
                self.losses[event.victim] += 1

    def note_balance(self, viruses: tuple[int, ...]) -> None:
        self.balance.append(viruses)
        if len(self.balance) > KEPT_SAMPLES:
            self.balance = self.balance[::2]
            self.stride *= 2

    def dump(self) -> Json:
        return {
            "events": [list(event) for event in self.events],
            "balance": [list(sample) for sample in self.balance],
            "stride": self.stride,
            "captures": dict(self.captures),
            "losses": dict(self.losses),
        }

    @classmethod
    def load(cls, state: Json, teams: Sequence[str], cell_count: int) -> Self:
        stats = cls(teams)
        stats.events.extend(load_event(row, cell_count) for row in state["events"])
        stats.balance = [
            tuple(checks.integer(sample[seat], "a balance") for seat in range(len(teams)))
            for sample in state["balance"]
        ]
        stats.stride = checks.integer(state["stride"], "stride", low=1)
        for team in teams:
            stats.captures[team] = checks.integer(state["captures"][team], "captures")
            stats.losses[team] = checks.integer(state["losses"][team], "losses")
        return stats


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

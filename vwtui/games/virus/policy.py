"""Views as arrays, and numbers as orders: all that a learnt policy knows of the game.

The training environments and `PolicyBot` share this one encoder, which needs only numpy.
"""

import cmath
import math
import operator
import struct
from collections.abc import Sequence
from functools import cached_property, reduce
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from vwtui.errors import UserError
from vwtui.game import Json
from vwtui.games.virus.api import Attack, Move, Order, Send, SetMood, View, VirusBot
from vwtui.games.virus.core import CHOOSABLE_MOODS, MOOD_COST, MOODS, NEUTRAL, TEAMS
from vwtui.games.virus.rules.rulesets import rule_set_named
from vwtui.games.virus.rules.view import can_walk
from vwtui.text import quoted

__all__ = ["FEATURES", "VERBS", "Encoder", "Observation", "PolicyBot"]

Observation = dict[str, NDArray[Any]]
"""`observation` has a row for each cell, and `action_mask` an entry for each action."""

_PAIRED = ("send", "half", "walk")
VERBS = ("wait", *_PAIRED, "gather", *CHOOSABLE_MOODS)

_SIDES = ("mine", "rival1", "rival2", "rival3")
_UNITS = {
    **dict.fromkeys(("x", "y", "dx", "dy", "range"), 10),
    **{"viruses": 100, "defense": 100, "size": 1},
}
_LANDINGS = {1: "1", 2: "2", 3: "3to4", 5: "5to8", 9: "9up"}
"""Swarms are summed in groups by the ticks until they land. A group's key is its fewest ticks."""
FEATURES = (
    *_SIDES,
    "neutral",
    *MOODS,
    *_UNITS,
    *(f"{side}_in_{when}" for side in ("friends", "foes") for when in _LANDINGS.values()),
    *(f"{side}_points" for side in _SIDES),
    "tick",
)

# The field is first written once as a table that favours nobody, with these columns.
_COLUMNS = (
    *_UNITS,
    *(*TEAMS, NEUTRAL),
    *MOODS,
    *(f"{team}_points" for team in TEAMS),
    "tick",
    *(f"{team}_in_{when}" for team in TEAMS for when in _LANDINGS.values()),
)
_AT = {name: column for column, name in enumerate(_COLUMNS)}
_LATEST = max(_LANDINGS)
_LANDING_COLUMNS = {
    (team, ticks): _AT[f"{team}_in_{when}"]
    for team in TEAMS
    for soonest, when in _LANDINGS.items()
    for ticks in range(soonest, _LATEST + 1)
}
# Joining packed bytes fills an array several times faster than nested lists do.
_pack_numbers = struct.Struct(f"{len(_UNITS)}d").pack
_pack_standing = struct.Struct(f"{len(TEAMS) + 1}d{8 * len(TEAMS) * len(_LANDINGS)}x").pack
_PACKED_FLAGS = {
    colour: {
        mood: np.array([n in (colour, mood) for n in (*TEAMS, NEUTRAL, *MOODS)], float).tobytes()
        for mood in MOODS
    }
    for colour in (*TEAMS, NEUTRAL)
}
_OTHER_MOODS = {mood: bytes(other != mood for other in CHOOSABLE_MOODS) for mood in MOODS}
_ROUNDING = 1e-9


class Encoder:
    """Encodes games that have these settings, from a bot's briefing, and this number of cells."""

    def __init__(self, settings: Json, cells: int) -> None:
        self.shape = (cells, len(FEATURES))
        self.action_count = 1 + len(_PAIRED) * cells**2 + (1 + len(CHOOSABLE_MOODS)) * cells
        self._cells = cells
        self._rule_set = rule_set_named(settings["rules"])
        self._teams: list[str] = settings["teams"]
        lead = settings.get("lead", 1)
        self._lenses = np.array([_lens(self._teams, team, lead) for team in self._teams])

    @cached_property
    def actions(self) -> NDArray[np.intp]:
        """A row for each action: its verb's place in `VERBS`, its cell and its target."""
        return np.array([self._decode(action) for action in range(self.action_count)])

    def _decode(self, action: int) -> tuple[int, int, int]:
        if action == 0:
            return 0, 0, 0
        row, target = divmod(action - 1, self._cells)
        block, cell = divmod(row, self._cells)
        if block < len(_PAIRED):
            return 1 + block, cell, target
        return 1 + row - len(_PAIRED) * (self._cells - 1), target, target

    def orders(self, view: View, action: SupportsIndex) -> list[Order]:
        """What the action asks for. The rules decide, as for any bot, whether it can be done."""
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < self.action_count:
            most = self.action_count - 1
            raise UserError(f"an action is a whole number from 0 to {most}, not {quoted(action)}")
        verb, cell, target = self._decode(number)
        goal = view.cells[target]
        match VERBS[verb]:
            case "wait":
                return []
            case "send":
                return [Attack(cell, target)]
            case "half":
                return [Send(cell, target, 0.5)]
            case "walk":
                return [Move(cell, goal.x, goal.y)]
            case "gather":
                territory = self._rule_set.territory(view.cells, view.you)
                return [
                    Attack(own.id, target)
                    for own in view.mine
                    if own.viruses and own is not goal
                    if territory or own.reaches(goal)
                ]
            case mood:
                return [SetMood(cell, mood)]

    def observe(self, view: View) -> Observation:
        """The field from the side of `view.you`."""
        seat = self._teams.index(view.you)
        return self._observe(view, slice(seat, seat + 1))[0]

    def observe_all(self, view: View) -> list[Observation]:
        """The field from each team's side, in little more time than one takes."""
        return self._observe(view, slice(None))

    def _observe(self, view: View, seats: slice) -> list[Observation]:
        table = _table(view)
        seen = (table @ self._lenses[seats]).astype(np.float32)
        in_range = self._in_range(view, table).tobytes()
        return [
            {"observation": seen[n], "action_mask": self._mask(view, team, in_range)}
            for n, team in enumerate(self._teams[seats])
        ]

    def _mask(self, view: View, team: str, in_range: bytes) -> NDArray[np.int8]:
        """Marks the legal actions. A set of targets is an integer, as numpy is slow on so few."""
        n, rule_set = self._cells, self._rule_set
        own = [cell for cell in view.cells if cell.colour == team]
        ranges = [int.from_bytes(in_range[cell.id * n : (cell.id + 1) * n]) for cell in own]
        if rule_set.territory(own, team):
            ranges = [reduce(operator.or_, ranges, 0)] * len(own)
        mask, gathers, block = bytearray(self.action_count), 0, n * n
        mask[0] = 1
        for cell, targets in zip(own, ranges, strict=True):
            number, viruses = cell.id, cell.viruses
            row = 1 + number * n
            if viruses:
                targets ^= 1 << 8 * (n - 1 - number)  # itself
                gathers |= targets
                mask[row : row + n] = sends = targets.to_bytes(n)
                if viruses >= 2 and rule_set.splits_sends:
                    mask[row + block : row + block + n] = sends
                if viruses >= MOOD_COST:
                    mask[1 + 3 * block + n + number :: n] = _OTHER_MOODS[cell.mood]
            if can_walk(cell):
                mask[row + 2 * block : row + 2 * block + n] = b"\1" * n
        mask[1 + 3 * block : 1 + 3 * block + n] = gathers.to_bytes(n)
        return np.frombuffer(mask, np.int8)

    def _in_range(self, view: View, table: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Whether the cell of each column is within the range of the cell of each row."""
        places = table[:, :2].view(np.complex128)
        spare = table[:, _AT["range"], None] - np.abs(places - places.T)
        within: NDArray[np.bool_] = spare >= 0
        # numpy's last digit may differ from the engine's, so the engine decides the close calls.
        for pair in (np.abs(spare) < _ROUNDING).ravel().nonzero()[0].tolist():
            cell, other = (view.cells[number] for number in divmod(pair, self._cells))
            within.flat[pair] = cell is other or cell.reaches(other)
        return within


def _table(view: View) -> NDArray[np.float64]:
    points, tick = view.points, view.tick
    standing = _pack_standing(*[points.get(team, 0) for team in TEAMS], tick)
    parts: list[bytes] = []
    for cell in view.cells:
        x, y, dx, dy, colour, viruses, defense, _, mood, reach = cell[1:11]
        numbers = _pack_numbers(x, y, dx, dy, reach, viruses, defense, cell.size)
        parts += numbers, _PACKED_FLAGS[colour][mood], standing
    packed, width = bytearray().join(parts), len(_COLUMNS)
    values = memoryview(packed).cast("d")
    for colour, viruses, _, target, arrives, _, _ in view.swarms:
        values[target * width + _LANDING_COLUMNS[colour, min(arrives - tick, _LATEST)]] += viruses
    return np.frombuffer(packed).reshape(-1, width)


def _lens(teams: Sequence[str], you: str, lead: int) -> NDArray[np.float64]:
    """The matrix that turns the table into one side's features."""
    seat = teams.index(you)
    weights = {(name, name): 1 / unit for name, unit in _UNITS.items()}
    weights |= {(mood, mood): 1 for mood in MOODS}
    weights |= {(NEUTRAL, "neutral"): 1, ("tick", "tick"): 1 / 1000}
    for side, team in zip(_SIDES, [*teams[seat:], *teams[:seat]], strict=False):
        weights[team, side] = 1
        weights[f"{team}_points", f"{side}_points"] = 1 / lead
        for when in _LANDINGS.values():
            swarms = f"{'friends' if team == you else 'foes'}_in_{when}"
            weights[f"{team}_in_{when}", swarms] = 1 / _UNITS["viruses"]
    # Generated maps are the same for each team when turned, so every side sees itself as the first.
    turn = cmath.rect(1 / _UNITS["x"], -math.tau * seat / len(teams))
    cos, sin = round(turn.real, 15), round(turn.imag, 15)
    for x, y in (("x", "y"), ("dx", "dy")):
        weights |= {(x, x): cos, (y, x): -sin, (x, y): sin, (y, y): cos}
    lens = np.zeros((len(_COLUMNS), len(FEATURES)))
    for (column, feature), weight in weights.items():
        lens[_AT[column], FEATURES.index(feature)] = weight
    return lens


class PolicyBot(VirusBot):
    """A bot that is shown what the environments show. Subclasses write `act`."""

    encoder: Encoder
    """Made before the first `act`, when the number of cells is known."""

    def act(self, observation: Observation) -> SupportsIndex:
        raise NotImplementedError

    def turn(self, view: View) -> list[Order]:
        if not hasattr(self, "encoder"):
            self.encoder = Encoder(self.briefing.settings, len(view.cells))
        return self.encoder.orders(view, self.act(self.encoder.observe(view)))

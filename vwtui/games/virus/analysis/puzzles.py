"""Small missions with one idea each. `python -m tests.mining` finds them in played games."""

import json
import math
from collections.abc import Sequence
from datetime import date
from functools import cache
from itertools import count
from pathlib import Path
from string import ascii_lowercase as NAMES
from typing import Any, NamedTuple

from vwtui.errors import UserError
from vwtui.game import Json
from vwtui.games.virus.core import NEUTRAL
from vwtui.games.virus.editing.draft import Draft
from vwtui.games.virus.editing.toml_text import rewritten
from vwtui.games.virus.maps.map import named
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.objective import PLAYER
from vwtui.games.virus.rules.orders import Attack, Order, Send, SetMood, encode_order
from vwtui.games.virus.rules.rulesets import SWARM
from vwtui.text import counted, sentence

DATA = Path(__file__).with_name("puzzles.jsonl")
CELL_COLUMNS = ("x", "y", "colour", "viruses", "mood", "defense", "size")
SWARM_COLUMNS = ("source", "target", "viruses", "arrives", "colour", "angry")
HINTS = {
    "timing": "When a swarm lands can count for more than how soon it leaves.",
    "half": "One of your cells has two jobs to do, and enough for both.",
    "busy": "You have too few, but there is time for 20 viruses to earn their keep.",
    "angry": "Numbers are not all that you lack: think of speed, reach and force.",
    "stoic": "A blow need not be matched if it can be blunted.",
    "third side": "Your rivals are no friends of each other, so let one do some of your work.",
    "detour": "The marked cell is not the only one worth sending to.",
}
"""The hint for each theme."""

Step = tuple[int, list[Order]]
"""A tick, and the orders of one command."""


class Puzzle(NamedTuple):
    """A line of the data. `orders` (the rivals') and `commands` (the answer) are `_step`'s rows."""

    number: int
    theme: str
    difficulty: int
    """From 1 to 5."""
    ticks: int
    marked: int
    """The cell to keep if it is the player's, and else to take."""
    cells: list[list[Any]]
    swarms: list[list[Any]]
    orders: list[list[Any]]
    commands: list[list[Any]]

    @property
    def hint(self) -> str:
        commands, start = counted(len(self.commands), "command"), self.commands[0][0]
        return f"{HINTS[self.theme]} It takes {commands}, from tick {start}."

    @property
    def solution(self) -> list[Step]:
        return [_step(*command) for command in self.commands]

    @property
    def document(self) -> Json:
        """The mission, as its file would hold it."""
        cells = [
            {"name": name, **dict(zip(CELL_COLUMNS, row, strict=True))}
            for name, row in zip(NAMES, self.cells, strict=False)
        ]
        keeps = cells[self.marked]["colour"] == PLAYER
        cells[self.marked]["mark"] = "keep" if keeps else "capture"
        swarms = [named(dict(zip(SWARM_COLUMNS, row, strict=True)), NAMES) for row in self.swarms]
        steps = (_step(*row) for row in self.orders)
        orders = [named({"tick": t} | encode_order(o), NAMES) for t, given in steps for o in given]
        lists = {"cells": cells, "swarms": swarms, "orders": orders}
        return {
            "name": f"Puzzle {self.number}",
            "rules": SWARM.name,
            "objective": "survive" if keeps else "capture",
            "briefing": f"Keep the marked cell until tick {self.ticks}."
            if keeps
            else f"Take the marked cell by tick {self.ticks}.",
            "ticks": self.ticks,
            "opponent": "idle",
            **{key: rows for key, rows in lists.items() if rows},
        }

    def toml(self) -> str:
        return rewritten("", Draft.of(self.document))


def _step(tick: int, cells: list[int], aim: int | str, share: float = 1) -> Step:
    """The `aim` is a cell to send to, or a mood."""
    if isinstance(aim, str):
        return tick, [SetMood(cell, aim) for cell in cells]
    return tick, [Attack(cell, aim) if share == 1 else Send(cell, aim, share) for cell in cells]


@cache
def puzzles() -> Sequence[Puzzle]:
    return tuple(Puzzle(*json.loads(line)) for line in DATA.read_bytes().splitlines())


def puzzle(number: int) -> Puzzle:
    if not 1 <= number <= len(puzzles()):
        raise UserError(f"there is no puzzle {number}: they go from 1 to {len(puzzles())}")
    return puzzles()[number - 1]


def puzzle_of(day: date) -> Puzzle:
    """A stride that shares no factor with their number visits them all, and mixes easy and hard."""
    total = len(puzzles())
    stride = next(n for n in count(total * 3 // 8) if math.gcd(n, total) == 1)
    return puzzles()[day.toordinal() * stride % total]


def why_failed(battle: Battle) -> str:
    """One sentence on a puzzle that has been lost."""
    assert battle.objective and battle.outcome
    (marked,) = battle.objective.capture or battle.objective.keep
    cell = battle.cells[marked]
    if battle.objective.keep and cell.colour == NEUTRAL:
        return f"An exact tie at tick {battle.tick} left the cell neutral: it needed 1 more."
    if battle.objective.keep and cell.colour != PLAYER:
        return f"{cell.colour} took the cell at tick {battle.tick}, with {cell.viruses} to spare."
    if battle.is_out(0):
        return sentence(battle.outcome.reason)
    if late := [s.arrives - battle.tick for s in battle.incoming(marked) if s.colour == PLAYER]:
        return f"Your swarm was still {counted(min(late), 'tick')} away when time ran out."
    lacking = f"when time ran out the cell needed {cell.strength + 1} more"
    landings = [event for event in battle.stats.sends if event.target == marked]
    for tick, kind, colour, *_ in reversed(landings):
        if kind == "capture":
            return f"{colour} took it at tick {tick}, and {lacking}."
        if colour == PLAYER:
            return f"Your last strike fell short at tick {tick}, and {lacking}."
    return sentence(lacking)

"""A mission's advice. The hint on show depends on the state of the game, not on a script."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, get_args

from vwtui.game import Json
from vwtui.games.virus.analysis.forecast import forecast
from vwtui.games.virus.analysis.preview import preview_send
from vwtui.games.virus.core import MOOD_COST
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.objective import PLAYER
from vwtui.games.virus.rules.view import is_walking

Mistake = Literal["not-yours", "out-of-range", "short", "too-few", "rooted"]
Send = Literal["capture", "reinforce", "half", "defend"]
Action = Literal["select", Send, "move", "supply", "mood", Mistake]
"""What the player has just done."""
ACTIONS: tuple[Action, ...] = get_args(Action)


class Situation(NamedTuple):
    battle: Battle
    selected: Sequence[int] = ()
    action: Action | None = None

    def attackers(self, target: int) -> list[int]:
        own = (cell.id for cell in self.battle.cells if cell.colour == PLAYER)
        return [cell for cell in own if self.battle.reaches(cell, target)]

    def mine(self, cell: int) -> bool:
        return self.battle.cells[cell].colour == PLAYER

    def beatable(self, target: int) -> bool:
        tries = (preview_send(self.battle, [cell], target) for cell in self.attackers(target))
        return not self.mine(target) and any(each.captures for each in tries)

    def outnumbered(self, target: int) -> bool:
        attackers = [] if self.mine(target) else self.attackers(target)
        return bool(attackers) and preview_send(self.battle, attackers, target).captures

    def secured(self, number: int) -> bool:
        return forecast(self.battle, [number]).states[number][-1].colour == PLAYER

    def falling(self, number: int) -> bool:
        return self.mine(number) and bool(forecast(self.battle, [number]).changes(number))

    def full(self, number: int) -> bool:
        cell = self.battle.cells[number]
        return cell.capacity is not None and cell.viruses >= cell.capacity

    def moving(self, number: int) -> bool:
        return is_walking(self.battle.core.cells[number])


# Each is a key of a hint, and must be true of every cell that the key names.
CELL_TESTS: dict[str, Callable[[Situation, int], bool]] = {
    "mine": Situation.mine,
    "theirs": lambda now, cell: not now.mine(cell),
    "selected": lambda now, cell: cell in now.selected,
    "moving": Situation.moving,
    "supplying": lambda now, cell: cell in now.battle.supply_lines,
    "drained": lambda now, cell: now.battle.cells[cell].viruses < MOOD_COST,
    "reachable": lambda now, cell: bool(now.attackers(cell)),
    "beatable": Situation.beatable,
    "outnumbered": Situation.outnumbered,
    "targeted": lambda now, cell: any(s.colour == PLAYER for s in now.battle.incoming(cell)),
    "threatened": lambda now, cell: any(s.colour != PLAYER for s in now.battle.incoming(cell)),
    "secured": Situation.secured,
    "falling": Situation.falling,
    "full": Situation.full,
    "busy": lambda now, cell: now.battle.cells[cell].mood == "Busy",
    "angry": lambda now, cell: now.battle.cells[cell].mood == "Angry",
    "stoic": lambda now, cell: now.battle.cells[cell].mood == "Stoic",
}


class Hint(NamedTuple):
    text: str
    tests: Mapping[str, tuple[int, ...]]
    """The cells that must pass each of `CELL_TESTS`."""
    point: int | None = None
    """The cell that the map points at while the hint is shown."""
    after: tuple[str, ...] | None = None
    tick: int | None = None

    def fits(self, situation: Situation) -> bool:
        count = len(situation.battle.cells)  # an imported game may have fewer than its mission
        tests = ((CELL_TESTS[test], cell) for test, cells in self.tests.items() for cell in cells)
        return (
            situation.battle.tick >= (self.tick or 0)
            and (not self.after or situation.action in self.after)
            and all(cell < count and passes(situation, cell) for passes, cell in tests)
        )

    def dump(self, names: Sequence[str | None]) -> Json:
        tests = {test: [names[cell] for cell in cells] for test, cells in self.tests.items()}
        point = None if self.point is None else names[self.point]
        after = None if self.after is None else list(self.after)
        return {"text": self.text, "point": point, "after": after, "tick": self.tick, **tests}


def choose_hint(hints: Sequence[Hint], situation: Situation) -> Hint | None:
    """Returns the last hint that fits, since a file lists its steps in order, then the mistakes."""
    return next((hint for hint in reversed(hints) if hint.fits(situation)), None)

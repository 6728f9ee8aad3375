"""A mission's advice. Which hint shows follows from the game as it stands, not from a script."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, get_args

from vwtui import checks
from vwtui.errors import UserError
from vwtui.game import Json
from vwtui.games.virus.battle import Battle
from vwtui.games.virus.core import MOOD_COST
from vwtui.games.virus.objective import PLAYER
from vwtui.games.virus.preview import preview_send

LONGEST_HINT = 140
"""Two lines of the smallest window."""
MOST_CELLS_NAMED = 20

Deed = Literal[
    "select",
    "capture",
    "reinforce",
    "move",
    "supply",
    "mood",
    "not-yours",
    "out-of-range",
    "short",
    "too-few",
    "rooted",
]
"""What the player has just done. The last five are mistakes."""
DEEDS: tuple[Deed, ...] = get_args(Deed)


class Scene(NamedTuple):
    battle: Battle
    selected: Sequence[int] = ()
    deed: Deed | None = None

    def attackers(self, target: int) -> list[int]:
        cells = self.battle.cells
        return [cell.id for cell in cells if cell.colour == PLAYER and cell.reaches(cells[target])]

    def beatable(self, target: int) -> bool:
        tries = (preview_send(self.battle, [cell], target) for cell in self.attackers(target))
        return self.battle.cells[target].colour != PLAYER and any(each.good for each in tries)

    def moving(self, number: int) -> bool:
        cell = self.battle.core.cells[number]
        return cell.speed > 0 and (cell.x, cell.y) != (cell.dx, cell.dy)


# Each is a key of a hint, and must be true of every cell that the key names.
CELL_TESTS: dict[str, Callable[[Scene, int], bool]] = {
    "mine": lambda scene, cell: scene.battle.cells[cell].colour == PLAYER,
    "selected": lambda scene, cell: cell in scene.selected,
    "moving": Scene.moving,
    "supplying": lambda scene, cell: cell in scene.battle.supply_lines,
    "drained": lambda scene, cell: scene.battle.cells[cell].viruses < MOOD_COST,
    "reachable": lambda scene, cell: bool(scene.attackers(cell)),
    "beatable": Scene.beatable,
    "busy": lambda scene, cell: scene.battle.cells[cell].mood == "Busy",
    "angry": lambda scene, cell: scene.battle.cells[cell].mood == "Angry",
    "stoic": lambda scene, cell: scene.battle.cells[cell].mood == "Stoic",
}


class Hint(NamedTuple):
    text: str
    point: int | None
    """The cell that the map points at meanwhile."""
    after: tuple[str, ...]
    tick: int
    tests: tuple[tuple[str, int], ...]

    def fits(self, scene: Scene) -> bool:
        cells = len(scene.battle.cells)  # an imported game may have fewer than its mission
        return (
            scene.battle.tick >= self.tick
            and (not self.after or scene.deed in self.after)
            and all(cell < cells and CELL_TESTS[test](scene, cell) for test, cell in self.tests)
        )


def choose_hint(hints: Sequence[Hint], scene: Scene) -> Hint | None:
    """The last that fits: a file lists its steps in order, and then the mistakes."""
    return next((hint for hint in reversed(hints) if hint.fits(scene)), None)


def check_hint(entry: object, cell_name: Callable[[object], str]) -> Json:
    hint = checks.known_keys(entry, "a hint", ("text", "point", "after", "tick", *CELL_TESTS))
    if "text" not in hint:
        raise UserError("text is missing")
    for key, value in hint.items():
        listed = checks.array(value if isinstance(value, list) else [value], key, MOST_CELLS_NAMED)
        if key == "text":
            hint[key] = prose(value, key, LONGEST_HINT)
        elif key == "point":
            hint[key] = cell_name(value)
        elif key == "tick":
            hint[key] = checks.integer(value, key)
        elif key == "after":
            hint[key] = [checks.choice(deed, "deed", DEEDS) for deed in listed]
        else:
            hint[key] = [cell_name(name) for name in listed]
    return hint


def prose(value: object, what: str, longest: int) -> str:
    """Text as one paragraph, however it was wrapped in its file."""
    return checks.string(
        " ".join(value.split()) if isinstance(value, str) else value, what, longest
    )


def build_hint(checked: Json, ids: Mapping[str, int]) -> Hint:
    return Hint(
        checked["text"],
        ids[checked["point"]] if "point" in checked else None,
        tuple(checked.get("after", ())),
        checked.get("tick", 0),
        tuple((test, ids[name]) for test in CELL_TESTS for name in checked.get(test, ())),
    )

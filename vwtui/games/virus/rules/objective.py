"""What Red must do to win a mission. Cells are given by their ids."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from vwtui import checks
from vwtui.game import Json
from vwtui.games.virus.core import TEAMS, Cell
from vwtui.games.virus.rules.standing import Standing
from vwtui.text import counted

PLAYER = TEAMS[0]
KINDS = ("eliminate", "capture", "survive", "lead")
MARKS = ("capture", "keep")


class Objective(NamedTuple):
    kind: str
    capture: tuple[int, ...] = ()
    """The cells to hold all at once, for `capture`."""
    keep: tuple[int, ...] = ()
    """The cells whose loss ends the mission, whatever its kind."""

    def verdict(
        self, cells: Sequence[Cell], standing: Standing, tick: int
    ) -> tuple[bool, str] | None:
        """Whether Red has won and why, once the mission is over."""
        teams = [standing.teams[seat] for seat in standing.alive]
        if any(cells[number].colour != PLAYER for number in self.keep):
            return False, f"{PLAYER} lost a cell that it had to keep"
        if PLAYER not in teams:
            return False, f"{PLAYER} has no cell left"
        if self.kind == "capture":
            if all(cells[number].colour == PLAYER for number in self.capture):
                marked = "every marked cell" if len(self.capture) > 1 else "the marked cell"
                return True, f"{PLAYER} holds {marked}"
        elif len(teams) == 1:
            return True, f"{PLAYER} is the last side with a cell"
        if self.kind == "lead" and (leader := standing.leader) is not None:
            return leader == 0, f"{standing.teams[leader]} has won the tug of war"
        if not standing.at_limit:
            return None
        if self.kind == "survive":
            return True, f"{PLAYER} held out for {counted(tick, 'tick')}"
        return False, f"Time ran out at tick {tick:,}"

    def dump(self) -> Json:
        return {"kind": self.kind, "capture": list(self.capture), "keep": list(self.keep)}

    @classmethod
    def load(cls, state: Json, cell_count: int) -> Self:
        def ids(key: str) -> tuple[int, ...]:
            listed = checks.array(state[key], key, cell_count)
            return tuple(checks.integer(cell, "a cell", high=cell_count - 1) for cell in listed)

        return cls(checks.choice(state["kind"], "objective", KINDS), ids("capture"), ids("keep"))

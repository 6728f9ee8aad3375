"""The editor's cursor and selection, and what a click or a key does with them."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from vwtui.errors import UserError
from vwtui.games.virus.editing import cells
from vwtui.games.virus.editing.draft import Draft, place_of
from vwtui.games.virus.editing.work import Work
from vwtui.ui.widgets.board import next_in

Mode = Literal["point", "carry", "supply", "walk"]

PICK_DISTANCE = 0.75
"""Wherever a cell stands, some step of the cursor comes this close to it."""
KEY_STEP, GRID = 1.0, 0.5
FINE = 0.2
"""In fine mode, the cursor's step and the grid shrink by this factor."""
VIRUSES_A_PRESS = 5


class Controls:
    """Its methods raise `UserError` for a change that cannot be made."""

    def __init__(self, work: Work) -> None:
        self.work = work
        self.cursor = -7 + 0j
        self.selected: int | None = None
        self.mode: Mode = "point"
        self.fine = False
        self._carry: Callable[[Draft], Draft] = lambda draft: draft
        self.point_at_next(1)

    @property
    def draft(self) -> Draft:
        return self.work.draft

    @property
    def spot(self) -> complex:
        """Where a cell would be put."""
        return cells.snapped(self.cursor, GRID * (FINE if self.fine else 1), self.draft.mirror)

    @property
    def under_cursor(self) -> int | None:
        distances = {n: abs(place_of(cell) - self.cursor) for n, cell in self.draft.cells.items()}
        near = (number for number, distance in distances.items() if distance <= PICK_DISTANCE)
        return min(near, key=distances.__getitem__, default=None)

    @property
    def chosen(self) -> int:
        """The selected cell, for a command that needs one."""
        if self.selected is None:
            raise UserError("select a cell first")
        return self.selected

    def select(self, number: int | None) -> None:
        self.selected = number if number in self.draft.cells else None
        if self.selected is not None:
            self.cursor = place_of(self.draft.cells[self.selected])

    def point_at_next(self, step: int) -> None:
        numbers = list(self.draft.cells)
        if not numbers or self.mode == "carry":
            return
        now = self.selected if self.mode == "point" else self.under_cursor
        following = next_in(numbers, now, step) if now in numbers else numbers[0]
        self.cursor = place_of(self.draft.cells[following])
        if self.mode == "point":
            self.selected = following

    def step(self, direction: complex) -> None:
        self.point_at(self.cursor + direction * KEY_STEP * (FINE if self.fine else 1))

    def point_at(self, point: complex) -> None:
        self.cursor = point
        if self.mode == "carry":
            self.work.edit(self._carry, run=self._carry)
        elif self.mode == "point":
            self.selected = self.under_cursor

    def press(self) -> None:
        """Enter: place a cell, pick one up, put it down, or end a line."""
        if self.mode == "point" and self.selected is not None:
            self.pick_up()
        elif self.mode == "point":
            self.place()
        elif self.mode == "carry":
            self.stop()
        else:
            self.end_line(self.under_cursor)

    def click(self, cell: int | None, point: complex) -> None:
        """A click at `point`. `cell` is the cell that is drawn there, if any."""
        if self.mode == "carry":
            self.point_at(point)
            self.stop()
            return
        self.cursor = point
        if self.mode != "point":
            self.end_line(cell)
        elif cell is None:
            self.place()
        else:
            self.select(cell)

    def place(self) -> None:
        draft, number = cells.add(self.draft, self.spot)
        self.work.edit(lambda _: draft)
        self.select(number)

    def pick_up(self) -> None:
        number = self.chosen
        self._begin_carry(lambda draft: cells.change(draft, number, **cells.coordinates(self.spot)))

    def pick_up_copy(self) -> None:
        like = self.draft.cells[self.chosen]

        def with_copy(draft: Draft) -> Draft:
            draft, self.selected = cells.add(draft, self.spot, like)
            return draft

        self._begin_carry(with_copy)

    def _begin_carry(self, carry: Callable[[Draft], Draft]) -> None:
        self.select(self.selected)
        self.mode, self._carry = "carry", carry

    def begin_line(self, mode: Literal["supply", "walk"]) -> None:
        self.select(self.chosen)
        self.mode = mode

    def end_line(self, cell: int | None) -> None:
        """A line that ends on its own cell is removed."""
        source = self.chosen
        if self.mode == "walk":
            self.change(to=None if cell == source else [*cells.coordinates(self.spot).values()])
        elif cell is None:
            raise UserError("a supply line ends on a cell")
        else:
            target = None if cell == source else cell
            self.work.edit(lambda draft: cells.supply(draft, source, target))
        self.stop()

    def stop(self) -> None:
        """Go back to pointing, and keep what has been done."""
        self.work.end_run()
        self.mode = "point"
        self.select(self.selected)

    def cancel(self) -> None:
        if self.mode == "carry":
            self.work.cancel_run()
        self.stop()

    def change(self, **changes: Any) -> None:
        self.work.edit(partial(cells.change, number=self.chosen, **changes))

    def next_team(self) -> None:
        now = self.draft.cells[self.chosen].get("colour")
        self.change(colour=next_in([*self.draft.possible_teams, None], now, 1))

    def add_viruses(self, sign: int) -> None:
        self.change(viruses=max(0, self.draft.build(self.chosen).viruses + sign * VIRUSES_A_PRESS))

    def delete(self) -> None:
        self.work.edit(partial(cells.delete, number=self.chosen))
        self.selected = None


_CANCEL = " {editor.back} cancels."
_MODES = {
    "carry": "Move it with {sheet.arrows:the arrows} or the mouse. {sheet.press} puts it down."
    + _CANCEL,
    "supply": "Pick the cell that it supplies, or itself for none." + _CANCEL,
    "walk": "Pick where it walks to, or itself to stay put." + _CANCEL,
}
_SELECTED = (
    "Drag or {sheet.press} moves · {sheet.delete} deletes · {sheet.copy} copies · "
    "{sheet.team} team · {sheet.more}{sheet.fewer} viruses · Tab more"
)


def advice(controls: Controls) -> str:
    """What to do next. Its keys are not filled in."""
    draft = controls.draft
    if controls.mode != "point":
        return _MODES[controls.mode]
    if len(draft.teams) < 2:
        team = "Blue" if "Red" in draft.teams else "Red"
        twins = " The mirror adds the others." if draft.mirror > 1 else ""
        return f"Click, or press {{sheet.press}}, to place {team}'s home.{twins}"
    if controls.selected is None:
        return "Click, or press {sheet.press}, to place a cell. {sheet.next} selects one."
    return _SELECTED

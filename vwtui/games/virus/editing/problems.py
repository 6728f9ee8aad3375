"""What is wrong with a draft: what stops it from being played, and what only looks like a slip."""

from collections.abc import Iterator, Sequence
from functools import cache

from vwtui.games.virus.editing.cells import LEAST_GAP
from vwtui.games.virus.editing.draft import Draft
from vwtui.games.virus.maps.mapfile import Problem, mistakes_in
from vwtui.games.virus.rules.view import CellView, Neighbours, view_cells
from vwtui.text import sentence


def problems_of(draft: Draft) -> list[Problem]:
    """Lists the draft's problems, the fatal ones first."""
    if not draft.cells:
        return [Problem("There are no cells yet.", fatal=True)]
    cells = view_cells(draft.built(), draft.rule_set)
    near = Neighbours(cells)
    refusals = [each._replace(text=sentence(each.text)) for each in mistakes_in(draft.document)]
    slips = [*_overlaps(cells, near), *_stranded_teams(draft, cells, near)]
    return [*refusals, *slips, *_out_of_reach(draft, near)]


def _overlaps(cells: Sequence[CellView], near: Neighbours) -> Iterator[Problem]:
    for cell in cells:
        if earlier := [c.id for c in near.within(cell, LEAST_GAP - 0.01) if c.id < cell.id]:
            yield Problem(f"Cell {cell.id} overlaps cell {earlier[0]}.", (cell.id, earlier[0]))


def _stranded_teams(draft: Draft, cells: Sequence[CellView], near: Neighbours) -> Iterator[Problem]:
    """A mission is left out, since being stranded may be its puzzle."""
    for team in () if draft.objective or len(draft.teams) < 2 else draft.teams:
        own = [cell for cell in cells if cell.colour == team]
        if all(other.colour == team for c in own for other in near.within(c, c.attackRange)):
            yield Problem(f"{team} starts with nothing in range.", tuple(c.id for c in own))


def _out_of_reach(draft: Draft, near: Neighbours) -> Iterator[Problem]:
    """A send may go from cell to cell, each in the mood that reaches farthest."""
    angry = draft.built()
    for cell in angry:
        cell.set_mood("Angry")
    cells = view_cells(angry, draft.rule_set)

    @cache
    def targets_of(number: int) -> set[int]:
        return {other.id for other in near.within(cells[number], cells[number].attackRange)}

    reach: dict[str, set[int]] = {}
    for team in draft.teams:
        waiting = [number for number, cell in enumerate(cells) if cell.colour == team]
        reached = reach[team] = set(waiting)
        while waiting and len(reached) < len(cells):
            found = targets_of(waiting.pop())
            waiting += found - reached
            reached |= found
    for team, reached in reach.items() if len(reach) > 1 else ():
        if not {cells[number].colour for number in reached} & (reach.keys() - {team}):
            yield Problem(f"{team} reaches no rival unless a cell walks.")
    for number in sorted(set(range(len(cells))).difference(*reach.values())) if reach else ():
        yield Problem(f"Nobody reaches cell {number} unless a cell walks.", (number,))

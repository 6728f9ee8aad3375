"""Which cells a bot thinks about. On a big map it is one place at a time, to bound the work."""

import heapq
from collections.abc import Sequence

from vwtui.game import Briefing
from vwtui.games.virus.api import CellView, View
from vwtui.games.virus.bots.levels.skills import Skill
from vwtui.rng import Rng

WHOLE_MAP = 44
"""With no more cells than this, it takes in all of them."""
NEARBY, OWN_NEARBY, MARKED_NEARBY = 24, 12, 4


def marked_cells(briefing: Briefing) -> set[int]:
    """The cells that a mission turns on. They matter as much to Red's rivals as to Red."""
    objective = briefing.settings.get("objective", {})
    return {*objective.get("capture", ()), *objective.get("keep", ())}


def noticed(view: View, skill: Skill, marked: set[int], rng: Rng) -> Sequence[CellView]:
    cells = view.cells
    if len(cells) <= WHOLE_MAP:
        return cells
    mine, others = view.mine, [cell for cell in cells if cell.colour != view.you]
    threatened = [
        cells[swarm.target]
        for swarm in view.swarms
        if swarm.colour != view.you == cells[swarm.target].colour
        and swarm.arrives - view.tick <= skill.warning
    ]
    if threatened and rng.random() < 0.5:
        focus = rng.choice(threatened)
    else:
        focus = min(others or mine, key=rng.choice(mine).distance)
    groups = (
        (NEARBY, cells),
        (OWN_NEARBY, mine),
        (MARKED_NEARBY, [cells[number] for number in sorted(marked)]),
        (1, view.rivals),
    )
    near = (heapq.nsmallest(count, group, key=focus.distance) for count, group in groups)
    return sorted({cell for group in near for cell in group})

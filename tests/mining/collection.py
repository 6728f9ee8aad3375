"""Chooses a varied set among the puzzles that are found, and puts it in order."""

import math
from collections import Counter

from tests.mining.positions import play_game, positions_in
from tests.mining.search import keeps
from tests.mining.shortcuts import is_won_by_digging_in
from tests.mining.solving import glance, proved

QUOTAS = {
    "detour": 16,
    "busy": 28,
    "half": 20,
    "third side": 30,
    "stoic": 16,
    "timing": 44,
    "angry": 62,
}
"""How many of each theme are wanted, from the rarest to the most common."""
MOST_OF_A_SHAPE = 32
MOST_DUG_IN = 10
"""Digging in wins most fights for a cell. A few such puzzles teach Stoic, among the easiest."""
DIFFICULTIES, SUBTLE_IDEAS = 5, ("half", "third side", "detour")


def likely_themes(position):
    """A guess from where each theme has turned up, so that no time goes on those that are full."""
    _, _, owner, _, mood, *_ = position.cells[position.marked]
    sends = [tick for tick, _, aim, *_ in position.orders if aim == position.marked]
    is_aimed_at = sends or any(swarm[1] == position.marked for swarm in position.swarms)
    can_grow = any(cell[2] == "Red" and cell[4] == "Happy" for cell in position.cells)
    guesses = {
        "detour": any(tick >= 3 for tick in sends),
        "busy": can_grow and position.ticks >= 9 and owner != "Red",
        "half": mood == "Stoic",
        "third side": is_aimed_at and any(cell[2] == "Green" for cell in position.cells),
        "stoic": owner == "Red",
        "timing": is_aimed_at,
        "angry": position.swarms or position.orders,
    }
    return {theme for theme, is_likely in guesses.items() if is_likely}


def shape_of(puzzle):
    own = sum(cell[2] == "Red" for cell in puzzle.cells)
    return puzzle.theme, keeps(puzzle), len(puzzle.commands), own > 1


def gist_of(puzzle):
    """Openings repeat, so two games may set the player the same task with the same cells."""
    own = sorted((cell[3], cell[4], cell[6]) for cell in puzzle.cells if cell[2] == "Red")
    return puzzle.theme, puzzle.ticks, *own


class Collection:
    def __init__(self):
        self.finds, self.themes, self._shapes = [], Counter(), Counter()
        self._dug_in = 0

    @property
    def is_full(self):
        return self.themes == QUOTAS

    def _lacks(self, theme):
        return self.themes[theme] < QUOTAS.get(theme, 0)

    def _wants(self, puzzle):
        is_new = all(gist_of(find.puzzle) != gist_of(puzzle) for find in self.finds)
        has_room = self._lacks(puzzle.theme) and self._shapes[shape_of(puzzle)] < MOST_OF_A_SHAPE
        has_room &= self._dug_in < MOST_DUG_IN or not is_won_by_digging_in(puzzle)
        return is_new and has_room

    def mine_a_game(self, rng):
        """A game gives at most one puzzle, so that no two are nearly the same."""
        leads = []
        for position in positions_in(play_game(rng), rng):
            if themes := {*filter(self._lacks, likely_themes(position))}:
                leads += [find.puzzle for find in glance(position, "detour" in themes)]
        for lead in sorted(filter(self._wants, leads), key=lambda p: [*QUOTAS].index(p.theme)):
            if (find := proved(lead)) and self._wants(find.puzzle):
                self.finds.append(find)
                self.themes[find.puzzle.theme] += 1
                self._shapes[shape_of(find.puzzle)] += 1
                self._dug_in += is_won_by_digging_in(find.puzzle)
                return


def hardness(find):
    """The bits that it takes to pick out a solution, and more for each thing to see or to read."""
    puzzle = find.puzzle
    if is_won_by_digging_in(puzzle):
        return len(puzzle.commands)
    clutter = len(puzzle.cells) + len(puzzle.swarms) + len(puzzle.orders)
    ideas = len(find.ideas) + 2 * len({*find.ideas} & {*SUBTLE_IDEAS})
    return math.log2(find.odds) + 2 * len(puzzle.commands) + ideas + clutter / 2


def in_order(finds):
    """Numbers them. Each difficulty has an equal part, through which each theme is spread."""
    ranked, ordered = sorted(finds, key=hardness), []
    for level in range(DIFFICULTIES):
        first, last = (len(ranked) * n // DIFFICULTIES for n in (level, level + 1))
        part = [find.puzzle._replace(difficulty=level + 1) for find in ranked[first:last]]
        themes = [puzzle.theme for puzzle in part]
        places = [themes[:n].count(t) / themes.count(t) for n, t in enumerate(themes)]
        ordered += [part[n] for n in sorted(range(len(part)), key=places.__getitem__)]
    return [puzzle._replace(number=number) for number, puzzle in enumerate(ordered, 1)]

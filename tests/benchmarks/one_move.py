"""Scripts of one repeated move: select all, pick a mood, and send everything at one cell."""

from itertools import product
from statistics import fmean
from typing import NamedTuple

from vwtui.games.virus.api import MOOD_COST, NEUTRAL, Attack, SetMood, VirusBot
from vwtui.games.virus.core import CHOOSABLE_MOODS


class Sight(NamedTuple):
    """What a script knows of a cell that it could send at."""

    price: int
    distance: float
    """From our cells, on average."""
    to_goal: float
    """From the nearest marked cell, or else from the nearest rival."""
    neutral: bool
    covered: bool
    """Enough is already on its way."""


AIMS = {
    "cheapest": lambda cell: cell.price,
    "nearest": lambda cell: cell.distance,
    "cheap and near": lambda cell: cell.price + 5 * cell.distance,
    "not yet covered": lambda cell: (cell.covered, cell.price + 5 * cell.distance),
    "a rival's first": lambda cell: (cell.neutral, cell.price + 5 * cell.distance),
    "nearest the goal": lambda cell: cell.to_goal,
}


class Script(NamedTuple):
    mood: str | None
    every: int
    aim: str
    patient: bool
    """It sends only when its cells hold enough between them."""
    saves_up: bool
    """A cell that cannot yet pay for the mood sends nothing."""

    def __str__(self):
        manners = [", patient"] * self.patient + [", saves up"] * self.saves_up
        return f"{self.mood or 'no mood'}, every {self.every}, {self.aim}{''.join(manners)}"

    def bot(self):
        return type("Bot", (OneMove,), {"script": self})


SCRIPTS = [
    script
    for script in map(
        Script._make,
        product((None, *CHOOSABLE_MOODS), (1, 2, 3, 5, 8), AIMS, (False, True), (False, True)),
    )
    if script.mood or not script.saves_up
]


class OneMove(VirusBot):
    script: Script

    def turn(self, view):
        script, mine = self.script, view.mine
        if view.tick % script.every:
            return
        sending = {}
        for cell in mine:
            wants_mood = script.mood not in (None, cell.mood)
            if wants_mood and cell.viruses >= MOOD_COST:
                yield SetMood(cell.id, script.mood)
                sending[cell.id] = cell.viruses - MOOD_COST
            elif not (wants_mood and script.saves_up):
                sending[cell.id] = cell.viruses
        target = self.target(view, mine)
        if target and (not script.patient or sum(sending.values()) > target.strength):
            yield from (Attack(source, target.id) for source, count in sending.items() if count)

    def target(self, view, mine):
        marked = self.briefing.settings.get("objective", {}).get("capture", ())
        goals = [view.cells[n] for n in marked if view.cells[n].colour != view.you] or view.rivals

        def rank(cell):
            sent = sum(
                s.viruses for s in view.swarms if (s.colour, s.target) == (view.you, cell.id)
            )
            distance = fmean(map(cell.distance, mine))
            to_goal = min(map(cell.distance, goals), default=0)
            sight = Sight(
                cell.strength, distance, to_goal, cell.colour == NEUTRAL, sent > cell.strength
            )
            return AIMS[self.script.aim](sight)

        return min(view.targets(mine[0]), key=rank, default=None)

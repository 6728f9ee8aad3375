"""How the opponents play the swarm rules: rate each command worth a look, and give the best."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import ClassVar

from vwtui.games.virus.api import Order, View, VirusBot
from vwtui.games.virus.bots.levels.commands import captures, gatherings, mood_changes, sieges, walks
from vwtui.games.virus.bots.levels.skills import SKILLS, Skill
from vwtui.games.virus.bots.levels.styles import Style
from vwtui.games.virus.bots.levels.survey import Command, Survey, marked_cells, noticed
from vwtui.games.virus.rules.rulesets import RULE_SETS

__all__ = ["SKILLS", "Opponent", "Skill"]

WHIM = 2.0
"""Commands rated this close are chosen by chance, or two equal bots would mirror each other."""


class Opponent(VirusBot):
    """A bot that plays by `skill` where viruses travel, and else by `instant_turn`."""

    skill: ClassVar[Skill]
    style: ClassVar[Style | None] = None

    def turn(self, view: View) -> Iterable[Order]:
        return self.swarm_turn(view) if RULE_SETS[view.rules].travels else self.instant_turn(view)

    def instant_turn(self, view: View) -> Iterable[Order]:
        raise NotImplementedError

    def swarm_turn(self, view: View) -> list[Order]:
        """The orders of one command; none if it is too soon for another, or none beats waiting."""
        if not self.skill.is_ready(self, view.tick) or not view.mine:
            return []
        marked = marked_cells(self.briefing)
        survey = Survey(noticed(view, self.skill, marked, self.rng), view, self.skill, marked)
        options = [
            Command(rating + WHIM * (self.rng.random() - 0.5), orders)
            for rating, orders in _commands(survey)
            if rating > -WHIM
        ]
        return max([Command(0, []), *options], key=attrgetter("rating")).orders


def _commands(survey: Survey) -> Iterator[Command]:
    yield from sieges(survey)
    for spot in survey.spots:
        if spot.in_reach:
            yield from gatherings(survey, spot) if spot.kept else captures(survey, spot)
        if spot.mine:
            yield from mood_changes(survey, spot)
            yield from walks(survey, spot)

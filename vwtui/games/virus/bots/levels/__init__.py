"""How the opponents play the swarm rules: rate each command worth a look, and give the best."""

from collections.abc import Iterable
from functools import cached_property
from typing import ClassVar

from vwtui.games.virus.api import MOOD_COST, Attack, Order, Send, SetMood, View, VirusBot
from vwtui.games.virus.bots.levels.commands import HALF, candidates, captures
from vwtui.games.virus.bots.levels.skills import SKILLS, Skill
from vwtui.games.virus.bots.levels.styles import Style, weights_of
from vwtui.games.virus.bots.levels.survey import Survey, marked_cells, noticed
from vwtui.games.virus.bots.levels.walks import halt
from vwtui.games.virus.bots.levels.weights import Command, Weights
from vwtui.games.virus.rules.rulesets import RULE_SETS

__all__ = ["SKILLS", "Opponent", "Skill"]

WHIM = 2.0
"""Commands rated this close are chosen by chance, or two equal bots would mirror each other."""


class Opponent(VirusBot):
    """A bot that plays by `skill` where viruses travel, and else by `instant_turn`."""

    skill: ClassVar[Skill]
    style: ClassVar[Style | None] = None

    @cached_property
    def weights(self) -> Weights:
        return weights_of(self.skill, self.style)

    def turn(self, view: View) -> Iterable[Order]:
        return self.swarm_turn(view) if RULE_SETS[view.rules].travels else self.instant_turn(view)

    def instant_turn(self, view: View) -> Iterable[Order]:
        raise NotImplementedError

    def swarm_turn(self, view: View) -> list[Order]:
        """The orders of one command; none if it is too soon for another, or none beats waiting."""
        if stop := halt(view):
            return [stop]
        if not view.mine:
            return []
        is_alert = self.rng.random() < self.skill.pounces
        if self.skill.is_ready(self, view.tick) or (is_alert and self._is_provoked(view)):
            survey = self._survey(view)
            forgets = bool(survey.prospects) and self.rng.random() < self.skill.forgets
            options = list(candidates(survey, sends_only=forgets))
        else:
            options = self._pounces(view) if is_alert else []
        command = self.choose(options)
        if command and self.skill.fumbles(self, view.tick):
            return self._fumbled(command, view)
        return command.orders if command else []

    def choose(self, options: list[Command]) -> Command | None:
        best, highest = None, 0.0
        for command in options:
            rating = command.rating(self.weights) + WHIM * (self.rng.random() - 0.5)
            if rating > highest:
                best, highest = command, rating
        return best

    def _survey(self, view: View) -> Survey:
        marked = marked_cells(self.briefing)
        return Survey(noticed(view, self.skill, marked, self.rng), view, self.skill, marked)

    def _is_provoked(self, view: View) -> bool:
        """A rival that sends from most of its cells at once earns the bot an extra turn."""
        rivals = view.rivals
        sources = {(swarm.source, swarm.colour) for swarm in view.swarms}
        share = sum((cell.id, cell.colour) in sources for cell in rivals) / (len(rivals) + 1)
        return self.rng.random() < 2.5 * share * share * share

    def _pounces(self, view: View) -> list[Command]:
        """The captures of cells that hold too few viruses even to turn Stoic."""
        empty = {cell.id for cell in view.rivals if cell.viruses < MOOD_COST}
        if not empty:
            return []
        survey = self._survey(view)
        prey = (spot for spot in survey.wanted if spot.in_reach and spot.id in empty)
        return [command for spot in prey for command in captures(survey, spot)]

    def _fumbled(self, command: Command, view: View) -> list[Order]:
        """The command as a hurried person gives it: with the wrong mood, or with too few."""
        *others, last = command.orders
        if isinstance(last, SetMood):
            mood = (self.style and self.style.mood) or self.rng.choice(self.skill.moods)
            return [last if mood == view.cells[last.cell].mood else SetMood(last.cell, mood)]
        if isinstance(last, Attack) and command.kind == "attack":
            return others or [Send(last.cell, last.target, HALF)]
        return command.orders

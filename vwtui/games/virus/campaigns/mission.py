"""A mission as it is played: its goal in words, and its stars."""

from dataclasses import replace
from typing import Self

from vwtui import checks
from vwtui.game import Json
from vwtui.games.virus.maps.map import Map
from vwtui.games.virus.maps.mapfile import parse_map
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.objective import Objective
from vwtui.games.virus.rules.rulesets import DEFAULT_TICKS
from vwtui.text import counted


class Mission(Map):
    """A map that has an objective, and whose `ticks` is the limit in force."""

    objective: Objective

    @classmethod
    def of(cls, document: object) -> Self:
        """Parses a mission from a file's contents, or from the copy that a campaign carries."""
        found = parse_map(document, as_mission=True)
        return replace(cls(**vars(found)), ticks=found.ticks or DEFAULT_TICKS)

    @classmethod
    def played_with(cls, settings: Json) -> Self | None:
        """The mission in a game's settings, if there is one, with that game's tick limit."""
        if "map" not in settings or not (found := parse_map(settings["map"])).objective:
            return None
        limit = checks.integer(settings["ticks"], "ticks") if settings.get("ticks") else None
        return replace(cls(**vars(found)), ticks=limit)

    @property
    def goal(self) -> str:
        if self.objective.kind == "survive":
            return f"Survive for {counted(self.ticks or 0, 'tick')}"
        marked = len(self.objective.capture)
        tasks = {
            0: "Take every rival cell",
            1: "Capture the marked cell",
            2: "Hold both marked cells",
        }
        task = tasks.get(marked, f"Hold all {marked} marked cells")
        if self.objective.kind == "lead":
            task = "Win the tug of war"
        # The usual limit only ends a game that is stuck, and is no deadline to plan for.
        return task if self.ticks in (None, DEFAULT_TICKS) else f"{task} by tick {self.ticks:,}"

    def needed_for(self, stars: int) -> str:
        """What it takes to earn this many stars."""
        if self.par is None or stars == 1:
            return "any win"
        figure = self.par.three if stars == 3 else self.par.two
        if self.objective.kind == "survive":
            return f"with {counted(figure, 'cell')}"
        return f"by tick {min(figure, self.ticks or figure):,}"

    def stars_if_won(self, battle: Battle) -> int:
        if self.par is None:
            return 3
        if self.objective.kind == "survive":
            return 1 + sum(battle.holdings[0].cells >= cells for cells in self.par)
        return 1 + sum(battle.tick <= tick for tick in self.par)

    def stars(self, battle: Battle) -> int:
        """Returns the stars that the battle has earned, which is 0 unless it is won."""
        return self.stars_if_won(battle) if battle.outcome and battle.outcome.winner == 0 else 0


def stars_earned(settings: Json, battle: Battle) -> int:
    """Returns a win's stars. An imported campaign's game may be no mission, and then earns one."""
    mission = Mission.played_with(settings)
    return mission.stars(battle) if mission else 1

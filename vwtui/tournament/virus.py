"""Has bots play a Virus Wars map, to find whether it is fair and how fast it can be won."""

import math
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass, field, replace
from statistics import median_high, median_low
from typing import NamedTuple

from vwtui.game import Entrant
from vwtui.games.virus.definition import RULES
from vwtui.games.virus.editing.draft import Draft, changed, team_of
from vwtui.games.virus.maps.map import Par
from vwtui.games.virus.maps.mapfile import parse_map
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.objective import PLAYER
from vwtui.games.virus.rules.rulesets import DEFAULT_TICKS
from vwtui.games.virus.setup import map_settings
from vwtui.match.runner import Match
from vwtui.match.setup import Setup
from vwtui.tournament.standings import share_interval

EVEN_GAMES = 96
"""The games with the same bot in every seat, which show whether the map is fair."""
RUNS = 24
"""The tries at the mission, which set the times for its stars."""
FEWEST_FOR_A_VERDICT = 20
THREE_STARS, TWO_STARS = 1.1, 2.0
"""The time for each number of stars is the bot's median time multiplied by this."""


class Played(NamedTuple):
    is_run: bool
    winner: str | None
    ticks: int
    first_seats_cells: int


def even_bot_for(draft: Draft) -> str:
    """Picks the bot that tests fairness. Where sends land at once, `hard` would only draw."""
    return "hard" if draft.rule_set.travels else "normal"


def runner_for(draft: Draft) -> str:
    """The bot that sets the time. Where sends land at once, `hard` is faster than any person."""
    return "master" if draft.rule_set.travels else "hard"


@dataclass
class Findings:
    draft: Draft
    wins: Counter[str | None] = field(default_factory=Counter)
    """The even games won by each team. Draws are counted under None."""
    runs: list[Played] = field(default_factory=list)

    def add(self, game: Played) -> None:
        if game.is_run:
            self.runs.append(game)
        else:
            self.wins[game.winner] += 1

    @property
    def planned(self) -> int:
        return EVEN_GAMES + (RUNS if PLAYER in self.draft.teams else 0)

    @property
    def games(self) -> int:
        return self.wins.total() + len(self.runs)

    @property
    def decided(self) -> int:
        return self.wins.total() - self.wins[None]

    @property
    def favoured(self) -> str | None:
        """The team that wins most, if the shares are too uneven to be chance."""
        teams = self.draft.teams
        shares = (share_interval(self.wins[team], self.decided) for team in teams)
        if all(low <= 1 / len(teams) <= high for low, high in shares):
            return None
        return max(teams, key=self.wins.__getitem__)

    @property
    def won_runs(self) -> list[Played]:
        return [run for run in self.runs if run.winner == PLAYER]

    @property
    def par(self) -> Par | None:
        """The figures for the stars, or None until a run has been won."""
        if not (won := self.won_runs):
            return None
        if self.draft.objective == "survive":
            held = median_low(run.first_seats_cells for run in won)
            return Par(held, math.ceil(held / TWO_STARS))
        limit = self.draft.keys.get("ticks", DEFAULT_TICKS)
        ticks = median_high(run.ticks for run in won)
        return Par(*(min(limit, round(ticks * times)) for times in (THREE_STARS, TWO_STARS)))


def play_games(draft: Draft) -> Generator[Played, None, None]:
    """Plays the even games with the mission's runs among them, so both figures firm up together."""
    for number in range(EVEN_GAMES):
        if number % (EVEN_GAMES // RUNS) == 0 and PLAYER in draft.teams:
            mission = Setup.for_mission(RULES.name, draft.as_mission().document)
            entrants = (Entrant(PLAYER, runner_for(draft)), *mission.entrants[1:])
            yield _play(replace(mission, seed=number, entrants=entrants), is_run=True)
        yield _even_game(draft.as_plain_map(), *divmod(number, len(draft.teams)))


def _even_game(draft: Draft, seed: int, turn: int) -> Played:
    """Plays one bot against itself. Luck depends on colour, so `turn` rotates the colours."""
    teams = draft.teams
    colours = dict(zip(teams, teams[turn:] + teams[:turn], strict=True))
    cells = [changed(cell, {"colour": colours.get(team_of(cell))}) for cell in draft.cells.values()]
    settings = map_settings(parse_map(draft.keys | {"cells": cells}))
    everyone = tuple(Entrant(team, even_bot_for(draft)) for team in teams)
    game = _play(Setup(RULES.name, seed, settings, everyone), is_run=False)
    return game._replace(winner=next((t for t in teams if colours[t] == game.winner), None))


def _play(setup: Setup, *, is_run: bool) -> Played:
    with Match(setup) as match:
        winner, battle = match.play().winner, match.game
    assert isinstance(battle, Battle)
    team = None if winner is None else battle.seats[winner]
    return Played(is_run, team, battle.tick, battle.holdings[0].cells)

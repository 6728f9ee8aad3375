"""Has bots play one map in a child process: is it fair, and how fast can it be won?"""

import json
import math
import os
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from statistics import median_high, median_low
from typing import NamedTuple

from vwtui import grants
from vwtui.bots.process import ChildProcess, python_module
from vwtui.errors import UserError
from vwtui.game import Entrant, Json
from vwtui.games.virus.definition import RULES
from vwtui.games.virus.editing.draft import Draft, changed, team_of
from vwtui.games.virus.maps.map import Par
from vwtui.games.virus.maps.mapfile import parse_map
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.objective import PLAYER
from vwtui.games.virus.rules.rulesets import DEFAULT_TICKS
from vwtui.games.virus.setup import map_settings
from vwtui.grants import Grant
from vwtui.match.runner import Match
from vwtui.match.setup import Setup
from vwtui.tournament.intervals import share_interval

EVEN_GAMES, RUNS = 96, 24
"""The games with one bot in every seat; and the runs at the mission, for the stars."""
FEWEST_FOR_A_VERDICT = 20
THREE_STARS, TWO_STARS = 1.1, 2.0
"""Times the bot's median."""


class Played(NamedTuple):
    is_run: bool
    winner: str | None
    ticks: int
    first_seats_cells: int


def even_bot_for(draft: Draft) -> str:
    """Where sends land at once, `hard` has no chance in its play, and draws against itself."""
    return "hard" if draft.rule_set.travels else "normal"


def runner_for(draft: Draft) -> str:
    """The bot that sets the time. Where sends land at once, `hard` is already past any hand."""
    return "master" if draft.rule_set.travels else "hard"


@dataclass
class Findings:
    draft: Draft
    wins: Counter[str | None] = field(default_factory=Counter)
    """By team, and None for draws."""
    runs: list[Played] = field(default_factory=list)

    def add(self, game: Played) -> None:
        if game.is_run:
            self.runs.append(game)
        else:
            self.wins[game.winner] += 1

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
        """None until a run has been won."""
        if not (won := self.won_runs):
            return None
        if self.draft.objective == "survive":
            held = median_low(run.first_seats_cells for run in won)
            return Par(held, math.ceil(held / TWO_STARS))
        limit = self.draft.keys.get("ticks", DEFAULT_TICKS)
        ticks = median_high(run.ticks for run in won)
        return Par(*(min(limit, round(ticks * times)) for times in (THREE_STARS, TWO_STARS)))


class MapTrial:
    def __init__(self, draft: Draft) -> None:
        grants.require(Grant.PROGRAMS)
        self.findings = Findings(draft)
        self.total = EVEN_GAMES + (RUNS if PLAYER in draft.teams else 0)
        self._cancelled = False
        try:
            self._process = ChildProcess(python_module(__name__), line_bytes=1_000)
        except OSError as error:
            raise UserError(f"cannot start the bots: {error.strerror}") from None
        self._process.send(json.dumps(draft.document))

    def games(self) -> Iterator[Played]:
        """Each as it ends. This blocks, so run it in a thread."""
        try:
            for _ in range(self.total):
                if line := self._process.receive(math.inf):
                    yield Played(*json.loads(line.data))
        except EOFError:
            if not self._cancelled:
                ending = self._process.how_it_ended()
                raise UserError(f"the bots' process {ending}\n{self._process.log_tail}") from None
        finally:
            self._process.close()

    def cancel(self) -> None:
        """Never blocks; `games` soon ends."""
        self._cancelled = True
        self._process.hang_up()


def play_games(draft: Draft) -> Iterator[Played]:
    """The runs come between the other games, so that both figures firm up together."""
    for number in range(EVEN_GAMES):
        if number % (EVEN_GAMES // RUNS) == 0 and PLAYER in draft.teams:
            mission = Setup.for_mission(RULES.name, draft.as_mission().document)
            entrants = (Entrant(PLAYER, runner_for(draft)), *mission.entrants[1:])
            yield _play(replace(mission, seed=number, entrants=entrants), is_run=True)
        yield _even_game(draft.as_plain_map(), *divmod(number, len(draft.teams)))


def _even_game(draft: Draft, seed: int, turn: int) -> Played:
    """A seed deals each colour's bot its luck, so the colours take turns at each side."""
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


def main() -> None:
    if sys.platform != "win32":
        os.nice(5)  # the editor, and a game played meanwhile, come first
    document: Json = json.loads(sys.stdin.readline())
    for game in play_games(Draft.of(document)):
        print(json.dumps(game), flush=True)


if __name__ == "__main__":
    main()

"""A stage as the course grades it, on a simulated clock."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, cast

from vwtui.games.pokemon.chase import Chase
from vwtui.match.runner import Match
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup


@dataclass(frozen=True)
class Result:
    stage: int
    grade: int
    moves: int

    @classmethod
    def of(cls, chase: Chase) -> Self:
        world = chase.players[0].world
        return cls(chase.stage.number, world.grade, world.moves)


def play_stage(setup: Setup, limits: Limits, tell: Callable[[str], None]) -> Result:
    def report(fault: object) -> None:
        tell(f"Stage {setup.settings['stage']}: {fault}")

    with Match(setup, limits=limits, on_fault=report) as match:
        match.play()
    return Result.of(cast(Chase, match.game))

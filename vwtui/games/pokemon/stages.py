"""The course's sixteen stages."""

from typing import NamedTuple, Self

from vwtui import checks

STAGES = 16
MOVES_PER_SECOND = 10
DEFAULT_SEED = 3331

_TEAM_SIZES = {11: 3, 13: 2, 14: 3}


class Stage(NamedTuple):
    number: int
    map: str
    pokemons: int
    agents: int
    seconds: float

    @classmethod
    def numbered(cls, number: object) -> Self:
        k = checks.integer(number, "the stage", high=STAGES - 1)
        return cls(k, f"A{k // 4}", 1 + k % 6, _TEAM_SIZES.get(k, 1), 60 if k % 2 else 30)

    @property
    def duration(self) -> int:
        """In milliseconds, as are all times in this game."""
        return round(self.seconds * 1000)

    @property
    def move_limit(self) -> int:
        return self.duration * MOVES_PER_SECOND // 1000

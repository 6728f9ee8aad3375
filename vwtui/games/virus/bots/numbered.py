"""`level1` to `level10`: opponents with a person's hands, which give one command a tick at most."""

from vwtui.games.virus.api import Order, View
from vwtui.games.virus.bots.casual import one_chore
from vwtui.games.virus.bots.levels import SKILLS, Opponent, Skill


class Level(Opponent):
    def instant_turn(self, view: View) -> list[Order]:
        return one_chore(view, self.rng) if self.skill.is_ready(self, view.tick) else []


def level_with(skill: Skill, name: str = "Level") -> type[Level]:
    return type(name, (Level,), {"skill": skill, "__doc__": skill.summary()})


LEVELS = {f"level{n}": level_with(skill, f"Level{n}") for n, skill in SKILLS.items()}

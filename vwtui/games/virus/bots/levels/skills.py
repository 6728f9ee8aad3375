"""What sets the levels apart: what they notice, how often they slip, and their pace."""

from typing import NamedTuple

from vwtui.game import AnyBot
from vwtui.games.virus.core import CHOOSABLE_MOODS
from vwtui.rng import Rng, derive_seed
from vwtui.text import counted

SPELL = 200


class Skill(NamedTuple):
    pace: int
    """The commands that the bot has time for in a hundred ticks, on average."""
    swing: float
    """By what share its pace and its slips may differ from the average, in one spell."""
    warning: int
    """The bot notices a rival's swarm this many ticks before it lands."""
    sources: int
    """The most cells that it sends from at once."""
    slips: float
    """The share of its attacks that are too small, and of its moods that are picked blindly."""
    forgets: float
    """The share of its turns in which it thinks of neither moods nor walks."""
    pounces: float
    """Between its turns, the chance in each tick that it looks for a rival's carelessness."""
    expects_replies: bool = True
    """Whether it counts what each side could send, or only what is in the air."""
    moods: tuple[str, ...] = CHOOSABLE_MOODS

    def is_ready(self, bot: AnyBot, tick: int) -> bool:
        return 100 * bot.rng.random() < self.pace * (1 + self._form(bot, tick))

    def fumbles(self, bot: AnyBot, tick: int) -> bool:
        return bot.rng.random() < self.slips * (1 - self._form(bot, tick))

    def _form(self, bot: AnyBot, tick: int) -> float:
        """Like a person, a level has good and bad spells.

        Without them a bot that is only a little better wins nearly every game, and the ladder
        would be all cliffs.
        """
        spell = Rng(derive_seed(bot.briefing.seed, "form", tick // SPELL))
        return self.swing * spell.uniform(-1, 1)

    def summary(self) -> str:
        slips = f"Fumbles {self.slips:.0%} of its attacks" if self.slips else "Never fumbles"
        sight = f"yours {counted(self.warning, 'tick')} ahead" if self.warning else "none coming"
        return f"{slips}, and sees {sight}."


# fmt: off
SKILLS = {
    #         pace  swing  warning  sources  slips  forgets  pounces  expects replies
    1:  Skill(15,   0.3,   0,       1,       0.95,  0.85,    0,       False),
    2:  Skill(20,   0.55,  0,       1,       0.85,  0.8,     0,       False),
    3:  Skill(23,   0.55,  1,       2,       0.85,  0.75,    0,       False),
    4:  Skill(26,   0.65,  3,       2,       0.65,  0.6,     0.3,     False),
    5:  Skill(29,   0.65,  5,       3,       0.55,  0.5,     0.7,     False),
    6:  Skill(36,   0.7,   6,       4,       0.42,  0.3,     0.8),
    7:  Skill(48,   0.65,  7,       5,       0.27,  0.17,    0.9),
    8:  Skill(63,   0.55,  8,       8,       0.13,  0.08,    1),
    9:  Skill(82,   0.4,   10,      20,      0.05,  0,       1),
    10: Skill(100,  0,     20,      20,      0,     0,       1),
}
# fmt: on

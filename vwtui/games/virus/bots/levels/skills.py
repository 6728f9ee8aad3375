"""What sets the levels apart: their pace and their foresight."""

from typing import NamedTuple

from vwtui.game import AnyBot
from vwtui.games.virus.core import CHOOSABLE_MOODS
from vwtui.rng import Rng, derive_seed
from vwtui.text import counted

SPELL = 100


class Skill(NamedTuple):
    pace: int
    """The commands that the bot has time for in a hundred ticks, on average."""
    swing: float
    """By what share its pace may differ from the average, in a slow or a quick spell."""
    warning: int
    """The bot notices a rival's swarm this many ticks before it lands."""
    sources: int
    """The most cells that it sends from at once."""
    expects_replies: bool = True
    """Whether it counts what each side could send, or only what is in the air."""
    moods: tuple[str, ...] = CHOOSABLE_MOODS

    def is_ready(self, bot: AnyBot, tick: int) -> bool:
        """Whether it gives a command this tick.

        Like a person it has slow and quick spells. At an even pace, a bot that is only a little
        quicker wins nearly every game, and the ladder would be all cliffs.
        """
        form = Rng(derive_seed(bot.briefing.seed, "form", tick // SPELL)).uniform(-1, 1)
        return 100 * bot.rng.random() < self.pace * (1 + self.swing * form)

    def summary(self) -> str:
        pace = "A command a tick" if self.pace == 100 else f"{self.pace} commands in 100 ticks"
        sight = f"sees an attack {counted(self.warning, 'tick')} ahead"
        replies = ", and expects your reply" if self.expects_replies else ""
        return f"{pace}; {sight}{replies}."


SKILLS = {
    1: Skill(pace=8, swing=0.7, warning=1, sources=2, expects_replies=False),
    2: Skill(pace=11, swing=0.7, warning=2, sources=2, expects_replies=False),
    3: Skill(pace=15, swing=0.65, warning=2, sources=3),
    4: Skill(pace=19, swing=0.6, warning=3, sources=3),
    5: Skill(pace=24, swing=0.6, warning=4, sources=4),
    6: Skill(pace=32, swing=0.6, warning=4, sources=5),
    7: Skill(pace=44, swing=0.55, warning=5, sources=6),
    8: Skill(pace=61, swing=0.5, warning=6, sources=8),
    9: Skill(pace=84, swing=0.4, warning=8, sources=20),
    10: Skill(pace=100, swing=0, warning=20, sources=20),
}

"""The help page's numbers, taken from the rules so that the two cannot differ."""

from string import Template

from vwtui.games.virus.core import MOODS
from vwtui.games.virus.rules.rulesets import SWARM


def fill_in(page: str) -> str:
    numbers = {name: f"{n:g}" for name, n in SWARM.numbers().items() if not isinstance(n, dict)}
    moods = {name: f"{m.growth} | {m.max_defense} | {m.speed:g}" for name, m in MOODS.items()}
    return Template(page).substitute(numbers | moods)

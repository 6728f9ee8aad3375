"""Who plays each team, as the screen names and introduces them."""

from typing import NamedTuple

from textual.content import Content

from vwtui.games.virus.bots import LEVEL_OF, STYLED
from vwtui.games.virus.bots.levels.styles import Style
from vwtui.games.virus.rules.rulesets import rule_set_named
from vwtui.match.setup import Setup
from vwtui.text import printable


class Rival(NamedTuple):
    """A level that plays in a style."""

    style: Style
    level: str

    @property
    def title(self) -> str:
        return f"{self.style.name} {self.level}"

    def introduction(self, colour: str = "") -> list[Content]:
        style = self.style
        return [
            Content.styled(f"{style.title}, level {self.level}", f"bold {colour}"),
            Content(style.habit),
            Content.assemble(("Weakness: ", "$text-success"), style.weakness),
        ]


def styled_rivals(setup: Setup) -> dict[int, Rival]:
    """By seat. Where no virus travels there are none, as a style changes nothing there."""
    return {
        seat: Rival(style, LEVEL_OF[each.bot].removeprefix("level"))
        for seat, each in enumerate(setup.entrants)
        if each.bot in STYLED and (style := STYLED[each.bot].style)
        if rule_set_named(setup.settings["rules"]).travels
    }


def names_of(setup: Setup, *, in_mission: bool) -> list[Rival | str]:
    """A name that the user gave is kept. A mission's scripted rival has none."""
    rivals, names = styled_rivals(setup), list[Rival | str](map(printable, setup.names))
    for seat, each in enumerate(setup.entrants):
        if each.bot == each.name.partition("-")[0]:
            names[seat] = "" if in_mission and each.bot == "idle" else rivals.get(seat, names[seat])
    return names

"""How teams and moods are told apart: by colour, and always by letter or shape as well."""

from vwtui.games.virus.core import MOODS, NEUTRAL, TEAMS
from vwtui.games.virus.rules.swarm import ANGRY_RANGE
from vwtui.games.virus.rules.view import CellView
from vwtui.ui.themes import Palette

FACES = {"Happy": "^_^", "Busy": "o_o", "Angry": ">_<", "Stoic": "-_-"}
"""A cell too small for its face shows the first character."""
MARKS = {"capture": "◆", "keep": "♥"}
"""Drawn over the cells that a mission's objective names."""
FULL = "▲"
"""On a cell that has stopped breeding."""
GUN, WALL = "⊕", "▒"
"""On a cell with more range, or more defense, than any mood gives."""
WITHIN_MEANS = "✓"
"""On a target for which the selection has enough."""
POINTER = "▼"
"""It begins the mark over a contested cell. Where the largest attack is going, there are two."""


def colour_of(team: str, palette: Palette) -> str:
    return palette.neutral if team == NEUTRAL else palette.teams[TEAMS.index(team)]


def text_style(team: str, palette: Palette) -> str:
    return palette.muted if team == NEUTRAL else colour_of(team, palette)


def letter_of(team: str) -> str:
    return "" if team == NEUTRAL else team[0]


def name_of(team: str) -> str:
    return "Neutral" if team == NEUTRAL else team


def worth_of(size: float) -> str:
    return "" if size <= 1 else "★" if size < 3 else "★★"


def build_of(cell: CellView) -> str:
    if cell.attackRange > ANGRY_RANGE:
        return GUN
    return WALL if cell.defense > MOODS["Stoic"].max_defense else ""


def stars_of(count: int) -> str:
    return "★" * count + "☆" * (3 - count)


def short_count(count: int) -> str:
    """At most four characters, rounded down."""
    if count < 1_000:
        return str(count)
    if count < 10_000:
        return f"{count // 100 / 10}k"
    return f"{count // 1_000}k" if count < 1_000_000 else f"{min(count // 1_000_000, 999)}M"

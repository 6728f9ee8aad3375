"""How agents and Pokémon are told apart: by colour, and always by number or shape as well."""

from vwtui.games.pokemon.view import Pokemon
from vwtui.ui.themes import Palette, blend

BALL = "◓"
AGENT = "@"
RICH = 12
"""A Pokémon of this value or more has a golden ball."""


def agent_colour(number: int, palette: Palette) -> str:
    red, blue, green, _ = palette.teams
    return (blue, green, blend(red, blue, 0.45))[number % 3]


def ball_colour(pokemon: Pokemon, palette: Palette) -> str:
    return palette.teams[3 if pokemon.value >= RICH else 0]


def seat_colour(seat: int, palette: Palette) -> str:
    red, blue, green, yellow = palette.teams
    return (palette.accent, yellow, red, blue, green)[seat % 5]

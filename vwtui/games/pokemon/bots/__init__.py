"""The built-in Pokémon bots, weakest first."""

from vwtui.games.pokemon.api import PokemonBot
from vwtui.games.pokemon.bots.casual import Casual
from vwtui.games.pokemon.bots.nearest import Nearest
from vwtui.games.pokemon.bots.planner import Planner

BOTS: dict[str, type[PokemonBot]] = {"casual": Casual, "nearest": Nearest, "planner": Planner}

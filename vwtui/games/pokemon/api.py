"""All that a Pokémon bot needs: write `turn(view)`, or subclass `PokemonBot`."""

from vwtui.game import Bot
from vwtui.games.pokemon.graph import Edge, Graph
from vwtui.games.pokemon.orders import Order, Place, Route, Wait
from vwtui.games.pokemon.view import Agent, Pokemon, View
from vwtui.games.pokemon.world import spawn_edges

PokemonBot = Bot[View, Order]

__all__ = [
    "Agent",
    "Edge",
    "Graph",
    "Order",
    "Place",
    "Pokemon",
    "PokemonBot",
    "Route",
    "View",
    "Wait",
    "spawn_edges",
]

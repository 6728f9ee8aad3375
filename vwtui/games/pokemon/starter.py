"""A Pokémon bot. Try it: vwtui pokemon stages --bot THIS_FILE"""

from collections.abc import Iterator

from vwtui.games.pokemon.api import Order, Route, View


def turn(view: View) -> Iterator[Order]:
    # A turn comes at each catch and arrival. Can you keep two agents off the same Pokémon?
    for agent in view.agents:
        target = min(view.pokemons, key=lambda pokemon: view.time_to(agent, pokemon))
        yield Route(agent.id, view.route_to(agent, target))

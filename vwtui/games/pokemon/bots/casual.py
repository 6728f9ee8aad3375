"""A rival that a person can keep up with."""

from collections.abc import Iterator

from vwtui.games.pokemon.api import Order, Route, View
from vwtui.games.pokemon.bots.nearest import Nearest

CHANCE_TO_NOTICE = 0.1
"""In each turn. While its agents stand still it has ten turns a second."""


class Casual(Nearest):
    """Goes for the nearest Pokémon, but rests for about a second after each catch."""

    def turn(self, view: View) -> Iterator[Order]:
        free = {agent.id for agent in view.agents if not agent.route}
        for order in super().turn(view):
            assert isinstance(order, Route)
            if order.agent not in free or self.rng.random() < CHANCE_TO_NOTICE:
                yield order

"""The built-in Pokémon bots, weakest first. The strongest is in `planner`."""

from collections.abc import Iterator

from vwtui.game import Json
from vwtui.games.pokemon.api import Agent, Order, Pokemon, PokemonBot, Route, View
from vwtui.games.pokemon.planner import Planner

CHANCE_TO_NOTICE = 0.1
"""The chance in each turn that `Casual` sends a free agent on. It has ten such turns a second."""


class Nearest(PokemonBot):
    """Sends each free agent by the shortest path to the best Pokémon that no other has claimed."""

    # It places nobody: agents start beside the most valuable Pokémon unless told otherwise.

    def start(self) -> None:
        self.claims: dict[int, list[float]] = {}
        """The position of the Pokémon that each agent is after."""

    def turn(self, view: View) -> Iterator[Order]:
        unclaimed, free = list(view.pokemons), []
        claims, self.claims = self.claims, {}

        def claim(agent: Agent, pokemon: Pokemon) -> Route:
            unclaimed.remove(pokemon)
            self.claims[agent.id] = list(pokemon.pos)
            return Route(agent.id, view.route_to(agent, pokemon))

        for agent in view.agents:
            chased = [pokemon for pokemon in unclaimed if list(pokemon.pos) == claims.get(agent.id)]
            if chased:
                yield claim(agent, chased[0])
            else:
                free.append(agent)
        while free and unclaimed:
            pairs = [(agent, pokemon) for agent in free for pokemon in unclaimed]
            agent, pokemon = min(pairs, key=lambda pair: (view.time_to(*pair), -pair[1].value))
            free.remove(agent)
            yield claim(agent, pokemon)
        for agent in free:
            yield Route(agent.id, ())

    def memory(self) -> Json:
        return {"claims": [[agent, list(position)] for agent, position in self.claims.items()]}

    def recall(self, memory: Json) -> None:
        self.claims = {agent: list(position) for agent, position in memory["claims"]}


class Casual(Nearest):
    """Goes for the nearest Pokémon, but rests for about a second after each catch."""

    def turn(self, view: View) -> Iterator[Order]:
        free = {agent.id for agent in view.agents if not agent.route}
        for order in super().turn(view):
            assert isinstance(order, Route)
            if order.agent not in free or self.rng.random() < CHANCE_TO_NOTICE:
                yield order


BOTS: dict[str, type[PokemonBot]] = {"casual": Casual, "nearest": Nearest, "planner": Planner}

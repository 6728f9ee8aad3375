"""A client's copy of the server's world, worked out from what the protocol shows."""

from collections import Counter
from collections.abc import Sequence

from vwtui.games.pokemon.chase import Chase
from vwtui.games.pokemon.graph import Edge, Point
from vwtui.games.pokemon.view import Agent, Pokemon
from vwtui.games.pokemon.world import Catch
from vwtui.net.pokemon.messages import Sighting

TRIES_PER_EDGE = 2
"""Where edges overlap, a Pokémon missed this often is sought on the next of them."""


class RemoteWorld:
    """Overwrites a `Chase`, so that bots and screens see a remote game as they do a local one."""

    def __init__(self, chase: Chase) -> None:
        self._chase = chase
        self._graph = chase.graph
        self._world = chase.players[0].world
        self._world.pokemons = []
        self._edges: dict[Sighting, list[Edge]] = {}
        self._misses: Counter[Point] = Counter()
        self._aimed: set[tuple[int, Point]] = set()

    def see_pokemons(self, sightings: Sequence[Sighting]) -> None:
        self._edges = {
            seen: self._edges.get(seen) or self._graph.edges_under(seen.pos, seen.type)
            for seen in sightings
        }
        self._misses = Counter({seen.pos: self._misses[seen.pos] for seen in sightings})
        self._aimed = {(agent, pos) for agent, pos in self._aimed if pos in self._misses}
        self._world.catches += [
            Catch(self._chase.now, pokemon.value, pokemon.pos)
            for pokemon in self._world.pokemons
            if pokemon.pos not in self._misses
        ]
        self._world.pokemons = [self._located(seen) for seen in sightings]

    def _located(self, seen: Sighting) -> Pokemon:
        edges, missed = self._edges[seen], self._misses[seen.pos]
        edge = edges[missed // TRIES_PER_EDGE % len(edges)]
        return Pokemon(seen.value, seen.pos, edge.src, edge.dest, missed)

    def note_aims(self) -> None:
        """Remember the catches that are expected, to tell later which were missed."""
        view = self._chase.view(0)
        self._aimed.update(
            (agent.id, pokemon.pos)
            for agent in view.agents
            for pokemon in view.pokemons
            if view.catch_window(agent, pokemon)
        )

    def see_agents(self, agents: Sequence[Agent], moved_at: int) -> bool:
        """Update the agents from a `move`'s reply. True if the Pokémon must be fetched again."""
        known = {agent.id: agent for agent in self._world.agents}
        grade = self._chase.view(0).grade
        self._world.agents = [self._timed(a, known.get(a.id, a), moved_at) for a in agents]
        arrived = {agent.id for agent in agents if agent.idle}
        missed = {(agent, pos) for agent, pos in self._aimed if agent in arrived}
        self._aimed -= missed
        self._misses.update(pos for _, pos in missed)
        return bool(missed) or grade != self._chase.view(0).grade

    def _timed(self, agent: Agent, known: Agent, moved_at: int) -> Agent:
        """Returns the agent with our route for it, and a departure time that fits its position."""
        if agent.node == known.node:
            agent = agent._replace(route=known.route)
        if agent.idle:
            return agent
        if agent.speed != known.speed or not self._graph.length(agent.src, agent.dest):
            return agent._replace(sent=known.sent)  # its position does not tell
        share = max(0.0, self._graph.share_nearest(agent.src, agent.dest, agent.pos))
        return agent._replace(sent=round(moved_at - share * agent.crossing_time(self._graph)))

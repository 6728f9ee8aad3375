"""What the player has picked and is pointing at, and the orders that come of it."""

from vwtui.games.pokemon.chase import Chase
from vwtui.games.pokemon.graph import Point
from vwtui.games.pokemon.orders import Place, Route
from vwtui.games.pokemon.view import Agent, Pokemon, View
from vwtui.ui.keys import key_of, with_keys
from vwtui.ui.shape import shape
from vwtui.ui.widgets.board import Reply, next_in

Target = Pokemon | int
"""A Pokémon or a node."""

KEYS = "wetyuo"
"""The keys that pick a Pokémon, one for each, all in one row, and unused by the other games."""


class Controls:
    def __init__(self, chase: Chase, seat: int | None) -> None:
        self.seat = seat
        self.shown = seat or 0
        """The seat whose world is on the map."""
        self.selected = 0
        self.pointed: Target | None = None
        self.keys: dict[Pokemon, str] = {}
        self.view: View
        self.catch_up(chase)

    def catch_up(self, chase: Chase) -> None:
        """Update the view from the game. A Pokémon keeps its key until it is caught."""
        self.chase, self.view = chase, chase.view(self.shown)
        self.world = chase.players[self.shown].world
        pokemons = self.view.pokemons
        if isinstance(self.pointed, Pokemon) and self.pointed not in pokemons:
            self.pointed = None
        if self.shown == self.seat:
            kept = {pokemon: key for pokemon, key in self.keys.items() if pokemon in pokemons}
            free = (key for key in KEYS if key not in kept.values())
            self.keys = kept | dict(zip((p for p in pokemons if p not in kept), free, strict=False))

    def _own_pokemons(self) -> tuple[Pokemon, ...]:
        return () if self.seat is None else self.chase.view(self.seat).pokemons

    def remember_keys(self) -> str:
        """The key of each of the player's Pokémon, in their order."""
        return "".join(self.keys.get(pokemon, " ") for pokemon in self._own_pokemons())

    def restore_keys(self, keys: str) -> None:
        owners = dict(zip(keys, self._own_pokemons(), strict=False))
        self.keys = {pokemon: key for key, pokemon in owners.items() if key in KEYS}

    @property
    def in_command(self) -> bool:
        return self.shown == self.seat and bool(self.view.agents) and not self.chase.outcome

    @property
    def agent(self) -> Agent:
        return self.view.agents[self.selected % len(self.view.agents)]

    def key_of(self, pokemon: Pokemon) -> str:
        return self.keys.get(pokemon, "") if self.in_command else ""

    def label_of(self, pokemon: Pokemon) -> str:
        """The key that catches it, as the player has bound that key."""
        key = self.key_of(pokemon)
        return key and key_of(f"pokemon.catch_{KEYS.index(key) + 1}")

    def place_of(self, target: Target) -> Point:
        return target.pos if isinstance(target, Pokemon) else self.view.graph.nodes[target]

    def show_next_world(self) -> None:
        self.shown = (self.shown + 1) % len(self.chase.seats)
        self.catch_up(self.chase)

    def point_at_next(self, step: int) -> None:
        """Step the cursor through the Pokémon, starting with the nearest to the picked agent."""
        pokemons = list(self.view.pokemons)
        if self.view.agents:
            pokemons.sort(key=lambda pokemon: self.view.time_to(self.agent, pokemon))
        if pokemons:
            self.pointed = next_in(pokemons, self.pointed, step)

    def send(self, target: Target | None, *, afterwards: bool = False) -> Reply:
        if not self.in_command:
            return Reply()
        if target is None:
            ways = with_keys("{pokemon.next_target} or {pokemon.arrows:the arrows}")
            return Reply(f"Pick a Pokémon or a node: click it, or use {ways}.", "bad")
        agent, plan = self.agent, self.view.route_on_to if afterwards else self.view.route_to
        words = f"Agent {agent.id} {'then ' if afterwards else ''}heads for {_name_of(target)}."
        return Reply(words, "good", [Route(agent.id, plan(agent, target))])

    def place(self, target: Target | None) -> Reply:
        if not self.in_command:
            return Reply()
        if target is None:
            arrows = with_keys("{pokemon.arrows:the arrows}")
            return Reply(f"Point at a node first, with the mouse or {arrows}.", "bad")
        node = target.src if isinstance(target, Pokemon) else target
        agent = self.agent.id
        return Reply(f"Agent {agent} starts on node {node}.", "good", [Place(agent, node)])

    def halt(self) -> Reply | None:
        """Cancel the picked agent's route. Returns None if it has none."""
        if not (self.in_command and self.agent.route):
            return None
        agent = self.agent
        return Reply(f"Agent {agent.id} stops at node {agent.node}.", orders=[Route(agent.id, ())])

    def advice(self) -> str:
        if self.pointed is not None:
            return self._describe(self.pointed)
        if not self.in_command:
            whose = f"On the map: {self.chase.seats[self.shown]}."
            others = with_keys(
                " Press {pokemon.next_world} for the next player.", " More has the others."
            )
            return whose + others if len(self.chase.seats) > 1 else whose
        if shape().by_touch:
            start = "" if self.view.started else " Drag an agent to start it elsewhere."
            return f"Tap a Pokémon, and agent {self.agent.id} runs there.{start}"
        if not self.view.started:
            return "Click a Pokémon or press its letter. Drag an agent to start it elsewhere."
        if self.agent.idle and not self.agent.route:
            return f"Agent {self.agent.id} is idle: click a Pokémon, or press its letter."
        if idle := [agent for agent in self.view.agents if agent.idle and not agent.route]:
            return f"Agent {idle[0].id} is idle: click it, or press {key_of('pokemon.next_agent')}."
        return with_keys(
            "Ctrl+click or {pokemon.queue_*:a capital letter} queues a catch. "
            "{pokemon.next_world} shows your rival's world."
        )

    def _describe(self, target: Target) -> str:
        if isinstance(target, Pokemon):
            way = f"from node {target.src} to {target.dest}"
            return f"Worth {target.value:g}, and caught only on the way {way}."
        edges = self.view.graph.leaving[target]
        exits = ", ".join(f"{edge.dest} ({edge.weight:.1f} s)" for edge in edges)
        return f"Node {target} leads to {exits}."


def _name_of(target: Target) -> str:
    return (
        f"the Pokémon worth {target.value:g}" if isinstance(target, Pokemon) else f"node {target}"
    )

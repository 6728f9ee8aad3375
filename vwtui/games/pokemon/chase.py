"""A stage on a simulated clock, with a world of its own for each seat."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Self

from vwtui import checks
from vwtui.errors import Refused, UserError
from vwtui.game import Json, Outcome, Refusal
from vwtui.games.pokemon import team
from vwtui.games.pokemon.graph import Graph, load_graph
from vwtui.games.pokemon.orders import Move, Order, Place, Route, Stop, Wait
from vwtui.games.pokemon.stages import Stage
from vwtui.games.pokemon.timing import next_turn
from vwtui.games.pokemon.view import View, encode_view
from vwtui.games.pokemon.world import World

MAX_SEATS = 64
FRAME = 50
"""The longest tick in milliseconds, short enough for a screen to show smooth motion."""


@dataclass
class Racer:
    name: str
    world: World
    due: int = 0
    """The time of its next turn."""
    calls_move: bool = False
    """Whether `move` is called then."""
    stopped: bool = False


class Chase:
    """One game in progress; it fulfils `vwtui.game.Game`. The worlds share only the clock."""

    def __init__(self, stage: Stage, graph: Graph, players: Sequence[Racer]) -> None:
        self.stage = stage
        self.graph = graph
        self.players = players
        self.seats = tuple(player.name for player in players)
        self.tick = 0
        self.now = 0

    @property
    def elapsed(self) -> float:
        return self.now / 1000

    @property
    def outcome(self) -> Outcome | None:
        time_is_up = self.now >= self.stage.duration
        if not time_is_up and not all(player.stopped for player in self.players):
            return None
        grades = tuple(player.world.grade for player in self.players)
        winner = grades.index(max(grades)) if grades.count(max(grades)) == 1 else None
        return Outcome(winner, grades, "Time is up" if time_is_up else "The game was stopped")

    def briefing(self) -> Json:
        return {"stage": self.stage.number, "graph": self.graph.dump()}

    def to_move(self) -> list[int]:
        due = (seat for seat, player in enumerate(self.players) if player.due <= self.now)
        return [seat for seat in due if not self.is_out(seat)]

    def is_out(self, seat: int) -> bool:
        return self.players[seat].stopped

    def view(self, seat: int) -> View:
        world = self.players[seat].world
        return View(
            self.tick,
            self.graph,
            self.tick > 0,
            self.now,
            self.stage.duration - self.now,
            self.stage.move_limit - world.moves,
            tuple(world.agents),
            tuple(world.pokemons),
        )

    def describe(self) -> Json:
        players = [
            {"name": player.name, "grade": player.world.grade, "moves": player.world.moves}
            | encode_view(self.view(seat))
            for seat, player in enumerate(self.players)
        ]
        return {"stage": self.stage.number, "players": players}

    def apply(self, seat: int, order: Order) -> None:
        player = self.players[seat]
        if player.stopped or self.outcome:
            raise Refused("the game is over")
        if isinstance(order, Wait):
            raise Refused("only a bot's turn can wait")
        if isinstance(order, Move):
            player.world.move(self.now)
        else:
            self._obey(player, order)
        self._set_out(player)
        player.due = self.now

    def step(self, orders: Sequence[Sequence[Order]]) -> list[Refusal]:
        refusals = []
        for seat in self.to_move():
            refusals += self._take_turn(seat, orders[seat])
        playing = [player for player in self.players if not player.stopped]
        next_frame = min(self.now - self.now % FRAME + FRAME, self.stage.duration)
        self.now = min([next_frame, *(player.due for player in playing)])
        self.tick += 1
        for player in playing:
            if player.calls_move and player.due == self.now < self.stage.duration:
                player.world.move(self.now)
        return refusals

    def _take_turn(self, seat: int, orders: Sequence[Order]) -> list[Refusal]:
        player, asked, refusals = self.players[seat], None, []
        for order in orders:
            if isinstance(order, Wait):
                asked = order
            elif not isinstance(order, Move):
                try:
                    self._obey(player, order)
                except Refused as why:
                    refusals.append(Refusal(seat, order, str(why)))
        self._set_out(player)
        wait = next_turn(self.view(seat), asked)
        player.due = min(self.now + wait.ms, self.stage.duration)
        player.calls_move = wait.move
        return refusals

    def _obey(self, player: Racer, order: Place | Route | Stop) -> None:
        if isinstance(order, Stop):
            player.stopped = True
        else:
            team.obey(self.graph, player.world.agents, order, started=self.tick > 0)

    def _set_out(self, player: Racer) -> None:
        player.world.agents = [team.set_out(agent, self.now) for agent in player.world.agents]

    def copy(self) -> Self:
        twin = copy(self)
        twin.players = [replace(player, world=player.world.copy()) for player in self.players]
        return twin

    def dump(self) -> Json:
        return {
            "stage": self.stage.number,
            "graph": self.graph.dump(),
            "tick": self.tick,
            "now": self.now,
            "players": [{**vars(player), "world": player.world.dump()} for player in self.players],
        }

    @classmethod
    def load(cls, state: Json) -> Self:
        stage, graph = Stage.numbered(state["stage"]), load_graph(state["graph"])
        now = checks.integer(state["now"], "now", high=stage.duration)
        players = [
            Racer(
                checks.string(player["name"], "a name"),
                World.load(player["world"], graph, stage, now),
                checks.integer(player["due"], "due", high=stage.duration),
                checks.flag(player["calls_move"], "calls_move"),
                checks.flag(player["stopped"], "stopped"),
            )
            for player in checks.array(state["players"], "players", MAX_SEATS)
        ]
        if not players:
            raise UserError("it has no players")
        chase = cls(stage, graph, players)
        chase.tick, chase.now = checks.integer(state["tick"], "tick"), now
        return chase

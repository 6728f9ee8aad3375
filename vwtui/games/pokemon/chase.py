"""A stage on a simulated clock, with a world for each seat, and the timing of `move`.

`move` is called at each catch and arrival. As the allowance runs short, events share a call.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from vwtui import checks
from vwtui.arithmetic import float_sum
from vwtui.errors import Refused, UserError
from vwtui.game import Json, Outcome, Refusal
from vwtui.games.pokemon.graph import Graph, load_graph
from vwtui.games.pokemon.orders import Move, Order, Place, Route, Stop, Wait, obey, set_out
from vwtui.games.pokemon.view import View, encode_view
from vwtui.games.pokemon.world import MOVES_PER_SECOND, Stage, World

MAX_SEATS = 64
FRAME = 50
"""The longest tick in milliseconds, short enough for a screen to show smooth motion."""

IDLE_WAIT = 100
BURST = 5
"""How many calls may be made ahead of the average rate."""

# A late catch only delays the next Pokémon; a late arrival holds up an agent.
CATCH_URGENCY = 0.1
CALLS_PER_EDGE = 1.5
CALL_PRICE = 18
"""The milliseconds of delay worth one call, when calls are wanted just as fast as allowed."""


@dataclass(frozen=True)
class Result:
    """What the course grades."""

    stage: int
    grade: int
    moves: int


@dataclass
class Racer:
    name: str
    world: World
    due: int = 0
    """The time of this racer's next turn."""
    calls_move: bool = False
    """Whether `move` is called just before that turn."""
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

    @property
    def result(self) -> Result:
        """The first seat's result so far."""
        world = self.players[0].world
        return Result(self.stage.number, world.grade, world.moves)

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
            obey(self.graph, player.world.agents, order, started=self.tick > 0)

    def _set_out(self, player: Racer) -> None:
        player.world.agents = [set_out(agent, self.now) for agent in player.world.agents]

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


class Caution(NamedTuple):
    """Safety margins for playing over a socket, where timing is not exact."""

    lateness: float = 0
    """How long after an arrival to call, in milliseconds."""
    trim: float = 0
    """The share to avoid at each end of a catch's window."""


EXACT = Caution()


class _Event(NamedTuple):
    ready: int
    last: float
    urgency: float


def next_turn(view: View, asked: Wait | None = None, caution: Caution = EXACT) -> Wait:
    """Returns the wait that was `asked`, or else the best one. It keeps to the limit on moves."""
    if asked:
        return Wait(max(1, int(asked.ms)), asked.move and view.moves_left > 0)
    if view.moves_left <= 0:
        return Wait(view.time_left, move=False)
    events = sorted(_events(view, caution))
    if not events:
        return Wait(IDLE_WAIT, move=False)
    on_pace = view.time_left - (view.moves_left + BURST) * 1000 // MOVES_PER_SECOND
    return Wait(max(_first_call(events, _call_price(view)) - view.now, on_pace))


def _events(view: View, caution: Caution) -> Iterator[_Event]:
    end = view.now + view.time_left - 1 - 2 * caution.lateness
    for agent in view.agents:
        if agent.idle:
            continue
        arrival = math.ceil(view.free_at(agent) + caution.lateness)
        yield _Event(max(view.now + 1, arrival), math.inf, 1.0)
        for pokemon in view.pokemons:
            if window := view.catch_window(agent, pokemon):
                opens, closes = max(window[0], view.now), min(window[1], end)
                margin = caution.trim * (closes - opens)
                ready = math.floor(opens + margin) + 1
                if closes - opens > caution.lateness and ready <= closes:
                    yield _Event(ready, closes - margin - 1, CATCH_URGENCY)


def _call_price(view: View) -> float:
    speed = sum(agent.speed for agent in view.agents)
    wanted = CALLS_PER_EDGE * speed / view.graph.mean_weight * view.time_left / 1000
    return CALL_PRICE * min(10.0, wanted / view.moves_left) ** 3


def _first_call(events: list[_Event], price: float) -> int:
    """The first call of the cheapest schedule, where each call serves a run of the events."""
    best = [(0.0, 0)] * (len(events) + 1)
    for first in reversed(range(len(events))):
        schedules = []
        for last in range(first, len(events)):
            time, kept_waiting = events[last].ready, events[first:last]
            if any(time > event.last for event in kept_waiting):
                break
            delay = float_sum(event.urgency * (time - event.ready) for event in kept_waiting)
            schedules.append((price + delay + best[last + 1][0], time))
        best[first] = min(schedules)
    return best[0][1]

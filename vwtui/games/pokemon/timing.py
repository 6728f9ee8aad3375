"""When to call `move`: at each catch and arrival, sharing calls as the allowance runs short."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from vwtui.arithmetic import float_sum
from vwtui.games.pokemon.orders import Wait
from vwtui.games.pokemon.stages import MOVES_PER_SECOND
from vwtui.games.pokemon.view import View

IDLE_WAIT = 100
BURST = 5
"""How many calls may be made ahead of the average rate."""

# A late catch only delays the next Pokémon; a late arrival holds up an agent.
CATCH_URGENCY = 0.1
CALLS_PER_EDGE = 1.5
CALL_PRICE = 18
"""The milliseconds of delay worth one call, when calls are wanted just as fast as allowed."""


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

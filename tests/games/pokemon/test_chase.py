import copy
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.pokemon.graphs import agent_at, chase_of, pokemon_on, run_until
from tests.junk import mostly, spoilt
from tests.reach import must_reach, reached
from vwtui.errors import Refused, UserError
from vwtui.games.pokemon.chase import FRAME, Caution, Chase, next_turn
from vwtui.games.pokemon.orders import Move, Place, Route, Stop, Wait, decode_order, encode_order
from vwtui.match.runner import Match
from vwtui.match.setup import Setup


def new_game(stage=0, *bots):
    return Match(Setup.for_bots("pokemon", None, {"stage": stage}, bots or ["planner"]))


def test_a_route_is_followed_with_one_call_for_each_catch_and_arrival():
    chase = chase_of([agent_at(0)], [pokemon_on(1, 2)])
    chase.apply(0, Route(0, (1, 2)))
    run_until(chase, 5_000)
    world = chase.players[0].world
    assert (world.agents[0].src, world.agents[0].idle, world.grade) == (2, True, 10)
    assert world.moves == 3
    assert world.catches[0].time == pytest.approx(1_401, abs=1)


def test_a_new_route_begins_where_the_present_edge_ends():
    chase = chase_of([agent_at(0)], [])
    chase.apply(0, Route(0, (0, 1, 2, 3)))
    run_until(chase, 300)
    chase.apply(0, Route(0, (0,)))
    run_until(chase, 2_000)
    assert chase.view(0).agents[0].src == 0
    assert chase.view(0).agents[0].idle


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        (Route(0, (2,)), "no edge leads from node 0 to node 2"),
        (Route(0, (1, 9)), "no edge leads from node 1 to node 9"),
        (Route(-1, (1,)), "no agent -1"),
        (Place(0, 1), "before the start"),
        (Place(1, 1), "no agent 1"),
        (Wait(5), "only a bot"),
    ],
)
def test_a_refused_order_changes_nothing(order, reason):
    chase = chase_of([agent_at(0)], [])
    before = chase.dump()
    with pytest.raises(Refused, match=reason):
        chase.apply(0, order)
    assert chase.dump() == before


def test_agents_start_beside_the_most_valuable_pokemon_unless_placed():
    chase = new_game(11).game
    best = sorted(chase.view(0).pokemons, key=lambda pokemon: -pokemon.value)
    chase.step([[Place(1, 20), Place(2, 999), Place(3, 0)]])
    assert [agent.src for agent in chase.view(0).agents] == [best[0].src, 20, best[2].src]


def test_a_bot_may_time_its_own_calls_and_miss():
    chase = chase_of([agent_at(0)], [pokemon_on(0, 1)])
    chase.step([[Route(0, (1,)), Wait(730)]])
    while not chase.to_move():
        assert chase.now % FRAME == 0
        chase.step([()])
    assert (chase.now, chase.view(0).grade, chase.view(0).moves_left) == (730, 0, 599)


def test_a_bot_cannot_call_more_than_the_limit():
    chase = new_game().game
    while not chase.outcome:
        chase.step([[Wait(20), Move()]])
    assert (chase.now, chase.players[0].world.moves) == (30_000, 300)


def test_arrivals_share_a_call_only_when_calls_are_short():
    agents = [agent_at(0, n, dest=1, speed=5, sent=-10 * n) for n in range(3)]
    chase = chase_of(agents, [])
    assert next_turn(chase.view(0)) == Wait(200)
    chase.stage = chase.stage._replace(seconds=1)
    chase.players[0].world.moves = -1_000
    assert next_turn(chase.view(0)) == Wait(180)


def test_caution_aims_inside_a_catchs_window():
    view = chase_of([agent_at(0, dest=1)], [pokemon_on(0, 1)]).view(0)
    assert next_turn(view, caution=Caution(5, 0.3)).ms == pytest.approx(460, abs=1)


def test_a_seat_plays_the_same_whoever_else_plays():
    alone, together = new_game(14, "planner"), new_game(14, "nearest", "planner")
    assert alone.play().scores[0] == together.play().scores[1]
    assert alone.game.players[0].world.dump() == together.game.players[1].world.dump()


def test_a_game_ends_when_all_have_stopped_and_equal_grades_draw():
    chase = new_game(0, "nearest", "nearest").game
    chase.apply(0, Stop())
    assert (chase.outcome, chase.to_move()) == (None, [1])
    chase.apply(1, Stop())
    assert chase.outcome.winner is None


@pytest.mark.parametrize(
    "order", [Place(0, 3), Route(1, (2, 3)), Wait(7), Wait(7, move=False), Move(), Stop()]
)
def test_an_order_survives_json(order):
    assert decode_order(encode_order(order)) == order


@st.composite
def orders_for(draw, view):
    """In JSON. Most fit the game as it stands, and the rest are spoilt."""
    agent = draw(st.sampled_from(view.agents))
    route = [agent.node]
    for _ in range(draw(st.integers(0, 4))):
        route.append(draw(st.sampled_from([b for a, b in view.graph.edges if a == route[-1]])))
    place = Place(agent.id, draw(st.sampled_from(list(view.graph.nodes))))
    wait = Wait(draw(st.integers(1, 2 * FRAME)), draw(st.booleans()))
    order = encode_order(draw(st.sampled_from([Route(agent.id, route), place, wait, Move()])))
    return draw(mostly(st.just(order), spoilt(order) | st.just(encode_order(Stop()))))


@must_reach(stepped=0.3, travelled=0.2, refused=0.15)
@given(st.sampled_from([0, 5, 11]), st.data())
def test_no_order_breaks_the_game(stage, data):
    chase = new_game(stage).game
    for _ in range(5):
        orders = []
        for order in data.draw(st.lists(orders_for(chase.view(0)), min_size=1, max_size=2)):
            with suppress(UserError):
                orders.append(decode_order(order))
        refusals = chase.step([orders])
        reached("stepped", orders)
        reached("refused", refusals)
        reached("travelled", any(not agent.idle for agent in chase.view(0).agents))
        while not (chase.to_move() or chase.outcome):
            chase.step([[]])
        assert Chase.load(chase.dump()).dump() == chase.dump()
        if chase.outcome:
            break


def places_in(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            if key != "graph":
                yield from places_in(value[key])


@pytest.mark.parametrize("junk", [None, -7, 999, "x", [], 1e300])
def test_a_damaged_state_is_refused_or_plays_on(junk):
    match = new_game(1, "nearest")
    while not match.game.players[0].world.catches:
        match.play_turn()
    state, refused = match.game.dump(), 0
    for parent, key in list(places_in(state)):
        kept, parent[key] = parent[key], junk
        try:
            chase = Chase.load(copy.deepcopy(state))
        except (UserError, TypeError, ValueError, KeyError):
            refused += 1
        else:
            run_until(chase, chase.now + 3_000)
        parent[key] = kept
    assert refused > 10

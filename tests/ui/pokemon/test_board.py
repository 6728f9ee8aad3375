from contextlib import asynccontextmanager

import pytest

from tests.ui.driver import (
    LARGE,
    SMALL,
    game_app,
    person_setup,
    screen_text,
    settled,
    step,
    until,
)
from vwtui.games.pokemon.orders import Route
from vwtui.games.pokemon.view import Agent
from vwtui.match.setup import Setup


def stage_setup(stage=11, opponent="nearest"):
    return person_setup("pokemon", None, stage=stage, opponent=opponent)


@asynccontextmanager
async def playing(setup=None, size=SMALL, **options):
    app = game_app(setup or stage_setup(), **options)
    async with app.run_test(size=size) as pilot:
        await settled(pilot)
        yield pilot, app.screen.board


def place_of(board, thing):
    region = next(region for region, drawn in board.map.drawn if drawn == thing)
    return region.x + region.width // 2, region.y + region.height // 2


async def click(pilot, board, thing, **options):
    await pilot.click(board.map, place_of(board, thing), **options)
    await pilot.pause()


def agent_of(board, number=0) -> Agent:
    return board.game.view(0).agents[number]


def way_of(board, number=0):
    agent = agent_of(board, number)
    return (agent.src, agent.dest, *agent.route)


def play_on(pilot, milliseconds):
    match = pilot.app.live.match
    until_time = match.game.now + milliseconds
    while match.game.now < until_time and not match.game.outcome:
        match.play_turn()
    pilot.app.screen.show()


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_a_click_on_a_pokemon_sends_the_agent_to_catch_it(size):
    async with playing(size=size) as (pilot, board):
        pokemon = board.game.view(0).pokemons[0]
        start = agent_of(board).src
        await click(pilot, board, pokemon)
        assert way_of(board) == (start, *board.game.graph.path(start, pokemon.src), pokemon.dest)
        play_on(pilot, 12_000)
        assert pokemon not in board.game.view(0).pokemons
        assert f"You {agent_of(board).value} " in screen_text(pilot.app)
        assert agent_of(board).value >= pokemon.value


async def test_a_click_picks_an_agent_and_lands_true_after_a_zoom():
    async with playing() as (pilot, board):
        await click(pilot, board, agent_of(board, 2))
        await pilot.press("z", "L")
        await click(pilot, board, 30)
        await click(pilot, board, 29, control=True)
        assert way_of(board, 2)[-2:] == (30, 29)
        assert agent_of(board, 0).idle
        await pilot.click(board.map, (0, 0), button=3)
        await until(pilot, "Agent 2 stops at node")
        assert agent_of(board, 2).route == ()


async def test_the_keys_alone_play():
    async with playing() as (pilot, board):
        pokemons = board.game.view(0).pokemons
        await pilot.press("w", "T")
        await pilot.pause()
        assert pokemons[0].dest in way_of(board)
        assert way_of(board)[-2:] == (pokemons[2].src, pokemons[2].dest)
        await pilot.press("tab", "n", "enter")
        await pilot.pause()
        assert way_of(board, 1) == (pokemons[5].src, pokemons[5].dest)
        await pilot.press("tab", "left")
        node = board.controls.pointed
        await until(pilot, "[")
        await pilot.press("escape", "enter")
        await until(pilot, "Pick a Pokémon or a node")
        assert node is not None and agent_of(board, 2).idle


async def test_an_agent_is_dragged_to_its_start_only_before_the_first_tick():
    async with playing() as (pilot, board):
        await pilot.mouse_down(board.map, place_of(board, agent_of(board, 1)))
        await pilot.mouse_up(board.map, place_of(board, 16))
        await until(pilot, "Agent 1 starts on node 16")
        assert agent_of(board, 1).src == 16
        await step(pilot)
        await pilot.press("right", "g")
        await until(pilot, "Refused: agents are placed before the start")


async def test_the_rivals_world_takes_no_orders():
    async with playing(ticks=20) as (pilot, board):
        await pilot.press("k", "w")
        await click(pilot, board, 16)
        await pilot.hover(board.map, (0, 0))
        await until(pilot, "On the map: nearest")
        assert all(agent.idle for agent in board.game.view(0).agents)


async def test_the_end_sets_the_grade_beside_the_planners_and_a_replay_branches():
    async with playing(stage_setup(0, "planner")) as (pilot, board):
        await pilot.press("w")
        await pilot.pause()
        play_on(pilot, 29_950)
        await pilot.press("space")
        await until(pilot, "Defeat")
        rows = {row.strip("║ ").split(" ")[0]: row for row in board.summary().plain.splitlines()}
        for name, grade in zip(("You", "planner"), board.game.outcome.scores, strict=True):
            assert grade > 0 and rows[name].split()[1] == str(grade)
            assert rows[name][:20] in screen_text(pilot.app)
        await pilot.click("#replay")
        await until(pilot, "Take over")
        await pilot.press("home", ">", "b")
        await until(pilot, lambda: pilot.app.live.match.game is not board.game)
        await settled(pilot)
        await pilot.press("w")
        await until(pilot, "Agent 0 heads for")


async def test_the_answer_to_a_last_order_does_not_outlast_the_game():
    async with playing(stage_setup(0)) as (pilot, _):
        play_on(pilot, 29_900)
        await pilot.press("w")
        await until(pilot, "Agent 0 heads for")
        await pilot.press("space")
        await until(pilot, "Defeat")
        await pilot.press("escape")
        await until(pilot, "On the map: You")


async def test_a_name_is_shown_as_text():
    setup = Setup.for_bots("pokemon", None, {}, ["[/red]\x1b界=nearest"])
    async with playing(setup, ticks=30) as (pilot, _):
        assert "[/red]\\x1b界" in screen_text(pilot.app)


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
def test_how_a_chase_looks(snap_compare, size):
    async def play(pilot):
        await settled(pilot)
        match = pilot.app.live.match
        for _ in range(61):
            view = match.game.view(0)
            for agent, pokemon in zip(view.agents, view.pokemons, strict=False):
                match.order(0, Route(agent.id, view.route_to(agent, pokemon)))
            play_on(pilot, 200)
        await pilot.press("tab", "n")
        await pilot.pause()

    assert snap_compare(game_app(stage_setup()), terminal_size=size, run_before=play)

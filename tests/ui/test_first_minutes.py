"""What a newcomer meets on picking Zombies or Pokémon in the menu."""

import re

import pytest

from tests.ui.driver import (
    SMALL,
    choose,
    game_app,
    make_app,
    person_setup,
    screen_text,
    settled,
    step,
    until,
)
from vwtui.match.runner import Match
from vwtui.ui.resume import resume

GOALS = {"zombies": "Be the last team alive", "pokemon": "Catch more than your rival"}
GAMES = {
    "zombies": [("You", "hermit"), *((bot, bot) for bot in ("mason", "scavenger", "tagalong"))],
    "pokemon": [("You", None), ("casual", "casual")],
}


async def start(pilot, game):
    await choose(pilot, f"new:{game}")
    await until(pilot, "Start")
    await pilot.press("enter")


@pytest.mark.parametrize("game", GOALS)
async def test_the_menu_starts_a_small_game_and_says_the_goal_once(game):
    app = make_app()
    async with app.run_test(size=SMALL) as pilot:
        await start(pilot, game)
        await until(pilot, GOALS[game])
        assert [(each.name, each.bot) for each in app.live.setup.entrants] == GAMES[game]
        await pilot.press("enter")
        await until(pilot, lambda: GOALS[game] not in screen_text(app))
        assert not app._notifications
        await pilot.press("m")
        await until(pilot, lambda: app.live is None and app.screen.is_idle)
        await start(pilot, game)
        await settled(pilot)
        assert GOALS[game] not in screen_text(app)
        app.live.close()


@pytest.mark.parametrize("seed", range(3))
def test_among_few_rivals_most_of_your_team_outlives_the_opening(seed):
    with Match(person_setup("zombies", seed, rivals="few", bot="hermit")) as match:
        for _ in range(25):
            match.play_turn()
    assert match.game.alive(0) >= 35


async def side_panel_before_and_after_resuming(setup, ticks, play):
    def side():
        return [line[55:] for line in screen_text(app).split("\n")[1:-2]]

    app = game_app(setup, "first", ticks=ticks)
    async with app.run_test(size=SMALL) as pilot:
        await settled(pilot)
        await play(pilot)
        await settled(pilot)
        before = side()
        app.live.close()
    app = make_app(lambda app: resume(app, "first"))
    async with app.run_test(size=SMALL) as pilot:
        await settled(pilot)
        assert side() == before
        app.live.close()
    return "\n".join(before)


async def test_the_zombies_log_names_the_shooter_and_outlasts_a_resume():
    setup = person_setup("zombies", teams=4, bot="stand-still")
    side = await side_panel_before_and_after_resuming(setup, 1, step)
    shooters = set(re.findall(r"\d (\S+) shot yours", side))
    assert shooters and shooters <= set(setup.names[1:])


async def test_pokemon_keep_their_letters_and_the_log_over_a_resume():
    async def catch_two(pilot):
        for key in "we":
            await pilot.press(key)
            world = pilot.app.live.game.players[0].world
            caught = len(world.catches)
            while len(world.catches) == caught:
                pilot.app.live.match.play_turn()
            await step(pilot)
        controls = pilot.app.screen.board.controls
        assert [controls.keys[each] for each in controls.view.pokemons] != list("wety")

    setup = person_setup("pokemon", stage=3, opponent="casual")
    side = await side_panel_before_and_after_resuming(setup, 0, catch_two)
    assert re.search(r"\d+ s You caught ◓\d", side)

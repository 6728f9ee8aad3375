"""Zombies on screen, played by mouse and by keys."""

import json
import random

import pytest
from textual.geometry import Offset

from tests.games.zombies.scenes import SIZE, drawn, scene
from tests.ui.driver import LARGE, SMALL, game_app, make_app, screen_text, settled, step, until
from tests.ui.phone import SHAPES, holding
from vwtui.errors import UserError
from vwtui.live.autosave import new_save
from vwtui.live.game import LiveGame
from vwtui.match.records import Moment
from vwtui.match.setup import Setup
from vwtui.ui.resume import resume
from vwtui.ui.screens.play import PlayScreen, play
from vwtui.ui.screens.replay import ReplayScreen

STILL = ["You=stand-still", "Birch=stand-still", "Cedar=stand-still"]
SIMPLE = ["gunner", "stand-still", "move-randomly"]


def scene_app(picture, person=True, bullets=3):
    setup = Setup.for_bots("zombies", 1, {}, STILL)
    setup = setup.taken_over(0) if person else setup
    game = scene(picture, bullets, setup.names)
    snapshot = {"game": game.dump(), "memories": [None] * 3, "errors": [0] * 3}

    async def opening(app):
        live = LiveGame(setup, new_save(None, setup, "night"), Moment(0, 0, snapshot))
        await play(app, live)

    return make_app(opening)


def where(board, x, y=0):
    return board.map.camera.place(board.game.board.torus.square(x, y))


async def click(pilot, x, y=0, **options):
    board = pilot.app.screen.board
    await pilot.click(board.map, offset=where(board, x, y), **options)
    await pilot.pause()


async def reaches(pilot, tick):
    await until(pilot, f"Tick {tick} ")
    return pilot.app.screen.board.game


def text_at(board, x, y=0):
    at = where(board, x, y)
    return board.map.render_line(at.y).text[at.x : at.x + 2]


async def test_while_paused_each_key_plays_one_turn_but_changing_player_plays_none():
    async with scene_app("a..a..a.b.c").run_test(size=SMALL) as pilot:
        await settled(pilot)
        assert "Your bot is playing" in screen_text(pilot.app)
        for tick, key in enumerate(["right", "2", "5", "left_square_bracket"], 1):
            await pilot.press(key)
            game = await reaches(pilot, tick)
        assert drawn(game, 4) == "a..a"
        assert "you steer" in screen_text(pilot.app)
        await pilot.press("tab")
        await until(pilot, lambda: game.steered == {0: 2})
        await click(pilot, 6)
        await until(pilot, lambda: game.steered == {0: 3})
        await pilot.press("n", "enter")
        assert drawn(await reaches(pilot, 5), 11) == "a..a..a.b.#"
        await pilot.press("b")
        await until(pilot, "your bot steers")
        assert (game.steered, game.tick) == ({}, 5)


async def test_clicks_shoot_in_range_and_walk_until_stopped_and_the_last_death_ends_the_game():
    async with scene_app("a...b..c").run_test(size=SMALL) as pilot:
        await settled(pilot)
        await click(pilot, 7)
        await until(pilot, "out of range")
        assert pilot.app.screen.board.game.tick == 0
        await click(pilot, 4)
        assert drawn(await reaches(pilot, 1), 8) == "a...#..c"
        await click(pilot, 3)
        game = await reaches(pilot, 2)
        await until(pilot, lambda: game.committed)
        await step(pilot)
        await until(pilot, lambda: game.committed)
        await click(pilot, 3, button=3)
        await step(pilot)
        assert drawn(game, 8) == "..a.#..c"
        await click(pilot, 2, control=True)
        await until(pilot, "Defeat")
        assert "Survivors" in screen_text(pilot.app)
        assert "You are out, and the game goes on." in screen_text(pilot.app)  # with one team


@pytest.mark.parametrize(("person", "far", "bullets"), [(True, "  ", "unknown"), (False, "Ce", 3)])
async def test_a_person_sees_only_what_the_team_sees(person, far, bullets):
    async with scene_app("a.......bc", person).run_test(size=SMALL) as pilot:
        await settled(pilot)
        await pilot.press("backspace")
        board = pilot.app.screen.board
        assert (text_at(board, 8), text_at(board, 9)) == ("Bi", far)
        await pilot.hover(board.map, offset=where(board, 8))
        await until(pilot, f"Bullets {bullets}")
        await pilot.hover(board.map, offset=where(board, 9))
        await until(pilot, "Player 1 at" if person else "Player 3 at")
        await pilot.press("0")
        assert ("Ce" in "".join(board.map.render_line(y).text for y in range(21))) is not person


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_a_click_lands_on_the_piece_drawn_there_at_every_zoom_and_across_the_edge(size):
    picture = "a" + "." * (SIZE - 9) + "b"
    async with scene_app(picture, person=False).run_test(size=size) as pilot:
        await settled(pilot)
        board = pilot.app.screen.board
        for keys in (["0"], ["x"], ["0", "H", "J"], ["0", "K", "K", "L"]):
            await pilot.press(*keys)
            await pilot.pause()
            rows = [board.map.render_line(y).text for y in range(board.map.size.height)]
            seat, tag = (0, "Yo") if board.controls.team == 1 else (1, "Bi")
            y = next(y for y, row in enumerate(rows) if tag in row)
            await pilot.click(board.map, offset=Offset(rows[y].index(tag) + 1, y))
            await until(pilot, lambda seat=seat: board.controls.team == seat)


async def test_an_onlooker_follows_players_by_keys_by_the_standings_and_by_the_overview():
    async with scene_app("a.b.b c", person=False).run_test(size=(120, 43)) as pilot:
        await settled(pilot)
        board = pilot.app.screen.board
        for keys, shown in (("n", "Player 2"), ("tab", "Player 3"), ("n", "Player 1")):
            await pilot.press(keys)
            await until(pilot, f"{shown} at")
        await pilot.press("down", "enter")
        await until(pilot, lambda: board.controls.followed == 4)
        await pilot.click(board.standings, offset=(5, 1))
        await until(pilot, "Player 2 at")
        await pilot.click(board.overview, offset=(16, 9))
        await until(pilot, lambda: where(board, 25, 25) is not None and where(board, 0) is None)


@pytest.mark.parametrize("shape", ["sideways", "low"])
async def test_under_a_finger_each_team_in_the_standings_has_two_rows(shape):
    async with holding(scene_app("a.b.b c", person=False), SHAPES[shape]) as hand:
        await settled(hand.pilot)
        board = hand.app.screen.board
        first, second, _ = board.game.ranking()
        for row, seat in ((1, first), (2, second), (0, first), (3, second)):
            await hand.drag(board.standings.content_region.offset + Offset(5, row))
            await until(hand.pilot, lambda seat=seat: board.controls.team == seat)


async def test_a_remembered_event_whose_shooter_is_no_seat_is_refused():
    async with scene_app("a.b.c").run_test(size=SMALL) as pilot:
        await settled(pilot)
        fall = {"tick": 0, "seat": 0, "number": 1, "cause": "shot", "shooter": ""}
        with pytest.raises(UserError, match="a seat"):
            pilot.app.screen.board.events.restore([fall])


async def test_a_remembered_event_whose_numbers_have_a_point_is_told():
    async with scene_app("a.b.c").run_test(size=LARGE) as pilot:
        await settled(pilot)
        board = pilot.app.screen.board
        board.events.restore(
            [{"tick": 0.0, "seat": 0.0, "number": 1.0, "cause": "shot", "shooter": 1.0}]
        )
        await pilot.press("z")
        await until(pilot, "shot yours")


async def test_a_game_resumes_with_its_steering_its_view_and_its_bots_memories():
    setup = Setup.for_person("zombies", 3, {"teams": 4})
    async with game_app(setup, "night", ticks=12).run_test(size=SMALL) as pilot:
        await settled(pilot)
        await pilot.press("tab", "left")
        await reaches(pilot, 13)
        await pilot.press("z")
        look, before = pilot.app.screen.board.remember(), pilot.app.live.match.snapshot()
        await pilot.press("m")
        await until(pilot, lambda: pilot.app.live is None)
    async with make_app(lambda app: resume(app, "night")).run_test(size=SMALL) as pilot:
        await settled(pilot)
        assert pilot.app.live.match.snapshot() == json.loads(json.dumps(before))
        assert pilot.app.screen.board.remember() == look
        assert before["game"]["steering"] and before["memories"][0]["intel"]["hostility"]


async def test_a_branch_from_a_replay_plays_on_as_the_game_did():
    setup = Setup.for_person("zombies", 3, {"teams": 4})
    async with game_app(setup, "night", ticks=20).run_test(size=SMALL) as pilot:
        await settled(pilot)
        app = pilot.app
        before = app.live.match.snapshot()
        await pilot.press("r")
        await until(pilot, lambda: isinstance(app.screen, ReplayScreen))
        rewound = 20 - app.screen.board.game.tick
        assert 0 < rewound < 20
        await pilot.press("b")
        await until(pilot, lambda: isinstance(app.screen, PlayScreen))
        await step(pilot)
        for _ in range(rewound - 1):
            app.live.match.play_turn()
        assert app.live.match.snapshot() == before


async def test_awkward_names_are_shown_as_text():
    setup = Setup.for_bots("zombies", 1, {}, ["[/red]x=gunner", "僵尸🧟\x1b[2J=gunner"])
    async with game_app(setup).run_test(size=SMALL) as pilot:
        await settled(pilot)
        assert "[/red]x" in screen_text(pilot.app)
        assert "僵尸🧟\\x1b" in screen_text(pilot.app)


@pytest.mark.parametrize("person", [True, False])
async def test_a_monkey_breaks_nothing(person):
    setup, dice = Setup.for_bots("zombies", 2, {}, SIMPLE), random.Random(4)
    keys = [*"zx0HJKLnpfaw.uik", "tab", "shift+tab", "enter", "up", "left"]
    async with game_app(setup.taken_over(0) if person else setup).run_test(size=SMALL) as pilot:
        await settled(pilot)
        board = pilot.app.screen.board
        for turn in range(4):
            await pilot.press(*dice.sample(keys, 2))
            await pilot.click(offset=(dice.randrange(72), dice.randrange(1, 20)))
            if turn % 2 == 0:
                await pilot.resize_terminal(dice.randrange(72, 170), dice.randrange(22, 50))
        assert pilot.app.is_running and board.is_attached


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
def test_how_playing_looks(snap_compare, size):
    setup = Setup.for_bots("zombies", 2, {}, ["You=gunner", *SIMPLE * 3]).taken_over(0)

    async def play(pilot):
        await settled(pilot)
        await pilot.press("b")
        await until(pilot, "you steer")

    assert snap_compare(game_app(setup, ticks=12), terminal_size=size, run_before=play)


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
def test_how_watching_looks(snap_compare, size):
    setup = Setup.for_bots("zombies", 2, {}, SIMPLE * 3)
    assert snap_compare(game_app(setup, ticks=60), terminal_size=size, run_before=settled)

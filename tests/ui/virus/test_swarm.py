"""The swarm rules as a player sees and plays them."""

import re
from functools import partial
from itertools import cycle
from types import SimpleNamespace

import pytest
from textual.color import Color

from tests.games.virus.fields import spot
from tests.ui.driver import LARGE, make_app, person_setup, screen_text, settled, step, until
from tests.ui.virus.hands import (
    SIEGE,
    blue_sends,
    click,
    click_on,
    find,
    in_the_air,
    keep,
    map_setup,
    place_of,
    playing,
    siege,
)
from tests.ui.virus.reading import label_of, rows_of, sign_of
from vwtui.game import Entrant
from vwtui.games.virus.maps.terrain import KINDS
from vwtui.games.virus.rules.orders import Attack, Supply
from vwtui.match.setup import Setup
from vwtui.ui.resume import resume
from vwtui.ui.screens.replay import watch_replay
from vwtui.ui.virus.looks import letter_of, worth_of


async def test_a_swarm_moves_with_the_clock_toward_its_target():
    async with siege(size=LARGE) as (pilot, board):
        pilot.app.animation_level = "full"
        await blue_sends(pilot, board, (3, 1))
        await step(pilot, 2)
        columns = []
        for progress in (0, 0.4, 0.8, 0):
            board.clock = SimpleNamespace(progress=progress, is_running=False)
            board.show()
            rows = zip(board.field._canvas.inks, board.field._still.canvas.inks, strict=True)
            moving = [x for now, still in rows for x in range(len(now)) if now[x] != still[x]]
            columns.append(sum(moving) / len(moving))
        assert columns[0] > columns[1] > columns[2] and columns[0] == columns[3]


@pytest.mark.parametrize("replayed", [False, True])
async def test_frames_come_between_ticks_and_stop_in_a_pause(replayed):
    cells = spot(0, 0, "Red", name="a", supply="b"), spot(9, 0, "Red", name="b"), spot(9, 5, "Blue")
    keep("line", ticks=40, setup=map_setup(*cells, rules="swarm"))
    opening = partial(watch_replay, tick=5) if replayed else resume
    async with make_app(lambda app: opening(app, "line")).run_test() as pilot:
        await until(pilot, "PAUSED")
        pilot.app.animation_level = "full"
        board, pictures = pilot.app.screen.board, set()

        def three_in_one_tick():
            pictures.add((board.game.tick, tuple(rows_of(board.field))))
            return sum(tick == board.game.tick for tick, _ in pictures) >= 3

        await pilot.press("space")
        await until(pilot, three_in_one_tick)
        await pilot.press("space")
        await until(pilot, lambda: board.field._frames is None)


@pytest.mark.parametrize("hands", ["keys", "sign", "button"])
async def test_an_attack_is_seen_coming_and_turned(hands):
    async with siege() as (pilot, board):
        await blue_sends(pilot, board, (3, 1))
        await until(pilot, "A cell of yours falls in 8 ticks")
        if hands == "keys":
            await pilot.press("d")
        else:
            await click_on(pilot, "▼B 8t" if hands == "sign" else "Defend")
        await until(pilot, "sends 90 from 1 cell: lands in 3 ticks, holds with")
        await (pilot.press("enter") if hands == "keys" else click(pilot, board, 1))
        assert board.remember()["deed"] == "defend"
        assert sign_of(board.field, 1) == "▼▼holds"
        await step(pilot, 8)
        assert board.game.cells[1].colour == "Red" and not board.game.swarms


@pytest.mark.parametrize(("attack", "advice"), [(60, "as Stoic it holds"), (600, "No help that")])
async def test_with_no_help_in_time_stoic_is_offered_only_if_it_holds(attack, advice):
    cells = spot(0, 0, "Red", viruses=30), spot(3, 0, "Blue", viruses=attack)
    async with playing(map_setup(*cells, rules="swarm")) as (pilot, board):
        await blue_sends(pilot, board, (1, 0))
        await pilot.press("d")
        await until(pilot, advice)
        await pilot.press("enter")
        assert board.game.cells[0].mood == ("Stoic" if "holds" in advice else "Happy")
        await step(pilot, 3)
        assert (board.game.cells[0].colour == "Red") == ("holds" in advice)


async def test_a_cell_that_its_own_line_drains_is_defended_by_cutting_the_line():
    cells = spot(0, 0, "Red", viruses=50), spot(3, 0, "Blue", viruses=30), spot(-9, 0, "Red")
    async with playing(map_setup(*cells, rules="swarm")) as (pilot, board):
        board.game.apply(0, Supply(0, 2))
        await blue_sends(pilot, board, (1, 0))
        await until(pilot, "A cell of yours falls in 3 ticks")
        await pilot.press("d")
        await until(pilot, "Without its supply line it holds")
        await pilot.press("enter")
        await step(pilot, 3)
        assert (board.game.cells[0].colour, board.game.cells[0].mood) == ("Red", "Happy")


async def test_a_click_that_misses_a_button_is_no_order_to_walk():
    async with siege() as (pilot, board):
        await click(pilot, board, 0)
        await pilot.click(board.toolbar, (1, 0))
        cell = board.game.cells[0]
        assert board.controls.selected == [0] and (cell.dx, cell.dy) == (cell.x, cell.y)


async def test_the_resign_button_asks_and_the_end_is_told_in_cells_and_points():
    async with siege() as (pilot, _):
        await step(pilot, 2)
        assert "R:You 3 cells  B:idle-1 2 cells" in screen_text(pilot.app)
        await click_on(pilot, "Resign")
        await until(pilot, "Give up this game?")
        await pilot.press("y")
        await until(pilot, "Red resigned")
        assert re.search(
            r"Cells +Taken +Lost +Points .*\n.*Red \(You\) +3 +0 +0 +2 ", screen_text(pilot.app)
        )


async def test_the_chart_follows_cells_and_not_viruses():
    cells = *(spot(n * 3, 0, "Red") for n in range(3)), spot(0, 5, "Blue", viruses=900)
    async with playing(map_setup(*cells, rules="swarm")) as (_, board):
        assert board.standing(60).plain.endswith(" " + "▆" * 24)


@pytest.mark.parametrize("gesture", ["key", "button", "right click", "shift click"])
async def test_half_is_sent_once(gesture):
    async with siege() as (pilot, board):
        await click(pilot, board, 0)
        if gesture in ("key", "button"):
            await (pilot.press("h") if gesture == "key" else click_on(pilot, "Half"))
        options = {"right click": {"button": 3}, "shift click": {"shift": True}}
        await click(pilot, board, 2, **options.get(gesture, {}))
        assert board.remember()["deed"] == "half"
        await click(pilot, board, 4, 2)
        assert in_the_air(board) == [(0, 2, 45), (4, 2, 100)]


async def test_two_clicks_on_a_target_gather_enough_and_its_capture_bursts():
    async with siege() as (pilot, board):
        await click(pilot, board, 6)
        await until(pilot, "out of range of all your cells")
        await click(pilot, board, 2, 2)
        assert in_the_air(board) == [(1, 2, 5), (0, 2, 90)]
        pilot.app.animation_level = "full"
        for ticks, is_running, bursts in ((3, True, False), (1, True, True), (0, False, False)):
            board.clock = SimpleNamespace(progress=0.1, is_running=is_running)
            await step(pilot, ticks)
            board.show()
            assert ("*" in "".join(rows_of(board.field))) == bursts
        assert board.game.cells[2].colour == "Red"


@pytest.mark.parametrize("rules", ["standard", "swarm"])
async def test_neutral_cells_in_reach_are_brighter_without_colour(rules):
    async with playing(map_setup(*SIEGE, rules=rules), LARGE) as (pilot, board):
        await click(pilot, board, 1)
        inks = board.field._canvas.inks
        near, far = (
            Color.parse(inks[y][x][1]).brightness
            for x, y in (place_of(board, 2), place_of(board, 6))
        )
        assert near > 1.5 * far


@pytest.mark.parametrize(("gap", "stranded"), [(4, True), (3, False)])
async def test_with_nothing_in_reach_every_try_says_how_to_cross(gap, stranded):
    cells = spot(0, 0, "Red"), spot(gap, 0), spot(12, 0, "Blue")
    async with playing(map_setup(*cells, rules="swarm")) as (pilot, board):

        async def says(words):
            await until(pilot, words)
            assert ("or turn Angry." in screen_text(pilot.app)) == stranded

        await says("Nothing in reach" if stranded else "You are Red")
        await click(pilot, board, 2)
        await says("Refused: out of range of all your cells")
        await click(pilot, board, 0)
        await pilot.hover(board.field, place_of(board, 2))
        await says("Cannot send there: out of range")
        await click(pilot, board, 2)
        await says("Refused: out of range.")


async def test_busy_cells_with_nothing_in_reach_are_not_told_to_walk():
    cells = spot(0, 0, "Red", mood="Busy"), spot(12, 0, "Blue")
    async with playing(map_setup(*cells, rules="swarm")) as (pilot, _):
        await until(pilot, "Nothing in reach. Turn Angry: Busy cannot walk.")


async def test_the_panel_folds_and_stays_folded_in_the_save():
    async with siege(name="folded") as (pilot, board):
        await click_on(pilot, "Fold")
        await until(pilot, "f Panel")
        await click(pilot, board, 0)
        await pilot.hover(board.field, place_of(board, 2))
        await until(pilot, "lands in 4 ticks, captures with 68")
        await click_on(pilot, "Stoic")
        assert board.game.cells[0].mood == "Stoic"
        pilot.app.live.close()
    async with make_app(lambda app: resume(app, "folded")).run_test() as pilot:
        await settled(pilot)
        assert "Inspector" not in screen_text(pilot.app) and "wins" in screen_text(pilot.app)
        await pilot.press("f")
        await until(pilot, "Inspector")


@pytest.mark.parametrize(("terrain", "teams"), list(zip(KINDS, cycle([4, 3, 2]))))
async def test_all_of_forty_cells_can_be_read_at_80x24(terrain, teams):
    setup = person_setup(opponent="idle", rules="swarm", cells=40, teams=teams, terrain=terrain)
    async with playing(setup) as (pilot, board):
        for key in ("0", "f"):
            await pilot.press(key)
            await pilot.pause()
            for cell in board.game.cells:
                number = cell.viruses if cell.colour == "Red" else cell.strength + 1
                label = label_of(board.field, cell.id)
                assert f"{letter_of(cell.colour)}{number}" in label
                assert worth_of(cell.size) in label + label_of(board.field, cell.id, up=1)


@pytest.mark.parametrize("gesture", ["hover", "click", "key"])
async def test_an_event_points_at_its_cell(gesture):
    async with siege() as (pilot, board):
        await click(pilot, board, 0, 2)
        await step(pilot, 4)
        await pilot.hover(board.field, (0, 0))
        if gesture == "key":
            await pilot.press("j")
        else:
            await getattr(pilot, gesture)(offset=find(pilot, "You took a ★"))
        await until(pilot, lambda: sign_of(board.field, 2) == "↓↓↓")


async def test_the_rope_is_between_the_two_that_lead_and_says_how_far_behind_you_are():
    teams = ["Red", "Blue", "Green", "Green", "Green"]
    setup = map_setup(*(spot(4 * n, 0, team) for n, team in enumerate(teams)), rules="swarm")
    async with playing(setup) as (pilot, board):
        board.game.points["Blue"] = 1
        await step(pilot, 3)
        await until(pilot, "Green +5 of 200 R -6")
        assert re.search("B ├─+┼?━*●»»─+┤ G", screen_text(pilot.app))


async def test_a_lead_mission_shows_the_rope_to_the_end():
    settings = map_setup(*SIEGE, rules="swarm").settings
    settings["map"] |= {"rules": "swarm", "objective": "lead", "lead": 3}
    setup = Setup("virus", 1, settings, (Entrant("You", person=True), Entrant("idle", "idle")))
    async with playing(setup) as (pilot, board):
        await step(pilot, 2)
        await until(pilot, "Lead by 3: 2 ahead")
        assert "Red +2 of 3" in screen_text(pilot.app)
        await step(pilot)
        await until(pilot, "Victory")
        assert "Red +3 of 3" in board.summary().plain


async def test_a_mission_says_when_only_a_swarm_is_left_of_the_rival():
    cells = spot(0, 0, "Red", viruses=99), spot(2, 0, "Blue", viruses=5), spot(5, 0, viruses=50)
    settings = map_setup(*cells, rules="swarm").settings
    settings["map"] |= {"rules": "swarm", "objective": "eliminate"}
    setup = Setup("virus", 1, settings, (Entrant("You", person=True), Entrant("idle", "idle")))
    async with playing(setup) as (pilot, board):
        board.game.apply(0, Attack(0, 1))
        await blue_sends(pilot, board, (1, 2))
        while board.game.cells[1].colour == "Blue":
            await until(pilot, "1 to go")
            await step(pilot)
        await until(pilot, "a swarm to land")


@pytest.mark.parametrize("cells", [20, 30])
@pytest.mark.parametrize(
    ("terrain", "mark", "legend"), [("guns", "⊕", "gun: long range"), ("wall", "▒", "wall: crumb")]
)
async def test_guns_and_walls_are_marked_and_explained(terrain, mark, legend, cells):
    setup = person_setup(opponent="idle", rules="swarm", cells=cells, terrain=terrain)
    async with playing(setup) as (pilot, board):
        await until(pilot, legend)
        special = [cell for cell in board.game.cells if cell.attackRange > 3 or cell.defense > 10]
        assert screen_text(pilot.app).count(mark) == len(special) + 1  # and once in the legend

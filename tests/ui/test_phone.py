"""Every screen that a friend meets, in a narrow window and under a finger."""

import re
from contextlib import asynccontextmanager

import pytest
from textual import events
from textual.geometry import Offset, Region, Size

from tests.games.virus.fields import FRONT, battle_of, spot
from tests.net.friends.table import hosted
from tests.ui.driver import drawing_done, game_app, make_app, person_setup, settled, step, until
from tests.ui.phone import SHAPES, holding
from tests.ui.virus.hands import SIEGE, SKIRMISH, blue_sends, map_setup
from vwtui.games.virus.analysis import review
from vwtui.games.virus.analysis.words import cell_in_words, turned
from vwtui.games.virus.campaigns.campaign import AIRBORNE, OUTBREAK, built_in
from vwtui.games.virus.rules.orders import Resign
from vwtui.net.friends.messages import Ready
from vwtui.ui import keys
from vwtui.ui.friends.flows import join_game
from vwtui.ui.shape import Shape
from vwtui.ui.widgets.camera import Bounds, Camera

every_shape = pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)


@every_shape
async def test_the_menu_leads_to_a_mission_and_back(shape):
    async with holding(make_app(), shape) as hand:
        await hand.look("menu", "Campaign", "Learn Virus Wars, mission by mission", "Quit")
        await hand.tap("Campaign")
        await hand.look("path", "First Flight", "for the briefing")
        await hand.tap("Play")
        await hand.look("briefing", "Start")
        await hand.tap("Start")
        verb = "Tap your cell, under the arrows." if shape.by_touch else "or press Tab."
        await hand.look("mission", verb)
        await hand.command("Campaign")
        await hand.look("under way", "Under way")
        await hand.command("Back")
        await hand.tap("Saved games")
        await hand.look("saves", "Result", "Load")
        hand.app.notify("A notice")
        await hand.look("saves and notice", "A notice", "Load", "Back")


@every_shape
async def test_a_game_its_end_its_review_and_a_second_try(shape, monkeypatch):
    monkeypatch.setattr(review, "PAIRS", 3)
    async with holding(game_app(map_setup(*FRONT, rules="swarm")), shape) as hand:
        await settled(hand.pilot)
        await hand.tap_cells(0)
        await hand.look("selected", "Inspector", "Stoic", "Enough")
        hand.app.notify("A notice")
        await hand.look("notice", "A notice", "Enough", "Go/pause")
        await hand.tap_cells(4)
        await step(hand.pilot, 4)
        await hand.command("Resign")
        await hand.look("question", "Give up this game?")
        await hand.tap("Resign")
        await hand.look("end", "Defeat", "Cells Taken Lost Points", "Rematch")
        await hand.tap("Review")
        await hand.look("overview", "Mistakes, worst first")
        await hand.command("Mistake")
        await hand.look("mistake", "Played: send your 80 to the neutral cell.", "Better (chance")
        await hand.command("Try again")
        await hand.look("second try", "Try this: ")


@every_shape
async def test_the_forms_the_help_and_a_puzzle(shape):
    async with holding(make_app(), shape) as hand:
        await hand.tap("New game")
        await drawing_done(hand.pilot)
        await hand.look("new game", "Opponent", "Shuffle")
        await hand.tap("Cancel", "More", "Settings")
        await hand.look("settings", "Theme", "Motion")
        await hand.command("Back")
        await hand.tap("Records")
        await hand.look("records", "Rating", "Streaks")
        await hand.command("Back")
        await hand.command("Help")
        await hand.look("help", "Pinch" if shape.by_touch else "tug of war")
        await hand.command("Close")
        await hand.tap("Back", "Daily map")
        await hand.look("daily", "Daily puzzle")
        await hand.drag(hand.find("Daily puzzle"), hand.find("Streak") - (0, 5))  # if it is low
        await hand.tap("More puzzles")
        await hand.look("puzzle", "Puzzle 1 of", "plays it out.")
        await hand.tap("Hint")
        await hand.look("hint", "Hint: ")


@asynccontextmanager
async def beside_a_friend(folder, shape, name="Ann", friends_name="Bob"):
    async with hosted(folder) as table:
        friend = await table.join(friends_name)
        app = make_app(lambda app: join_game(app, table.invitation, name))
        async with holding(app, shape) as hand:
            yield hand, friend


@every_shape
async def test_a_friend_gets_ready_and_plays_to_the_end(shape, tmp_path):
    async with beside_a_friend(tmp_path, shape) as (hand, bob):
        await hand.look("lobby", "Ann (you)", "Bob", "not ready")
        await hand.tap("Ready")
        bob.ask(Ready(ready=True))
        await hand.look("friends", "Tick", "R:Bob")
        await until(hand.pilot, lambda: not bob.state.countdown)
        bob.order([Resign()])
        await hand.look("friends' end", "Victory", "Leave")


async def test_long_names_leave_room_to_say_which_is_yours(tmp_path):
    async with beside_a_friend(
        tmp_path, SHAPES["small"], "Annabella Longname x", "Bobby Tables the 3rd"
    ) as (hand, bob):
        await hand.look("lobby", "… (you)")
        await hand.tap("Ready")
        bob.ask(Ready(ready=True))
        await hand.look("friends", "Tick", "… (you)")


async def test_a_tall_window_turns_the_map_and_the_arrows_and_the_ground_follow():
    async with holding(game_app(map_setup(*SKIRMISH)), Shape(Size(50, 50))) as hand:
        await settled(hand.pilot)
        board = hand.app.screen.board
        (red_x, red_y), (blue_x, blue_y) = hand.place_of(0), hand.place_of(3)
        assert red_y - blue_y > 8 and red_x < blue_x < hand.place_of(1).x
        assert board.query_one(".side").region.y >= board.field.region.bottom
        await hand.tap_cells(0)
        await hand.pilot.press("right")
        assert board.controls.pointed == 1
        await hand.drag(Offset(red_x - 9, red_y - 6))
        walker = board.game.cells[0]
        assert walker.dx > walker.x + 1 and walker.dy > walker.y + 1
        await hand.pilot.resize_terminal(100, 30)
        await until(hand.pilot, lambda: hand.place_of(3).x - hand.place_of(0).x > 25)
        assert board.query_one(".side").region.x >= board.field.region.right


def test_words_for_a_turned_map_name_the_place_where_a_cell_is_drawn():
    camera = Camera(Bounds(-5, -5, 5, 5), 10, 100, 50, turned=True)
    grid = [(x, y) for x in (-3, 0, 3) for y in (-3, 0, 3)]
    cross = [(-4.5, 0), (4.5, 0), (0, 4.5), (0, -4.5)]

    def as_drawn(x, y):
        column, row = camera.to_screen(x, y)
        return (column - 50) / 10, (25 - row) / 5

    def names(place):
        reds, blues = (
            [spot(*place(*at), "Red") for at in grid],
            [spot(*place(*at), "Blue") for at in cross],
        )
        battle = battle_of(*reds, *blues)
        return [cell_in_words(battle, cell.id, "Red") for cell in battle.cells]

    assert len(set(unturned := names(lambda x, y: (x, y)))) == 13
    assert list(map(turned, unturned)) == names(as_drawn)


async def test_a_finger_has_buttons_for_what_a_right_click_and_ctrl_do():
    async with holding(game_app(map_setup(*SKIRMISH)), SHAPES["upright"]) as hand:
        await settled(hand.pilot)
        board = hand.app.screen.board
        await hand.drag(hand.place_of(0), hand.place_of(1))
        assert board.game.supply_lines == {0: 1}
        await hand.tap_cells(0)
        await hand.tap("Cut")
        assert not board.game.supply_lines
        await hand.tap_cells(0)
        await hand.pilot.hover(offset=hand.place_of(1))
        await hand.tap("Add")
        assert board.controls.selected == [0, 1]
        await hand.tap("All")
        await hand.look("all", "Tap a target to send")
        await hand.tap("Cancel")
        assert not board.controls.selected
        await hand.tap("Faster", "Faster", "Slower")
        assert hand.app.screen.clock.speed == 2


async def test_the_smallest_cell_is_wide_and_high_enough_for_a_finger():
    setup = person_setup(rules="swarm", cells=60)
    async with holding(game_app(setup), SHAPES["upright"]) as hand:
        await settled(hand.pilot)
        field = hand.app.screen.board.field
        spots = [Offset(x, y) for x in range(field.size.width) for y in range(field.size.height)]
        found = {at: field.cell_at(at) for at in spots}
        for cell in field.drawn:
            own = Region.from_union([Region(*at, 1, 1) for at in spots if found[at] == cell])
            assert own.width >= 4 and own.height >= 2, cell


async def test_a_swipe_scrolls_and_picks_nothing():
    async with holding(make_app(), SHAPES["small"]) as hand:
        await hand.look("menu", "Campaign")
        await hand.drag(hand.app.screen.query_one("OptionList").region.offset, button=2)  # a pinch
        await hand.tap("Help")
        await hand.look("touch", "Pinch")
        await hand.tap("Virus Wars")
        await hand.look("help", "Win the tug of war")
        await hand.drag(Offset(20, 30), Offset(20, 25), Offset(21, 18))
        assert hand.app.screen.query_one("VerticalScroll").scroll_y == 12
        await hand.tap("Close", "Campaign")
        await hand.look("path", "First Flight")
        assert "Patient Zero" not in hand.words
        await hand.drag(Offset(8, 20), Offset(8, 12), Offset(8, 4))
        await hand.look("path", "Patient Zero")
        assert not hand.app.screen.is_modal
        await hand.tap("Back", "New game")
        await hand.look("form", "field")
        gallery = hand.app.screen.gallery
        await hand.drag(*(Offset(x, gallery.region.y + 1) for x in (45, 20, 3)))
        assert "field" not in hand.words and gallery.chosen == (None, None)


@pytest.mark.parametrize(
    ("name", "entry", "advice"),
    [
        ("split", "Editor", "Make it at least 72x22."),
        ("upright", "Editor", "This needs a larger screen"),
        ("sideways", "Arena", "This needs a larger screen"),
    ],
)
async def test_a_screen_that_cannot_fit_says_so_and_has_a_way_back(name, entry, advice):
    async with holding(make_app(), SHAPES[name]) as hand:
        await hand.tap("More", entry)
        await until(hand.pilot, advice)
        await hand.tap("Back")
        await hand.look("menu", "Records")


async def test_zombies_waits_for_the_phone_to_be_turned():
    async with holding(game_app(person_setup("zombies"), paused=False), SHAPES["upright"]) as hand:
        await until(hand.pilot, "Turn the phone on its side")
        assert not hand.app.screen.clock.is_running
        await hand.pilot.resize_terminal(*SHAPES["sideways"].size)
        await until(hand.pilot, "Go/pause")
        await hand.look("zombies", "Tick")


def test_no_text_of_a_mission_names_a_key_that_a_finger_lacks(monkeypatch):
    monkeypatch.setattr(keys, "shape", lambda: SHAPES["upright"])
    monkeypatch.setattr(keys, "key_of", lambda binding_id: f"KEY {binding_id}")
    documents = [each for name in (AIRBORNE, OUTBREAK) for each in built_in(name).missions.values()]
    texts = [hint["text"] for each in documents for hint in each["hints"]]
    texts += [each["briefing"] for each in documents]
    assert [text for text in map(keys.with_keys, texts) if re.search("KEY|[Cc]lick", text)] == []


async def test_defend_keeps_its_place_and_says_what_to_tap():
    async with holding(game_app(map_setup(*SIEGE, rules="swarm")), SHAPES["small"]) as hand:
        await settled(hand.pilot)
        board = hand.app.screen.board
        await blue_sends(hand.pilot, board, (5, 1))
        place = board.toolbar.columns["defend"]
        await hand.tap("Defend")
        await hand.look("defend", "Tap it to send")
        assert board.toolbar.columns["defend"] == place


async def test_a_low_window_scrolls_its_form_and_a_lower_one_asks_to_be_turned():
    async with holding(make_app(), Shape(Size(120, 22), by_touch=True)) as hand:
        await hand.tap("New game")
        await hand.look("low form", "Teams")
        cells = hand.app.screen.fields["cells"].entry
        await hand.drag(*(cells.region.offset - (0, up) for up in (0, 3, 6)))
        await hand.look("scrolled", "Seed")
        assert not cells.has_focus
        await hand.pilot.resize_terminal(111, 19)
        await until(hand.pilot, "Turn the phone upright")


async def test_friends_wait_while_a_notice_covers_the_game_and_the_buttons_stay(tmp_path):
    async with beside_a_friend(tmp_path, SHAPES["upright"]) as (hand, bob):
        await hand.look("lobby", "Ann (you)")
        await hand.tap("Ready")
        bob.ask(Ready(ready=True))
        await hand.look("friends", "Tick", "Go/pause")
        await hand.pilot.resize_terminal(111, 19)
        await until(hand.pilot, lambda: [*bob.state.waiting_for] == ["Ann"])
        await hand.pilot.resize_terminal(*SHAPES["upright"].size)
        await until(hand.pilot, lambda: not bob.state.waiting_for)
        bob.set_away(True)
        await hand.look("waiting", "Waiting for Bob", "Bot")
        await hand.tap("Go/pause")
        await hand.look("refused", "Refused: the game is waiting for Bob")


async def test_a_gesture_that_is_broken_off_does_nothing_and_leaves_nothing():
    async with holding(game_app(map_setup(*FRONT, rules="swarm")), SHAPES["upright"]) as hand:
        await settled(hand.pilot)
        screen = hand.app.screen
        await hand.look("game", "Go/pause", "Menu")
        await hand.drag(hand.find("Go/pause"), hand.find("Menu"))
        await hand.drag(hand.place_of(0), button=3)  # a slow press
        assert screen.is_active and screen.clock.paused and not screen.board.controls.selected

        for interrupt in lambda: hand.send(events.MouseDown, Offset(9, 9), 2), screen.action_help:
            hand.send(events.MouseDown, hand.place_of(0), 1)
            hand.send(events.MouseMove, hand.place_of(4), 1)
            await until(hand.pilot, lambda: screen.board.field.drag)
            interrupt()
            await until(hand.pilot, lambda: not screen.board.field.drag)


async def test_a_rewind_keeps_take_over_in_view():
    async with holding(game_app(map_setup(*FRONT, rules="swarm")), SHAPES["small"]) as hand:
        await step(hand.pilot, 2)
        await hand.command("Rewind")
        await hand.look("rewind", "[Take over] plays on", "Take over Close More")
        await hand.tap("More")
        await hand.look("more", "Step back")

"""What a player can read from the screen in a fight."""

import gc
import re
import weakref

import pytest
from textual.geometry import Region

from tests.benchmarks.legibility import frames_of, ticks_of
from tests.games.virus.fields import spot
from tests.ui.driver import SMALL, person_setup, screen_text, step, until
from tests.ui.virus.hands import SIEGE, click, map_setup, playing
from tests.ui.virus.reading import damage_on, figures_on, label_of, rows_of, sign_of
from vwtui.games.virus.rules.orders import Attack


@pytest.mark.parametrize("size", [SMALL, (140, 40)])
async def test_no_frame_of_a_real_fight_hides_a_cell_or_damages_a_label(size):
    async with playing(person_setup(rules="swarm", seed=11), size) as (pilot, board):
        pilot.app.animation_level = "full"
        for board.game in ticks_of("level7", 11):
            for _ in frames_of(board) if board.game.tick in range(20, 70, 3) else ():
                assert damage_on(board.field) == []
        board.show()
        drawn = board.field.drawn[0]
        board.field._canvas.put(drawn.column, drawn.row, "x", "red")
        assert damage_on(board.field)


async def test_cells_in_one_place_are_each_shown_whole_and_can_be_clicked():
    heap = [spot(0, 0, "Red", viruses=111 * n) for n in range(1, 7)]
    async with playing(map_setup(*heap, spot(9, 5, "Blue"))) as (pilot, board):
        assert damage_on(board.field) == [] and figures_on(board.field) == 7
        for cell in range(6):
            await click(pilot, board, cell)
            assert board.controls.selected == [cell]
            await pilot.press("escape")


async def test_one_command_is_one_stream_with_one_arrowhead_and_one_sign():
    reds = [spot(-6, y, "Red", viruses=30) for y in (-3, 0, 3)]
    cells = *reds, spot(6, 0, "Blue"), spot(5, 2.5, "Red")
    async with playing(map_setup(*cells, rules="swarm")) as (pilot, board):
        await pilot.press("tab", "up", "v", "up", "v")
        await click(pilot, board, 3)
        await pilot.hover(board.field, (0, 0))
        assert len(board.game.swarms) == 3
        shown = "".join(rows_of(board.field))
        assert re.findall("[▶◢◣◀◤◥]", shown) == ["▶"] and "←" not in shown and "→" in shown
        assert sign_of(board.field, 3) == "▼▼R 13t" and figures_on(board.field) == len(cells) + 1


async def test_the_larger_attack_is_wider_and_has_two_pointers():
    rows = [(3, 200), (-3, 12)]
    cells = [
        c
        for y, n in rows
        for c in (spot(-6, y, "Red", viruses=50), spot(6, y, "Blue", viruses=n, attackRange=20))
    ]
    async with playing(map_setup(*cells, rules="swarm")) as (pilot, board):
        for source in (1, 3):
            board.game.apply(1, Attack(source, source - 1))
        await step(pilot)
        assert [sign_of(board.field, n) for n in (0, 2)] == ["▼▼B 11t", "▼holds"]
        dots = {0: 0, 2: 0}
        for (x, y), target in board.field._still.streams.targets.items():
            char = ord(board.field._still.canvas.chars[y][x]) - 0x2800
            dots[target] += char.bit_count() if char in range(256) else 0
        assert dots[0] > 2 * dots[2]
        on_stream = next(
            at
            for at, cell in board.field._still.streams.targets.items()
            if cell == 0 and board.field.cell_at(at) is None
        )
        await pilot.hover(board.field, on_stream)
        await until(pilot, "→ 200 Blue in 11t")


async def test_the_number_on_a_target_follows_the_selection():
    cells = spot(0, 0, "Red", viruses=29), spot(0, 2, "Red"), spot(3, 0, "Blue", viruses=10)
    async with playing(map_setup(*cells, rules="swarm")) as (pilot, board):

        def shown():
            return label_of(board.field, 2), "✓" in label_of(board.field, 2, up=1)

        assert shown() == ("B21", False)
        await click(pilot, board, 0)
        assert shown() == ("B30", False)
        await pilot.press("a")
        assert shown() == ("B31", True)  # the second swarm lands a tick later, on 1 more defense


@pytest.mark.parametrize("words", ["Short.", "A notice of many words. " * 12])
async def test_a_notice_covers_no_cell_and_no_button(words):
    async with playing(map_setup(*SIEGE, rules="swarm"), notifications=True) as (pilot, board):
        before = board.field.region
        pilot.app.notify(words)
        await until(pilot, words[:20])
        await pilot.pause()
        notice = pilot.app.screen.query_one("Toast").region
        others = board.field, board.toolbar, board.moods, pilot.app.screen.query_one("KeyBar")
        assert Region(0, 0, *SMALL).contains_region(notice)
        assert not any(notice.overlaps(widget.region) for widget in others)
        assert (board.field.region == before) == (len(words) < 70)
        assert "Resign" in screen_text(pilot.app) and damage_on(board.field) == []


@pytest.mark.parametrize("cells", [20, 28])
async def test_cells_show_their_ids_when_asked_even_on_one_line(cells):
    async with playing(person_setup(rules="swarm", cells=cells), (72, 22)) as (_, board):
        board.numbered = True
        board.show()
        ids = re.findall(r"#(\d+)", "\n".join(rows_of(board.field)))
        assert sorted(map(int, ids)) == list(range(cells))


async def test_a_cell_that_a_hint_means_has_arrows_as_well_as_its_sign():
    async with playing(map_setup(*SIEGE, rules="swarm")) as (_, board):
        board.game.apply(1, Attack(3, 1))
        board.controls.hinted = 1
        board.show()
        assert sign_of(board.field, 1).endswith("▼B 8t")
        assert "↑↑↑" in rows_of(board.field)[board.field.drawn[1].rows.stop]


async def test_an_old_frame_is_freed_without_the_garbage_collector():
    async with playing(map_setup(*SIEGE, rules="swarm")) as (pilot, board):
        gc.disable()
        try:
            still = weakref.ref(board.field._still)
            row = board.field.render_lines(board.field.size.region)[0]
            row.divide([row.cell_length])  # as Textual does to draw it
            row = weakref.ref(row)
            await step(pilot)
            assert still() is None and row() is None
        finally:
            gc.enable()

from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from tests.games.virus.fields import spot
from vwtui.games.virus.maps.mapfile import parse_map
from vwtui.games.virus.rules.rulesets import STANDARD
from vwtui.games.virus.rules.view import view_cells
from vwtui.ui.themes import DARK
from vwtui.ui.virus.field import MAX_SCALE, bounds_of
from vwtui.ui.virus.layout import Box, lay_out
from vwtui.ui.virus.painter import Painter
from vwtui.ui.widgets.camera import Camera
from vwtui.ui.widgets.canvas import Canvas


def test_a_map_is_drawn_without_a_battle():
    placed = [spot(-4, 0, "Red", viruses=47, mood="Angry"), spot(4, 0, "Blue", viruses=83)]
    cells = view_cells(
        [cell.build(STANDARD) for cell in parse_map({"cells": placed}).cells], STANDARD
    )
    canvas = Canvas(60, 20, DARK)
    painter = Painter(canvas, Camera(bounds_of(cells), MAX_SCALE, 60, 20), cells)
    painter.paint()
    for cell, (face, count) in enumerate([(">_<", "R47"), ("^_^", "B83")]):
        column, row = painter.drawn[cell].column, painter.drawn[cell].row
        shown = [canvas.strip(row + down).text[column - 1 : column + 2] for down in (-1, 0)]
        assert shown == [face, count]


@given(st.lists(st.tuples(st.floats(0, 54), st.floats(0, 19), st.integers(7, 9)), max_size=20))
def test_boxes_never_share_a_character_or_leave_the_map(wishes):
    boxes = {n: Box(x, y, width, 3) for n, (x, y, width) in enumerate(wishes)}
    spots = [
        (left + across, top + down)
        for n, (left, top) in lay_out(boxes, 54, 19, 2).corners.items()
        for across, down in product(range(boxes[n].width), range(3))
    ]
    assert len(set(spots)) == len(spots) == sum(3 * width for _, _, width in wishes)
    assert all(0 <= x < 54 and 0 <= y < 19 for x, y in spots)


def test_a_cell_that_walks_through_others_moves_none_of_them():
    standing = {n: Box(10 * n, 9, 7, 3) for n in range(1, 5)}
    layouts = [None]
    for x in range(4, 50):
        layouts.append(lay_out({0: Box(x, 8.5, 7, 3), **standing}, 54, 19, 2, layouts[-1]))
    places = [{layout.corners[n] for layout in layouts[1:]} for n in range(5)]
    assert len(places[0]) > 20 and [len(each) for each in places[1:]] == [1] * 4

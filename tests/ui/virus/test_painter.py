from tests.games.virus.fields import spot
from vwtui.games.virus.maps.mapfile import parse_map
from vwtui.games.virus.rules.rulesets import STANDARD
from vwtui.games.virus.rules.view import view_cells
from vwtui.ui.themes import DARK
from vwtui.ui.virus.field import MAX_SCALE, bounds_of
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
    for cell, lines in enumerate([[">_<", "47", "R"], ["^_^", "83", "B"]]):
        column, row = painter.drawn[cell].column, painter.drawn[cell].row
        shown = [canvas.strip(row + down).text[column - 1 : column + 2] for down in (-1, 0, 1)]
        assert [line.strip() for line in shown] == lines

"""Draws what stands still between ticks: cells with their prices and marks, and the streams."""

import weakref
from collections import Counter
from itertools import product

from vwtui.games.virus.analysis.forecast import Threat
from vwtui.games.virus.core import NEUTRAL
from vwtui.games.virus.rules.orders import Attack, Move, Supply
from vwtui.games.virus.rules.view import CellView, has_destination
from vwtui.ui.themes import blend, text_on
from vwtui.ui.virus.controls import Controls
from vwtui.ui.virus.drawn_orders import DrawnOrder, rivals_plan
from vwtui.ui.virus.looks import MARKS, POINTER, WITHIN_MEANS, colour_of, letter_of
from vwtui.ui.virus.painter import DOT, LEAST_WIDTH, ROUND, SMALL, TIGHT, Look, Painter, Text
from vwtui.ui.virus.streams import Stream, StreamPainter, streams_of
from vwtui.ui.widgets.camera import Camera
from vwtui.ui.widgets.canvas import Canvas

MOST_CELLS_DIMMED = 80
"""On a larger map, dimming would repaint the whole screen at each click."""
MOST_STREAMS = 60


class BattlePainter(Painter):
    AIR = 2.0

    def __init__(
        self, canvas: Canvas, camera: Camera, controls: Controls, last: Painter | None = None
    ) -> None:
        super().__init__(canvas, camera, controls.battle.cells, last)
        self.controls = controls
        self.streams = StreamPainter(weakref.proxy(self))  # so that a frame is freed at once
        self._selected, self._reach = set(controls.selected), controls.in_reach()
        self._prices = {} if self.form == DOT else controls.prices()
        plan = rivals_plan(controls.battle) if controls.colour else []
        self._orders = [*controls.drawn_orders, *plan]

    def paint(self) -> None:
        controls, palette = self.controls, self.palette
        streams = streams_of(controls.battle)[:MOST_STREAMS]
        self._walks()
        self._cells()
        attacks = (each.target for each in streams if each.is_attack and each.sources.total())
        self._signs(most_attacked=next(attacks, None))
        if controls.numbered and self.form in (SMALL, TIGHT):  # it has no room for its id inside
            for cell in self.drawn:
                self._sign(cell, (f"#{cell}", palette.text, palette.ground))
        pointed = None if controls.mode == "move" else controls.pointed
        if pointed is not None and pointed not in self._selected:
            self._bracket(pointed, "»«", palette.accent)
        for cell in controls.selected:
            self._bracket(cell, "[]", palette.text)
        for drawn in self._orders:
            self._order_sign(drawn)
        for stream in streams:
            self.streams.paint(stream, colour_of(stream.colour, palette))
        for drawn in self._orders:
            self._order_way(drawn)
        if controls.mode == "move":
            self.canvas.put(*self.camera.to_character(*controls.aim), "✛", palette.accent)
        elif controls.mode == "send" and (send := controls.preview(pointed)) and send.orders:
            sources = Counter({order.cell: 0 for order in send.orders})
            self.streams.paint(Stream("", send.orders[0].target, sources, False), palette.accent)

    def _look(self, cell: CellView) -> Look:
        controls, palette, price = self.controls, self.palette, self._prices.get(cell.id)
        colour, ink, face, number, badge = super()._look(cell)
        if controls.is_target(cell.id):
            number = price.viruses if price else cell.strength + 1
            badge = WITHIN_MEANS if price and price.orders else ""
        elif controls.owns(cell.id) and (threat := controls.threats.get(cell.id)) and threat.fall:
            badge = "!"
        is_crowded = len(self.cells) > MOST_CELLS_DIMMED
        is_far = self._reach is not None and cell.id not in self._reach
        if self.form == DOT and cell.id == controls.pointed:
            colour, ink = palette.accent, text_on(palette.accent)
        elif cell.id in self._selected or (is_crowded and price):
            colour = blend(colour, palette.text, 0.25 if price else 0.5)
            ink = text_on(colour)
        elif is_far and (cell.colour == NEUTRAL or (self._selected and not is_crowded)):
            ink = palette.muted if cell.colour == NEUTRAL else blend(colour, palette.text, 0.3)
            colour = blend(colour, palette.ground, 0.62)
        if controls.numbered and self.form == ROUND:
            face = f"{face[0]}#{cell.id}"
        return Look(colour, ink, face, number, badge)

    def _walks(self) -> None:
        """The destinations of the player's cells, of those inspected, and of drawn orders."""
        canvas, camera, controls, palette = self.canvas, self.camera, self.controls, self.palette
        drift = controls.battle.rule_set.drift  # a destination that all share is not worth showing
        walking = [c for c in self.cells if c.colour == controls.colour and (c.dx, c.dy) != drift]
        for cell in (*walking, *(self.cells[cell] for cell in controls.inspected)):
            if has_destination(cell):
                colour = blend(colour_of(cell.colour, palette), palette.ground, 0.3)
                canvas.line(self.centre_of(cell.id), camera.to_screen(cell.dx, cell.dy), colour, 3)
                canvas.put(*camera.to_character(cell.dx, cell.dy), "×", colour, bold=True)
        for drawn in self._orders:
            if isinstance(walk := drawn.order, Move):
                colour, _ = drawn.inks(palette, filled=False)
                canvas.line(self.centre_of(walk.cell), camera.to_screen(walk.x, walk.y), colour)

    def _order_sign(self, drawn: DrawnOrder) -> None:
        """Over or under the cell, on the side that its arrow leaves free if there is room."""
        order, text = drawn.order, (drawn.sign, *drawn.inks(self.palette, filled=True))
        if place := self.drawn.get(order.cell):
            rows = [place.rows.stop, place.rows.start - 1]
            target = order.target if isinstance(order, Attack | Supply) else None
            if target is not None and self.centre_of(target)[1] > place.centre[1]:
                rows.reverse()
            rows += [place.rows.stop + 1, place.rows.start - 2]
            for row, aside in product(rows, (0, -2, 2, -4, 4)):
                if self._write(order.cell, place.column - len(text[0]) // 2 + aside, row, text):
                    return

    def _order_way(self, drawn: DrawnOrder) -> None:
        inks = drawn.inks(self.palette, filled=isinstance(drawn.order, Move))
        match drawn.order:
            case Attack(cell, target) | Supply(cell, int(target)):
                self.streams.point(cell, target, drawn.shaft, *inks)
            case Move(cell, x, y):
                column, row = self.camera.to_character(x, y)
                self.canvas.write(column - 1, row, drawn.framed("×"), *inks, bold=True)

    def _signs(self, most_attacked: int | None) -> None:
        """One to a cell. It tells the cell's fate, its part in a mission, or that it is meant."""
        controls, palette = self.controls, self.palette
        objective = controls.battle.objective
        meant = [cell for cell in (controls.hinted, controls.marked) if cell is not None]
        parts = zip(MARKS.values(), objective[1:] if objective else (), strict=False)
        marks = {cell: mark for mark, cells in parts for cell in cells}
        others = () if self.form == DOT else controls.threats
        for cell in dict.fromkeys([*controls.falling, *marks, *meant, *others]):
            mark = marks.get(cell, "")
            colour = palette.accent if cell in meant else palette.teams[3]
            if threat := controls.threats.get(cell):
                mark = mark or "↓" * (cell in meant)
                words, ink, ground = self._fate(threat)
                room = LEAST_WIDTH + 1 - len(mark + words)
                pointers = POINTER * min(room, 1 + (cell == most_attacked))
                texts = [(mark, text_on(colour), colour), (pointers + words, ink, ground)]
            else:
                words = f"↓{mark or '↓'}↓" if cell in meant else mark
                texts = [(f" {words} ", text_on(colour), colour)]
            self._sign(cell, *texts)
        for cell in controls.threats.keys() & meant:  # its sign is taken, so the arrows go under it
            self._sign(cell, (" ↓↓↓ ", text_on(palette.accent), palette.accent))

    def _fate(self, threat: Threat) -> Text:
        """`B 3t`: Blue gets it in 3 ticks. `?`: the draw decides who does. `0`: nobody does."""
        palette, colour = self.palette, colour_of(threat.colour, self.palette)
        if threat.fall is None:
            return "holds", palette.text, blend(colour, palette.ground, 0.6)
        taker = "?" if threat.fall.colour is None else letter_of(threat.fall.colour) or "0"
        is_own = self.controls.owns(threat.cell)
        ground = palette.alarm if is_own else blend(colour, palette.text, 0.55)
        return f"{taker} {min(threat.ticks, 99)}t", text_on(ground), ground

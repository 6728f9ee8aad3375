"""Draws what stands still between ticks: cells, lines, reach, threats, and a mission's marks."""

import math
from functools import cached_property

from vwtui.games.virus.analysis.forecast import MOST_WORK, Threat
from vwtui.games.virus.core import MOODS, NEUTRAL
from vwtui.ui.themes import blend, text_on
from vwtui.ui.virus.controls import Controls
from vwtui.ui.virus.looks import MARKS, colour_of, letter_of, short_count
from vwtui.ui.virus.painter import Detail, Painter, Spot
from vwtui.ui.widgets.camera import Camera
from vwtui.ui.widgets.canvas import Canvas

MOST_PREVIEWS = 400
"""Selected cells times targets, beyond which the targets go without their ✓."""
CHARACTERS_TO_A_TAG = 160
"""With more threats than this, those to other teams' cells are left to the inspector."""
MOST_CELLS_DIMMED = 80
"""On a larger map, dimming would repaint the whole screen at each click."""
STOUTEST = max(mood.max_defense for mood in MOODS.values())
"""A defense above this is a wall, which only a map can give."""
ARROWS = "→↗↑↖←↙↓↘"


class BattlePainter(Painter):
    def __init__(self, canvas: Canvas, camera: Camera, controls: Controls) -> None:
        super().__init__(canvas, camera, controls.battle.cells)
        self.controls = controls
        self.tags: dict[Spot, int] = {}
        """Whose threat each character shows."""

    def paint(self) -> None:
        controls, reach = self.controls, self.controls.in_reach()
        self._lay_out(*self._lighting(reach))
        self._grid()
        self._plans()
        self._cells()
        self._mission_marks()
        self._marks(reach)
        self._counts()
        for cell in self.drawn if controls.numbered and self.detail > Detail.LETTER else ():
            self._label(cell, f"#{cell}")
        self._walls()
        room = self.canvas.width * self.canvas.height // CHARACTERS_TO_A_TAG
        for rank, threat in enumerate(sorted(controls.threats.values(), key=self._urgency)):
            if rank < room or controls.owns(threat.cell):
                self._threat(threat)

    def finish(self) -> None:
        """Call this when all else is drawn."""
        self._axes()

    def _lighting(self, reach: set[int] | None) -> tuple[set[int], set[int]]:
        """The cells to brighten and to dim. With nothing selected only neutral ones are dim."""
        selected = set(self.controls.selected)
        if reach is None:
            return selected, set()
        crowded = len(self.cells) > MOST_CELLS_DIMMED and self.detail > Detail.LETTER
        if crowded and not self.controls.battle.rule_set.travels:
            return selected | reach, set()
        all_kinds = selected and not crowded
        beyond = {cell.id for cell in self.cells if all_kinds or cell.colour == NEUTRAL}
        return selected, beyond - reach - selected

    def _plans(self) -> None:
        """Destinations, supply lines, and the way that the next send would take."""
        canvas, camera, controls, palette = self.canvas, self.camera, self.controls, self.palette
        battle = controls.battle
        drift = battle.rule_set.drift  # a destination that all share is not worth showing
        walking = [c for c in self.cells if c.colour == controls.colour and (c.dx, c.dy) != drift]
        for cell in (*walking, *(self.cells[cell] for cell in controls.inspected)):
            if (cell.dx, cell.dy) != (cell.x, cell.y):
                colour = colour_of(cell.colour, palette)
                canvas.line(self.centre_of(cell.id), camera.to_screen(cell.dx, cell.dy), colour, 3)
                canvas.put(*camera.to_character(cell.dx, cell.dy), "×", colour, bold=True)
        for source, target in battle.supply_lines.items():
            colour = colour_of(self.cells[source].colour, palette)
            colour = blend(colour, palette.ground, 0.5) if battle.rule_set.travels else colour
            canvas.line(self.centre_of(source), self.centre_of(target), colour)
        preview = controls.preview(controls.pointed) if controls.mode == "send" else None
        for order in preview.orders if preview else ():
            canvas.line(self.centre_of(order.cell), self.centre_of(order.target), palette.accent, 2)

    def _mission_marks(self) -> None:
        """A sign over each cell that the objective names, and arrows over the hint's or event's."""
        controls = self.controls
        objective, shown = controls.battle.objective, {controls.hinted, controls.marked}
        for cell in shown:
            self._sign(cell, " ▼▼▼ ", self.palette.accent)
        for mark, cells in zip(MARKS.values(), objective[1:] if objective else (), strict=False):
            for cell in cells:
                sign = f" ▼{mark}▼ " if cell in shown else f" {mark} "
                colour = self.palette.accent if cell in shown else self.palette.teams[3]
                self._sign(cell, sign, colour)

    def _marks(self, reach: set[int] | None) -> None:
        controls, palette = self.controls, self.palette
        for source, target in controls.battle.supply_lines.items():
            start, end = self.cells[source], self.cells[target]
            turn = round(math.atan2(end.y - start.y, end.x - start.x) / math.tau * 8)
            self._badge(source, ARROWS[turn % 8])
        if reach and controls.selected and self.detail > Detail.LETTER:
            self._light(reach)
        for cell in controls.selected:
            self._bracket(cell, "[]", palette.text)
        if controls.mode == "move":
            self.write(*self.camera.to_character(*controls.aim), "✛", palette.accent)
        elif controls.pointed is not None and controls.pointed not in controls.selected:
            self._bracket(controls.pointed, "▶◀", palette.accent)

    def _light(self, reach: set[int]) -> None:
        """Brackets for the targets in reach, with a ✓ where the selection would capture and keep.

        In a very large fight only the nearest are judged, so as not to slow a click.
        """
        controls = self.controls
        reach = reach.difference(controls.territory)  # those are always in reach
        lit = [n for n in self.drawn if n in reach]
        judged = controls.mode == "send" and len(lit) * len(controls.selected) <= MOST_PREVIEWS
        first, work = self.cells[controls.selected[0]], 0
        for cell in sorted(lit, key=lambda n: self.cells[n].distance(first)):
            is_judged = judged and work < MOST_WORK // 2 and not controls.owns(cell)
            preview = controls.preview(cell) if is_judged else None
            work += preview.work if preview else 0
            self._bracket(cell, "✓›" if preview and preview.good else "‹›", self.palette.accent)

    def _badge(self, cell: int, char: str) -> None:
        drawn = self.drawn.get(cell)
        if drawn and len(drawn.labels) == Detail.DISC:
            column = drawn.column + (len(drawn.labels[-1][1]) + 1) // 2
            self.write(column, drawn.row + 1, char, drawn.ink, drawn.colour)
        elif drawn and self.detail > Detail.LETTER:
            self.write(drawn.sides[1], drawn.row, char, drawn.colour)

    def _walls(self) -> None:
        """A walled cell's count would make it look like easy prey."""
        for cell in self.drawn if self.detail > Detail.LETTER else ():
            if (defense := self.cells[cell].defense) > STOUTEST:
                self._label(cell, f"wall {short_count(defense)}")

    def _label(self, cell: int, text: str) -> None:
        if spot := self.free_spot(len(text), self._around(cell, len(text)), self.taken):
            self.write(*spot, text, self.palette.muted, self.palette.ground)

    def _urgency(self, threat: Threat) -> tuple[bool, bool, bool]:
        """The most urgent have the first pick of the room."""
        neutral = self.cells[threat.cell].colour == NEUTRAL
        return not self.controls.owns(threat.cell), neutral, not threat.fall

    def _threat(self, threat: Threat) -> None:
        """`!b42 3t`: it falls to 42 of Blue's in 3 ticks. `✓`: to the player. `?`: it may."""
        drawn, controls, palette = self.drawn.get(threat.cell), self.controls, self.palette
        alarm = threat.fall is not None and controls.owns(threat.cell)
        if drawn is None or (self.detail == Detail.LETTER and not alarm):
            return
        fate = ""
        if threat.fall:
            fate = "?" if threat.is_open else "✓" if threat.fall.colour == controls.colour else "!"
        coming = letter_of(threat.colour).lower() + short_count(threat.viruses).removeprefix("0")
        ground = palette.alarm if alarm else blend(palette.ground, palette.muted, 0.18)
        ink = text_on(ground) if alarm else colour_of(threat.colour, palette)
        for text in (f"{fate}{coming} {threat.ticks}t", f"{fate}{threat.ticks}t"):
            if spot := self.free_spot(len(text), self._around(threat.cell, len(text)), self.taken):
                self.write(*spot, text, ink, ground)
                self.tags |= {(spot[0] + n, spot[1]): threat.cell for n in range(len(text))}
                break
        if alarm and threat.cell != controls.pointed and threat.cell not in controls.selected:
            self._bracket(threat.cell, "!!", palette.alarm)

    def _around(self, cell: int, width: int) -> list[Spot]:
        """Where a tag may go: hard against the cell's own text, and off other cells if it can."""
        drawn = self.drawn[cell]
        middle, (left, right) = drawn.column - width // 2, drawn.sides
        rows = drawn.row + drawn.labels[0][0] - 1, drawn.row + drawn.labels[-1][0] + 1
        stacked = [(middle + shift, row) for shift in (0, -1, 1, -2, 2, -3, 3) for row in rows]

        def on_another(spot: Spot) -> bool:
            return any(self._bodies.get((spot[0] + n, spot[1]), cell) != cell for n in range(width))

        beside = (right + 2, drawn.row), (left - width - 1, drawn.row)
        return sorted([*stacked, *beside], key=on_another)

    @cached_property
    def _bodies(self) -> dict[Spot, int]:
        return {
            (drawn.column + across, drawn.row + down): cell
            for cell, drawn in self.drawn.items()
            for across, down in drawn.shape
        }

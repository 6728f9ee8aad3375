"""The map that is being edited: it passes clicks and keys to `Controls`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from textual import events
from textual.geometry import Offset
from textual.message import Message

from vwtui.errors import UserError
from vwtui.ui.keys import bindings
from vwtui.ui.virus.editor.controls import Controls
from vwtui.ui.virus.editor.draft_map import DraftMap
from vwtui.ui.widgets.map_view import MapView

VIRUSES_A_PRESS = 5


class Sheet(DraftMap):
    SLIP = Offset(1, 0)  # a cell must be able to move by one row
    BINDINGS = bindings("sheet")

    @dataclass
    class Worked(Message):
        """Something may have changed."""

        refusal: UserError | None = None

    def __init__(self, controls: Controls) -> None:
        super().__init__(controls)
        self._grip: complex | None = None
        """From the mouse to the cell that it drags."""

    @contextmanager
    def working(self, *, interrupting: bool = False) -> Iterator[None]:
        """`interrupting` first puts down whatever is being carried."""
        refusal = None
        try:
            if interrupting:
                self.controls.stop()
            yield
        except UserError as error:
            refusal = error
        if self._grip is None:  # the map keeps still under a drag
            self.follow_cursor()
        self.redraw()  # now, since the next click is looked up in what is drawn
        self.post_message(self.Worked(refusal))

    def action_step(self, across: int, up: int) -> None:
        with self.working():
            self.controls.step(complex(across, up))

    def action_press(self) -> None:
        with self.working():
            self.controls.press()

    def action_next(self, step: int) -> None:
        with self.working():
            self.controls.point_at_next(step)

    def action_delete(self) -> None:
        with self.working(interrupting=True):
            self.controls.delete()

    def action_copy(self) -> None:
        with self.working(interrupting=True):
            self.controls.pick_up_copy()

    def action_team(self) -> None:
        with self.working(interrupting=True):
            draft = self.controls.draft
            teams = [None, *draft.possible_teams]
            now = draft.cells[self.controls.chosen].get("colour")
            self.controls.change(
                colour=teams[(teams.index(now) + 1) % len(teams) if now in teams else 1]
            )

    def action_viruses(self, sign: int) -> None:
        with self.working(interrupting=True):
            cell = self.controls.draft.build(self.controls.chosen)
            self.controls.change(viruses=max(0, cell.viruses + sign * VIRUSES_A_PRESS))

    def action_fine(self) -> None:
        with self.working():
            self.controls.fine = not self.controls.fine

    def on_map_view_clicked(self, event: MapView.Clicked) -> None:
        with self.working():
            if self._grip is None:
                self.controls.click(self.cell_at(event.at), self.point_at(event.at))
            else:  # a drag that came back to its start
                self._grip = None
                self.controls.cancel()

    def on_map_view_right_clicked(self, event: MapView.RightClicked) -> None:
        controls = self.controls
        with self.working():
            if controls.mode != "point":
                controls.cancel()
                return
            controls.select(self.cell_at(event.at))
            if controls.selected is not None:
                controls.delete()

    def on_map_view_hovered(self, event: MapView.Hovered) -> None:
        if event.at is not None and self.controls.mode != "point":
            with self.working():
                self.controls.point_at(self.point_at(event.at))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self.call_next(self._follow_drag)  # once `MapView` has had the event

    def _follow_drag(self) -> None:
        if self.drag:
            self._drag(*self.drag)

    def on_map_view_dragged(self, event: MapView.Dragged) -> None:
        self._drag(event.start, event.end)
        if self._grip is not None:
            with self.working(interrupting=True):
                self._grip = None
        elif event.start.get_distance_to(event.end) < 2:
            self.on_map_view_clicked(self.Clicked(event.start, adding=False))

    def _drag(self, start: Offset, end: Offset) -> None:
        controls = self.controls
        if self._grip is None and (cell := self.cell_at(start)) is not None:
            controls.stop()
            controls.select(cell)
            controls.pick_up()
            self._grip = controls.cursor - self.point_at(start)
        if self._grip is not None:
            with self.working():
                controls.point_at(self.point_at(end) + self._grip)

"""The Virus Wars board: it passes clicks and keys to `Controls`, and shows what comes of them."""

from pathlib import Path
from typing import ClassVar

from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content

from vwtui import checks
from vwtui.game import Json
from vwtui.games.virus.battle import Battle
from vwtui.games.virus.hints import DEEDS, Deed, Scene, choose_hint
from vwtui.games.virus.mission import Mission
from vwtui.match.setup import Setup
from vwtui.text import printable
from vwtui.ui.virus import scores
from vwtui.ui.virus.controls import Controls, Reply
from vwtui.ui.virus.field import Field
from vwtui.ui.virus.mission_bar import MissionBar
from vwtui.ui.virus.panels import EventLog, Inspector, MoodButton, MoodPanel
from vwtui.ui.widgets.board import Board
from vwtui.ui.widgets.map_view import MapView

DEED_TICKS = 6
"""How long a mission's hints answer to what the player did last."""


class VirusBoard(Board[Battle]):
    DEFAULT_CSS = Path(__file__).with_suffix(".tcss").read_text(encoding="utf-8")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "select_next(1)", "Next cell", show=False),
        Binding("shift+tab", "select_next(-1)", "Previous cell", show=False),
        Binding("left", "point(-1, 0)", "Left", show=False),
        Binding("right", "point(1, 0)", "Right", show=False),
        Binding("up", "point(0, 1)", "Up", show=False),
        Binding("down", "point(0, -1)", "Down", show=False),
        Binding("n", "next_target(1)", "Next target", show=False),
        Binding("p", "next_target(-1)", "Previous target", show=False),
        Binding("enter", "pick", "Select or send", show=False),
        Binding("a", "select_all", "Select all", show=False),
        Binding("v", "toggle_selected", "Add to the selection", show=False),
        Binding("g", "begin_move", "Move", show=False),
        Binding("l", "begin_supply", "Lay a supply line", show=False),
        Binding("c", "cut_lines", "Cancel supply lines", show=False),
        Binding("1", "mood('Busy')", "Busy", show=False),
        Binding("2", "mood('Angry')", "Angry", show=False),
        Binding("3", "mood('Stoic')", "Stoic", show=False),
        Binding("escape", "cancel", "Cancel", show=False),
    ]

    def __init__(self, game: Battle, setup: Setup, seat: int | None) -> None:
        super().__init__(game, setup, seat)
        self.controls = Controls(game, None if seat is None else game.seats[seat])
        self.field = Field(self.controls)
        self.inspector, self.moods, self.events = Inspector(), MoodPanel(), EventLog()
        mission = Mission.played_with(setup.settings)
        self.mission_bar = None if mission is None else MissionBar(mission, coaching=seat == 0)
        self._deed: Deed | None = None
        self._done_at = 0

    def compose(self) -> ComposeResult:
        if self.mission_bar is not None:
            yield self.mission_bar
        yield self.field
        with Vertical(classes="side"):
            yield self.inspector
            if self.seat is not None:
                yield self.moods
            yield self.events

    def show(self) -> None:
        controls = self.controls
        controls.battle = self.game
        controls.drop_lost_cells()
        if self.mission_bar is not None:
            self._show_mission(self.mission_bar)
        self.field.redraw()
        self.inspector.inspect(controls, self.palette)
        self.moods.offer(controls)
        self.events.tell(controls, self.palette)
        self.advise(controls.advice())

    def _show_mission(self, bar: MissionBar) -> None:
        if self.game.tick >= self._done_at + DEED_TICKS:
            self._deed = None
        hint = None
        if self.seat == 0 and self.game.outcome is None:
            scene = Scene(self.game, self.controls.selected, self._deed)
            hint = choose_hint(bar.mission.hints, scene)
        self.controls.hinted = hint.point if hint else None
        bar.tell(self.game, hint)

    def standing(self, width: int) -> Content:
        names = list(self.game.seats)
        if self.setup.person is None:  # between bots, say which is which
            bots = zip(names, self.setup.names, strict=True)
            names = [f"{team[0]}:{printable(bot)[:12]}" for team, bot in bots]
        return scores.standing(self.game, names, self.seat or 0, self.palette, width)

    def summary(self) -> Content:
        return scores.summary(self.game, self.setup.names, self.seat or 0, self.palette)

    def remember(self) -> Json:
        camera, selected = self.field.camera.remember(), list(self.controls.selected)
        return {"camera": camera, "selected": selected, "deed": self._deed}

    def restore(self, state: Json) -> None:
        self.field.camera.restore(state["camera"])
        last = len(self.game.cells) - 1
        cells = (checks.integer(cell, "a cell", 0, last) for cell in state["selected"])
        self.controls.select(list(dict.fromkeys(cells)))
        self._deed = next((deed for deed in DEEDS if deed == state.get("deed")), None)
        self._done_at = self.game.tick

    def _answer(self, reply: Reply) -> None:
        if self.game.outcome and reply.orders:
            reply = Reply()
        self.note_reply(reply.words, reply.tone)
        if reply.deed or reply.orders:
            self._deed, self._done_at = reply.deed, self.game.tick
        self.give(reply.orders)

    def _follow_cursor(self, reply: Reply) -> None:
        if self.controls.pointed is not None:
            cell = self.game.cells[self.controls.pointed]
            self.field.camera.reveal(cell.x, cell.y)
        self._answer(reply)

    def on_map_view_clicked(self, event: MapView.Clicked) -> None:
        controls = self.controls
        cell = controls.pointed = self.field.cell_at(event.at)
        if event.adding:
            self._answer(controls.toggle(cell))
        else:
            self._answer(controls.pick(cell, self.field.camera.to_world(*event.at)))

    def on_map_view_right_clicked(self, event: MapView.RightClicked) -> None:
        self.controls.pointed = self.field.cell_at(event.at)
        self._answer(self.controls.cancel() or Reply())

    def on_map_view_dragged(self, event: MapView.Dragged) -> None:
        """From your cell to another lays a supply line; any other drag is a box."""
        controls = self.controls
        source, target = self.field.cell_at(event.start), self.field.cell_at(event.end)
        if source is not None and source == target:  # a click that slid across a big cell
            self.on_map_view_clicked(MapView.Clicked(event.start, adding=False))
        elif source is not None and target is not None and controls.owns(source):
            if source not in controls.selected:
                controls.select([source])
            self._answer(controls.supply(target))
        else:
            self._answer(controls.select(self.field.cells_in(event.start, event.end)))

    def on_map_view_hovered(self, event: MapView.Hovered) -> None:
        cell = None if event.at is None else self.field.cell_at(event.at)
        if cell != self.controls.pointed and event.at is not None:
            self.controls.pointed = cell
            self.show()

    def on_mood_button_pressed(self, event: MoodButton.Pressed) -> None:
        self.action_mood(event.mood)

    def action_select_next(self, step: int) -> None:
        self._follow_cursor(self.controls.select_next(step))

    def action_point(self, across: int, up: int) -> None:
        controls, camera = self.controls, self.field.camera
        if controls.mode == "move":
            row = 2 / camera.scale
            controls.aim = controls.aim[0] + across * row, controls.aim[1] + up * row
            camera.reveal(*controls.aim)
            self._answer(Reply())
        else:
            controls.point_toward(across, up)
            self._follow_cursor(Reply())

    def action_next_target(self, step: int) -> None:
        self._follow_cursor(self.controls.point_at_next_target(step))

    def action_pick(self) -> None:
        controls = self.controls
        if controls.pointed is None and controls.mode != "move":
            self._answer(Reply("Point at a cell first: Tab, n, or the arrow keys.", "bad"))
        else:
            self._answer(controls.pick(controls.pointed, controls.aim))

    def action_select_all(self) -> None:
        self._answer(self.controls.select(self.controls.mine))

    def action_toggle_selected(self) -> None:
        self._answer(self.controls.toggle(self.controls.pointed))

    def action_begin_move(self) -> None:
        self._answer(self.controls.begin_move())

    def action_begin_supply(self) -> None:
        self._answer(self.controls.begin_supply())

    def action_cut_lines(self) -> None:
        self._answer(self.controls.cut_lines())

    def action_mood(self, mood: str) -> None:
        self._answer(self.controls.set_mood(mood))

    def action_cancel(self) -> None:
        reply = self.controls.cancel()
        if reply is None:
            raise SkipAction  # with nothing to cancel, Escape is the screen's
        self._answer(reply)


BOARD = VirusBoard

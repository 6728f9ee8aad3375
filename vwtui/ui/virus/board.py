"""The Virus Wars board: it passes clicks and keys to `Controls`, and shows what comes of them."""

import math

from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalGroup
from textual.content import Content
from textual.geometry import Offset

from vwtui import checks
from vwtui.game import Json
from vwtui.games.virus.analysis.hints import ACTIONS, Action, Situation, choose_hint
from vwtui.games.virus.analysis.words import turned
from vwtui.games.virus.campaigns.mission import Mission
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.stats import Event
from vwtui.live.game import Player
from vwtui.match.setup import Setup
from vwtui.ui.keys import bindings, with_keys
from vwtui.ui.shape import shape
from vwtui.ui.virus import scores
from vwtui.ui.virus.controls import Amount, Controls, Reply
from vwtui.ui.virus.field import Field
from vwtui.ui.virus.looks import colour_of
from vwtui.ui.virus.panels import EventLog, Inspector, MoodPanel, advice, describe, notable_events
from vwtui.ui.virus.rivals import names_of, styled_rivals
from vwtui.ui.virus.tools import tools_for
from vwtui.ui.widgets.board import Board, next_in
from vwtui.ui.widgets.map_view import MapView
from vwtui.ui.widgets.readout import Panel, Readout
from vwtui.ui.widgets.toolbar import Toolbar

ACTION_TICKS = 6
"""How long a mission's hints remember the player's last action."""
READABLE_CELLS = 40
"""On a map with more, the view closes in on a cell that it is asked to show."""
EVENTS_FROM_ROWS = 19
"""In a shorter side panel, the inspector and the moods leave no room for the events."""


class VirusBoard(Board[Battle]):
    DEFAULT_CSS = """
    VirusBoard {
        &.-folded .side {
            display: none;
        }

        #bars {
            dock: top;
        }

        #rope {
            height: 1;
            padding: 0 1;
            background: $surface;
        }

        Toolbar {
            dock: bottom;
            height: 1;
            background: $surface;
        }

        Inspector {
            height: 100fr;
            max-height: 10;
        }

        MoodPanel {
            height: 7;
        }

        #rival {
            height: 10;
        }

        MoodButton {
            height: 2;
            color: $text-muted;

            &.-ready {
                color: $foreground;
                background: $primary 18%;
            }
        }

        EventLog {
            height: 1fr;
        }
    }

    MissionBar {
        layout: grid;
        grid-size: 2;
        grid-columns: 1fr 21;
        grid-rows: 1 2;
        background: $surface;

        Readout, Static {
            height: 100%;
            padding: 0 1;
        }

        #stars {
            text-align: right;
        }

        #coach {
            column-span: 2;
            text-style: bold;
            background: $primary 25%;

            &.-reply {
                background: $warning 25%;
            }
        }
    }
    """
    BINDINGS = bindings("virus")
    FITS_NARROW = True

    def __init__(self, game: Battle, setup: Setup, player: Player | None) -> None:
        super().__init__(game, setup, player)
        seat = self.seat
        self.controls = Controls(game, None if seat is None else game.seats[seat])
        self.field, self.toolbar = Field(self.controls), Toolbar()
        self.inspector, self.moods, self.events = Inspector("Inspector"), MoodPanel(), EventLog()
        mission = Mission.played_with(setup.settings)
        self.mission_bar = scores.MissionBar(mission, coaching=seat == 0) if mission else None
        self.rope = Readout(id="rope") if scores.has_tug_of_war(game) else None
        self.card, self._rivals = Panel("Your rival", id="rival"), styled_rivals(setup)
        self._names = names_of(setup, in_mission=mission is not None)
        is_new = seat is not None and game.tick == 0
        self._introduced = min(self._rivals, default=None) if is_new else None
        """The seat whose card lies over the moods and the events, until the player next acts."""
        self._marked: Event | None = None
        self._action: Action | None = None
        """What the player last did, for a mission's hints. It was at the tick `_done_at`."""
        self._done_at = 0

    def compose(self) -> ComposeResult:
        if bars := [bar for bar in (self.mission_bar, self.rope) if bar is not None]:
            yield VerticalGroup(*bars, id="bars")
        yield self.field
        yield self.toolbar
        with Vertical(classes="side"):
            yield from (self.inspector, self.card)
            if self.seat is not None:
                yield self.moods
            yield self.events

    def show(self) -> None:
        controls = self.controls
        controls.catch_up(self.game)
        controls.numbered = self.numbered
        controls.marked = self._marked and self._marked.target
        if self.mission_bar is not None:
            self._show_mission(self.mission_bar)
        if self.rope is not None:
            width = self.app.size.width - 2
            self.rope.show(scores.tug_of_war(self.game, self.seat or 0, self.palette, width))
        field, field.clock = self.field, self.clock
        field.redraw()
        if not field.folded:
            self._show_side_panel()
        panel = {"folded": field.folded, "cramped": field.is_cramped}
        can_undo = self.player is not None and self.player.can_take_back
        tools = tools_for(controls, can_undo=can_undo, has_rival=bool(self._rivals), **panel)
        self.toolbar.offer(tools)
        words, tone = advice(controls, **panel)
        self.advise(with_keys(words), tone)

    def _show_side_panel(self) -> None:
        controls, rival, window = self.controls, self._introduced, shape()
        self.inspector.inspect(controls, self.palette)
        self.moods.offer(controls)
        rows = self.field.size.height + 1 - window.target_rows
        has_room = self.seat is None or (rows >= EVENTS_FROM_ROWS and not window.is_narrow)
        listed = notable_events(self.game) if has_room else []
        self.set_class(rival is not None, "-introducing")
        self.card.display, self.moods.display = rival is not None, rival is None
        self.events.display = rival is None and bool(listed)
        if rival is not None:
            colour = colour_of(self.game.seats[rival], self.palette)
            self.card.show(*self._rivals[rival].introduction(colour))
        self.events.show_events(listed, controls, self._marked, self.palette)

    def _show_mission(self, bar: scores.MissionBar) -> None:
        if self.game.tick >= self._done_at + ACTION_TICKS:
            self._action = None
        hint = None
        if self.seat == 0 and self.game.outcome is None:
            situation = Situation(self.game, self.controls.selected, self._action)
            hint = choose_hint(bar.mission.hints, situation)
        self.controls.hinted = hint.point if hint else None
        bar.show_progress(self.game, hint)

    def standing(self, width: int) -> Content:
        return scores.standing(self.game, self._names, self.seat or 0, self.palette, width)

    def summary(self) -> Content:
        return scores.summary(self.game, self._names, self.seat or 0, self.palette)

    def as_shown(self, words: str) -> str:
        """Words about places on the map, such as "on the left", for the way it is turned."""
        return turned(words) if self.field.is_turned else words

    def pose(self) -> None:
        super().pose()
        self.toolbar.display = self.inspector.display = False
        self.events.retitle("Events")

    def remember(self) -> Json:
        return {
            "camera": self.field.camera.remember(),
            "selected": list(self.controls.selected),
            "deed": self._action,
            "folded": self.field.folded,
        }

    def restore(self, state: Json) -> None:
        self.fold(state.get("folded") is True)
        self.field.camera.restore(state["camera"])
        last = len(self.game.cells) - 1
        cells = (checks.integer(cell, "a cell", 0, last) for cell in state["selected"])
        self.controls.select(list(dict.fromkeys(cells)))
        self._action = next((action for action in ACTIONS if action == state.get("deed")), None)
        self._done_at = self.game.tick

    def fold(self, folded: bool) -> None:
        self.field.folded = folded
        self.set_class(folded, "-folded")

    def look_at(self, number: int) -> None:
        """Point at a cell, from near enough to read it."""
        self.controls.pointed, cell, camera = number, self.game.cells[number], self.field.camera
        if (crowding := len(self.game.cells) / READABLE_CELLS) > 1:
            camera.zoom_by(math.sqrt(2 * crowding) / camera.zoom)
        if camera.zoom > 1:
            camera.look_at(cell.x, cell.y)
        self.show()

    def _answer(self, reply: Reply, marked: Event | None = None) -> None:
        self._marked, self._introduced = marked, None
        if self.game.outcome and reply.orders:
            reply = Reply()
        if reply.action or reply.orders:
            self._action, self._done_at = reply.action, self.game.tick
        self.answer(reply)

    def _follow_cursor(self, reply: Reply) -> None:
        if self.controls.pointed is not None:
            cell = self.game.cells[self.controls.pointed]
            self.field.camera.reveal(cell.x, cell.y)
        self._answer(reply)

    async def on_toolbar_pressed(self, event: Toolbar.Pressed) -> None:
        event.stop()
        await self.run_action(event.action)

    def on_map_view_clicked(self, event: MapView.Clicked) -> None:
        self._click(event.at, adding=event.adding)

    def _click(self, at: Offset, *, adding: bool) -> None:
        controls = self.controls
        cell = controls.pointed = self.field.cell_at(at)
        if adding:
            half = None if controls.owns(cell) else controls.send_half(cell)
            self._answer(half or controls.toggle(cell))
        elif self.field.is_alarm_at(at) and not controls.selected:
            self._answer(controls.defend(cell))
        else:
            self._answer(controls.pick(cell, self.field.camera.to_world(*at)))

    def on_map_view_right_clicked(self, event: MapView.RightClicked) -> None:
        controls = self.controls
        cell = controls.pointed = self.field.cell_at(event.at)
        half = None if cell in controls.selected else controls.send_half(cell)
        self._answer(half or controls.cancel() or Reply())

    def on_map_view_dragged(self, event: MapView.Dragged) -> None:
        """From your cell to another lays a supply line; any other drag is a box."""
        controls = self.controls
        source, target = self.field.cell_at(event.start), self.field.cell_at(event.end)
        if source is not None and source == target:  # a click that slid across a big cell
            self._click(event.start, adding=False)
        elif source is not None and target is not None and controls.owns(source):
            if source not in controls.selected:
                controls.select([source])
            self._answer(controls.supply(target))
        else:
            self._answer(controls.select(self.field.cells_in(event.start, event.end)))

    def on_map_view_hovered(self, event: MapView.Hovered) -> None:
        # With a selection, a click on a stream is one on the ground, and must preview no send.
        find = self.field.cell_at if self.controls.selected else self.field.pointed_at
        if event.at is not None and (cell := find(event.at)) != self.controls.pointed:
            self.controls.pointed, self._marked = cell, None
            self.show()

    def on_event_log_pointed(self, message: EventLog.Pointed) -> None:
        if message.event and message.clicked:
            self._point_out(message.event)
        elif message.event != self._marked:
            self._marked = message.event
            self.show()

    def _point_out(self, event: Event) -> None:
        cell = self.game.cells[event.target]
        self.controls.pointed = cell.id
        self.field.camera.reveal(cell.x, cell.y)
        words = "".join(describe(event, self.controls))
        self._answer(Reply(f"At tick {event.tick}, here: {words}."), event)

    def action_next_event(self) -> None:
        """Point out the events one by one, from the newest back."""
        if events := notable_events(self.game):
            self._point_out(next_in(events, self._marked, -1))

    def action_fold(self) -> None:
        self.fold(not self.field.folded)
        self.call_after_refresh(self.show)

    def action_introduce(self) -> None:
        """Show the card of each different rival in turn, and then none."""
        if not self._rivals:
            self._answer(Reply("Nobody in this game plays in a style."))
            return
        bots = {self.setup.entrants[seat].bot: seat for seat in reversed(self._rivals)}
        shown = None if self.field.folded else self._introduced
        self._introduced = next_in([*sorted(bots.values()), None], shown, 1)
        self.fold(False)
        self.call_after_refresh(self.show)

    def action_amount(self, amount: Amount) -> None:
        self._answer(self.controls.toggle_amount(amount))

    def action_undo(self) -> None:
        if self.player and self.player.can_take_back:
            self.player.take_back()
            self._action = None
            self._answer(Reply("The order is taken back."))
        elif len(self.setup.people) > 1:
            self._answer(Reply("In a game with a friend, an order stands.", "bad"))
        elif self.seat is not None:
            words = "Nothing to undo. A paused order can be taken back until the next tick."
            self._answer(Reply(words, "bad"))

    def action_defend(self) -> None:
        self._follow_cursor(self.controls.defend())

    def action_select_next(self, step: int) -> None:
        self._follow_cursor(self.controls.select_next(step))

    def action_point(self, across: int, up: int) -> None:
        controls, camera = self.controls, self.field.camera
        if controls.mode == "move":
            x, y = camera.step_of(2 * across, -up)
            controls.aim = controls.aim[0] + x, controls.aim[1] + y
            camera.reveal(*controls.aim)
            self._answer(Reply())
        else:
            controls.point_toward(*camera.along_world(across, up))
            self._follow_cursor(Reply())

    def action_next_target(self, step: int) -> None:
        self._follow_cursor(self.controls.point_at_next_target(step))

    def action_pick(self) -> None:
        controls = self.controls
        controls.catch_up(self.game)  # the game may have moved on since it was drawn
        if controls.pointed is None and controls.mode != "move":
            ways = "{virus.next_cell}, {virus.next_target}, or {virus.arrows:the arrow keys}"
            self._answer(Reply(f"Point at a cell first: {with_keys(ways)}.", "bad"))
        else:
            self._answer(controls.pick(controls.pointed, controls.aim))

    def action_select_all(self) -> None:
        if shape().by_touch:  # the finger has left the last cell, so nothing is being aimed at
            self.controls.pointed = None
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
        self._answer(self.controls.choose_mood(mood))

    def action_deselect(self) -> None:
        self.controls.amount = "all"
        self._answer(self.controls.select([]))

    def action_cancel(self) -> None:
        reply = self.controls.cancel()
        if reply is None:
            raise SkipAction  # with nothing to cancel, Escape is the screen's
        self._answer(reply)


BOARD = VirusBoard

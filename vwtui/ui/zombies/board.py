"""The Zombies board: it passes clicks and keys to `Controls`, and shows what comes of them."""

from pathlib import Path
from typing import ClassVar

from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content

from vwtui import checks
from vwtui.game import Json
from vwtui.games.zombies.contest import Contest
from vwtui.games.zombies.orders import Steer
from vwtui.games.zombies.pieces import Move
from vwtui.match.setup import Setup
from vwtui.ui.widgets.board import Board
from vwtui.ui.widgets.map_view import MapView
from vwtui.ui.zombies import panels
from vwtui.ui.zombies.controls import Controls, Reply
from vwtui.ui.zombies.field import Field, Overview
from vwtui.ui.zombies.lens import CLOSE, SCALES, WHOLE
from vwtui.ui.zombies.looks import Looks, looks_of

ROOMY = (120, 40)
"""The least size of board that has room for the overview."""

_STEP_KEYS = {
    Move.NORTH: "up,8",
    Move.SOUTH: "down,2",
    Move.WEST: "left,4",
    Move.EAST: "right,6",
    Move.NORTHWEST: "u,7",
    Move.NORTHEAST: "i,9",
    Move.SOUTHWEST: "j,1",
    Move.SOUTHEAST: "k,3",
    Move.STAY: "w,5",
}


class ZombieBoard(Board[Contest]):
    REPLY_SECONDS = 2
    DEFAULT_CSS = Path(__file__).with_suffix(".tcss").read_text(encoding="utf-8")
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(keys, f"go({move.name!r})", move.name.capitalize(), show=False)
            for move, keys in _STEP_KEYS.items()
        ),
        Binding("tab", "follow_next(1)", "Next player", show=False),
        Binding("shift+tab", "follow_next(-1)", "Previous player", show=False),
        Binding("n", "next(1)", "Next target or team", show=False),
        Binding("p", "next(-1)", "Previous target or team", show=False),
        Binding("enter", "act", "Shoot or follow", show=False),
        Binding("f", "track", "Back to the followed player", show=False),
        Binding("a", "toggle_steering", "Let the bot steer", show=False),
        Binding("escape", "cancel", "Cancel", show=False),
    ]

    def __init__(self, game: Contest, setup: Setup, seat: int | None) -> None:
        super().__init__(game, setup, seat)
        self.controls = Controls(game, seat, setup.person)
        self.field = Field(self.controls)
        self.overview, self.chart = Overview(self.field), panels.Chart(self.controls)
        self.inspector, self.standings = panels.Inspector(), panels.Standings()
        self._shown_tick = game.tick

    @property
    def looks(self) -> Looks:
        return looks_of(self.game.seats, self.controls.own, self.palette)

    def compose(self) -> ComposeResult:
        yield self.field
        with Vertical(classes="side"):
            yield from (self.overview, self.inspector, self.standings, self.chart)

    def on_resize(self) -> None:
        self.set_class(self.size.width >= ROOMY[0] and self.size.height >= ROOMY[1], "-roomy")
        self.call_after_refresh(self.show)

    def show(self) -> None:
        controls, tick = self.controls, self.game.tick
        if news := controls.update(self.game):
            self.note_reply(news.words, news.tone)
        if tick != self._shown_tick:
            self._shown_tick = tick
            if self.seat not in self.game.committed and (orders := controls.walk_on().orders):
                self.give(orders)  # which shows the board
                return
        for view in (self.field, self.overview, self.chart):
            view.redraw()
        self.inspector.inspect(controls, self.looks)
        self.standings.rank(controls, self.looks)
        advice = controls.advice()
        self.advise(advice.words, advice.tone)

    def standing(self, width: int) -> Content:
        return panels.standing(self.controls, self.looks, width)

    def summary(self) -> Content:
        return panels.summary(self.game, self.seat, self.looks)

    def remember(self) -> Json:
        field = self.field
        return {
            "zoom": field.lens.zoom,
            "centre": field.lens.centre and list(field.lens.centre),
            "tracking": field.tracking,
            "followed": self.controls.followed,
        }

    def restore(self, state: Json) -> None:
        lens, controls = self.field.lens, self.controls
        if state["followed"] is not None:
            square = self.game.board.find(checks.integer(state["followed"], "followed"))
            if square is not None and controls.may_follow(square):
                controls.follow(square)
        if state["centre"]:
            x, y = (checks.number(value, "centre", 0, lens.size) for value in state["centre"])
            lens.centre = x, y
        zoom = checks.number(state["zoom"], "zoom")
        lens.zoom = zoom if zoom in (CLOSE, *SCALES) else WHOLE
        self.field.tracking = checks.flag(state["tracking"], "tracking")

    def _answer(self, reply: Reply) -> None:
        self.note_reply(reply.words, reply.tone)
        only_steers = all(isinstance(order, Steer) for order in reply.orders[:1])
        self.give(reply.orders, takes_turn=not only_steers)

    def _close_in(self, reply: Reply) -> None:
        if self.controls.followed is not None:
            self.field.track()
        self._answer(reply)

    def _pick(self, square: int) -> None:
        controls = self.controls
        if controls.may_follow(square):
            controls.pointed = None
            self._close_in(controls.pick(square))
        elif self.field.lens.has_tiles:
            self._answer(controls.pick(square))
        else:  # from afar a click is too coarse to be an order
            self.field.look_at(square)
            self.show()

    def on_map_view_clicked(self, event: MapView.Clicked) -> None:
        square = self.field.square_at(event.at)
        if square is not None and event.adding and self.controls.plays:
            self._answer(self.controls.shoot(square))
        elif square is not None:
            self._pick(square)

    def on_map_view_right_clicked(self, event: MapView.RightClicked) -> None:
        self.controls.pointed = self.field.square_at(event.at)
        self._answer(self.controls.halt())

    def on_map_view_dragged(self, event: MapView.Dragged) -> None:
        self.field.pan(*(event.start - event.end))

    def on_map_view_hovered(self, event: MapView.Hovered) -> None:
        if (square := self.field.square_at(event.at)) != self.controls.pointed:
            self.controls.pointed = square
            self.show()

    def on_field_moved(self) -> None:
        self.show()

    def on_overview_picked(self, event: Overview.Picked) -> None:
        self.field.look_at(event.square)
        self.show()

    def on_standings_picked(self, event: panels.Standings.Picked) -> None:
        if not self.controls.plays:
            self._close_in(self.controls.follow_team(event.seat))

    def action_go(self, name: str) -> None:
        controls, lens, move = self.controls, self.field.lens, Move[name]
        if controls.plays:
            self._close_in(controls.walk(move))
            return
        # An onlooker's keys move a cursor, by as many squares as one character holds.
        stride = max(1, round(2 / lens.scale))
        start = controls.pointed if controls.pointed is not None else controls.square
        x, y = divmod(start, lens.size) if start is not None else lens.middle
        square = self.game.board.torus.square(int(x) + stride * move.x, int(y) + stride * move.y)
        controls.pointed = square
        if lens.place(square) is None:
            self.field.tracking = False
            lens.look_at(square)
        self.show()

    def action_follow_next(self, step: int) -> None:
        self.controls.pointed = None
        self._close_in(self.controls.follow_next(step))

    def action_next(self, step: int) -> None:
        controls = self.controls
        controls.pointed = None
        self._close_in((controls.aim_next if controls.plays else controls.follow_next_team)(step))

    def action_act(self) -> None:
        controls = self.controls
        if controls.plays:
            self._close_in(controls.shoot(controls.aim()))
        elif controls.pointed is not None:
            self._pick(controls.pointed)

    def action_track(self) -> None:
        self._close_in(self.controls.follow_next(0))

    def action_toggle_steering(self) -> None:
        if self.controls.plays:
            self._answer(self.controls.toggle_steering())

    def action_cancel(self) -> None:
        controls = self.controls
        if (controls.pointed, controls.target, controls.destination) == (None, None, None):
            raise SkipAction  # with nothing to cancel, Escape is the screen's
        controls.pointed = None
        self._answer(controls.halt())


BOARD = ZombieBoard

"""The Zombies board: it passes clicks and keys to `Controls`, and shows what comes of them."""

from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from vwtui import checks
from vwtui.game import Json
from vwtui.games.zombies.contest import Contest
from vwtui.games.zombies.orders import Steer
from vwtui.games.zombies.pieces import Move
from vwtui.live.game import Player
from vwtui.match.setup import Setup
from vwtui.ui.keys import bindings
from vwtui.ui.shape import shape
from vwtui.ui.widgets.board import Board, Reply
from vwtui.ui.widgets.map_view import MapView
from vwtui.ui.zombies import panels
from vwtui.ui.zombies.camera import CLOSE, SCALES, WHOLE
from vwtui.ui.zombies.controls import Controls
from vwtui.ui.zombies.grid_map import GridMap, Overview
from vwtui.ui.zombies.painter import Looks, looks_of
from vwtui.ui.zombies.panels import EventLog

ROOMY = (120, 40)
"""The least size of board that has room for the overview."""
LEAST_ROWS_WITH_CHART = 28


class ZombieBoard(Board[Contest]):
    REPLY_SECONDS = 2
    DEFAULT_CSS = """
    ZombieBoard {
        Overview {
            display: none;
            height: 17;
        }

        Inspector {
            height: 5;
        }

        Standings, EventLog {
            height: 1fr;
        }

        Chart {
            height: 7;
        }

        &.-roomy Overview {
            display: block;
        }

        &.-roomy Chart {
            height: 9;
        }
    }
    """
    BINDINGS = bindings("zombies")

    def __init__(self, game: Contest, setup: Setup, player: Player | None) -> None:
        super().__init__(game, setup, player)
        self.controls = Controls(game, self.seat, setup.person)
        self.map = GridMap(self.controls)
        self.overview, self.chart = Overview(self.map), panels.Chart(self.controls)
        self.inspector, self.standings = panels.Inspector("Inspector"), panels.Standings()
        self.events = EventLog(self.controls)
        self._shown_tick = game.tick

    @property
    def looks(self) -> Looks:
        return looks_of(self.game.seats, self.controls.own, self.palette)

    def compose(self) -> ComposeResult:
        yield self.map
        with Vertical(classes="side"):
            yield from (self.overview, self.inspector, self.standings, self.events, self.chart)

    def on_resize(self) -> None:
        self.set_class(self.size.width >= ROOMY[0] and self.size.height >= ROOMY[1], "-roomy")
        self.standings.styles.max_height = shape().target_rows * len(self.game.seats) + 1
        self.chart.display = self.size.height >= LEAST_ROWS_WITH_CHART

    def show(self) -> None:
        controls, tick = self.controls, self.game.tick
        if news := controls.catch_up(self.game):
            self.note_reply(news.words, news.tone)
        if tick != self._shown_tick:
            self._shown_tick = tick
            if self.seat not in self.game.committed and (orders := controls.walk_on().orders):
                self.give(orders)  # which shows the board
                return
        for view in (self.map, self.overview, self.chart):
            view.redraw()
        self.inspector.inspect(controls, self.looks)
        self.standings.rank(controls, self.looks)
        self.events.list_events(self.looks)
        advice = controls.advice()
        self.advise(advice.words, advice.tone)

    def standing(self, width: int) -> Content:
        return panels.standing(self.controls, self.looks, width)

    def summary(self) -> Content:
        return panels.summary(self.game, self.seat, self.looks)

    def pose(self) -> None:
        super().pose()
        self.inspector.display = self.overview.display = False

    def remember(self) -> Json:
        return {
            "zoom": self.map.camera.zoom,
            "centre": self.map.camera.centre and list(self.map.camera.centre),
            "tracking": self.map.tracking,
            "followed": self.controls.followed,
            "events": self.events.remember(),
        }

    def restore(self, state: Json) -> None:
        camera, controls = self.map.camera, self.controls
        if state["followed"] is not None:
            square = self.game.board.find(checks.integer(state["followed"], "followed"))
            if square is not None and controls.may_follow(square):
                controls.follow(square)
        if state["centre"]:
            x, y = (checks.number(value, "centre", 0, camera.size) for value in state["centre"])
            camera.centre = x, y
        zoom = checks.number(state["zoom"], "zoom")
        camera.zoom = zoom if zoom in (CLOSE, *SCALES) else WHOLE
        self.map.tracking = checks.flag(state["tracking"], "tracking")
        self.events.restore(state.get("events", []))

    def _answer(self, reply: Reply) -> None:
        only_steers = all(isinstance(order, Steer) for order in reply.orders)
        self.answer(reply, takes_turn=not only_steers)

    def _close_in(self, reply: Reply) -> None:
        """Answer, and bring the followed player back to the middle of the map."""
        if self.controls.followed is not None:
            self.map.track()
        self._answer(reply)

    def _pick(self, square: int) -> None:
        controls = self.controls
        if controls.may_follow(square):
            controls.pointed = None
            self._close_in(controls.pick(square))
        elif self.map.camera.has_tiles:
            self._answer(controls.pick(square))
        else:  # from afar a click is too coarse to be an order
            self.map.look_at(square)
            self.show()

    def on_map_view_clicked(self, event: MapView.Clicked) -> None:
        square = self.map.square_at(event.at)
        if square is not None and event.adding and self.controls.plays:
            self._answer(self.controls.shoot(square))
        elif square is not None:
            self._pick(square)

    def on_map_view_right_clicked(self, event: MapView.RightClicked) -> None:
        self.controls.pointed = self.map.square_at(event.at)
        self._answer(self.controls.halt())

    def on_map_view_dragged(self, event: MapView.Dragged) -> None:
        self.map.pan(*(event.start - event.end))

    def on_map_view_hovered(self, event: MapView.Hovered) -> None:
        if (square := self.map.square_at(event.at)) != self.controls.pointed:
            self.controls.pointed = square
            self.show()

    def on_grid_map_moved(self) -> None:
        self.show()

    def on_overview_picked(self, event: Overview.Picked) -> None:
        self.map.look_at(event.square)
        self.show()

    def on_standings_picked(self, event: panels.Standings.Picked) -> None:
        if not self.controls.plays:
            self._close_in(self.controls.follow_team(event.seat))

    def action_corner(self, move: str) -> None:
        if self.seat is None:
            raise SkipAction  # a replay has its own use for these keys
        self.action_go(move)

    def action_go(self, name: str) -> None:
        controls, camera, move = self.controls, self.map.camera, Move[name]
        if controls.plays:
            self._close_in(controls.walk(move))
            return
        # An onlooker's keys move a cursor, by as many squares as one character holds.
        stride = max(1, round(2 / camera.scale))
        start = controls.pointed if controls.pointed is not None else controls.square
        x, y = divmod(start, camera.size) if start is not None else camera.middle
        square = self.game.board.torus.square(int(x) + stride * move.x, int(y) + stride * move.y)
        controls.pointed = square
        if camera.place(square) is None:
            self.map.tracking = False
            camera.look_at(square)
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

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "toggle_steering" or self.controls.plays  # in a replay, `b` takes over

    def action_toggle_steering(self) -> None:
        self._answer(self.controls.toggle_steering())

    def action_cancel(self) -> None:
        controls = self.controls
        if (controls.pointed, controls.target, controls.destination) == (None, None, None):
            raise SkipAction  # with nothing to cancel, Escape is the screen's
        controls.pointed = None
        self._answer(controls.halt())


BOARD = ZombieBoard

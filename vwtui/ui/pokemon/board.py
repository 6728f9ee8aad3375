"""The Pokémon board: it passes clicks and keys to `Controls`, and shows what comes of them."""

from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from vwtui import checks
from vwtui.game import Json
from vwtui.games.pokemon.chase import Chase
from vwtui.games.pokemon.view import Agent
from vwtui.live.game import Player
from vwtui.match.setup import Setup
from vwtui.text import printable
from vwtui.ui.keys import bindings
from vwtui.ui.pokemon import panels
from vwtui.ui.pokemon.controls import Controls
from vwtui.ui.pokemon.graph_map import GraphMap
from vwtui.ui.widgets.board import Board, Reply
from vwtui.ui.widgets.map_view import MapView

LEAST_EVENT_ROWS, LEAST_ROWS_FOR_BOTH = 3, 14


class PokemonBoard(Board[Chase]):
    REPLY_SECONDS = 1.5
    DEFAULT_CSS = """
    PokemonBoard RaceChart, PokemonBoard EventLog {
        height: 1fr;
        max-height: 24;
    }
    """
    BINDINGS = bindings("pokemon")

    def __init__(self, game: Chase, setup: Setup, player: Player | None) -> None:
        super().__init__(game, setup, player)
        self.controls = Controls(game, self.seat)
        self.map = GraphMap(self.controls)
        title = f"Stage {game.stage.number} {printable(str(setup.settings.get('map', '')))}"
        self._panels = (
            panels.StagePanel(title.strip()),
            panels.AgentPanel("Agents"),
            panels.PokemonPanel("Pokémon"),
        )
        self._events, self._chart = panels.EventLog("Events"), panels.RaceChart(self.controls)
        pokemons = max(game.stage.pokemons, len(self.controls.view.pokemons))
        rows = 2 + min(len(game.seats), panels.RIVALS_SHOWN), game.stage.agents, pokemons
        for panel, count in zip(self._panels, rows, strict=True):
            panel.styles.height = count + 1
        self._panel_rows = sum(rows) + len(rows)

    def compose(self) -> ComposeResult:
        yield self.map
        with Vertical(classes="side"):
            yield from self._panels
            yield from (self._events, self._chart)

    def on_resize(self) -> None:
        spare = self.size.height - self._panel_rows
        self._events.display = spare >= LEAST_EVENT_ROWS
        self._chart.display = spare >= LEAST_ROWS_FOR_BOTH

    def show(self) -> None:
        self.controls.catch_up(self.game)
        self.map.redraw()
        self._chart.redraw()
        for panel in (*self._panels, self._events):
            panel.describe(self.controls, self.palette)
        self.advise(self.controls.advice())

    def standing(self, width: int) -> Content:
        return panels.standing(self.game, self.controls.shown, self.palette)

    def summary(self) -> Content:
        return panels.summary(self.game, self.seat or 0, self.palette)

    def remember(self) -> Json:
        return {
            "camera": self.map.camera.remember(),
            "selected": self.controls.selected,
            "keys": self.controls.remember_keys(),
        }

    def restore(self, state: Json) -> None:
        self.map.camera.restore(state["camera"])
        self.controls.selected = checks.integer(state["selected"], "the agent")
        self.controls.restore_keys(checks.string(state.get("keys", ""), "the keys"))

    @property
    def _current(self) -> Controls:
        """The controls, updated first: the game may have advanced since the last frame."""
        self.controls.catch_up(self.game)
        return self.controls

    def _answer(self, reply: Reply | None = None) -> None:
        if reply and reply.orders:
            self.controls.pointed = None
        self.answer(reply or Reply())

    def _follow_cursor(self) -> None:
        if self.controls.pointed is not None:
            self.map.reveal(self.controls.place_of(self.controls.pointed))
        self._answer()

    def on_map_view_clicked(self, event: MapView.Clicked) -> None:
        controls, thing = self._current, self.map.thing_at(event.at)
        if not controls.in_command:
            controls.pointed = self.map.target_at(event.at)
            self._answer()
        elif isinstance(thing, Agent) and thing.id != controls.agent.id:
            controls.selected = thing.id
            self._answer()
        else:
            self._answer(controls.send(self.map.target_at(event.at), afterwards=event.adding))

    def on_map_view_right_clicked(self) -> None:
        self._answer(self._current.halt())

    def on_map_view_dragged(self, event: MapView.Dragged) -> None:
        controls, thing = self._current, self.map.thing_at(event.start)
        target = self.map.target_at(event.end)
        if not isinstance(thing, Agent):  # a click that slid counts where it ended
            self._answer(controls.send(target))
            return
        controls.selected = thing.id
        self._answer(controls.send(target) if controls.view.started else controls.place(target))

    def on_map_view_hovered(self, event: MapView.Hovered) -> None:
        target = None if event.at is None else self.map.target_at(event.at)
        if target != self.controls.pointed:
            self.controls.pointed = target
            self._answer()

    def action_select_next(self, step: int) -> None:
        if agents := self.controls.view.agents:
            self.controls.selected = (self.controls.selected + step) % len(agents)
            self.map.reveal(self.controls.agent.pos)
        self._answer()

    def action_point(self, across: int, up: int) -> None:
        self.controls.pointed = self.map.target_toward(across, up)
        self._follow_cursor()

    def action_next_pokemon(self, step: int) -> None:
        self._current.point_at_next(step)
        self._follow_cursor()

    def action_send(self, afterwards: bool) -> None:
        self._answer(self._current.send(self.controls.pointed, afterwards=afterwards))

    def action_catch(self, key: str) -> None:
        if self.seat is None:
            raise SkipAction  # a replay has its own use for some of these keys
        controls = self._current
        for pokemon in controls.view.pokemons:
            if controls.key_of(pokemon) == key.lower():
                self._answer(controls.send(pokemon, afterwards=key.isupper()))

    def action_place(self) -> None:
        self._answer(self._current.place(self.controls.pointed))

    def action_next_world(self) -> None:
        self.controls.show_next_world()
        self._answer()

    def action_cancel(self) -> None:
        if self.controls.pointed is not None:
            self.controls.pointed = None
            self._answer()
        elif reply := self._current.halt():
            self._answer(reply)
        else:
            raise SkipAction  # with nothing to cancel, Escape is the screen's


BOARD = PokemonBoard

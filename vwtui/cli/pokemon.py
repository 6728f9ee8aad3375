"""`vwtui pokemon`: the course's server, a client for it, and the table of stages."""

import sys
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import asdict
from functools import partial
from importlib import import_module

import click

from vwtui.bots.entrants import resolve_entrants
from vwtui.cli.common import (
    bot_limits,
    json_option,
    limit_options,
    print_json,
    print_result,
    print_table,
    seed_option,
    tell,
    watch_option,
)
from vwtui.cli.outputs import check_outputs, save_named
from vwtui.cli.signals import signals_as_ctrl_c
from vwtui.cli.terminal import require_terminal, run_app
from vwtui.game import Entrant
from vwtui.games.pokemon.chase import Chase
from vwtui.games.pokemon.definition import RULES
from vwtui.games.pokemon.setup import DEFAULT_BOT, MAPS_HELP
from vwtui.games.pokemon.stages import STAGES
from vwtui.match.setup import Setup
from vwtui.net.pokemon.client import BotClient
from vwtui.net.pokemon.connection import Connection
from vwtui.net.pokemon.grading import Result, play_stage
from vwtui.net.pokemon.line_socket import HOST, PORT, WallClock, address
from vwtui.net.pokemon.served_game import ServedGame, served_setup
from vwtui.net.pokemon.server import listen, serve
from vwtui.text import counted

maps_option = click.option("--maps", metavar="DIR", help=MAPS_HELP)
bot_option = click.option(
    "--bot",
    default=DEFAULT_BOT,
    show_default=True,
    metavar="BOT",
    help="A built-in name, a Python file or exec:COMMAND.",
)


class Reporter:
    """Prints a socket game's messages. With `--watch` it shows the game, and prints them after."""

    def __init__(self, watching: bool, as_json: bool) -> None:
        if watching:
            require_terminal(as_json)
        self._as_json = as_json
        self._watching = watching
        self._on_screen = False
        self._news: list[str] = []

    def tell(self, message: object) -> None:
        self._news.append(str(message))
        if not self._on_screen:
            tell(message)

    def follow(
        self, turns: Generator[None, None, None], game: Callable[[], Chase], setup: Setup, role: str
    ) -> None:
        if not self._watching:
            with closing(turns):
                deque(turns, maxlen=0)
            return
        from vwtui.ui.pokemon.watch import SocketThread, WatchScreen

        told, self._on_screen = len(self._news), True
        try:
            with SocketThread(turns, game) as thread:
                screen = partial(WatchScreen, thread, setup, role, self._news)
                run_app(lambda app: app.push_screen(screen()), self._as_json)
        finally:
            self._on_screen = False
            for message in self._news[told:]:
                tell(message)


@click.group()
def pokemon() -> None:
    """The Pokémon course's server, a client for it, and the table of stages."""


@pokemon.command()
@maps_option
@seed_option
@bot_option
@limit_options
@json_option
def stages(maps: str | None, seed: int | None, bot: str, as_json: bool) -> None:
    """Play all 16 stages on a simulated clock."""
    setups = [
        Setup.for_bots(RULES.name, seed, {"stage": stage, "maps": maps}, [bot])
        for stage in range(STAGES)
    ]
    check_outputs(setups[0], {"maps": maps})
    _tell_maps(setups)
    with signals_as_ctrl_c():
        results = [play_stage(setup, bot_limits(), tell) for setup in setups]
    if as_json:
        print_json([asdict(result) for result in results])
        return
    rows = [(result.stage, result.grade, result.moves) for result in results]
    total = "total", sum(r.grade for r in results), sum(r.moves for r in results)
    print_table(("stage", "grade", "moves"), [*rows, total])


def _tell_maps(setups: list[Setup]) -> None:
    stages_of: dict[str | None, list[int]] = {}
    for setup in setups:
        stages_of.setdefault(RULES.notice(setup.settings), []).append(setup.settings["stage"])
    for notice, numbers in stages_of.items():
        tell(notice if len(stages_of) == 1 else f"Stages {str(numbers)[1:-1]}: {notice}")


@pokemon.command()
@click.option("--host", default=HOST, show_default=True, help="The server's address.")
@click.option("--port", type=click.IntRange(1, 65_535), default=PORT, show_default=True)
@bot_option
@watch_option
@limit_options
@json_option
def connect(host: str, port: int, bot: str, watch: bool, as_json: bool) -> None:
    """Play a bot on any server that speaks the course's protocol."""
    reporter = Reporter(watch, as_json)
    (entrant,) = resolve_entrants(RULES, [Entrant("", bot)])
    check_outputs(Setup(RULES.name, 0, {}, (entrant,)), {})
    with signals_as_ctrl_c(), closing(Connection.to(host, port, WallClock())) as server:
        client = BotClient(server, entrant, bot_limits(), reporter.tell)
        with client.match:
            reporter.tell(f"Playing stage {client.result.stage} on {address(host, port)}.")
            reporter.follow(client.play(), lambda: client.chase, client.match.setup, "client")
    _print_result(client.result, as_json)


@pokemon.command("serve")
@click.argument("stage", type=click.IntRange(0, STAGES - 1))
@click.option("--host", "interface", default=HOST, show_default=True, help="Where to listen.")
@click.option(
    "--port",
    type=click.IntRange(0, 65_535),
    default=PORT,
    show_default=True,
    help="0 takes any free port.",
)
@maps_option
@seed_option
@click.option("--save", "name", metavar="NAME", help="The name of the game's save.")
@watch_option
@json_option
def serve_stage(
    stage: int,
    interface: str,
    port: int,
    maps: str | None,
    seed: int | None,
    name: str | None,
    watch: bool,
    as_json: bool,
) -> None:
    """Stand in for the course's server, for one game of STAGE (0 to 15)."""
    reporter, setup = Reporter(watch, as_json), served_setup(stage, maps, seed)
    game = ServedGame(setup, WallClock(), reporter.tell, save_named(setup, name))
    # The save is written by another thread, which must not keep a reply waiting.
    import_module("vwtui.store.writer")
    sys.setswitchinterval(0.0005)
    with signals_as_ctrl_c(), listen(interface, port) as listener:
        reporter.tell(RULES.notice(setup.settings))
        reporter.tell(f"Stage {stage}: listening on {address(*listener.getsockname()[:2])}")
        reporter.follow(serve(listener, game), lambda: game.chase, setup, "server")
    _print_result(Result.of(game.chase), as_json)


def _print_result(result: Result, as_json: bool) -> None:
    line = f"Stage {result.stage}: grade {result.grade:,}, {counted(result.moves, 'move')}"
    print_result(as_json, asdict(result), line)

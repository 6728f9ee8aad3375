"""`vwtui pokemon`: the course's server, a client for it, and the table of stages."""

import sys
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import asdict
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

import click

from vwtui.bots.entrants import resolve_entrants
from vwtui.cli.options import bot_limits, json_option, limit_options, seed_option, watch_option
from vwtui.cli.outputs import check_outputs, save_named
from vwtui.cli.printing import print_json, print_result, print_table, tell
from vwtui.cli.signals import run_until_told_to_end, signals_as_ctrl_c
from vwtui.cli.terminal import require_terminal, run_app
from vwtui.game import Entrant
from vwtui.games.pokemon.chase import Chase, Result
from vwtui.games.pokemon.definition import DEFAULT_BOT, MAPS_HELP, RULES
from vwtui.games.pokemon.world import STAGES
from vwtui.match.runner import Match
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup
from vwtui.net.connections import bind
from vwtui.net.pokemon.client import dial, joined
from vwtui.net.pokemon.protocol import HOST, PORT, WallClock, address
from vwtui.net.pokemon.server import ServedGame, serve, served_setup
from vwtui.text import counted

if TYPE_CHECKING:
    from vwtui.ui.pokemon.watch import Watcher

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
        self._watcher: Watcher | None = None
        self._news: list[str] = []

    def tell(self, message: object) -> None:
        self._news.append(str(message))
        if not self._watcher:
            tell(message)

    def run(self, job: Coroutine[Any, Any, Result], role: str) -> None:
        """Run a job that calls `follow`, and print its result."""
        result = self._watch(job, role) if self._watching else run_until_told_to_end(job)
        line = f"Stage {result.stage}: grade {result.grade:,}, {counted(result.moves, 'move')}"
        print_result(self._as_json, asdict(result), line)

    async def follow(
        self, play: Callable[[], Awaitable[None]], game: Callable[[], Chase], setup: Setup
    ) -> None:
        await (self._watcher.follow(play, game, setup) if self._watcher else play())

    def _watch(self, job: Coroutine[Any, Any, Result], role: str) -> Result:
        from vwtui.ui.pokemon.watch import Watcher

        told, self._watcher = len(self._news), Watcher(job, role, self._news)
        try:
            run_app(self._watcher.open, self._as_json)
        finally:
            for message in self._news[told:]:
                tell(message)
        return self._watcher.result()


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


def play_stage(setup: Setup, limits: Limits, report: Callable[[str], None]) -> Result:
    """Grade one bot on one stage, on a simulated clock."""
    stage = setup.settings["stage"]
    with Match(setup, limits=limits, on_fault=lambda f: report(f"Stage {stage}: {f}")) as match:
        match.play()
    return cast(Chase, match.game).result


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
    reporter, limits = Reporter(watch, as_json), bot_limits()
    (entrant,) = resolve_entrants(RULES, [Entrant("", bot)])
    check_outputs(Setup(RULES.name, 0, {}, (entrant,)), {})

    async def play() -> Result:
        async with joined(connection, WallClock(), entrant, limits, reporter.tell) as client:
            reporter.tell(f"Playing stage {client.result.stage} on {address(host, port)}.")
            await reporter.follow(client.play, lambda: client.chase, client.match.setup)
        return client.result

    with dial(host, port) as connection:
        reporter.run(play(), "client")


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

    async def play() -> Result:
        await reporter.follow(partial(serve, listener, game), lambda: game.chase, setup)
        return game.chase.result

    with bind(interface, port) as listener:
        reporter.tell(RULES.notice(setup.settings))
        reporter.tell(f"Stage {stage}: listening on {address(*listener.getsockname()[:2])}")
        reporter.run(play(), "server")

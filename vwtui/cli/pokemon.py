"""`vwtui pokemon`: the course's server, a client for it, and the table of stages."""

from collections import deque
from collections.abc import Generator
from contextlib import closing
from dataclasses import asdict

import click

from vwtui.cli.common import (
    bot_limits,
    database_path,
    json_option,
    limit_options,
    print_json,
    print_table,
    seed_option,
    tell,
)
from vwtui.cli.signals import endings_interrupt
from vwtui.cli.terminal import claim_name, require_terminal, run_app
from vwtui.course.client import Client
from vwtui.course.grading import Result, play_stage
from vwtui.course.host import Host, served_setup
from vwtui.course.link import Link
from vwtui.course.recording import recorded
from vwtui.course.server import listen, serve
from vwtui.course.wire import HOST, PORT, Clock, address
from vwtui.game import Entrant
from vwtui.games.pokemon.rules import RULES
from vwtui.games.pokemon.setup import DEFAULT_BOT, MAPS_HELP
from vwtui.games.pokemon.stages import STAGES
from vwtui.match.entrants import resolve_entrants
from vwtui.match.runner import Match
from vwtui.match.setup import Setup
from vwtui.text import counted
from vwtui.ui.session import new_save

maps_option = click.option("--maps", metavar="DIR", help=MAPS_HELP)
watch_option = click.option("--watch", is_flag=True, help="Show the game as it is played.")
bot_option = click.option(
    "--bot",
    default=DEFAULT_BOT,
    show_default=True,
    metavar="BOT",
    help="A built-in name, a Python file or exec:COMMAND.",
)


class Audience:
    """Follows a game on a socket: in lines of text, or on a screen that holds those lines back."""

    def __init__(self, watching: bool) -> None:
        if watching:
            require_terminal()
        self._watching = watching
        self._on_screen = False
        self._news: list[str] = []

    def tell(self, message: object) -> None:
        self._news.append(str(message))
        if not self._on_screen:
            tell(message)

    def follow(self, game: Generator[None, None, None], match: Match, role: str) -> None:
        if not self._watching:
            with closing(game):
                deque(game, maxlen=0)
            return
        from vwtui.ui.pokemon.live import LiveScreen, in_background

        told, self._on_screen = len(self._news), True
        try:
            with in_background(game) as playing:
                run_app(database_path(), LiveScreen.opening(match, role, playing, self._news))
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
    _tell_maps(setups)
    with endings_interrupt():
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
    audience = Audience(watch)
    (entrant,) = resolve_entrants(RULES, [Entrant("", bot)])
    with endings_interrupt(), closing(Link.to(host, port, Clock())) as link:
        client = Client(link, entrant, bot_limits(), audience.tell)
        with client.match:
            audience.tell(f"Playing stage {client.result.stage} on {address(host, port)}.")
            audience.follow(client.play(), client.match, "client")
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
    audience, setup, clock = Audience(watch), served_setup(stage, maps, seed), Clock()
    host, database = Host(setup, clock), database_path()
    writer = new_save(database, setup, name, replace=claim_name(database, name))
    with endings_interrupt(), listen(interface, port) as listener:
        audience.tell(RULES.notice(setup.settings))
        audience.tell(f"Stage {stage}: listening on {address(*listener.getsockname()[:2])}")
        serving = serve(listener, host, clock, audience.tell)
        audience.follow(recorded(serving, host, writer, audience.tell), host.match, "server")
    _print_result(Result.of(host.chase), as_json)


def _print_result(result: Result, as_json: bool) -> None:
    if as_json:
        print_json(asdict(result))
    else:
        click.echo(f"Stage {result.stage}: grade {result.grade:,}, {counted(result.moves, 'move')}")

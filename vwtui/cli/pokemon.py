"""`vwtui pokemon`: the course's server, a client for it, and the table of stages."""

from contextlib import closing
from dataclasses import asdict

import click

from vwtui.cli.common import (
    bot_limits,
    json_option,
    limit_options,
    print_json,
    print_table,
    seed_option,
    tell,
)
from vwtui.cli.signals import endings_interrupt
from vwtui.course.client import Client
from vwtui.course.grading import Result, play_stage
from vwtui.course.host import Host, served_setup
from vwtui.course.link import Link
from vwtui.course.server import listen, serve
from vwtui.course.wire import HOST, PORT, Clock, address
from vwtui.game import Entrant
from vwtui.games.pokemon.rules import RULES
from vwtui.games.pokemon.setup import DEFAULT_BOT, MAPS_HELP
from vwtui.games.pokemon.stages import STAGES
from vwtui.match.entrants import resolve_entrants
from vwtui.match.setup import Setup
from vwtui.text import counted

maps_option = click.option("--maps", metavar="DIR", help=MAPS_HELP)
bot_option = click.option(
    "--bot",
    default=DEFAULT_BOT,
    show_default=True,
    metavar="BOT",
    help="A built-in name, a Python file or exec:COMMAND.",
)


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
@limit_options
@json_option
def connect(host: str, port: int, bot: str, as_json: bool) -> None:
    """Play a bot on any server that speaks the course's protocol."""
    (entrant,) = resolve_entrants(RULES, [Entrant("", bot)])
    with endings_interrupt(), closing(Link.to(host, port, Clock())) as link:
        client = Client(link, entrant, bot_limits(), tell)
        with client.match:
            tell(f"Playing stage {client.result.stage} on {address(host, port)}.")
            for _ in client.play():
                pass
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
@json_option
def serve_stage(
    stage: int, interface: str, port: int, maps: str | None, seed: int | None, as_json: bool
) -> None:
    """Stand in for the course's server, for one game of STAGE (0 to 15)."""
    setup, clock = served_setup(stage, maps, seed), Clock()
    host = Host(setup, clock)
    with endings_interrupt(), listen(interface, port) as listener:
        tell(RULES.notice(setup.settings))
        tell(f"Stage {stage}: listening on {address(*listener.getsockname()[:2])}")
        with closing(serve(listener, host, clock, tell)) as serving:
            for _ in serving:
                pass
    _print_result(Result.of(host.chase), as_json)


def _print_result(result: Result, as_json: bool) -> None:
    if as_json:
        print_json(asdict(result))
    else:
        click.echo(f"Stage {result.stage}: grade {result.grade:,}, {counted(result.moves, 'move')}")

"""`vwtui match`: one game between bots."""

from typing import Any

import click

from vwtui.cli.common import (
    PerGame,
    bot_limits,
    game_options,
    json_option,
    limit_options,
    print_json,
    print_table,
    seed_option,
    tell,
)
from vwtui.cli.signals import endings_interrupt
from vwtui.game import AnyRules, Json
from vwtui.match.runner import Match
from vwtui.match.setup import Setup
from vwtui.text import counted, printable


def _command(rules: AnyRules) -> click.Command:
    @click.command(rules.name)
    @click.argument("bots", nargs=-1, required=not rules.default_field, metavar="BOT...")
    @seed_option
    @game_options(rules, person=False)
    @limit_options
    @json_option
    def command(bots: tuple[str, ...], seed: int | None, as_json: bool, **options: Any) -> None:
        """Play one game between bots.

        BOT is a built-in name, a Python file or exec:COMMAND, and NAME=BOT gives it a name.
        """
        setup = Setup.for_bots(rules.name, seed, options, bots)
        if notice := rules.notice(setup.settings):
            tell(notice)
        result = _play(setup)
        if as_json:
            print_json(result)
        else:
            _print_result(result)

    return command


def _play(setup: Setup) -> Json:
    limits = bot_limits()
    with endings_interrupt(), Match(setup, limits=limits, on_fault=tell) as game:
        while (result := game.result()) is None:
            game.play_turn()
    if limits.log_file is None and (writers := game.log_tails()):
        tell(f"To see all that {', '.join(writers)} printed, add: --bot-log -")
    return result


def _print_result(result: Json) -> None:
    verdict = "A draw" if result["winner"] is None else f"{result['winner']} wins"
    ticks = counted(result["ticks"], "tick")
    click.echo(printable(f"{verdict} after {ticks}: {result['reason']} (--seed {result['seed']})"))
    ranked = sorted(result["scores"].items(), key=lambda entry: -entry[1])
    rows = [(name, score, result["errors"][name]) for name, score in ranked]
    print_table(("bot", "score", "errors"), rows)


match = PerGame("match", _command, "Play one game between bots.")

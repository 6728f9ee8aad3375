"""`vwtui match`: one game between bots."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

import click

from vwtui.cli.common import (
    PerGame,
    bot_limits,
    database_path,
    game_options,
    json_option,
    limit_options,
    print_json,
    print_table,
    seed_option,
    tell,
)
from vwtui.cli.signals import endings_interrupt
from vwtui.cli.terminal import claim_name, require_terminal, run_session
from vwtui.game import AnyRules, Json
from vwtui.match.runner import Match
from vwtui.match.setup import Setup
from vwtui.store.autosave import Autosave
from vwtui.text import counted, printable, quoted

if TYPE_CHECKING:
    from vwtui.store.writer import SaveWriter


def _command(rules: AnyRules) -> click.Command:
    @click.command(rules.name)
    @click.argument("bots", nargs=-1, required=not rules.default_field, metavar="BOT...")
    @seed_option
    @click.option("--watch", is_flag=True, help="Show the game as it is played.")
    @click.option("--save", metavar="NAME", help="Keep the game under this name.")
    @game_options(rules, person=False)
    @limit_options
    @json_option
    def command(
        bots: tuple[str, ...],
        seed: int | None,
        watch: bool,
        save: str | None,
        as_json: bool,
        **options: Any,
    ) -> None:
        """Play one game between bots.

        BOT is a built-in name, a Python file or exec:COMMAND, and NAME=BOT gives it a name.
        """
        setup = Setup.for_bots(rules.name, seed, options, bots)
        if notice := rules.notice(setup.settings):
            tell(notice)
        result = _watch(setup, save) if watch else _play(setup, save)
        if as_json:
            print_json(result)
        elif result:
            _print_result(result)

    return command


def _writer(setup: Setup, name: str) -> Callable[[], "SaveWriter"]:
    """Refuses a bad name, and asks about one in use, before the game."""
    from vwtui.store.database import Database
    from vwtui.store.writer import SaveWriter

    path = database_path()
    writer = SaveWriter(Database(path), setup, name, replace=claim_name(path, name))
    return lambda: writer


def _watch(setup: Setup, name: str | None) -> Json | None:
    """The result, or None if the watcher left before the end."""
    from vwtui.ui.session import Session

    require_terminal()
    writer = None if name is None else _writer(setup, name)
    session = Session.begin(setup, writer, limits=bot_limits())
    run_session(database_path(), session, paused=False)
    return session.match.result()


def _play(setup: Setup, name: str | None) -> Json:
    limits = bot_limits()
    writer = None if name is None else _writer(setup, name)
    with (
        endings_interrupt(),
        Match(setup, limits=limits, on_fault=tell) as game,
        _saving(game, writer) if writer else nullcontext(lambda: None) as save_if_due,
    ):
        while (result := game.result()) is None:
            game.play_turn()
            save_if_due()
    if limits.log_file is None and (writers := game.log_tails()):
        tell(f"To see all that {', '.join(writers)} printed, add: --bot-log -")
    return result


@contextmanager
def _saving(game: Match, writer: Callable[[], "SaveWriter"]) -> Iterator[Callable[[], None]]:
    autosave = Autosave(game, writer)
    try:
        autosave.save().result()
        if autosave.error:  # better now than after a long game
            raise autosave.error
        yield autosave.save_if_due
    finally:
        autosave.close()
        tell(f"Saved as {quoted(autosave.name, 110)}.")


def _print_result(result: Json) -> None:
    verdict = "A draw" if result["winner"] is None else f"{result['winner']} wins"
    ticks = counted(result["ticks"], "tick")
    click.echo(printable(f"{verdict} after {ticks}: {result['reason']} (--seed {result['seed']})"))
    ranked = sorted(result["scores"].items(), key=lambda entry: -entry[1])
    rows = [(name, score, result["errors"][name]) for name, score in ranked]
    print_table(("bot", "score", "errors"), rows)


match = PerGame("match", _command, "Play one game between bots.")

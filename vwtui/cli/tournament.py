"""`vwtui tournament`: many games between bots, and their standings."""

from collections.abc import Callable, Generator
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from vwtui.cli import INTERRUPTED
from vwtui.cli.common import (
    PerGame,
    bot_limits,
    check_writable,
    game_options,
    json_option,
    limit_options,
    print_json,
    print_table,
    tell,
)
from vwtui.cli.progress import games_progress
from vwtui.cli.signals import endings_interrupt
from vwtui.errors import UserError
from vwtui.game import AnyRules
from vwtui.text import counted, printable
from vwtui.tournament import report
from vwtui.tournament.local import play_locally
from vwtui.tournament.plan import DEFAULT_GAMES, MAX_GAMES, Plan, games_help
from vwtui.tournament.record import Record
from vwtui.tournament.standings import Results

MAX_JOBS = 1_024


def _output_option(*names: str, help: str) -> Callable[[Any], Any]:
    return click.option(
        *names,
        type=click.Path(path_type=Path, readable=False),
        metavar="FILE",
        callback=lambda context, parameter, path: path and check_writable(path),
        help=help,
    )


def _command(rules: AnyRules) -> click.Command:
    @click.command(rules.name)
    @click.argument("bots", nargs=-1, required=not rules.default_field, metavar="BOT...")
    @click.option(
        "--games",
        type=click.IntRange(1, MAX_GAMES),
        default=DEFAULT_GAMES,
        show_default=True,
        metavar="N",
        help=games_help(rules),
    )
    @click.option("--seed", type=int, metavar="N", help="The same seed, the same standings.")
    @click.option(
        "--jobs", type=click.IntRange(1, MAX_JOBS), metavar="N", help="Games at once (all cores)."
    )
    @click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
    @game_options(rules, person=False)
    @limit_options
    @click.option("--list", "listed", is_flag=True, help="List each game, and how to replay it.")
    @_output_option("--csv", help="Write the standings as CSV.")
    @_output_option("--games-csv", help="Write every game as CSV.")
    @json_option
    def command(
        bots: tuple[str, ...],
        games: int,
        seed: int | None,
        jobs: int | None,
        scheduler: str | None,
        listed: bool,
        csv: Path | None,
        games_csv: Path | None,
        as_json: bool,
        log: Path | None = None,
        **options: Any,
    ) -> None:
        """Play many games between bots, and rank them. Ctrl+C prints the standings so far.

        BOT is a built-in name, a Python file or exec:COMMAND, and NAME=BOT gives it a name.
        """
        plan = Plan.make(rules.name, bots, games, seed, options, bot_limits())
        if notice := rules.notice(plan.setup.settings):
            tell(notice)
        results = Results(plan)
        stop = _collect(results, _spread(plan, jobs, scheduler), log)
        if isinstance(stop, UserError) and not results:
            raise stop
        try:  # the files first: after SIGHUP there is no terminal to print on
            for path, render in (csv, report.standings_csv), (games_csv, report.games_csv):
                if path and results:
                    _write(path, render(results), "w")
        finally:
            _print(results, as_json, listed)
        if stop:
            raise stop

    if rules.log_entry:
        _output_option("--log", help="Append each game in the contest's log format.")(command)
    return command


def _spread(plan: Plan, jobs: int | None, scheduler: str | None) -> Generator[Record, None, None]:
    if scheduler is None:
        return play_locally(plan, jobs)
    if not find_spec("distributed"):
        raise UserError("--scheduler needs Dask: install vwtui with its extra, 'vwtui[cluster]'")
    from vwtui.tournament.cluster import play_on_cluster

    return play_on_cluster(plan, scheduler)


def _collect(
    results: Results, records: Generator[Record, None, None], log: Path | None
) -> UserError | SystemExit | None:
    """Play the games. Returns what cut them short, to be raised once the standings are out."""
    plan, log_entry = results.plan, results.plan.setup.rules.log_entry
    try:
        with endings_interrupt(), games_progress(plan.total) as show_done, closing(records):
            for record in records:
                if faults := results.add(record):
                    tell("\n".join(map(str, faults)))
                    tell(f"To play that game again: {plan.command(record.fixture)}")
                if log and log_entry:
                    _write(log, log_entry(report.game_entry(plan, record)["scores"]), "a")
                show_done(len(results))
    except KeyboardInterrupt:
        return SystemExit(INTERRUPTED)
    except UserError as error:
        return error
    return None


def _write(path: Path, text: str, mode: str) -> None:
    try:
        with path.open(mode, encoding="utf-8", errors="replace", newline="") as file:
            file.write(text)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None


def _print(results: Results, as_json: bool, listed: bool) -> None:
    plan = results.plan
    if as_json:
        print_json(report.document(results))
        return
    if listed and results:
        games = [report.game_entry(plan, record) for record in results.records]
        rows = [(g["number"], g["winner"] or "(draw)", g["ticks"], g["command"]) for g in games]
        print_table(("game", "winner", "ticks", "to play it again"), rows)
        click.echo()
    played = counted(plan.total, "game")
    if len(results) < plan.total:
        played = f"Stopped after {len(results):,} of {played}"
    click.echo(printable(f"{played} (--seed {plan.setup.seed})"))
    if results:
        print_table(*report.standings_table(results))
    if results and len(plan.setup.entrants) > 1:
        click.echo(f"\n{report.head_to_head_caption(plan)}")
        print_table(*report.head_to_head_table(results))


tournament = PerGame("tournament", _command, "Play many games between bots, and rank them.")

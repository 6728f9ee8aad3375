"""`vwtui tournament`: many games between bots, and their standings."""

from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from vwtui.bots.entrants import as_typed
from vwtui.cli import INTERRUPTED
from vwtui.cli.options import (
    FILE,
    PerGame,
    allow_read_option,
    bot_limits,
    game_options,
    json_option,
    trust_option,
    typed_limits,
)
from vwtui.cli.outputs import check_outputs, output_option
from vwtui.cli.printing import confirmed, print_json, print_prose, progress_of, tell
from vwtui.cli.signals import signals_as_ctrl_c
from vwtui.cli.standings import print_games, print_standings
from vwtui.cli.submissions import admit, open_folders, with_consent
from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.game import AnyRules, Json
from vwtui.match.setup import Setup
from vwtui.text import counted
from vwtui.tournament import report
from vwtui.tournament.keep import RELEASE, Keep
from vwtui.tournament.plan import DEFAULT_GAMES, MAX_GAMES, Fixture, Plan, games_help
from vwtui.tournament.playing import Record, play_locally
from vwtui.tournament.standings import Results
from vwtui.writing import TextLog, write_whole

MAX_JOBS = 1_024
_NOT_KEPT = "A command runs a bot's file as it is by then. --keep DIR keeps the code that played."

Recorder = Callable[[Record], None]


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
    @allow_read_option
    @trust_option
    @click.option("--list", "listed", is_flag=True, help="List each game, and how to replay it.")
    @click.option(
        "--keep",
        "keep_in",
        type=FILE,
        metavar="DIR",
        help="Keep the games and the bots' code here, and play only games that it lacks.",
    )
    @click.option("--yes", is_flag=True, help="Play again, unasked, what another release kept.")
    @output_option("--html", help="Write the results as one web page.")
    @click.option("--prints", is_flag=True, help="Put the whole text of the bots' errors on it.")
    @output_option("--csv", help="Write the standings as CSV.")
    @output_option("--games-csv", help="Write every game as CSV.")
    @json_option
    def command(
        bots: tuple[str, ...],
        games: int,
        seed: int | None,
        jobs: int | None,
        scheduler: str | None,
        listed: bool,
        keep_in: Path | None,
        yes: bool,
        html: Path | None,
        prints: bool,
        csv: Path | None,
        games_csv: Path | None,
        as_json: bool,
        log: Path | None = None,
        **options: Any,
    ) -> None:
        """Play many games between bots, and rank them. Ctrl+C prints the standings so far.

        BOT is a built-in name, a Python file or exec:COMMAND, and NAME=BOT gives it a name.
        A folder of submissions enters each NAME.py or NAME/bot.py in it, under NAME.
        Outside bots run confined.
        """
        if prints and not html:
            raise click.UsageError("--prints needs --html")
        if yes and not keep_in:
            raise click.UsageError("--yes needs --keep")
        outputs = {"--csv": csv, "--games-csv": games_csv, "--html": html, "--log": log}
        with signals_as_ctrl_c(), ExitStack() as held:
            limits = bot_limits().confined_unless_trusted()
            keep = held.enter_context(closing(Keep(keep_in))) if keep_in else None
            if keep:
                seed, options = keep.settle(rules, seed, options)
                limits = keep.limits_as_before(limits, typed_limits())
                outputs = {"--keep": keep.games_file, **outputs}
            intake = open_folders(rules, bots, limits)
            check_outputs(Setup(rules.name, 0, {}, tuple(intake.entrants)), options, outputs)
            has_trial = bool(keep or intake.students)
            if intake.outside and (has_trial or not scheduler):  # a cluster's workers confine them
                limits = with_consent(limits)
            if has_trial:
                limits = admit(intake, options, limits, keep)
            playing, alone = list(map(as_typed, intake.entrants)), bool(keep) and rules.solo
            plan = Plan.make(rules.name, playing, games, seed, options, limits, alone)
            recorders: list[Recorder] = [partial(keep.add, plan)] if keep else []
            if log and rules.log_entry:
                recorders.append(_logger(plan, log, rules.log_entry))
            if notice := rules.notice(plan.setup.settings):
                tell(notice)
            results = Results(plan, intake.set_aside, intake.skipped)
            to_play, refusal = _go_on(results, keep, yes) if keep else (None, None)
            records = _play(plan, jobs, scheduler, to_play)
            stop = refusal or _collect(results, records, recorders, bool(keep))
        if isinstance(stop, UserError) and not results:
            raise stop
        with ExitStack() as each:  # in reverse: the files first, as SIGHUP leaves no terminal
            each.callback(_print, results, as_json, listed, bool(keep))
            each.callback(_write, html, partial(report.web_page, prints=prints), results)
            each.callback(_write, games_csv, report.games_csv, results)
            each.callback(_write, csv, report.standings_csv, results)
        if stop:
            raise stop

    if rules.log_entry:
        output_option("--log", help="Append each game in the contest's log format.")(command)
    return command


def _go_on(results: Results, keep: Keep, yes: bool) -> tuple[list[Fixture], UserError | None]:
    """Count the kept games of one release. Returns the rest, or why they are not to be played."""
    chosen, *others = keep.remainders(results.plan)
    refusal = None
    if chosen.played_elsewhere:
        other = min(others, key=lambda each: len(each.to_play))
        problem = (
            f"games of vwtui {other.release} and {RELEASE} are never mixed, so to go on, "
            f"{counted(chosen.played_elsewhere, 'kept game')} must be played again"
        )
        if not other.to_play:
            chosen = other
        elif not (yes or confirmed(problem, "Go on?")):
            chosen, refusal = other, UserError(f"{problem}. To agree, add --yes")
    for record in chosen.kept:
        results.add(record)
    if keep.damaged:
        tell(f"Passed over {counted(keep.damaged, 'kept game')} that cannot be read.")
    if chosen.outdated:
        tell(
            "A limit, --allow-read or --trust is not as it was, "
            f"so {counted(chosen.outdated, 'kept game')} must be played again."
        )
    if chosen.kept:
        when = "before" if chosen.release == RELEASE else f"vwtui {chosen.release}"
        kept = counted(len(chosen.kept), "game")
        tell(f"Kept from {when}: {kept}. Still to play: {len(chosen.to_play):,}.")
    return [] if refusal else chosen.to_play, refusal


def _play(
    plan: Plan, jobs: int | None, scheduler: str | None, fixtures: list[Fixture] | None
) -> Generator[Record, None, None]:
    if scheduler is None or fixtures == []:
        return play_locally(plan, jobs, fixtures)
    if not find_spec("distributed"):
        raise UserError(
            "--scheduler needs Dask: in vwtui's clone, run: uv tool install '.[cluster]'"
        )
    from vwtui.tournament.cluster import play_on_cluster

    return play_on_cluster(plan, scheduler, fixtures, jobs)


def _logger(plan: Plan, path: Path, log_entry: Callable[[Json], str]) -> Recorder:
    with naming(path):
        log = TextLog(path)

    def append(record: Record) -> None:
        with naming(path):
            log.append(log_entry(report.game_entry(plan, record)["scores"]))

    return append


def _collect(
    results: Results, records: Generator[Record, None, None], recorders: list[Recorder], kept: bool
) -> UserError | SystemExit | None:
    """Play the games. Returns what cut them short, to be raised once the standings are out."""
    plan, earlier = results.plan, len(results)
    warning = None if kept else _NOT_KEPT
    progress = progress_of(plan.total - earlier, "game", "Playing", "Played")
    try:
        with progress as show_done, closing(records):
            for record in records:
                if faults := results.add(record):
                    tell("\n".join(map(str, faults)))
                    tell(f"To play that game again: {plan.command(record.fixture)}")
                    if warning:
                        tell(warning)
                        warning = None
                for recorder in recorders:
                    recorder(record)
                show_done(len(results) - earlier)
    except KeyboardInterrupt:
        return SystemExit(INTERRUPTED)
    except UserError as error:
        return error
    return None


def _write(path: Path | None, render: Callable[[Results], str | bytes], results: Results) -> None:
    if path and results:
        data = render(results)
        with naming(path):
            write_whole(path, data.encode(errors="replace") if isinstance(data, str) else data)


def _print(results: Results, as_json: bool, listed: bool, kept: bool) -> None:
    if as_json:
        print_json(report.document(results))
        return
    if listed and results:
        print_games(results)
        if results.plan.setup.outside_bots and not kept:
            print_prose(_NOT_KEPT)
        click.echo()
    print_standings(results)


tournament = PerGame("tournament", _command, "Play many games between bots, and rank them.")

"""`vwtui match`: one game between bots."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from vwtui.bots.entrants import as_typed
from vwtui.bots.streams import terminal_restored
from vwtui.cli.options import (
    PerGame,
    allow_read_option,
    bot_limits,
    game_options,
    json_option,
    seed_option,
    trust_option,
    watch_option,
)
from vwtui.cli.outputs import check_outputs, output_option, save_named
from vwtui.cli.printing import print_json, print_table, tell
from vwtui.cli.signals import signals_as_ctrl_c
from vwtui.cli.submissions import open_folders, tell_set_aside, with_consent
from vwtui.cli.terminal import require_terminal, show_game
from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.game import AnyRules, Json
from vwtui.live import news
from vwtui.live.game import Client, LiveGame
from vwtui.match.journal import Trace
from vwtui.match.results import result_sections
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup
from vwtui.text import quoted
from vwtui.writing import plain_write_errors, replacing


def _command(rules: AnyRules) -> click.Command:
    @click.command(rules.name)
    @click.argument("bots", nargs=-1, required=not rules.default_field, metavar="BOT...")
    @seed_option
    @watch_option
    @click.option("--save", metavar="NAME", help="Keep the game under this name.")
    @output_option("--trace", help="Write every tick, as lines of JSON.")
    @click.option("--debug", is_flag=True, help="No time limits, and breakpoint() works.")
    @game_options(rules, person=False)
    @click.option("--confine", is_flag=True, help="Confine outside bots, as a tournament does.")
    @allow_read_option
    @trust_option
    @json_option
    def command(
        bots: tuple[str, ...],
        seed: int | None,
        watch: bool,
        save: str | None,
        trace: Path | None,
        debug: bool,
        confine: bool,
        as_json: bool,
        **options: Any,
    ) -> None:
        """Play one game between bots.

        BOT is a built-in name, a Python file or exec:COMMAND, and NAME=BOT gives it a name.
        A folder stands for the bots in it, which run confined.
        """
        playing, limits = _admit(rules, bots, replace(bot_limits(), debug=debug), confine)
        setup = Setup.for_bots(rules.name, seed, options, playing)
        if notice := rules.notice(setup.settings):
            tell(notice)
        check_outputs(setup, options, {"--trace": trace})
        if watch and debug:
            raise UserError("--debug and --watch both need the terminal; use --save, then replay")
        if watch:
            require_terminal(as_json)
        saving = None if save is None else save_named(setup, save)
        unsaved = None
        with _tracing(trace) as tracer, terminal_restored() if debug else nullcontext():
            on_tick = tracer.tick if tracer else None
            live = LiveGame(
                setup, saving, limits=limits, paused=False, real_time=watch, on_tick=on_tick
            )
            if tracer:
                tracer.begin(live.match)
            try:
                if watch:
                    show_game(live, as_json)
                else:
                    _play(live)
            except UserError as error:  # saving failed, but the result and trace are still good
                unsaved = error
            # The refused orders of a built-in bot are nothing that the user can mend.
            outside = [setup.names[seat] for seat in setup.outside_seats]
            print_match_result(live.match.result(), as_json, outside)
        if unsaved:
            raise unsaved

    return command


def _admit(
    rules: AnyRules, bots: Sequence[str], limits: Limits, confine: bool
) -> tuple[list[str], Limits]:
    if confine and limits.confine is False:
        raise click.UsageError("give either --confine or --trust")
    limits = replace(limits, confine=True) if confine else limits
    intake = open_folders(rules, bots, limits)
    if limits.readable and not (confine or intake.students):
        raise click.UsageError("--allow-read needs --confine, or a folder of students")
    if any(limits.rights(entrant).confined for entrant in intake.outside):
        limits = with_consent(limits)
    limits = intake.unpack(limits)
    tell_set_aside(intake)
    return list(map(as_typed, intake.entrants)), limits


@contextmanager
def _tracing(path: Path | None) -> Iterator[Trace | None]:
    if path is None:
        yield None
        return
    with ExitStack() as stack:
        with naming(path), plain_write_errors():
            tracer = Trace(stack.enter_context(replacing(path)))
        yield tracer
        with naming(path), plain_write_errors(), stack.pop_all():
            tracer.end()


class Console(Client):
    """The client of a game that has no screen: it prints what goes wrong."""

    def hear(self, item: news.News) -> None:
        if isinstance(item, news.BotFailed):
            tell(item.fault)
        elif isinstance(item, news.SaveFailed):
            tell(f"The game cannot be saved just now: {item.error}")


def _play(live: LiveGame) -> None:
    live.join(Console(), None)
    with signals_as_ctrl_c():
        try:
            live.play_to_end()
        finally:
            with naming("the game was not saved"):
                live.close()
            if live.autosave:
                tell(f"Saved as {quoted(live.autosave.name, 110)}.")
    limits = live.match.limits
    if not (limits.log_file or limits.debug) and (writers := live.match.log_tails()):
        tell(f"To see all that {', '.join(writers)} printed, add: --bot-log -")


def print_match_result(result: Json | None, as_json: bool, explained: Iterable[str] = ()) -> None:
    """`result` is None if the user quit `--watch` before the game ended."""
    if as_json:
        print_json(result)
    elif result:
        for number, (sentence, headings, rows) in enumerate(result_sections(result, explained)):
            click.echo("\n" * bool(number) + sentence)
            print_table(headings, rows)


match = PerGame("match", _command, "Play one game between bots.")

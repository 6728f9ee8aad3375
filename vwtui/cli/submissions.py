"""What the commands share for a class: opening its folders, and trying its bots."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import indent
from typing import Any, NamedTuple

from vwtui.bots.entrants import as_typed, resolve_entrants
from vwtui.cli.common import bot_limits, tell
from vwtui.cli.outputs import check_outputs
from vwtui.cli.progress import progress_of
from vwtui.cli.signals import signals_as_ctrl_c
from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.game import AnyRules, Entrant
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup
from vwtui.text import printable, shortened
from vwtui.tournament.keep import Keep
from vwtui.tournament.standings import SetAside
from vwtui.tournament.submissions.copies import Copies
from vwtui.tournament.submissions.folders import Intake, open_folders
from vwtui.tournament.submissions.named import copy_named
from vwtui.tournament.submissions.trial import Verdict, try_bots


class Field(NamedTuple):
    bots: Sequence[str]
    set_aside: list[SetAside]
    limits: Limits


def take_in(
    rules: AnyRules, bots: Sequence[str], keep: Copies | None = None, *, tell_problems: bool = True
) -> Intake:
    intake = open_folders(rules, bots, keep)
    if intake.skipped:
        names = ", ".join(path.name for path in intake.skipped)
        tell(f"Skipped, as no bot: {printable(shortened(names, 400))}")
    if tell_problems:
        _tell_set_aside(intake.set_aside, everyone=bool(bots) and not intake.bots)
    return intake


def tried(rules: AnyRules, options: Mapping[str, Any], bots: Sequence[Entrant]) -> list[Verdict]:
    verdicts = []
    with signals_as_ctrl_c(), progress_of(len(bots), "bot", "Checking", "Checked") as show_done:
        for verdict in try_bots(rules, options, bot_limits(), bots):
            verdicts.append(verdict)
            show_done(len(verdicts))
    return verdicts


def admit(
    rules: AnyRules,
    bots: Sequence[str],
    options: Mapping[str, Any],
    keep: Keep | None,
    outputs: Mapping[str, Path | None],
) -> Field:
    """A tournament's bots. Given a folder or `keep`, only those that pass a trial."""
    intake = take_in(rules, bots, keep.copies if keep else None)
    entrants = resolve_entrants(rules, [Entrant("", bot) for bot in intake.bots])
    kept = {"--keep": keep.games_file} if keep else {}
    check_outputs(Setup(rules.name, 0, {}, entrants), options, {**kept, **outputs})
    if not (intake.had_folders or keep):
        return Field(bots, [], bot_limits())
    if keep:
        entrants = tuple(e if e.bot in rules.bots else _kept(e, keep) for e in entrants)
    new = [e for e in entrants if e.bot not in rules.bots and not (keep and keep.has_seen_play(e))]
    verdicts = tried(rules, options, new)
    failed = {v.bot: str(v.problem) for v in verdicts if not v.can_play}
    set_aside = [SetAside(*each) for each in failed.items()]
    _tell_set_aside(set_aside, everyone=bool(bots) and len(failed) == len(entrants))
    hung = frozenset(verdict.bot for verdict in verdicts if verdict.health.timed_out)
    return Field(
        [as_typed(entrant) for entrant in entrants if entrant.name not in failed],
        intake.set_aside + set_aside,
        replace(bot_limits(), known_to_hang=hung),
    )


def _kept(entrant: Entrant, keep: Keep) -> Entrant:
    if not keep.holds_copy_of(entrant):
        with naming(f"cannot keep {entrant.name}"):
            entrant = copy_named(entrant, keep.copies)
    if not keep.holds_copy_of(entrant):
        tell(f"Warning: the command of {entrant.name} names no file, so its code is not kept.")
    return entrant


def _tell_set_aside(set_aside: list[SetAside], everyone: bool) -> None:
    for bot, problem in set_aside:
        tell(f"{bot} is set aside:\n{indent(problem, '  ')}")
    if everyone:
        raise UserError("no bot is left to play")

"""What the commands share for a class: consent to run its bots, their files, and their trial."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from textwrap import indent
from typing import Any

from vwtui.bots import confinement
from vwtui.cli.printing import confirmed, progress_of, tell
from vwtui.errors import UserError
from vwtui.game import AnyRules, Entrant
from vwtui.match.seats import Limits
from vwtui.tournament.intake import Intake, Verdict, take_in, try_bots
from vwtui.tournament.keep import Keep
from vwtui.tournament.standings import SetAside


def open_folders(rules: AnyRules, bots: Sequence[str], limits: Limits) -> Intake:
    intake = take_in(rules, bots, limits.readable)
    by_reason = defaultdict(list)
    for entry, reason in intake.skipped:
        by_reason[reason].append(entry)
    for reason, entries in by_reason.items():
        tell(f"Skipped, as {reason}: {', '.join(entries)}")
    tell_remarks(intake)
    return intake


def tell_remarks(intake: Intake) -> None:
    for remark in sorted(intake.remarks):
        tell(remark)
    intake.remarks.clear()


def with_consent(limits: Limits) -> Limits:
    """Returns the limits to play under. If this system cannot confine bots, it asks first."""
    if limits.confine is False or not (why := confinement.obstacle()):
        return limits
    problem = f"this system cannot confine bots ({why}), so they would have all your rights"
    if not confirmed(problem, "Run them?"):
        raise UserError(f"{problem}. If you trust every one of them, add --trust")
    return replace(limits, confine=False)


def tried(
    rules: AnyRules, options: Mapping[str, Any], limits: Limits, bots: Sequence[Entrant]
) -> list[Verdict]:
    """Try the bots, with progress shown."""
    verdicts = []
    with progress_of(len(bots), "bot", "Checking", "Checked") as show_done:
        for verdict in try_bots(rules, options, limits, bots):
            verdicts.append(verdict)
            show_done(len(verdicts))
    return verdicts


def admit(intake: Intake, options: Mapping[str, Any], limits: Limits, keep: Keep | None) -> Limits:
    """Unpack a tournament's bots, and set aside those that fail a trial. Returns their limits."""
    limits = intake.unpack(limits, keep.hold if keep else None)
    for name in (each.name for each in intake.outside if keep and not keep.holds(each)):
        tell(f"Warning: the command of {name} names no file, so its code is not kept.")
    new = [each for each in intake.outside if not (keep and keep.has_seen_play(each, limits))]
    verdicts = tried(intake.rules, options, limits, new)
    for verdict in verdicts:
        if not verdict.can_play:
            intake.put_aside(SetAside(verdict.bot, str(verdict.problem)))
    tell_set_aside(intake)
    return replace(limits, known_to_hang=frozenset(v.bot for v in verdicts if v.health.timed_out))


def tell_set_aside(intake: Intake) -> None:
    tell_remarks(intake)
    for bot, problem in intake.set_aside:
        tell(f"{bot} is set aside:\n{indent(problem, '  ')}")
    if intake.set_aside and not intake.entrants:
        raise UserError("no bot is left to play")

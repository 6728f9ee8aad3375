"""Takes in the bots that a command names: opens the folders of students, and tries each bot."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any, NamedTuple

from vwtui.bots.entrants import LONGEST_NAME, STUDENT, as_typed, is_student, resolve_entrants
from vwtui.bots.files import BotFiles
from vwtui.bots.own_files import is_one_students, own_files
from vwtui.bots.students import MAIN, Skipped, read_class, student_of
from vwtui.errors import UserError
from vwtui.files import expand_home, naming
from vwtui.game import AnyRules, Entrant, Refusal
from vwtui.match.runner import Fault, Match
from vwtui.match.seats import Health, Limits
from vwtui.text import numbered_apart, quoted
from vwtui.tournament.plan import sample_setup
from vwtui.tournament.standings import SetAside

MOST_BYTES_HELD = 5_000_000
"""A student with more is read again for each game, so that a class of models fits in memory."""

TRIAL_TICKS = 30


@dataclass
class Intake:
    rules: AnyRules
    entrants: list[Entrant]
    set_aside: list[SetAside] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """Notes on how a folder or a student's files were read, where that is open to doubt."""

    @property
    def outside(self) -> list[Entrant]:
        return [entrant for entrant in self.entrants if entrant.bot not in self.rules.bots]

    @property
    def students(self) -> list[Entrant]:
        return list(filter(is_student, self.entrants))

    def unpack(
        self, limits: Limits, keep: Callable[[Entrant, BotFiles], Entrant] | None = None
    ) -> Limits:
        """Read and compile each student's files once. Returns the limits with those files.

        With `keep`, every outside bot's files go to it instead, and the entrant that it returns
        plays. A student whose files hold no bot is set aside.
        """
        unpacked: dict[Entrant, BotFiles] = {}

        def unpack_one(entrant: Entrant) -> Entrant | SetAside:
            try:
                files = own_files(self.rules, entrant, limits.rights(entrant))
                if files.remark:
                    self.remarks.append(f"{entrant.name} {files.remark}.")
                if keep:
                    return keep(entrant, files)
            except Exception as error:  # whatever one student hands in, the others play
                if is_student(entrant):
                    return SetAside(entrant.name, str(error) or repr(error))
                with naming(entrant.name):
                    raise
            if files.bytes_on_disk <= MOST_BYTES_HELD:
                unpacked[entrant] = files
            return entrant

        chosen = self.outside if keep else self.students
        with ThreadPool(os.cpu_count()) as pool:  # compiling takes a second or so each
            for entrant, result in zip(chosen, pool.map(unpack_one, chosen), strict=True):
                if isinstance(result, SetAside):
                    self.put_aside(result)
                else:
                    self.entrants[self.entrants.index(entrant)] = result
        return replace(limits, files=unpacked)

    def put_aside(self, who: SetAside) -> None:
        self.entrants = [entrant for entrant in self.entrants if entrant.name != who.bot]
        self.set_aside.append(who)


def take_in(rules: AnyRules, bots: Sequence[str], shared: Sequence[str] = ()) -> Intake:
    """Replace each folder by the students in it. What is `shared` with every bot is no student."""
    typed, skipped, remarks, taken = [], [], [], set[str]()
    for bot in bots:
        if bot.strip().lower() in ("", *rules.bots) or not os.path.isdir(expand_home(bot)):
            typed.append(Entrant("", bot))
            continue
        folder = Path(expand_home(bot)).resolve()
        students, passed_over = read_class(folder, shared)
        if not students:
            raise UserError(f"{quoted(bot, 200)} holds no bots, such as NAME.py or NAME/{MAIN}")
        if is_one_students(students):
            students, passed_over = [student_of(folder)], []
            remarks.append(f"All of {bot} is taken as one student's, since its only bot is {MAIN}.")
        elif any(student.entry.name.lower() == MAIN for student in students):
            remarks.append(f"{MAIN} plays alone. For all of {bot} as one bot, name {STUDENT}{bot}")
        skipped += passed_over
        for student in students:
            name = student.name
            if name in taken:
                name = numbered_apart(name[: LONGEST_NAME - 5], taken)
            taken.add(name)
            typed.append(Entrant(name, f"{STUDENT}{student.entry}"))
    return Intake(rules, list(resolve_entrants(rules, typed)), [], skipped, remarks)


class Verdict(NamedTuple):
    bot: str
    problem: str | None
    health: Health = Health(started=False, answered=False, stopped=True)
    warning: str | None = None

    @property
    def ok(self) -> bool:
        return self.problem is None

    @property
    def can_play(self) -> bool:
        """False if it never got ready, or was stopped before it had answered a turn."""
        return self.health.answered or not self.health.stopped


def try_bots(
    rules: AnyRules, options: Mapping[str, Any], limits: Limits, entrants: Sequence[Entrant]
) -> Iterator[Verdict]:
    """Plays each entrant for a few turns against a built-in bot, and yields verdicts in order."""
    sample_setup(rules, options)  # a bad option is no bot's fault
    with ThreadPool(os.cpu_count()) as pool:  # unlike an executor, it does not delay Ctrl+C
        yield from pool.imap(partial(_try, rules, options, limits), entrants)


def _try(rules: AnyRules, options: Mapping[str, Any], limits: Limits, entrant: Entrant) -> Verdict:
    faults: list[Fault] = []
    try:
        setup = sample_setup(rules, options, as_typed(entrant))
    except UserError as error:  # such as a name that the game reserves
        return Verdict(entrant.name, str(error))
    given: list[Any] = []
    refused: list[str] = []

    def on_tick(orders: Sequence[Sequence[Any]], refusals: Sequence[Refusal]) -> None:
        given.extend(orders[0])
        refused.extend(refusal.why for refusal in refusals if refusal.seat == 0)

    with Match(setup, limits=limits, on_fault=faults.append, on_tick=on_tick) as match:
        game = match.game
        while game.outcome is None and game.tick < TRIAL_TICKS and not match.health(0).stopped:
            match.play_turn()
    problems = [fault.message for fault in faults if fault.bot == entrant.name]
    all_refused = 0 < len(given) <= len(refused)
    warning = f"the rules refused all its orders: {refused[0]}" if all_refused else None
    return Verdict(entrant.name, "\n".join(problems) or None, match.health(0), warning)

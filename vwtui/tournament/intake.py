"""Takes in the bots that a command names: a folder stands for the students in it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path

from vwtui.bots.entrants import LONGEST_NAME, STUDENT, resolve_entrants
from vwtui.bots.files import BotFiles
from vwtui.bots.own_files import own_files
from vwtui.bots.students import MAIN, Skipped, read_class, student_of
from vwtui.bots.submission import is_one_students
from vwtui.errors import UserError
from vwtui.files import expand_home, naming
from vwtui.game import AnyRules, Entrant
from vwtui.match.seats import Limits
from vwtui.text import numbered_apart, quoted
from vwtui.tournament.standings import SetAside


@dataclass
class Intake:
    rules: AnyRules
    entrants: list[Entrant]
    set_aside: list[SetAside]
    skipped: list[Skipped]
    remarks: list[str]
    """How a folder or a student's files were read, where that is open to doubt."""

    @property
    def outside(self) -> list[Entrant]:
        return [entrant for entrant in self.entrants if entrant.bot not in self.rules.bots]

    @property
    def students(self) -> list[Entrant]:
        return [entrant for entrant in self.entrants if str(entrant.bot).startswith(STUDENT)]

    def unpack(
        self, chosen: list[Entrant], limits: Limits, copy: Callable[[Entrant, BotFiles], Entrant]
    ) -> None:
        """Give each one's files to `copy`, and enter what that returns in its stead.

        A student whose files hold no bot is set aside.
        """

        def copied(entrant: Entrant) -> Entrant | SetAside:
            try:
                files = own_files(self.rules, entrant, limits.rights(entrant))
                if files.remark:
                    self.remarks.append(f"{entrant.name} {files.remark}.")
                return copy(entrant, files)
            except Exception as error:  # whatever one student hands in, the others play
                if entrant in students:
                    return SetAside(entrant.name, str(error) or repr(error))
                with naming(entrant.name):
                    raise

        students = self.students
        with ThreadPool(os.cpu_count()) as pool:  # compiling takes a second or so each
            for entrant, result in zip(chosen, pool.map(copied, chosen), strict=True):
                if isinstance(result, SetAside):
                    self.put_aside(result)
                else:
                    self.entrants[self.entrants.index(entrant)] = result

    def put_aside(self, who: SetAside) -> None:
        self.entrants = [entrant for entrant in self.entrants if entrant.name != who.bot]
        self.set_aside.append(who)


def take_in(rules: AnyRules, bots: Sequence[str], shared: Sequence[str] = ()) -> Intake:
    """It runs nothing. `shared` is what every bot may read, and so is no student's."""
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

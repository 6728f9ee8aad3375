"""The seat of a bot that runs in a child process."""

import math
import os
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any

from vwtui import grants
from vwtui.bots import protocol
from vwtui.bots.bot_log import TO_STDERR, BotLog, TurnPrints
from vwtui.bots.confinement import DENIAL_HINT, FOLDER_HINT, shows_a_denial
from vwtui.bots.entrants import EXEC, STUDENT
from vwtui.bots.launch import in_place, in_scratch
from vwtui.bots.process import ChildProcess, Launch, python_module
from vwtui.bots.protocol import Reply
from vwtui.errors import UserError
from vwtui.game import AnyRules, Briefing, Entrant, Json, Refusal
from vwtui.grants import Grant
from vwtui.match.exchange import Exchange, Stopped, TimedOut
from vwtui.match.seats import BuiltInSeat, Health, Limits, Seat, Troubles
from vwtui.text import printable_lines, quoted

FAREWELL_SECONDS = 0.5
_NO_LIMITS = Limits(math.inf, math.inf, sys.maxsize // 2, math.inf)


class ChildSeat(Seat):
    """Only a built-in bot runs without limits, and its memory is saved."""

    def __init__(
        self, rules: AnyRules, who: Entrant, briefing: Briefing, memory: Json | None, limits: Limits
    ) -> None:
        bot, folder = str(who.bot), who.folder
        self._rules = rules
        self._built_in = bot in rules.bots
        self._memory = None
        if self._built_in:  # a snapshot may come before the first answer; a damaged memory raises
            self._memory = BuiltInSeat(rules.bots[bot](), briefing, memory).memory()
        self._waiting = Lock()
        self._unanswered = False
        self._reply: Reply | None = None
        self._stopped: str | None = None
        self._timed_out = False
        self._closed = False
        self._leave_by = 0.0
        self._process: ChildProcess | None = None
        self._exchange: Exchange | None = None
        self._scratch = ExitStack()
        self._hint = ""
        """What is added to an error that shows a denial."""
        self._renaming = ("", "")
        """A scratch folder has gone when an error is read, so errors name the original."""
        debugged = limits.debug and not (self._built_in or bot.startswith(EXEC))
        log_file = None if debugged and limits.log_file == TO_STDERR else limits.log_file
        self._log = BotLog(who.name, log_file) if log_file else None
        self._prints = TurnPrints()
        if self._built_in:
            limits = _NO_LIMITS
        elif limits.debug:
            limits = replace(limits, start_seconds=math.inf, turn_seconds=math.inf)
        elif who.name in limits.known_to_hang:
            limits = replace(limits, hang_seconds=0)
        try:
            if who.name in limits.known_not_to_start:
                raise UserError("it never got ready in its earlier games")
            if folder or not self._built_in:
                grants.require(Grant.PROGRAMS)
            if folder and not Path(folder).is_dir():
                raise UserError(f"its folder {quoted(folder, 200)} has gone")
            launch = self._prepare(who, limits)
            self._process = ChildProcess(
                launch, limits.line_bytes, self._take_log, lend_terminal=debugged
            )
        except (OSError, ValueError, UserError) as error:
            self._stopped = f"it could not be started: {error}"
        except BaseException:
            self._scratch.close()
            raise
        else:
            if limits.megabytes and not launch.confinement:
                self._process.limit_memory(limits.megabytes)
            start = protocol.start_message(rules.name, briefing, self._memory)
            self._exchange = Exchange(self._process, start, rules.decode_order, limits)

    def _prepare(self, who: Entrant, limits: Limits) -> Launch:
        bot, rights, libraries = str(who.bot), limits.rights(who), self._rules.libraries
        if self._built_in:
            return python_module("vwtui.bots.python.bot_main", bot)._replace(folder=who.folder)
        if not (rights.confined or bot.startswith(STUDENT)):
            return in_place(bot, libraries, who.folder)
        from vwtui.bots.own_files import own_files  # most games start without it

        files = own_files(self._rules, who, rights)
        launch = self._scratch.enter_context(in_scratch(files, libraries, rights))
        is_named_file = Path(bot).is_absolute() and bot.endswith(files.command)
        original = bot.removesuffix(files.command) if is_named_file else ""
        self._renaming = f"{launch.scratch}{os.sep}", original
        if rights.confined:
            has_a_folder = who.owns_folder or bot.startswith(STUDENT)
            self._hint = f"\n{DENIAL_HINT}{'' if has_a_folder else FOLDER_HINT}"
        return launch

    def _explained(self, trouble: str) -> str:
        return trouble.replace(*self._renaming) + (self._hint if shows_a_denial(trouble) else "")

    def _take_log(self, chunk: bytes) -> None:
        self._prints(chunk)
        if self._log:
            self._log(chunk)

    def ask(self, tick: int, view: Any, refused: Sequence[Refusal] = ()) -> None:
        self._reply = None
        if self._exchange and not self._stopped:
            self._exchange.put(tick, protocol.turn_message(self._rules, tick, view, refused))
            self._unanswered = True

    def wait(self) -> None:
        with self._waiting:
            if not (self._unanswered and self._exchange and self._process):
                return
            try:
                self._reply = self._exchange.collect()
                self._process.catch_up_with_log()
            except Stopped as reason:
                self._timed_out = isinstance(reason, TimedOut)
                self._stop(self._process, str(reason))
            except EOFError:
                if not self._closed:
                    self._stop(self._process, f"it {self._process.how_it_ended()}")
            self._unanswered = False

    def _stop(self, process: ChildProcess, reason: str) -> None:
        process.close()
        self._scratch.close()
        if tail := printable_lines(process.log_tail):
            reason += f"\nThe end of its log:\n{tail}"
        self._stopped = reason

    def answer(self) -> tuple[list[Any], Troubles]:
        reply, self._reply = self._reply or Reply(), None
        troubles: Troubles = {}
        if self._exchange:
            troubles, self._exchange.troubles = self._exchange.troubles, {}
        found = {"error": reply.error, "malformed": reply.malformed, "stopped": self._stopped}
        if self._built_in and reply.memory is not None:
            self._memory = reply.memory
        troubles |= {kind: text for kind, text in found.items() if text}
        return reply.orders, {kind: self._explained(text) for kind, text in troubles.items()}

    def memory(self) -> Json | None:
        return self._memory

    def take_prints(self) -> str:
        return self._prints.take()

    def log_tail(self) -> str:
        return self._process.log_tail if self._process else ""

    def health(self) -> Health:
        exchange, stopped = self._exchange, self._stopped is not None
        started = not stopped or bool(exchange and exchange.ready)
        return Health(started, bool(exchange and exchange.answered), stopped, self._timed_out)

    def finish(self, result: Json) -> None:
        if self._process and not (self._closed or self._stopped):
            self._process.send(protocol.end_message(result))
            self._process.end_input()
            self._leave_by = time.monotonic() + FAREWELL_SECONDS

    def close(self) -> None:
        self._closed = True
        if self._process:
            self._process.close(max(0.0, self._leave_by - time.monotonic()))
        self._scratch.close()
        if self._log:
            self._log.flush()

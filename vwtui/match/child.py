"""The seat of a bot that runs in a child process."""

import math
import sys
import time
from threading import Lock
from typing import Any

from vwtui.errors import UserError
from vwtui.game import AnyRules, Briefing, Json
from vwtui.match import protocol
from vwtui.match.botlog import BotLog
from vwtui.match.dialogue import Dialogue, Stopped
from vwtui.match.entrants import EXEC, is_outside, split_command
from vwtui.match.process import ChildProcess, python_module
from vwtui.match.protocol import Reply
from vwtui.match.seats import Limits, Report
from vwtui.text import printable_lines

FAREWELL_SECONDS = 0.5
_NO_LIMITS = Limits(math.inf, math.inf, sys.maxsize // 2, math.inf)


class ChildSeat:
    """A built-in bot is trusted: it has no limits, and its memory is kept. An outside one isn't."""

    def __init__(
        self,
        rules: AnyRules,
        name: str,
        bot: str,
        briefing: Briefing,
        memory: Json | None,
        limits: Limits,
        report: Report,
    ) -> None:
        self._rules = rules
        self._report = report
        self._trusted = not is_outside(rules, bot)
        self._memory = _first_memory(rules, bot, briefing, memory) if self._trusted else None
        self._waiting = Lock()
        self._unanswered = False
        self._reply: Reply | None = None
        self._stopped: str | None = None
        self._closed = False
        self._leave_by = 0.0
        self._process: ChildProcess | None = None
        self._dialogue: Dialogue | None = None
        self._log = BotLog(name, limits.log_file) if limits.log_file else None
        if self._trusted:
            limits = _NO_LIMITS
        try:
            self._process = ChildProcess(_command(bot), limits.line_bytes, self._log)
        except (OSError, ValueError, UserError) as error:
            self._stopped = f"it could not be started: {error}"
        else:
            start = protocol.start_message(rules.name, briefing, self._memory)
            self._dialogue = Dialogue(self._process, start, rules.decode_order, limits)

    def ask(self, tick: int, view: Any) -> None:
        self._reply = None
        if self._dialogue and not self._stopped:
            self._dialogue.put(tick, protocol.turn_message(self._rules, tick, view))
            self._unanswered = True

    def wait(self) -> None:
        with self._waiting:
            if not (self._unanswered and self._dialogue and self._process):
                return
            try:
                self._reply = self._dialogue.collect()
            except Stopped as reason:
                self._stop(self._process, str(reason))
            except EOFError:
                if not self._closed:
                    self._stop(self._process, f"it {self._process.fate()}")
            self._unanswered = False

    def _stop(self, process: ChildProcess, reason: str) -> None:
        process.close()
        if tail := printable_lines(process.log_tail):
            reason += f"\nThe end of its log:\n{tail}"
        self._stopped = reason

    def answer(self) -> list[Any]:
        reply, self._reply = self._reply or Reply(), None
        troubles = {}
        if self._dialogue:
            troubles, self._dialogue.troubles = self._dialogue.troubles, {}
        found = {"error": reply.error, "malformed": reply.malformed, "stopped": self._stopped}
        troubles |= {kind: message for kind, message in found.items() if message}
        if troubles:
            self._report(troubles)
        if self._trusted and reply.memory is not None:
            self._memory = reply.memory
        return reply.orders

    def memory(self) -> Json | None:
        return self._memory

    def log_tail(self) -> str:
        return self._process.log_tail if self._process else ""

    def finish(self, result: Json) -> None:
        if self._process and not (self._closed or self._stopped):
            self._process.send(protocol.end_message(result))
            self._process.end_input()
            self._leave_by = time.monotonic() + FAREWELL_SECONDS

    def close(self) -> None:
        self._closed = True
        if self._process:
            self._process.close(max(0.0, self._leave_by - time.monotonic()))
        if self._log:
            self._log.flush()


def _command(bot: str) -> list[str]:
    return split_command(bot) if bot.startswith(EXEC) else python_module("vwtui.match.host", bot)


def _first_memory(
    rules: AnyRules, bot: str, briefing: Briefing, memory: Json | None
) -> Json | None:
    """What a snapshot holds before the first answer. A damaged memory raises here, in the match."""
    twin = rules.bots[bot]()
    twin.join(briefing)
    if memory is not None:
        twin.recall(memory)
    return twin.memory()

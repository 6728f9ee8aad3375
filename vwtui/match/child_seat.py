"""The seat of a bot that runs in a child process: its start, its turns and their time limits."""

import math
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

from vwtui import grants
from vwtui.bots import protocol
from vwtui.bots.bot_log import BotLog, TurnPrints
from vwtui.bots.entrants import EXEC, is_student
from vwtui.bots.process import ChildProcess, Launch, now, python_module
from vwtui.bots.protocol import Reply
from vwtui.bots.streams import TO_STDERR
from vwtui.errors import UserError
from vwtui.game import AnyRules, Briefing, Entrant, Json, Refusal
from vwtui.grants import Grant
from vwtui.match.seats import BuiltInSeat, Health, Limits, Seat, Troubles
from vwtui.text import printable_lines, quoted

FAREWELL_SECONDS = 0.5
_NO_LIMITS = Limits(math.inf, math.inf, sys.maxsize // 2, math.inf)


class Stopped(Exception):
    """The bot will play no more. The message says why."""


class TimedOut(Stopped):
    pass


class Exchange:
    """Call `put` with a turn, then `collect` its reply. What goes wrong is added to `troubles`.

    A reply need not say which tick it answers. So that a late one is never taken for the next
    turn's, a bot is sent nothing new while it owes a reply.
    """

    def __init__(
        self,
        process: ChildProcess,
        start: str,
        decode_order: Callable[[object], Any],
        limits: Limits,
    ) -> None:
        self.troubles: Troubles = {}
        self._process = process
        self._parse_turn = partial(protocol.parse_turn, decode_order=decode_order)
        self._limits = limits
        self.ready = False
        self.answered = False
        self._echoes_ticks = False
        self._tick = 0
        self._unsent: str | None = None
        self._asked_at = self._sent_at = now()
        self._reply_owed = False
        self._wrote_stray_line = False
        self._maybe_owed: list[float] = []
        """The send times of turns that got only a stray line, whose replies may still come."""
        self._overdue = 0.0
        """The seconds spent on missed turns since the last timely reply."""
        # Bots that share a debugger's terminal must not think at once, so each waits for `collect`.
        self._unsent_start = start if limits.debug else None
        if not limits.debug:
            process.send(start)

    def put(self, tick: int, message: str) -> None:
        self._tick, self._unsent, self._asked_at = tick, message, now()
        if self.ready and not (self._reply_owed or self._limits.debug):
            self._send()

    def collect(self) -> Reply | None:
        """Return the reply, or None if it is late. Raises `Stopped` and `EOFError`."""
        if not self.ready:
            self._get_ready()
        elif self._unsent is not None and not (self._limits.debug or self._catch_up()):
            self._miss()
            return None
        self._send()
        reply = self._timely_reply()
        if reply is None:
            if self._wrote_stray_line and not self._echoes_ticks:
                self._reply_owed = False
                self._maybe_owed.append(self._sent_at)
            self._miss()
            return None
        self._reply_owed, self._overdue, self.answered = False, 0.0, True
        self._maybe_owed.clear()
        return reply

    def _send(self) -> None:
        if self._unsent is not None:
            self._reply_owed, self._wrote_stray_line, self._sent_at = True, False, now()
            self._process.send(self._unsent)
            self._unsent = None

    def _get_ready(self) -> None:
        if self._unsent_start:
            self._process.send(self._unsent_start)
        seconds = self._limits.start_seconds
        heard = self._next(self._sent_at + seconds, protocol.parse_ready)
        if heard is None:
            raise TimedOut(
                f'it did not say {{"ready":true}} within {seconds:g} s (--start-limit); '
                "does it flush its output after each line?"
            )
        reply = heard[0]
        if not reply.ready:
            raise Stopped(reply.error or reply.malformed)
        if reply.error:
            self.troubles["error"] = reply.error
        self.ready = True

    def _catch_up(self) -> bool:
        """Wait one turn for the reply that is owed, and drop it. True if it has come."""
        late = self._next(self._asked_at + self._limits.turn_seconds, self._parse_turn)
        if late is not None and late[0].error:
            self.troubles["error"] = late[0].error
        # Where replies name their ticks, one that never comes need not hold up the rest.
        self._reply_owed = late is None and not self._echoes_ticks
        return late is not None

    def _timely_reply(self) -> Reply | None:
        while heard := self._next(self._sent_at + self._limits.turn_seconds, self._parse_turn):
            reply, arrived = heard
            if reply.tick == self._tick:
                self._echoes_ticks = True
                return reply
            if reply.tick is not None and reply.tick > self._tick:
                problem = f"its reply is for tick {reply.tick}, which has not come yet"
                return replace(reply, orders=[], malformed=problem)
            if reply.tick is None and arrived >= self._sent_at:
                return self._last_of(reply, arrived)
            if self._maybe_owed:
                self._maybe_owed.pop(0)
            elif not self._overdue:
                self.troubles["extra"] = "it sent a reply for a turn that was over"
        return None

    def _last_of(self, reply: Reply, arrived: float) -> Reply | None:
        """`reply` may be a late one for a turn in `_maybe_owed`, so see if another follows."""
        limits = self._limits
        for sent_at in self._maybe_owed:
            as_slow_again = min(arrived - sent_at, limits.hang_seconds) + limits.turn_seconds
            heard = self._next(arrived + as_slow_again, self._parse_turn)
            if heard is None:
                break
            late = heard[1] - arrived > limits.turn_seconds
            reply, arrived = heard
            if late:
                reply = replace(reply, orders=[], malformed=self._lateness())
        return reply

    def _miss(self) -> None:
        limits = self._limits
        self.troubles["late"] = self._lateness()
        self._overdue += limits.turn_seconds
        if not limits.hang_seconds:
            raise TimedOut("it has hung before, so it was stopped at once")
        if self._overdue >= limits.turn_seconds + limits.hang_seconds:
            raise TimedOut(
                f"it gave no reply in time for {limits.hang_seconds:g} s more (--hang-limit), "
                "and was stopped"
            )

    def _lateness(self) -> str:
        return f"it gave no reply within {self._limits.turn_seconds:g} s (--turn-limit)"

    def _next(self, deadline: float, parse: Callable[[str], Reply]) -> tuple[Reply, float] | None:
        """The next reply and when it arrived, passing over stray lines."""
        while line := self._process.receive(deadline):
            text = protocol.line_text(line.data)
            if protocol.is_reply(text):
                if not line.too_long:
                    return parse(text), line.arrived
                problem = (
                    f"its reply is longer than {self._limits.line_bytes:,} bytes (--line-limit): "
                    + quoted(text[:200])
                )
                return Reply(malformed=problem), line.arrived
            if text:
                self._wrote_stray_line = True
                self.troubles.setdefault(
                    "stray",
                    f"it wrote a line that is no reply: {quoted(text[:400], 200)}; "
                    "a bot's log belongs on standard error",
                )
        return None


class ChildSeat(Seat):
    """A bot in a child process. A built-in one has no limits, and its memory is saved too."""

    def __init__(
        self, rules: AnyRules, who: Entrant, briefing: Briefing, memory: Json | None, limits: Limits
    ) -> None:
        bot, folder = str(who.bot), who.folder
        self._rules = rules
        self._built_in = bot in rules.bots
        self._memory = None
        if self._built_in:
            # A snapshot may need the memory before the child has answered. This also checks it.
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
        self._explain: Callable[[str], str] = str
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
            if folder and who not in limits.files and not Path(folder).is_dir():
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
        from vwtui.bots.launch import explained, in_place, in_scratch  # slow, and seldom needed

        if not (rights.confined or is_student(who) or who in limits.files):
            return in_place(bot, libraries, who.folder)
        from vwtui.bots.own_files import own_files

        files = limits.files.get(who) or own_files(self._rules, who, rights)
        launch = self._scratch.enter_context(in_scratch(files, libraries, rights))
        self._explain = partial(explained, who, files.command, launch)
        return launch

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
        return reply.orders, {kind: self._explain(text) for kind, text in troubles.items()}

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

"""Sends turns to a bot's process, enforces the time limits, and matches replies to turns.

A reply need not say which tick it answers. So that a late one is never taken for the next turn's,
a bot is sent nothing new while it owes a reply.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from vwtui.bots import clock, protocol
from vwtui.bots.process import ChildProcess
from vwtui.bots.protocol import Reply
from vwtui.match.seats import Limits, Troubles
from vwtui.text import quoted


class Stopped(Exception):
    """The bot will play no more. The message says why."""


class TimedOut(Stopped):
    pass


class Exchange:
    """Call `put` with a turn, then `collect` its reply. What goes wrong is added to `troubles`."""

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
        self._asked_at = self._sent_at = clock.now()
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
        self._tick, self._unsent, self._asked_at = tick, message, clock.now()
        if self.ready and not (self._reply_owed or self._limits.debug):
            self._send()

    def collect(self) -> Reply | None:
        """Wait for the reply, or None if it is late. Raises `Stopped` and `EOFError`."""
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
            self._reply_owed, self._wrote_stray_line, self._sent_at = True, False, clock.now()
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

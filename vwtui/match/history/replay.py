"""Rebuilds any tick of a recorded game, from the snapshot before it and the logged orders."""

import json
from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from vwtui.errors import Refused
from vwtui.game import AnyGame
from vwtui.match.history.notes import split_tick
from vwtui.match.history.records import Moment, PackedMoment, Recording, reading
from vwtui.match.runner import Match

Orders = Sequence[Sequence[Any]]


class Replay:
    """`game` is as it was at the start of a tick. Only the last tick includes people's orders."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.setup = recording.setup
        self._rules = recording.setup.rules
        self._chapters, self._present = recording.chapters, recording.moments[-1]
        self.first_tick = (self._chapters or [self._present])[0].tick
        self.last_tick = self._present.tick
        self._origin: PackedMoment | None = None
        self._lines: list[str] = []
        self._played = 0
        self.game: AnyGame
        self.seek(self.first_tick)

    def seek(self, tick: int) -> None:
        """Go to `tick`, or the nearest end. `game` may be a new object afterwards."""
        tick = max(self.first_tick, min(tick, self.last_tick))
        origin = self._origin_of(tick)
        onward = origin is self._origin and self.game.tick <= tick
        self._origin = None  # so that a failure cannot leave a half-played chapter to go on from
        with reading(f"the record of tick {tick}"):
            if not onward:
                self._lines, self._played = origin.lines(), 0
                self.game = self._rules.load(origin.unpack().snapshot["game"])
            self._played = self._play(self.game, self._played, tick, self.game.step)
        self._origin = origin

    def moment(self) -> Moment:
        """Returns this tick with the bots' memories, for a branch. It runs no outside bot."""
        tick = self.game.tick
        self.seek(tick)
        origin = self._origin_of(tick)
        with reading(f"the record of tick {tick}"):
            snapshot = origin.unpack().snapshot
            # Only snapshots hold memory, so bots that have one are shown the ticks since then.
            setup = self.setup.without_outside_bots()
            remembering = tuple(
                replace(entrant, bot=None) if memory is None else entrant
                for entrant, memory in zip(setup.entrants, snapshot["memories"], strict=True)
            )
            with Match(replace(setup, entrants=remembering), snapshot) as match:

                def think_and_step(orders: Orders) -> None:
                    match.ask()
                    match.answers()
                    match.step(orders)

                played = self._play(match.game, 0, tick, think_and_step)
                return Moment(origin.seq + played, tick, match.snapshot())

    def _origin_of(self, tick: int) -> PackedMoment:
        if tick == self.last_tick:
            return self._present
        later = bisect_left(self._chapters, tick, key=lambda chapter: chapter.tick)
        return self._chapters[max(0, later - 1)]

    def _play(self, game: AnyGame, line: int, tick: int, step: Callable[[Orders], object]) -> int:
        decode = self._rules.decode_order
        while game.tick < tick:
            entry = json.loads(self._lines[line])
            line += 1
            if isinstance(entry[0], int):
                with suppress(Refused):  # a rule may have been mended since
                    game.apply(entry[0], self._rules.decode_persons_order(entry[1]))
            else:
                step([[decode(order) for order in seat] for seat in split_tick(entry)[0]])
        return line

"""Rebuilds any tick of a recorded game, and tells what each seat did in it."""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from vwtui.errors import Refused
from vwtui.game import AnyGame, Json, Refusal
from vwtui.match.records import Moment, PackedMoment, Recording, reading, split_tick
from vwtui.match.results import order_in_words
from vwtui.match.runner import Match
from vwtui.text import printable, printable_lines

Orders = Sequence[Sequence[Any]]

_MOST_LISTED = 100


class Replay:
    """Seeks in a recording. `game` is as its tick began, or at the last tick as it was saved."""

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

    def turns(self) -> Iterator[tuple[AnyGame, list[list[Any]]]]:
        """Goes through the game. It yields each tick as it began, with each seat's orders in it."""
        rules, seats = self._rules, self.setup.entrants
        given: dict[int, list[list[Any]]] = defaultdict(lambda: [[] for _ in seats])
        for start, end in pairwise([*self._chapters, self._present]):
            tick = start.tick
            with reading(f"the log after tick {tick}"):
                for entry in map(json.loads, start.lines()[: end.seq - start.seq]):
                    if isinstance(entry[0], int):
                        given[tick][entry[0]].append(rules.decode_persons_order(entry[1]))
                        continue
                    for own, orders in zip(given[tick], split_tick(entry)[0], strict=True):
                        own += map(rules.decode_order, orders)
                    tick += 1
        for tick in range(self.first_tick, self.last_tick + 1):
            self.seek(tick)
            yield self.game, given[tick]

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


Kind = Literal["error", "refused", "orders", "printed"]


class Remark(NamedTuple):
    seat: int
    kind: Kind
    text: str
    """Safe to print. It may have several lines."""


class Commentary:
    """Tells what each seat ordered, printed and did wrong at a tick. Any thread may ask."""

    def __init__(self, recording: Recording) -> None:
        setup = recording.setup
        self._rules = setup.rules
        self._chapters = list(pairwise([*recording.chapters, recording.moments[-1]]))
        self._outside = setup.outside_seats
        self._remarks_in = lru_cache(maxsize=4)(self._play)

    def at(self, tick: int) -> list[Remark]:
        """The tick's remarks, seat by seat, with outside bots first. Raises `Damaged`."""
        remarks = [
            remark
            for number, (start, end) in enumerate(self._chapters)
            if start.tick <= tick <= end.tick
            for remark in self._remarks_in(number).get(tick, ())
        ]
        return sorted(remarks, key=lambda remark: (remark.seat not in self._outside, remark.seat))

    def find(self, kind: Kind, tick: int, direction: int) -> int | None:
        """Finds the nearest tick after `tick` (1) or before it (-1) with trouble of `kind`."""
        for number, (start, end) in list(enumerate(self._chapters))[::direction]:
            if end.tick > tick if direction > 0 else start.tick < tick:
                for found, remarks in list(self._remarks_in(number).items())[::direction]:
                    if (found - tick) * direction > 0 and kind in self.troubles(remarks):
                        return found
        return None

    def troubles(self, remarks: Iterable[Remark]) -> set[Kind]:
        """The kinds worth jumping to. Where an outside bot plays, only its own refusals count."""
        mendable = self._outside
        return {
            kind
            for seat, kind, _ in remarks
            if kind == "error" or (kind == "refused" and (seat in mendable or not mendable))
        }

    def _play(self, chapter: int) -> dict[int, list[Remark]]:
        (start, end), decode = self._chapters[chapter], self._rules.decode_order
        remarks: dict[int, list[Remark]] = defaultdict(list)
        with reading(f"the log after tick {start.tick}"):
            game = self._rules.load(start.unpack().snapshot["game"])
            for entry in map(json.loads, start.lines()[: end.seq - start.seq]):
                now = remarks[game.tick]
                if isinstance(entry[0], int):
                    now += _orders(entry[0], [entry[1]])
                    with suppress(Refused):  # a rule may have been mended since
                        game.apply(entry[0], self._rules.decode_persons_order(entry[1]))
                    continue
                orders, notes = split_tick(entry)
                refusals = game.step([list(map(decode, given)) for given in orders]) or ()
                for seat, given in enumerate(orders):
                    printed, error = map(printable_lines, notes.get(seat, ("", "")))
                    now += [Remark(seat, "error", error)] * bool(error)
                    now += self._refused([each for each in refusals if each.seat == seat])
                    now += _orders(seat, given)
                    now += [Remark(seat, "printed", printed)] * bool(printed)
        return dict(remarks)

    def _refused(self, refusals: Sequence[Refusal]) -> Iterator[Remark]:
        if refusals:
            encode = self._rules.encode_order
            lines = [f"{order_in_words(encode(order))}: {why}" for _, order, why in refusals]
            yield Remark(refusals[0].seat, "refused", _listed(lines, "\n"))


def _orders(seat: int, given: Sequence[Json]) -> Iterator[Remark]:
    if given:
        yield Remark(seat, "orders", _listed(list(map(order_in_words, given)), " · "))


def _listed(items: Sequence[str], separator: str) -> str:
    more = len(items) - _MOST_LISTED
    shown = [*map(printable, items[:_MOST_LISTED]), *[f"and {more:,} more"] * (more > 0)]
    return separator.join(shown)


def seat_labels(seats: Sequence[str], names: Sequence[str]) -> list[str]:
    """Labels each seat as `Red: mybot`, or only by name where the seat has that name too."""
    return [printable(": ".join(dict.fromkeys(both))) for both in zip(seats, names, strict=True)]

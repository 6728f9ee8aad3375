"""What each seat did at each tick of a recorded game: its orders, refusals, prints and errors.

Refusals are not stored. They are found by playing the chapter again.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from vwtui.errors import Refused
from vwtui.game import Json, Refusal
from vwtui.match.history.notes import split_tick
from vwtui.match.history.records import Recording, reading
from vwtui.match.refusals import order_in_words
from vwtui.text import printable, printable_lines

Kind = Literal["error", "refused", "orders", "printed"]
_MOST_LISTED = 100


class Remark(NamedTuple):
    seat: int
    kind: Kind
    text: str
    """Safe to print. It may have several lines."""


class Commentary:
    """A tick's remarks are about the turns that were played on its view. Any thread may ask."""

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
        """The nearest tick after this one (1) or before it (-1) that has such trouble."""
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
    """`Red: mybot`, or the name alone in a game that calls each seat by it."""
    return [printable(": ".join(dict.fromkeys(both))) for both in zip(seats, names, strict=True)]

"""What a match reports: its tally of refused orders, and its result in words and rows."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from vwtui import checks
from vwtui.game import Json, Refusal
from vwtui.text import counted, printable, shortened

MOST_TOLD = 100
"""How many of one turn's refusals a bot hears of."""
_LONGEST_TEXT = 200
_MOST_REASONS = 100


class RefusalTally:
    """Counts refusals by seat and reason. Reasons that differ only in numbers count as one."""

    def __init__(self, seats: int, encode_order: Callable[[Any], Json]) -> None:
        self._encode_order = encode_order
        self._reasons: list[dict[str, Json]] = [{} for _ in range(seats)]

    def add(self, tick: int, refusals: Iterable[Refusal]) -> None:
        for seat, order, why in refusals:
            reasons, kind = self._reasons[seat], _without_numbers(why)
            if kind not in reasons:
                words = order_in_words(self._encode_order(order))
                reasons[kind] = {"why": why, "count": 0, "tick": tick, "order": words}
            reasons[kind]["count"] += 1

    def dump(self) -> list[list[Json]]:
        """For each seat, its reasons in the order in which they first came up."""
        return [[dict(reason) for reason in seat.values()] for seat in self._reasons]

    def restore(self, stored: object) -> None:
        for seat, reasons in enumerate(checks.array(stored, "refused", len(self._reasons))):
            for reason in checks.array(reasons, "refused", _MOST_REASONS):
                why = checks.string(reason["why"], "a reason", _LONGEST_TEXT)
                self._reasons[seat][_without_numbers(why)] = {
                    "why": why,
                    "count": checks.integer(reason["count"], "count"),
                    "tick": checks.integer(reason["tick"], "tick"),
                    "order": checks.string(reason["order"], "an order", _LONGEST_TEXT),
                }


@lru_cache(maxsize=1024)
def _without_numbers(why: str) -> str:
    return re.sub(r"-?\d+", "", why)


def order_in_words(encoded: Json) -> str:
    """`{"cell": 0, "attack": 3}` reads `cell 0 attack 3`."""
    words = " ".join(f"{key} {_in_words(value)}" for key, value in encoded.items())
    return shortened(words, _LONGEST_TEXT)


def _in_words(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(_in_words, value)) or "nothing"
    return f"{value:.4g}" if isinstance(value, float) else str(value)


class Section(NamedTuple):
    sentence: str
    headings: tuple[str, ...]
    rows: list[tuple[object, ...]]


def result_sections(result: Json, explained: Iterable[str] = ()) -> Iterator[Section]:
    """The scores, then the refused orders of each bot that is named in `explained`."""
    verdict = "A draw" if result["winner"] is None else f"{result['winner']} wins"
    ticks = counted(result["ticks"], "tick")
    ranked = sorted(result["scores"].items(), key=lambda entry: -entry[1])
    yield Section(
        printable(f"{verdict} after {ticks}: {result['reason']} (--seed {result['seed']})"),
        ("bot", "score", "errors"),
        [(name, score, result["errors"][name]) for name, score in ranked],
    )
    for name in explained:
        if reasons := result["refused"][name]:
            orders = counted(sum(reason["count"] for reason in reasons), "order")
            commonest = sorted(reasons, key=lambda reason: -reason["count"])
            yield Section(
                f"The rules refused {orders} of {printable(name)}:",
                ("times", "first tick", "why", "first order"),
                [(r["count"], r["tick"], r["why"], shortened(r["order"], 30)) for r in commonest],
            )

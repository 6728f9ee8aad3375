"""`Match.result()` in words and rows, for the terminal and for a page alike."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vwtui.game import Json
from vwtui.text import counted, printable, shortened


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

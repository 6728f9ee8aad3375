"""`replay --html`: the film, the remarks and the result, in one page."""

import base64
import gzip
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from vwtui.files import compact_json
from vwtui.games import TITLES
from vwtui.html_page import render
from vwtui.match.records import reading
from vwtui.match.replay import Commentary, Replay, seat_labels
from vwtui.match.results import Section, result_sections
from vwtui.match.runner import Match
from vwtui.ui.film.frames import film_of

MOST_STEPS = 1_500


def ticks_to_draw(replay: Replay, every: int | None) -> list[int]:
    """By default every tick, unless the game is so long that the page would be slow to make."""
    first, last = replay.first_tick, replay.last_tick
    return [*range(first, last, every or 1 + max(0, last - first - 1) // MOST_STEPS), last]


def replay_page(
    name: str, replay: Replay, ticks: list[int], on_frame: Callable[[int], None]
) -> bytes:
    """`on_frame` is called with the number of ticks that have been drawn. Raises `Damaged`."""
    setup, commentary = replay.setup, Commentary(replay.recording)
    # A picture has the remarks of its own tick, and of those that follow it undrawn.
    spans = [range(*ends) for ends in pairwise([*ticks, ticks[-1] + 1])]
    remarks = [[(tick, each) for tick in span for each in commentary.at(tick)] for span in spans]
    labels = seat_labels(replay.game.seats, setup.names)
    data = {
        **film_of(replay, ticks, on_frame).dump(),
        "ticks": ticks,
        "labels": labels,
        "remarks": remarks,
        "troubles": [sorted(commentary.troubles(r for _, r in each)) for each in remarks],
    }
    return render(
        "ui/film/player.html",
        script=Path(__file__).with_name("player.js").read_text(encoding="utf-8"),
        title=f"{TITLES[setup.game]}: {name}",
        subtitle=" · ".join(labels),
        sections=_ending(replay),
        last_tick=replay.last_tick,
        film=base64.b64encode(gzip.compress(compact_json(data).encode(), mtime=0)).decode(),
    )


def _ending(replay: Replay) -> list[Section]:
    """The result, or nothing if the game is not over."""
    setup = replay.setup
    with reading("its latest snapshot"):
        snapshot = replay.recording.moments[-1].unpack().snapshot
        with Match(setup.without_outside_bots(), snapshot) as match:
            result = match.result()
    outside = [setup.names[seat] for seat in setup.outside_seats]
    return list(result_sections(result, outside)) if result else []

"""The event log: each side's catches, and who has taken the lead."""

from collections.abc import Sequence

from textual.content import Content

from vwtui.games.pokemon.chase import Chase
from vwtui.text import printable
from vwtui.ui.pokemon.controls import Controls
from vwtui.ui.pokemon.looks import BALL, seat_colour
from vwtui.ui.pokemon.panels import RIVALS_SHOWN
from vwtui.ui.pokemon.scores import leaders
from vwtui.ui.themes import MUTED, Palette
from vwtui.ui.widgets.readout import Panel


class EventLog(Panel):
    """The newest first, each with the seconds that were left."""

    def describe(self, controls: Controls, palette: Palette) -> None:
        chase, lines = controls.chase, []
        events = _events(chase, leaders(chase, controls.shown, RIVALS_SHOWN))
        for time, seat, words in events[::-1][: self.size.height]:
            name = Content.styled(printable(chase.seats[seat]), seat_colour(seat, palette))
            when = f"{-((time - chase.stage.duration) // 1000):>2} s ", MUTED
            lines.append(Content.assemble(when, name.truncate(8, ellipsis=True), words))
        self.show(*lines or [Content.styled("Nothing yet.", MUTED)])


def _events(chase: Chase, seats: Sequence[int]) -> list[tuple[int, int, str]]:
    catches = ((c.time, seat, c.value) for seat in seats for c in chase.players[seat].world.catches)
    events, grades, leader = [], dict.fromkeys(seats, 0.0), None
    for time, seat, value in sorted(catches):
        events.append((time, seat, f" caught {BALL}{value:g}"))
        grades[seat] += value
        if leader is None or grades[seat] > grades[leader]:
            events += [(time, seat, " went ahead")] * (leader is not None)
            leader = seat
    return events

"""The event log: who has just died, and who did it."""

from collections.abc import Iterator
from itertools import groupby, islice

from textual.content import Content

from vwtui import checks
from vwtui.game import Json
from vwtui.games.zombies.contest import Contest, Fall
from vwtui.ui.themes import MUTED
from vwtui.ui.widgets.readout import Panel
from vwtui.ui.zombies.controls import Controls
from vwtui.ui.zombies.looks import Looks

MOST_REMEMBERED = 30
_LONGEST_NAME = 9
_DEEDS = {"shot": " shot ", "bitten": " bit ", "risen": " rose on "}


class EventLog(Panel):
    """The newest first. A player learns only what befell their own team, or what it did."""

    def __init__(self, controls: Controls) -> None:
        super().__init__("Events")
        self._controls = controls
        self._before_resuming: list[Fall] = []

    def list_events(self, looks: Looks) -> None:
        lines = list(islice(self._lines(looks), self.size.height))
        self.show(*lines or [Content.styled("Nothing yet.", MUTED)])

    def remember(self) -> list[Json]:
        falls = islice(filter(self._is_told, self._falls()), MOST_REMEMBERED)
        return [fall._asdict() for fall in falls]

    def restore(self, stored: object) -> None:
        game = self._controls.game
        falls = checks.array(stored, "events", MOST_REMEMBERED)
        self._before_resuming = [_checked(Fall(**fall), game) for fall in falls]

    def _falls(self) -> Iterator[Fall]:
        yield from reversed(self._controls.game.falls)
        yield from self._before_resuming

    def _is_told(self, fall: Fall) -> bool:
        controls = self._controls
        return controls.followed is None or controls.team in (fall.seat, fall.shooter)

    def _lines(self, looks: Looks) -> Iterator[Content]:
        game = self._controls.game
        ends = [(lost[-1], seat) for seat, lost in enumerate(game.losses) if game.is_out(seat)]
        ends.sort()

        def ends_since(tick: int) -> Iterator[Content]:
            while ends and ends[-1][0] >= tick:
                end, seat = ends.pop()
                verb = " are out" if seat == self._controls.own else " is out"
                yield _line(end, _team(seat, looks), (verb, "bold"))

        told = (fall._replace(number=0) for fall in self._falls() if self._is_told(fall))
        for fall, alike in groupby(told):
            yield from ends_since(fall.tick)
            doer = Content.styled("Zombie", looks.zombie)
            if fall.shooter is not None:
                doer = _team(fall.shooter, looks)
            times = f" ×{count}" if (count := len(list(alike))) > 1 else ""
            victim = _team(fall.seat, looks, "yours" if fall.seat == self._controls.own else "")
            yield _line(fall.tick, doer, _DEEDS[fall.cause], victim, times)
        yield from ends_since(0)


def _team(seat: int, looks: Looks, word: str = "") -> Content:
    name = Content.styled(word or looks.names[seat], looks.colours[seat])
    return name.truncate(_LONGEST_NAME, ellipsis=True)


def _line(tick: int, *parts: Content | str | tuple[str, str]) -> Content:
    return Content.assemble((f"{tick:>3} ", MUTED), *parts)


def _checked(fall: Fall, game: Contest) -> Fall:
    checks.integer(fall.tick, "a tick", high=game.tick)
    for seat in (fall.seat, fall.shooter or 0):
        checks.integer(seat, "a seat", high=len(game.seats) - 1)
    return fall._replace(cause=checks.choice(fall.cause, "a cause", _DEEDS))

"""The panels beside the map, the status line, and the summary at the end."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice, pairwise

from textual import events
from textual.content import Content
from textual.message import Message

from vwtui import checks
from vwtui.game import Json
from vwtui.games.zombies.contest import Contest, Fall
from vwtui.games.zombies.grid import BODY, FIRST_TEAM, ZOMBIE
from vwtui.games.zombies.pieces import PLAYERS_PER_SPECIES, SHOOT_RANGE, VISION_RANGE
from vwtui.text import BARS, counted
from vwtui.ui.keys import with_keys
from vwtui.ui.shape import shape
from vwtui.ui.themes import MUTED, blend
from vwtui.ui.widgets.canvas import Canvas, CanvasView
from vwtui.ui.widgets.readout import LogPanel, Panel, labelled
from vwtui.ui.zombies.controls import Controls
from vwtui.ui.zombies.painter import Looks, looks_of

TEAMS_CHARTED = 4
SUMMARY_ROWS = 8
MOST_REMEMBERED = 30
_LONGEST_NAME = 9
_DEEDS = {"shot": " shot ", "bitten": " bit ", "risen": " rose on "}


def leaders(game: Contest, count: int, seat: int | None) -> list[tuple[int, int]]:
    """The first `count` places and their seats, with `seat` last if it is not among them."""
    places = list(enumerate(game.ranking(), 1))
    below = [entry for entry in places[count:] if entry[1] == seat]
    return places[: count - len(below)] + below if count > 0 else []


def history(game: Contest, seat: int, samples: int) -> list[float]:
    """A team's numbers over the game so far, from 0 to 1.

    Most die in the first turns and the last few decide the game, so neither axis is linear.
    """
    ticks = (round((game.tick + 1) ** (n / max(1, samples - 1))) - 1 for n in range(samples))
    return [math.sqrt(game.alive_at(seat, tick) / PLAYERS_PER_SPECIES) for tick in ticks]


class Inspector(Panel):
    def inspect(self, controls: Controls, looks: Looks) -> None:
        square = controls.pointed
        if square is None or (controls.square is not None and not controls.kinds[square]):
            square = controls.aim() if controls.target else controls.square
        if square is None:
            self.retitle("Inspector")
            how = with_keys(
                "Point at a piece, or\npress {zombies.next_player} to follow one.", "Tap a piece."
            )
            self.show(Content.styled(how, MUTED))
            return
        board, kind = controls.game.board, controls.kinds.item(square)
        x, y = board.torus.point(square)
        noun = "Player" if kind >= FIRST_TEAM else {BODY: "Body", ZOMBIE: "Zombie"}.get(kind)
        self.retitle(f"{noun} {board.numbers[square]} at {x},{y}" if noun else f"Square {x},{y}")
        lines = []
        if kind >= FIRST_TEAM:
            lines.append(looks.label(kind - FIRST_TEAM, self.size.width, "bold"))
        if kind >= FIRST_TEAM or kind == BODY:
            bullets = board.bullets[square] if controls.knows_bullets(square) else "unknown"
            lines.append(labelled(Bullets=bullets))
        if kind >= FIRST_TEAM:
            lines.append(labelled(Sight=VISION_RANGE, Range=SHOOT_RANGE))
        elif kind == ZOMBIE:
            lines += [Content("Bites any neighbour"), labelled(Sight=VISION_RANGE)]
        elif kind == BODY:
            lines.append(Content("Blocks the way"))
        self.show(*lines, self._relation(controls, square))

    def _relation(self, controls: Controls, square: int) -> Content:
        if controls.square is None:
            return Content()
        if square == controls.square:
            playing = "you steer" if controls.steers else "your bot steers"
            return Content.styled(f"» {playing if controls.plays else 'followed'}", "$text-accent")
        distance = controls.game.board.torus.distance(controls.square, square)
        reach = ", in range" if distance <= SHOOT_RANGE else ""
        return Content.styled(f"» {distance} away{reach}", "$text-warning" if reach else MUTED)


class Standings(Panel):
    @dataclass
    class Picked(Message):
        seat: int

    def __init__(self) -> None:
        super().__init__("Standings")
        self._seats: list[int] = []
        """The seat on each row."""

    def rank(self, controls: Controls, looks: Looks) -> None:
        game, (width, height) = controls.game, self.size
        rows_each = 1 if controls.plays else shape().target_rows  # only an onlooker picks a team
        self._seats, lines = [], []
        for place, seat in leaders(game, height // rows_each, controls.featured):
            alive = game.alive(seat)
            figure = f"{alive} left" if alive else f"†{game.score(seat):,}"
            style = "bold" if seat == controls.featured else "" if alive else MUTED
            number = Content.styled(f"{place:>2} ", MUTED)
            name = looks.label(seat, max(2, width - number.cell_length - len(figure) - 1), style)
            lines.append(
                Content.assemble(number, name, " ", (figure, style), "\n" * (rows_each - 1))
            )
            self._seats += [seat] * rows_each
        self.show(*lines)

    def on_click(self, event: events.Click) -> None:
        if 0 <= (row := self.row_of(event)) < len(self._seats):
            self.post_message(self.Picked(self._seats[row]))


class Chart(CanvasView):
    BORDER_TITLE = "Survivors"

    def __init__(self, controls: Controls) -> None:
        super().__init__()
        self._controls = controls

    def paint(self, canvas: Canvas) -> None:
        controls, palette = self._controls, canvas.palette
        game = controls.game
        looks = looks_of(game.seats, controls.own, palette)
        floor, samples = canvas.height - 1, 2 * canvas.width
        seats = [seat for _, seat in leaders(game, TEAMS_CHARTED, controls.featured)]
        for seat in sorted(seats, key=lambda seat: (seat == controls.featured, game.alive(seat))):
            heights = [(1 - share) * (floor - 0.01) for share in history(game, seat, samples)]
            for sample, (y, next_y) in enumerate(pairwise([heights[0], *heights])):
                for dot in range(int(4 * y), int(4 * next_y) + 1):
                    canvas.dot(sample / 2, dot / 4, looks.colours[seat])
        canvas.write(0, floor, "─" * canvas.width, blend(palette.grid, palette.muted, 0.2))
        for mark in (10, 100, 1000, 10_000):
            column = int(math.log(mark + 1) / math.log(game.tick + 2) * canvas.width)
            if column < canvas.width - 3:
                label = f"{mark // 1000}k" if mark > 100 else str(mark)
                canvas.write(column, floor, label, palette.muted)
        canvas.write(0, floor, "turn", palette.muted)


def standing(controls: Controls, looks: Looks, width: int) -> Content:
    """The fullest wording that fits the status line."""
    game = controls.game
    zombies = int((game.board.kinds == ZOMBIE).sum())
    parts = [
        Content.styled(f"{len(game.board.roster.numbers):,} alive", "bold"),
        Content.styled(counted(zombies, "zombie"), f"bold {looks.zombie}"),
        Content.styled(counted(len(game.to_move()), "team"), MUTED),
    ]
    if controls.own is not None:
        parts.insert(0, Content.styled(f"You {game.alive(controls.own)}", "bold $text-accent"))
    while len(parts) > 1 and Content("  ").join(parts).cell_length > width:
        parts.pop()
    return Content("  ").join(parts)


def summary(game: Contest, seat: int | None, looks: Looks) -> Content:
    lines = [Content.styled(f"{'':23}{'Score':>7}  Survivors", "bold")]
    for place, team in leaders(game, SUMMARY_ROWS, seat):
        bars = "".join(BARS[math.ceil(8 * share)] for share in history(game, team, 24))
        score = f"{game.score(team):,}{'+' if game.alive(team) else ''}"
        name = looks.label(team, 19, "bold" if team == seat else "")
        lines.append(
            Content.assemble(f"{place:>3} ", name, f"{score:>7}  ", (bars, looks.colours[team]))
        )
    return Content("\n").join(lines)


class EventLog(LogPanel):
    """Deaths, the newest first. While a player is followed, only those that involve its team."""

    def __init__(self, controls: Controls) -> None:
        super().__init__("Events")
        self._controls = controls
        self._before_resuming: list[Fall] = []

    def list_events(self, looks: Looks) -> None:
        self.show(*islice(self._lines(looks), self.size.height))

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
    last = len(game.seats) - 1
    return fall._replace(
        tick=checks.integer(fall.tick, "a tick", high=game.tick),
        seat=checks.integer(fall.seat, "a seat", high=last),
        cause=checks.choice(fall.cause, "a cause", _DEEDS),
        shooter=None if fall.shooter is None else checks.integer(fall.shooter, "a seat", high=last),
    )

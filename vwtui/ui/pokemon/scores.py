"""Who is ahead: the status line, the race between the seats, and the summary at the end."""

from collections.abc import Sequence

from textual.content import Content

from vwtui.games.pokemon.chase import Chase
from vwtui.text import printable
from vwtui.ui.pokemon.looks import seat_colour
from vwtui.ui.themes import Palette
from vwtui.ui.widgets.canvas import Canvas

SUMMARY_SEATS = 4


def leaders(chase: Chase, shown: int, count: int) -> list[int]:
    """The seat on show and the best of the others, in seat order."""
    players = chase.players
    ranked = sorted(range(len(players)), key=lambda n: (n != shown, -players[n].world.grade))
    return sorted(ranked[:count])


def standing(chase: Chase, shown: int, palette: Palette) -> Content:
    line = Content.styled(f"{chase.view(shown).time_left / 1000:>4.1f} s left  ", "bold")
    for seat in leaders(chase, shown, 3):
        grade = f" {chase.players[seat].world.grade:,}  "
        name = Content(printable(chase.seats[seat])).truncate(12, ellipsis=True)
        line += (name + grade).stylize(f"bold {seat_colour(seat, palette)}")
    return line


def bar(share: float, width: int, colour: str, palette: Palette) -> Content:
    filled = round(width * min(1.0, max(0.0, share)))
    return Content.assemble(("━" * filled, colour), ("─" * (width - filled), palette.grid))


def draw_race(canvas: Canvas, chase: Chase, seats: Sequence[int]) -> None:
    """Each seat's grade against time."""
    top = max(50, *(chase.players[seat].world.grade for seat in seats))

    def spot(time: int, grade: float) -> tuple[float, float]:
        across = time / max(1, chase.stage.duration) * (canvas.width - 0.01)
        return across, (1 - grade / top) * (canvas.height - 0.01)

    canvas.line(spot(0, 0), spot(chase.stage.duration, 0), canvas.palette.grid, gap=2)
    for seat in reversed(seats):
        colour, grade, last = seat_colour(seat, canvas.palette), 0.0, spot(0, 0)
        for time, value, _ in [*chase.players[seat].world.catches, (chase.now, 0, None)]:
            grade += value
            canvas.line(last, last := spot(time, grade), colour)


def summary(chase: Chase, shown: int, palette: Palette) -> Content:
    seats = leaders(chase, shown, SUMMARY_SEATS)
    best = max(1, *(player.world.grade for player in chase.players))
    heading = f"{f'Stage {chase.stage.number}':<14}{'Grade':>6}{'':20}{'Caught':>8}{'Moves':>8}"
    lines = [Content.styled(heading, "bold")]
    for seat in seats:
        world, colour = chase.players[seat].world, seat_colour(seat, palette)
        name = Content.styled(printable(chase.seats[seat]), colour)
        lines.append(
            Content.assemble(
                name.truncate(14, ellipsis=True, pad=True),
                (f"{world.grade:>6,} ", "bold"),
                bar(world.grade / best, 14, colour, palette),
                f"{world.grade / best:>5.0%}{len(world.catches):>8,}{world.moves:>8,}",
            )
        )
    chart = Canvas(56, 9 - len(lines), palette)
    draw_race(chart, chase, seats)
    rows = (
        Content.assemble(*((char, ink[0]) for char, ink in zip(chars, inks, strict=True)))
        for chars, inks in zip(chart.chars, chart.inks, strict=True)
    )
    return Content("\n").join([*lines, Content(), *rows])

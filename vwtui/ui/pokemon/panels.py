"""The panels beside the map, the status line, and the summary at the end."""

from collections.abc import Sequence

from textual.content import Content

from vwtui.games.pokemon.chase import Chase
from vwtui.games.pokemon.view import Agent, Pokemon
from vwtui.games.pokemon.world import SPEED_UPS
from vwtui.text import printable
from vwtui.ui.pokemon.controls import Controls
from vwtui.ui.pokemon.painter import AGENT, BALL, agent_colour, ball_colour
from vwtui.ui.themes import MUTED, Palette
from vwtui.ui.widgets.canvas import Canvas, CanvasView
from vwtui.ui.widgets.readout import LogPanel, Panel

RIVALS_SHOWN, SUMMARY_SEATS = 3, 4


def seat_colour(seat: int, palette: Palette) -> str:
    red, blue, green, yellow = palette.teams
    return (palette.accent, yellow, red, blue, green)[seat % 5]


def _score(
    chase: Chase, seat: int, name: str, widths: tuple[int, int], palette: Palette
) -> Content:
    """A name, a grade, and a bar that the best grade fills. `widths` are the name's and bar's."""
    colour, grade = seat_colour(seat, palette), chase.players[seat].world.grade
    return Content.assemble(
        Content.styled(printable(name), colour).truncate(widths[0], ellipsis=True, pad=True),
        (f"{grade:>6,} ", "bold"),
        bar(grade / _best_grade(chase), widths[1], colour, palette),
    )


def _best_grade(chase: Chase) -> float:
    return max(1, *(player.world.grade for player in chase.players))


class StagePanel(Panel):
    def describe(self, controls: Controls, palette: Palette) -> None:
        chase, view, width = controls.chase, controls.view, self.size.width
        stage, moves = chase.stage, controls.world.moves
        time = f"Time {view.time_left / 1000:>5.1f} s "
        share = view.time_left / max(1, stage.duration)
        used = f"{moves:>4,}", "$text-error" if view.moves_left < 0 else ""
        lines = [
            time + bar(share, width - len(time), palette.text, palette),
            Content.assemble("Moves ", used, f" of {stage.move_limit}"),
        ]
        for seat in leaders(chase, controls.shown):
            mark = "»" if seat == controls.shown and len(chase.seats) > 1 else ""
            lines.append(_score(chase, seat, mark + chase.seats[seat], (8, width - 15), palette))
        self.show(*lines)


class AgentPanel(Panel):
    def describe(self, controls: Controls, palette: Palette) -> None:
        self.show(*(self._line(agent, controls, palette) for agent in controls.view.agents))

    def _line(self, agent: Agent, controls: Controls, palette: Palette) -> Content:
        colour = agent_colour(agent.id, palette)
        picked = controls.in_command and agent.id == controls.agent.id
        start = Content.assemble(
            (f"{'»' if picked else ' '}{AGENT}{agent.id}", f"bold {colour}"),
            f"{agent.value:>5g} ",
            (f"×{agent.speed:g} ", "bold"),
        )
        if agent.speed not in SPEED_UPS:
            return start + Content.styled("top speed", colour)
        needed, faster = SPEED_UPS[agent.speed]
        goal = Content.styled(f" ×{faster} at {needed}", MUTED)
        width = max(1, self.size.width - start.cell_length - goal.cell_length)
        return start + bar(agent.value / needed, width, colour, palette) + goal


class PokemonPanel(Panel):
    def describe(self, controls: Controls, palette: Palette) -> None:
        pokemons = sorted(controls.view.pokemons, key=controls.key_of)
        self.show(*(_pokemon_line(pokemon, controls, palette) for pokemon in pokemons))


def _pokemon_line(pokemon: Pokemon, controls: Controls, palette: Palette) -> Content:
    view = controls.view
    agents = [controls.agent] if controls.in_command else view.agents
    times = [view.time_to(agent, pokemon) / 1000 for agent in agents]
    line = Content.assemble(
        (f"{controls.label_of(pokemon):>1} ", "bold"),
        (f"{BALL}{pokemon.value:>3g}", f"bold {ball_colour(pokemon, palette)}"),
        f"{pokemon.src:>4}→{pokemon.dest:<3}",
        (f"{min(times):>6.1f} s" if times else "", MUTED),
    )
    return line.stylize("underline") if pokemon == controls.pointed else line


class RaceChart(CanvasView):
    BORDER_TITLE = "Grade over time"

    def __init__(self, controls: Controls) -> None:
        super().__init__()
        self._controls = controls

    def paint(self, canvas: Canvas) -> None:
        chase = self._controls.chase
        draw_race(canvas, chase, leaders(chase, self._controls.shown))


class EventLog(LogPanel):
    """Catches and changes of the lead, the newest first, each with the seconds that were left."""

    def describe(self, controls: Controls, palette: Palette) -> None:
        chase, lines = controls.chase, []
        events = _events(chase, leaders(chase, controls.shown))
        for time, seat, words in events[::-1][: self.size.height]:
            name = Content.styled(printable(chase.seats[seat]), seat_colour(seat, palette))
            when = f"{-((time - chase.stage.duration) // 1000):>2} s ", MUTED
            lines.append(Content.assemble(when, name.truncate(8, ellipsis=True), words))
        self.show(*lines)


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


def leaders(chase: Chase, shown: int, count: int = RIVALS_SHOWN) -> list[int]:
    """The seat on show and the best of the others, in seat order."""
    players = chase.players
    ranked = sorted(range(len(players)), key=lambda n: (n != shown, -players[n].world.grade))
    return sorted(ranked[:count])


def standing(chase: Chase, shown: int, palette: Palette) -> Content:
    line = Content.styled(f"{chase.view(shown).time_left / 1000:>4.1f} s left  ", "bold")
    for seat in leaders(chase, shown):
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
    heading = f"{f'Stage {chase.stage.number}':<14}{'Grade':>6}{'':20}{'Caught':>8}{'Moves':>8}"
    lines = [Content.styled(heading, "bold")]
    for seat in seats:
        world = chase.players[seat].world
        share = world.grade / _best_grade(chase)
        figures = f"{share:>5.0%}{len(world.catches):>8,}{world.moves:>8,}"
        lines.append(_score(chase, seat, chase.seats[seat], (14, 14), palette) + figures)
    chart = Canvas(56, 9 - len(lines), palette)
    draw_race(chart, chase, seats)
    rows = (
        Content.assemble(*((char, ink[0]) for char, ink in zip(chars, inks, strict=True)))
        for chars, inks in zip(chart.chars, chart.inks, strict=True)
    )
    return Content("\n").join([*lines, Content(), *rows])

"""The panels beside the map."""

from textual.content import Content

from vwtui.games.pokemon.view import Agent, Pokemon
from vwtui.games.pokemon.world import SPEED_UPS
from vwtui.text import printable
from vwtui.ui.pokemon.controls import Controls
from vwtui.ui.pokemon.looks import AGENT, BALL, agent_colour, ball_colour, seat_colour
from vwtui.ui.pokemon.scores import bar, draw_race, leaders
from vwtui.ui.themes import MUTED, Palette
from vwtui.ui.widgets.canvas import Canvas, CanvasView
from vwtui.ui.widgets.readout import Panel

RIVALS_SHOWN = 3


class StagePanel(Panel):
    def describe(self, controls: Controls, palette: Palette) -> None:
        chase, view, width = controls.chase, controls.view, self.size.width
        stage, moves = chase.stage, chase.players[controls.shown].world.moves
        time = f"Time {view.time_left / 1000:>5.1f} s "
        share = view.time_left / max(1, stage.duration)
        used = f"{moves:>4,}", "$text-error" if view.moves_left < 0 else ""
        lines = [
            time + bar(share, width - len(time), palette.text, palette),
            Content.assemble("Moves ", used, f" of {stage.move_limit}"),
        ]
        best = max(1, *(player.world.grade for player in chase.players))
        for seat in leaders(chase, controls.shown, RIVALS_SHOWN):
            colour, grade = seat_colour(seat, palette), chase.players[seat].world.grade
            mark = "»" if seat == controls.shown and len(chase.seats) > 1 else ""
            name = Content.styled(mark + printable(chase.seats[seat]), colour)
            lines.append(
                Content.assemble(
                    name.truncate(8, ellipsis=True, pad=True),
                    (f"{grade:>6,} ", "bold"),
                    bar(grade / best, width - 15, colour, palette),
                )
            )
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
        draw_race(canvas, chase, leaders(chase, self._controls.shown, RIVALS_SHOWN))

"""The panels beside the map: the cell inspector, the moods and the event log."""

from dataclasses import dataclass

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message

from vwtui.games.virus.chronicle import Event
from vwtui.games.virus.core import CHOOSABLE_MOODS, MOOD_COST, MOODS, NEUTRAL
from vwtui.games.virus.view import CellView
from vwtui.ui.themes import MUTED, Palette
from vwtui.ui.virus.controls import Controls
from vwtui.ui.virus.looks import FACES, name_of, text_style
from vwtui.ui.widgets.readout import Panel, Readout


def _fields(**fields: object) -> Content:
    return Content("  ").join(
        Content.assemble((f"{label} ", MUTED), str(value)) for label, value in fields.items()
    )


def _defense(cell: CellView) -> str:
    if cell.defense == cell.maxDefense:
        return f"{cell.defense} of {cell.maxDefense}"
    trend = "rising" if cell.defense < cell.maxDefense else "falling"
    return f"{cell.defense}, {trend} to {cell.maxDefense}"


class Inspector(Panel):
    def __init__(self) -> None:
        super().__init__("Inspector")

    def inspect(self, controls: Controls, palette: Palette) -> None:
        battle, selected = controls.battle, controls.selected
        subject = controls.pointed if controls.pointed is not None else next(iter(selected), None)
        if subject is None:
            self.retitle("Inspector")
            self.show(Content.styled("Point at a cell, or use\nthe arrow keys.", MUTED))
            return
        cell, line = battle.cells[subject], battle.supply_lines.get(subject)
        self.retitle(f"Cell {cell.id}" + ("" if line is None else f" supplies {line}"))
        who = f"{name_of(cell.colour)} {FACES[cell.mood]} {cell.mood}"
        self.show(
            Content.styled(who, f"bold {text_style(cell.colour, palette)}"),
            _fields(Viruses=f"{cell.viruses} +{cell.growth}/tick"),
            _fields(Defense=_defense(cell)),
            _fields(Range=f"{cell.attackRange:g}", Speed=f"{MOODS[cell.mood].speed:g}"),
            _fields(At=f"{cell.x:.1f}, {cell.y:.1f}"),
            _fields(To=f"{cell.dx:.1f}, {cell.dy:.1f}"),
            self._outlook(controls, subject),
        )

    def _outlook(self, controls: Controls, subject: int) -> Content:
        if preview := controls.preview(subject):
            tone = "$text-success" if preview.good else "$text-warning"
            return Content.styled(f"» {preview.words}", f"bold {tone}")
        if controls.selected:
            return Content.styled("» selected", MUTED)
        return Content()


class MoodButton(Readout):
    @dataclass
    class Pressed(Message):
        mood: str

    def __init__(self, key: int, mood: str) -> None:
        super().__init__(id=mood.lower())
        self.key, self.mood = key, mood

    def offer(self, objection: str | None) -> None:
        growth, speed, defense = MOODS[self.mood]
        # The engine's "needs 20 viruses, has 5" is longer than the panel is wide.
        state = objection.partition(" viruses")[0] if objection else f"costs {MOOD_COST}"
        self.set_class(
            objection is None, "-ready", update=self.has_class("-ready") == bool(objection)
        )
        self.show(
            Content.assemble(
                (f" {self.key} ", "bold reverse"), (f" {self.mood:<6}", "bold"), state
            ),
            f"{FACES[self.mood]} +{growth}/t def {defense:<2} spd {speed:g}",
        )

    def on_click(self) -> None:
        self.post_message(self.Pressed(self.mood))


class MoodPanel(Vertical):
    BORDER_TITLE = f"Moods cost {MOOD_COST}"

    def __init__(self) -> None:
        super().__init__()
        self.buttons = [MoodButton(key, mood) for key, mood in enumerate(CHOOSABLE_MOODS, 1)]

    def compose(self) -> ComposeResult:
        yield from self.buttons

    def offer(self, controls: Controls) -> None:
        for button in self.buttons:
            button.offer(controls.mood_objection(button.mood))


class EventLog(Panel):
    def __init__(self) -> None:
        super().__init__("Events")

    def tell(self, controls: Controls, palette: Palette) -> None:
        latest_first = reversed(controls.battle.chronicle.events)
        lines = [
            Content.assemble(
                (f"{event.tick:>3} ", MUTED),
                (event.colour, text_style(event.colour, palette)),
                f" {_deed(event)}",
            )
            for event in latest_first
        ]
        self.show(*lines or [Content.styled("Nothing yet.", MUTED)])


def _deed(event: Event) -> str:
    target = f"#{event.target}" if event.victim == NEUTRAL else f"{event.victim} #{event.target}"
    if event.kind == "capture":
        return f"took {target}"
    return f"wiped {target}" if event.kind == "wipe" else f"#{event.cell} is {event.kind}"

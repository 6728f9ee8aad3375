"""Every field of the selected cell."""

from contextlib import suppress
from typing import Any

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, Vertical
from textual.content import Content
from textual.widgets import Button, Label, Static

from vwtui.errors import UserError
from vwtui.games.virus.core import MOODS, NEUTRAL, TEAMS
from vwtui.games.virus.editing import cells
from vwtui.games.virus.editing.draft import Draft, team_of
from vwtui.games.virus.maps.map import MapCell
from vwtui.games.virus.rules.objective import MARKS
from vwtui.games.virus.rules.swarm import TRAITS
from vwtui.text import printable
from vwtui.ui.keys import bindings, with_keys
from vwtui.ui.widgets.fields import Chooser, Field

NONE = "none"
"""The choice that leaves a key out."""
_LINES = {"supply": "Supplies", "walk": "Walks to"}
_GUIDE = """\
Click the ground, or use {sheet.arrows:the arrows} and {sheet.press}, to place a cell.

Dots join the cells that are in range of each other.

{editor.help} lists every key."""


def _cell_fields() -> list[Field]:
    teams, moods, marks = Chooser([NONE, *TEAMS]), Chooser(list(MOODS)), Chooser([NONE, *MARKS])
    traits = (
        Field(name, name.capitalize(), f"{t.low:g} to {t.high:g}. {t.help}")
        for name, t in TRAITS.items()
    )
    return [
        Field("colour", "Team", "Who holds it at the start. You play Red.", teams),
        Field("viruses", "Viruses", "How many it starts with."),
        *traits,
        Field("mood", "Mood", "Busy breeds, Angry reaches far, Stoic defends.", moods),
        Field("defense", "Defense", "Above the mood's own it is a wall, which sinks by 1 a tick."),
        Field("attackRange", "Range", "How far it reaches: the ring on the map."),
        Field("mark", "Mark", "In a mission: ◆ a cell to capture, or ♥ one to keep.", marks),
        Field("name", "Name", "What hints and supply lines call it."),
        Field("x", "X", "Across, from the centre."),
        Field("y", "Y", "Up, from the centre."),
    ]


def map_value(event: Field.Changed) -> Any:
    """What a field puts into the map: None if it is blank, and a number if it can be one."""
    if isinstance(event.field.entry, Chooser):
        return None if event.text == NONE else event.text
    if event.field.key != "name":
        for number in (int, float):
            with suppress(ValueError):  # the map's own checks say what is wrong with it
                return number(event.text)
    return printable(event.text.strip()) or None


def with_field(draft: Draft, number: int, key: str, value: Any) -> Draft:
    if key == "name":
        return draft.with_name(number, value)
    if key == "mark":
        return draft.with_mark(number, value)
    if key in ("x", "y") and value is None:
        raise UserError(f"{key} needs a number")
    return cells.change(draft, number, **{key: value})


class CellInspector(Vertical):
    BINDINGS = bindings("inspector")

    def __init__(self) -> None:
        super().__init__()
        self.fields = {field.key: field for field in _cell_fields()}
        self._lines = {
            mode: Button(action=f"screen.line('{mode}')", compact=True, id=mode) for mode in _LINES
        }
        self.styles.height = len(self.fields) + len(_LINES) + 1

    def compose(self) -> ComposeResult:
        yield Static(Content(with_keys(_GUIDE)), id="guide")
        yield from self.fields.values()
        for mode, label in _LINES.items():
            yield HorizontalGroup(Label(label), self._lines[mode])

    def show(self, draft: Draft, number: int | None, typing: str | None = None) -> None:
        """The field that is being typed in is left as it is."""
        self.set_class(number is None, "-empty")
        if number is None:
            self.border_title = "No cell selected"
            return
        cell = draft.cells[number]
        self.border_title = f"Cell {list(draft.cells).index(number)}"
        plain = MapCell(0, 0, team_of(cell)).build(draft.rule_set)
        usual = vars(plain) | {name: trait.default for name, trait in TRAITS.items()}
        shown = cell | {"colour": None if team_of(cell) == NEUTRAL else team_of(cell)}
        for key, field in self.fields.items():
            if key != typing:
                field.show(shown.get(key), "" if key == "colour" else usual.get(key, ""))
        if isinstance(teams := self.fields["colour"].entry, Chooser):
            teams.choices = [NONE, *draft.possible_teams]
        self._lines["supply"].label = Content(printable(cell.get("supply", "pick…")))
        to = cell.get("to")
        self._lines["walk"].label = f"{to[0]:.4g}, {to[1]:.4g}" if to else "pick…"

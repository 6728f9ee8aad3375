"""The one-line fields of the inspector and of the mission's form."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.message import Message
from textual.widgets import Input, Label

from vwtui.text import printable
from vwtui.ui.widgets.fields import Chooser

NONE = "none"
"""The choice that leaves a key out."""


class Field(NamedTuple):
    key: str
    label: str
    meaning: str
    kind: Literal["number", "text"] | Sequence[str] = "number"
    """Or the words to choose from."""


class Row(HorizontalGroup):
    """It reports each letter as it is typed, so that a closed terminal loses none."""

    @dataclass
    class Changed(Message):
        key: str
        value: Any
        """None if it is left blank."""

    def __init__(self, field: Field) -> None:
        super().__init__(id=f"row-{field.key}")
        self.field = field
        self.entry: Input | Chooser = (
            Input(compact=True) if isinstance(field.kind, str) else Chooser(field.kind, NONE)
        )

    def compose(self) -> ComposeResult:
        yield Label(self.field.label)
        yield self.entry

    def show(self, value: object, usual: object = "") -> None:
        """`usual` is what holds while it is blank."""
        if isinstance(self.entry, Chooser):
            self.entry.value = str(value or usual or NONE)
            return
        self.entry.placeholder = _text(usual)
        with self.entry.prevent(Input.Changed):
            self.entry.value = _text(value)

    @on(Chooser.Changed)
    @on(Input.Changed)
    def _report(self, event: Chooser.Changed | Input.Changed) -> None:
        event.stop()
        typed = event.value if isinstance(event, Input.Changed) else self.entry.value
        value: object = printable(typed.strip()) or None
        if isinstance(self.entry, Chooser):
            value = None if typed == NONE else typed
        elif self.field.kind == "number":
            with suppress(ValueError):  # the map's own checks say what is wrong with it
                value = float(typed)
                value = int(typed)
        self.post_message(self.Changed(self.field.key, value))


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    return "" if value is None else printable(str(value))

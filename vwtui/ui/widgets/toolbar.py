"""A row of buttons that changes with the game, drawn as one widget so that changing it is cheap."""

from dataclasses import dataclass
from typing import NamedTuple

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from vwtui.ui.keys import key_of
from vwtui.ui.shape import shape
from vwtui.ui.themes import Palette, blend, palette_of, text_on

LEAST_TAPPED = 3
"""The columns of a button under a finger. The gap after it counts as a part of it."""


class Tool(NamedTuple):
    binding_id: str
    label: str
    action: str
    """What a click runs."""
    lit: bool = False
    urgent: bool = False


class Toolbar(Widget):
    """The buttons stand against the right edge. If they are too many, they lose their keys."""

    @dataclass
    class Pressed(Message):
        action: str

    def __init__(self) -> None:
        super().__init__()
        self.tools: list[Tool] = []
        self._pressed_at = 0

    def offer(self, tools: list[Tool]) -> None:
        if tools != self.tools:
            self.tools = tools
            self.refresh()

    def _faces(self) -> list[str]:
        """What each button says, in the fullest form that fits."""
        if shape().by_touch:
            labels = [("✓" * _is_on(tool) + tool.label).center(LEAST_TAPPED) for tool in self.tools]
            spare = (self.size.width - len(" ".join(labels))) // max(1, len(labels))
            padding = min(spare, 2 if shape().is_narrow else 4)
            return [label.center(len(label) + padding) for label in labels]
        for form in (" {key} {label} ", "{key} {label}", "{tick}{label}"):
            faces = [_face(tool, form) for tool in self.tools]
            if len(" ".join(faces)) <= self.size.width:
                break
        return faces

    @property
    def columns(self) -> dict[str, range]:
        """Where the button of each action is."""
        faces, columns = self._faces(), {}
        left = max(0, self.size.width - len(" ".join(faces)))
        for tool, face in zip(self.tools, faces, strict=True):
            columns[tool.action] = range(left, left + len(face) + 1)
            left += len(face) + 1
        return columns

    def render(self) -> Content:
        palette, faces = palette_of(self.app), self._faces()
        shown = list(zip(self.tools, faces, strict=True))
        lines = [[_button(tool, face, palette) for tool, face in shown]]
        for edge in "▀▄"[: self.size.height - 1]:  # half a row under the labels, and half over
            line = [Content.styled(edge * len(face), _ground(t, palette)) for t, face in shown]
            lines.insert(len(lines) if edge == "▀" else 0, line)
        left = self.size.width - len(" ".join(faces))
        return Content("\n").join(Content(" ").join(line).pad_left(max(0, left)) for line in lines)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed_at = event.x

    def on_click(self, event: events.Click) -> None:
        for action, columns in self.columns.items():
            if event.x in columns and self._pressed_at in columns:
                self.post_message(self.Pressed(action))


def _is_on(tool: Tool) -> bool:
    """Fold is lit only to draw the eye, so it gets no tick."""
    return tool.lit and tool.action != "fold"


def _face(tool: Tool, form: str) -> str:
    """A tick stands in the key's place while it is lit, for a screen without colour."""
    key, tick = tool.binding_id and key_of(tool.binding_id), "✓" * _is_on(tool)
    return form.format(key=tick.ljust(len(key)) if tick else key, tick=tick, label=tool.label)


def _ground(tool: Tool, palette: Palette) -> str:
    plain = blend(palette.ground, palette.muted, 0.3 if shape().by_touch else 0.18)
    return palette.alarm if tool.urgent else palette.accent if tool.lit else plain


def _button(tool: Tool, face: str, palette: Palette) -> Content:
    ground = _ground(tool, palette)
    is_plain = not (tool.urgent or tool.lit)
    key_ink, ink = (palette.accent, palette.text) if is_plain else (text_on(ground),) * 2
    button = Content.styled(face, f"{ink} on {ground}")
    return button.stylize(f"bold {key_ink}", 0, face.rindex(tool.label))

"""The panel of a replay that says what each seat ordered and printed, and what went wrong."""

from collections.abc import Sequence

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from vwtui.match.history.commentary import Remark
from vwtui.ui.themes import MUTED

_STYLES = {"error": "$text-error", "refused": "$text-warning", "orders": "", "printed": ""}
_LONGEST_LABEL, _KIND_WIDTH = 18, 9


class RemarksPanel(VerticalScroll, can_focus=False):
    """The map keeps the keyboard, so the screen has the keys that scroll this."""

    def __init__(self, labels: Sequence[str]) -> None:
        super().__init__()
        self._label_width = min(_LONGEST_LABEL, max(map(cell_len, labels)))
        self._labels = [
            Content(label).truncate(self._label_width, ellipsis=True, pad=True) for label in labels
        ]
        self._text = Static()

    def compose(self) -> ComposeResult:
        yield self._text

    def show(self, remarks: Sequence[Remark]) -> None:
        room = max(20, self.app.size.width - self._label_width - _KIND_WIDTH - 4)
        lines, last_seat = [], None
        for seat, kind, text in remarks:
            heading: str = kind
            for line in (part for whole in text.split("\n") for part in _wrapped(whole, room)):
                label = self._labels[seat] if seat != last_seat else " " * self._label_width
                lines.append(
                    Content.assemble(
                        Content.assemble(label).stylize("bold"),
                        (f" {heading:<{_KIND_WIDTH - 1}}", _STYLES[kind] or MUTED),
                        line.stylize(_STYLES[kind]),
                    )
                )
                heading, last_seat = "", seat
        self._text.update(Content("\n").join(lines))

    def say(self, text: str) -> None:
        self._text.update(Content.styled(text, MUTED))


def _wrapped(line: str, width: int) -> list[Content]:
    return Content(line).wrap(width) if cell_len(line) > width else [Content(line)]

"""Text that changes every tick, and the panels beside a map."""

from textual import events
from textual.content import Content
from textual.widget import Widget

from vwtui.ui.themes import MUTED


class Readout(Widget):
    """Unlike `Static`, it takes no markup and asks for no new layout, so give it a fixed size."""

    content = Content()

    def show(self, *lines: Content | str) -> None:
        content = Content("\n").join(lines)
        if not content.is_same(self.content):
            self.content = content
            self.refresh()

    def render(self) -> Content:
        return self.content


class Panel(Readout):
    """A readout under a heading, for the side of a board."""

    def __init__(self, title: str, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._heading = ""
        self.retitle(title)

    def retitle(self, title: str) -> None:
        if title != self._heading:
            self._heading = title
            self.border_title = Content(title)

    def row_of(self, mouse: events.MouseEvent) -> int:
        """The line that the mouse is on. The heading is line -1."""
        return mouse.screen_y - self.content_region.y


class LogPanel(Panel):
    """A list of events, which says so while it is empty."""

    def show(self, *lines: Content | str) -> None:
        super().show(*lines or [Content.styled("Nothing yet.", MUTED)])


def labelled(**values: object) -> Content:
    """One line of values, each after its dimmed name."""
    return Content("  ").join(
        Content.assemble((f"{label} ", MUTED), str(value)) for label, value in values.items()
    )

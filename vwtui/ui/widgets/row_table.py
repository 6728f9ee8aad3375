"""The table that every list of rows is shown in."""

from typing import Any

from rich.text import Text
from textual import events
from textual.widgets import DataTable


class RowTable(DataTable[Text]):
    """Its cursor is a whole row. It may be shown before it has been given columns."""

    def __init__(self, **options: Any) -> None:
        super().__init__(cursor_type="row", **options)

    def on_click(self, event: events.Click) -> None:
        if not self.columns:
            event.prevent_default()  # Textual crashes at a click on an empty header

"""The table that every list of rows is shown in."""

from rich.text import Text
from textual import events
from textual.widgets import DataTable


class RowTable(DataTable[Text]):
    """Its cursor is a whole row. It may be shown before it has been given columns."""

    def __init__(
        self, *, id: str | None = None, fixed_columns: int = 0, zebra_stripes: bool = False
    ) -> None:
        super().__init__(
            id=id, cursor_type="row", fixed_columns=fixed_columns, zebra_stripes=zebra_stripes
        )

    def on_click(self, event: events.Click) -> None:
        if not self.columns:
            event.prevent_default()  # Textual crashes at a click on an empty header

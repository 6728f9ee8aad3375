"""What a tab sends through its socket: JSON lists, in the words of textual-serve's script."""

from dataclasses import dataclass

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import naming, parse_json
from vwtui.net.web.limits import Limits


@dataclass(frozen=True)
class Size:
    columns: int
    rows: int

    def within(self, limits: Limits) -> "Size":
        return Size(max(1, min(self.columns, limits.columns)), max(1, min(self.rows, limits.rows)))


def read_message(text: str) -> bytes | Size | None:
    """Returns what was typed, or the window's size, or None if the app need not hear of it."""
    with naming("the server cannot read this tab's message"):
        match parse_json(text):
            case ["stdin", str(typed)]:
                return typed.encode(errors="replace")
            case ["resize", {"width": width, "height": height}]:
                return Size(checks.integer(width, "width"), checks.integer(height, "height"))
            case ["ping", _] | ["focus"] | ["blur"]:
                return None
        raise UserError("it is of no known kind")

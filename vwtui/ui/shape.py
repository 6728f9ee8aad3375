"""The window's shape, and whether a finger is used on it. Layouts and wordings follow both."""

from typing import NamedTuple

from textual.geometry import Size

from vwtui.ui.internals import running_app

LEAST_WIDE, LEAST_NARROW = Size(72, 22), Size(48, 30)
LEAST_SIDEWAYS = Size(100, 20)
"""What a small phone on its side has left. Under a finger, a dialog that does not fit scrolls."""
LEAST_BY_TOUCH = Size(72, 44)
"""For a crowded screen, such as the editor's: under a finger each of its rows is twice as high."""
BROWSER_ROWS = 7
"""What a browser's own bars take of a phone's height."""


class Shape(NamedTuple):
    size: Size = LEAST_WIDE
    by_touch: bool = False

    @property
    def is_narrow(self) -> bool:
        """Whether panels go under the map, and not beside it."""
        return self.size.width < LEAST_WIDE.width

    @property
    def is_tall(self) -> bool:
        """Whether the panels are under the map, and leave it more height than width."""
        return self.is_narrow and 5 * self.size.height >= 4 * self.size.width

    @property
    def may_be_narrow(self) -> bool:
        """Whether the window is narrow, or is a phone's, which may be turned upright later."""
        return self.is_narrow or self.by_touch

    @property
    def target_rows(self) -> int:
        """The least height of whatever is clicked or tapped."""
        return 2 if self.by_touch else 1

    def objection(self, *, wide_only: bool, crowded: bool) -> str | None:
        """Says why such a screen does not fit, and what to do."""
        fitting = [LEAST_WIDE] if wide_only else [LEAST_WIDE, LEAST_NARROW]
        if self.by_touch:
            fitting = [LEAST_BY_TOUCH] if crowded else [*fitting, LEAST_SIDEWAYS]
        width, height = self.size
        if any(width >= least.width and height >= least.height for least in fitting):
            return None
        if not self.by_touch:
            sizes = ", or ".join(f"{least.width}x{least.height}" for least in fitting)
            return f"The window is too small.\nMake it at least {sizes}."
        # A row is as high as two columns are wide.
        turned = Size(2 * (height + BROWSER_ROWS), width // 2)
        if any(turned.width >= least.width and turned.height >= least.height for least in fitting):
            return f"Turn the phone {'on its side' if self.is_narrow else 'upright'} for this."
        return "This needs a larger screen,\nsuch as a tablet's or a computer's."


def shape() -> Shape:
    return getattr(running_app(), "shape", Shape())

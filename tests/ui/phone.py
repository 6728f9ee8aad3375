"""The app in a phone's window or a split terminal, and a hand that uses nothing but the screen."""

import re
from contextlib import asynccontextmanager

from textual import events
from textual.geometry import Offset, Size
from textual.widgets import OptionList

from tests.ui.driver import screen_text, until
from vwtui.ui.shape import LEAST_NARROW, LEAST_SIDEWAYS, Shape
from vwtui.ui.widgets.toolbar import Toolbar

SHAPES = {
    "upright": Shape(Size(55, 60), by_touch=True),
    "sideways": Shape(Size(120, 27), by_touch=True),
    # What a small phone has left, under the browser's own bars.
    "small": Shape(Size(50, 40), by_touch=True),
    "low": Shape(LEAST_SIDEWAYS, by_touch=True),
    "split": Shape(LEAST_NARROW),
}
LEAST_TARGET = Size(4, 2)


class Hand:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def words(self):
        return " ".join(screen_text(self.app).split())

    def send(self, kind, at, button):
        """Through the app, as a driver does. A pilot goes straight to the screen."""
        self.app.post_message(kind(None, *at, 0, 0, button, False, False, False, *at))

    async def drag(self, *places, button=1):
        self.send(events.MouseDown, places[0], button)
        for place in places[1:]:
            self.send(events.MouseMove, place, button)
        self.send(events.MouseUp, places[-1], button)
        await self.pilot.pause()

    def find(self, words):
        """The lowest, since buttons are under the texts that name them."""
        box = next((each.region for each in self.app.screen.query(".box")), self.app.screen.region)
        rows = reversed([*enumerate(screen_text(self.app).split("\n"))][box.y : box.bottom])
        found = ((re.search(rf"(?<![\w\[]){re.escape(words)}(?!\w)", line), y) for y, line in rows)
        return next((Offset(place.start(), y) for place, y in found if place), None)

    async def _at_rest(self):
        await until(self.pilot, lambda: self.app.screen.is_modal or self.app.screen.is_idle)
        await self.pilot.pause()

    async def tap(self, *labels):
        for label in labels:
            await self._at_rest()
            await until(self.pilot, lambda label=label: self.find(label))
            await self.drag(self.find(label))

    def place_of(self, cell):
        field = self.app.screen.board.field
        return field.region.offset + field.drawn[cell][:2]

    async def tap_cells(self, *cells):
        for cell in cells:
            await self.drag(self.place_of(cell))

    async def command(self, label):
        """Taps a button along the bottom, or behind More. With no finger, clicks it in the bar."""
        await self._at_rest()
        bars = self.app.screen.query("TouchBar")
        if bars and label not in [tool.label for tool in bars.first().tools]:
            await self.tap("More")
            await self.look("more", label)
        await self.tap(label)

    async def look(self, name, *texts):
        """Waits for the texts, and checks that all that can be tapped is whole and large enough."""
        for text in texts:
            await until(self.pilot, lambda text=text: text in self.words)
        await self.pilot.pause()
        assert not self.app.too_small, name
        least = LEAST_TARGET if self.app.shape.by_touch else Size(1, 1)
        for what, (width, height) in _targets(self.app.screen):
            assert width >= least.width and height >= least.height, (
                name,
                what,
                screen_text(self.app),
            )


def _targets(screen):
    """Yields each with the size of what can be seen of it, unless it can be scrolled into view."""
    for widget in screen.query(
        "Toolbar, OptionList, Button, Input, Chooser, MoodButton, Tab, Timeline"
    ):
        if not all(each.display for each in widget.ancestors_with_self):
            continue
        scrolls = any(each.allow_vertical_scroll for each in widget.ancestors[:-2])
        seen = widget.region if scrolls else screen.find_widget(widget).visible_region
        if isinstance(widget, Toolbar):
            for action, columns in widget.columns.items():
                yield action, (min(columns.stop, seen.width) - columns.start, seen.height)
        elif isinstance(widget, OptionList):
            yield from ((each, (seen.width, rows)) for each, rows in widget._heights.items())
        else:
            yield widget, seen.size


@asynccontextmanager
async def holding(app, shape):
    async with app.run_test(size=shape.size, notifications=True) as pilot:
        app.shape = shape
        yield Hand(pilot)
    if app.live:
        app.live.close()

"""The real browser as a phone. Its touches are the browser's own, so they go the whole way."""

import asyncio
import re

from tests.net.web.visiting import Window

UPRIGHT, SIDEWAYS = (390, 844), (844, 390)
_DEVICE = {"has_touch": True, "is_mobile": True, "device_scale_factor": 3}
_HIDE = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


class Phone(Window):
    @classmethod
    async def open(cls, browser, link, size=UPRIGHT, **options):
        phone = await super().open(browser, link, size=size, **_DEVICE | options)
        phone._fingers = await phone.tab.context.new_cdp_session(phone.tab)
        return phone

    @property
    def words(self):
        return " ".join(self.text.split())

    async def shows(self, words):
        """However they are wrapped."""
        await self.until(lambda: words in self.words)

    def find(self, pattern):
        """The middle of the lowest match, since buttons are under the texts that name them."""
        for row, line in reversed([*enumerate(self.text.split("\n"))]):
            if found := re.search(rf"(?<![\w\[]){pattern}(?!\w)", line):
                return (found.start() + found.end()) // 2, row
        return None

    async def pixel_of(self, place):
        """`place` is a column and a row, or a pattern to wait for."""
        if isinstance(place, str):
            await self.until(lambda: self.find(place))
            place = self.find(place)
        return await self.point(*place)

    async def touch(self, kind, *pixels):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(pixels)]
        event = {"type": f"touch{kind}", "touchPoints": points}
        await self._fingers.send("Input.dispatchTouchEvent", event)

    async def tap(self, *places):
        for place in places:
            await self.tab.touchscreen.tap(*await self.pixel_of(place))

    async def drag(self, start, end, *, let_go=True):
        start, end = complex(*await self.pixel_of(start)), complex(*await self.pixel_of(end))
        way = [start + (end - start) * step / 4 for step in range(5)]
        # Sent together, or a busy machine would make a hold of it.
        touches = [
            self.touch("Move" if n else "Start", (at.real, at.imag)) for n, at in enumerate(way)
        ]
        await asyncio.gather(*touches)
        if let_go:
            await self.touch("End")

    async def turn(self, size):
        columns = self.screen.columns
        await self.tab.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        await self.until(lambda: self.screen.columns != columns)

    async def hide(self, hidden):
        """As another app does. A headless browser never hides a page, so this one is imitated."""
        await self.tab.evaluate(_HIDE, hidden)

    async def begin_word(self, letters):
        """As a keyboard does that suggests words: it hands them over when they are ended."""
        caret = {"selectionStart": len(letters), "selectionEnd": len(letters)}
        await self._fingers.send("Input.imeSetComposition", {"text": letters, **caret})

    async def has_keyboard(self):
        return await self.tab.evaluate("document.activeElement.inputMode === 'text'")

    async def wait_for_keyboard(self, is_up):
        field = f"#terminal textarea[inputmode={'text' if is_up else 'none'}]"
        await self.tab.locator(field + ":focus" * is_up).wait_for(state="attached")

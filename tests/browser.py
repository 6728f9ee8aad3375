"""A real browser: Debian's chromium, headless, driven by Playwright.

Ask for the `browser` fixture in an async test, then `tab = await browser.open(url_or_path)`.
`tab` is a Playwright `Page`. The test fails if a script throws, or if a page asks any other host.
"""

import shutil
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

CHROMIUM = shutil.which("chromium")
OTHER_NAME = "friend.test"
"""For 127.0.0.1. A page that is loaded from it is not trusted as one from localhost is."""
# Chromium's own calls home, and a page's to any name, fail before they leave the machine.
_RULES = f"MAP {OTHER_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
_FLAGS = [f"--host-resolver-rules={_RULES}", "--no-proxy-server"]
_FLAGS += ["--disable-quic", "--disable-sync", "--disable-component-update"]
_FLAGS += ["--disable-gpu"]  # an imitated one is slower than none


class Browser:
    def __init__(self, chromium):
        self._chromium = chromium
        self.faults = []

    async def open(self, address, *, beside=None, size=(1100, 700), prepare=None, **options):
        """A tab in a fresh profile, made with Playwright's `options`, or in that of `beside`.

        `prepare` is called with the tab before it loads anything.
        """
        url = address.absolute().as_uri() if isinstance(address, Path) else address
        viewport = dict(zip(("width", "height"), size, strict=True))
        profile = beside.context if beside else await self._chromium.new_context(**options)
        tab = await profile.new_page()
        await tab.set_viewport_size(viewport)
        tab.set_default_timeout(60_000)

        def note_stranger(request):
            asked = urlsplit(request.url)
            if asked.scheme not in ("data", "blob") and asked.netloc != urlsplit(url).netloc:
                self.faults.append(f"the page asked for {request.url}")

        tab.on("request", note_stranger)
        tab.on("websocket", note_stranger)
        tab.on("pageerror", lambda error: self.faults.append(f"a script threw {error}"))
        if prepare:
            prepare(tab)
        await tab.goto(url)
        return tab


@asynccontextmanager
async def chromium():
    from playwright.async_api import async_playwright

    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)
        opened = Browser(launched)
        yield opened
        await launched.close()
    assert not opened.faults


@pytest.fixture
async def browser():
    if CHROMIUM is None:
        pytest.skip("no browser: install Debian's package chromium")
    async with chromium() as opened:
        yield opened

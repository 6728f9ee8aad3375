"""Runs an app with no terminal, and reads what it draws."""

from contextlib import AbstractAsyncContextManager
from typing import Any

from textual.app import App
from textual.filter import Monochrome, NoColor
from textual.pilot import Pilot
from textual.screen import Screen
from textual.strip import Strip


def run_offscreen(app: App[Any], size: tuple[int, int]) -> AbstractAsyncContextManager[Pilot[Any]]:
    """Runs an app in colour even under $NO_COLOR, which is about terminals and not pictures."""
    app.no_color = False
    app._filters = [each for each in app._filters if not isinstance(each, Monochrome | NoColor)]
    return app.run_test(size=size)


def rows_of(screen: Screen[Any]) -> list[Strip]:
    return screen._compositor.render_strips()

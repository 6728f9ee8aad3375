"""The base of every full screen."""

from typing import TYPE_CHECKING

from textual import getters
from textual.screen import Screen

from vwtui.ui.app import VwtuiApp


class AppScreen(Screen[None]):
    """A screen whose `app` is known to be ours."""

    if TYPE_CHECKING:
        app = getters.app(VwtuiApp)

"""All that touches Textual's private parts. Check this folder before raising Textual's version."""

from typing import Any

from textual._context import active_app
from textual.app import App


def running_app() -> App[Any] | None:
    return active_app.get(None)

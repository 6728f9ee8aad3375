"""Copying text, and passing files, for a player who may be in a browser."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from textual.app import App

from vwtui.ui.internals.browser import BrowserDriver


def ask_for_upload(app: App[Any], prompt: str) -> None:
    """Ask the browser's page for a file. Call it only if `app.is_web`."""
    if page := BrowserDriver.of(app):
        page.write_meta({"type": "page", "upload": prompt})


def offer_keyboard(app: App[Any], is_wanted: bool) -> None:
    """Have a phone raise its keyboard, or put it away."""
    if page := BrowserDriver.of(app):
        page.write_meta({"type": "page", "typing": is_wanted})


def copy(app: App[Any], text: str) -> None:
    """Copy text. A page itself says whether that worked, but a terminal never answers."""
    if page := BrowserDriver.of(app):
        page.write_meta({"type": "page", "copy": text})
        return
    app.copy_to_clipboard(text)
    advice = "If nothing pastes, drag over it. Most terminals need Shift held."
    app.notify(f"{text}\n{advice}", title="Asked the terminal to copy", markup=False, timeout=10)


@contextmanager
def download(app: App[Any], name: str) -> Iterator[Path]:
    """Send the browser the file that the block writes, as `name`. Only if `app.is_web`."""
    file = Path("download")
    file.unlink(missing_ok=True)
    yield file
    app.deliver_binary(file, save_filename=name)
    file.unlink()

"""Starts the Textual app from a command."""

import codecs
import sys
from typing import TYPE_CHECKING

import click

from vwtui.cli.database import database_path
from vwtui.errors import UserError
from vwtui.grants import EVERYTHING
from vwtui.text import printable, printable_lines, quoted

if TYPE_CHECKING:
    from vwtui.live.game import LiveGame
    from vwtui.ui.app import Flow, VwtuiApp


def require_terminal(as_json: bool = False) -> None:
    """With `as_json` the command prints a result, so standard output may be a file."""
    streams = [sys.stdin, sys.stderr]  # Textual draws on standard error
    if not as_json:
        streams.append(sys.stdout)
    if not all(stream.isatty() for stream in streams):
        raise UserError("this needs a terminal, and its input or output is a pipe or a file")
    if codecs.lookup(sys.stderr.encoding).name != "utf-8":
        raise UserError(
            f"the screen needs UTF-8, not {sys.stderr.encoding}: set the terminal to UTF-8, "
            "and LANG to a locale such as C.UTF-8"
        )


def run_app(opening: "Flow | None" = None, as_json: bool = False) -> None:
    """Returns when the player quits; exits if a signal or a crash ended the app."""
    require_terminal(as_json)
    from vwtui.ui.app import VwtuiApp
    from vwtui.ui.running import run_safely

    # Textual measures this stream, and on Windows draws on it, though --json may fill a file.
    sys.__stdout__ = sys.__stderr__  # type: ignore[misc]
    app = VwtuiApp(database_path(), opening, EVERYTHING)
    code = run_safely(app)
    if code:
        sys.exit(code)
    for fault in app.faults:
        click.echo(printable_lines(str(fault)), err=True)
    if app.parting_words:
        click.echo(app.parting_words, err=True)
    if app.live and (autosave := app.live.autosave) and autosave.name:
        name = quoted(autosave.name, 110)
        advice = "" if app.live.game.outcome else " `vwtui resume` goes on from there."
        saved = f"Saved as {name}.{advice}"
        overtaken = f"There was nothing new to save: another program has played on in {name}."
        click.echo(overtaken if autosave.overtaken else saved, err=True)


def show_game(live: "LiveGame", as_json: bool = False) -> None:
    """Run the app with this game on screen, in place of the menu."""
    from vwtui.ui.screens.play import brief, play

    async def opening(app: "VwtuiApp") -> None:
        await play(app, live)
        if notice := live.setup.rules.notice(live.setup.settings):
            app.notify(printable(notice), markup=False, timeout=3)
        await brief(app, live.setup)

    try:
        run_app(opening, as_json)
    finally:
        live.match.close()

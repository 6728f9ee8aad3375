"""The hand-over from the command line to the Textual app."""

import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from vwtui.errors import UserError
from vwtui.text import printable_lines, quoted

if TYPE_CHECKING:
    from vwtui.ui.app import Flow
    from vwtui.ui.session import Session


def require_terminal() -> None:
    streams = [sys.stdin, sys.stderr]  # Textual draws on standard error
    if not click.get_current_context().params.get("as_json"):  # a result may go to a file
        streams.append(sys.stdout)
    if not all(stream and stream.isatty() for stream in streams):
        raise UserError("this needs a terminal, and its input or output is a pipe or a file")


def run_app(database: Path | None, opening: "Flow | None" = None) -> None:
    """Returns when the player quits; exits if a signal or a crash ended the app."""
    require_terminal()
    # A frame makes thousands of short-lived objects, and by default sets off many collections.
    gc.set_threshold(50_000)
    from vwtui.ui.app import VwtuiApp
    from vwtui.ui.signals import run_safely

    app = VwtuiApp(database, opening)
    code = run_safely(app)
    if code:
        sys.exit(code)
    for fault in app.faults:
        click.echo(printable_lines(str(fault)), err=True)
    if app.session and app.session.autosave and (name := app.session.autosave.name):
        click.echo(f"Saved as {quoted(name, 110)}. `vwtui resume` goes on from there.", err=True)


def run_session(database: Path | None, session: "Session", *, paused: bool) -> None:
    """Straight into a game."""
    from vwtui.ui import flows

    try:
        run_app(database, lambda app: flows.play(app, session, paused=paused))
    finally:
        session.match.close()


def claim_name(database: Path | None, name: str | None) -> bool:
    """Whether a new save replaces one of this name. It asks first, and stops on a no."""
    if name is None:
        return False
    from vwtui.store.database import Database, StoreError
    from vwtui.store.saves import is_taken

    try:
        if not is_taken(Database(database), name):
            return False
    except StoreError:
        return False  # the game is still worth playing, and its first save reports this
    in_use = f"there is already a save named {quoted(name, 110)}"
    if not (sys.stdin.isatty() and click.confirm(f"T{in_use[1:]}. Replace it?", err=True)):
        raise UserError(f"{in_use}; resume it, delete it, or choose another name")
    return True

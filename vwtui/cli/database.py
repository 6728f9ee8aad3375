"""The `--db` option's value. It is read before the menu draws, so this module imports little."""

from pathlib import Path

import click


def database_path() -> Path | None:
    """The file that `--db` names, if any."""
    path: Path | None = click.get_current_context().obj
    return path

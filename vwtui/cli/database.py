"""The database that `--db` names. The first frame waits for this module, so it imports little."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from vwtui.settings import database_file

if TYPE_CHECKING:
    from vwtui.store.database import Database


def database_path() -> Path:
    return database_file(click.get_current_context().obj)


def open_database() -> "Database":
    from vwtui.store.database import Database

    return Database(database_path())

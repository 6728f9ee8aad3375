"""Saves a served game as it is played."""

from collections.abc import Callable, Generator
from contextlib import closing, suppress
from pathlib import Path

from vwtui.course.host import Host
from vwtui.errors import UserError
from vwtui.store.autosave import Autosave
from vwtui.store.database import Database
from vwtui.store.writer import SaveWriter
from vwtui.text import quoted


def prepare_writer(path: Path | None, host: Host, name: str | None, replace: bool) -> SaveWriter:
    """Opens the database now, since doing so in the game would hold up the first replies."""
    database = Database(path)
    with suppress(UserError), database.writing():  # the save itself reports any trouble
        pass
    return SaveWriter(database, host.match.setup, name, replace=replace)


def recorded(
    serving: Generator[None, None, None],
    host: Host,
    writer: SaveWriter,
    tell: Callable[[str], None],
) -> Generator[None, None, None]:
    """As `serving`. The save begins with `startGame`, so a game that never starts leaves none."""
    autosave = None
    try:
        with closing(serving):
            for _ in serving:
                if host.has_started:
                    autosave = autosave or Autosave(host.match, lambda: writer)
                    autosave.save_if_due()
                yield
    finally:
        if autosave:
            try:
                autosave.close()
            except UserError as error:
                tell(f"The game was not saved: {error}")
            else:
                tell(f"Saved. To watch it: vwtui replay {quoted(autosave.name, 110)}")

"""Keeps a match saved from a thread of its own, so that the disk never holds up play."""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING

from vwtui.errors import UserError
from vwtui.game import Json
from vwtui.match.journal import MatchJournal, Progress
from vwtui.match.setup import Setup
from vwtui.text import quoted

if TYPE_CHECKING:
    from vwtui.store.writer import SaveWriter

# With the time that a write takes, this keeps what `kill -9` can lose under two seconds.
INTERVAL_SECONDS = 0.75
LONGEST_WAIT_SECONDS = 2.0

MakeWriter = Callable[[], "SaveWriter"]
"""Opens the save. It is called on the saving thread, so importing SQLModel delays no frame."""


def new_save(
    path: Path | None, setup: Setup, name: str | None = None, *, replace: bool = False
) -> MakeWriter:
    def make_writer() -> "SaveWriter":
        from vwtui.store.database import Database
        from vwtui.store.writer import SaveWriter

        return SaveWriter(Database(path), setup, name, replace=replace)

    return make_writer


class Autosave:
    """Saves a match in the background. Call its methods only from the thread that plays it."""

    def __init__(self, journal: MatchJournal, make_writer: MakeWriter) -> None:
        self.name: str | None = None
        """The save's name, once it has been written."""
        self.error: UserError | None = None
        """Why the last write failed; None after one that worked."""
        self.displaced = False
        """Set when another program changed the save, so that this one went on in a copy."""
        self.overtaken = False
        """Whether another program has played on in the save, while nothing was played here."""
        self._journal = journal
        self._make_writer = make_writer
        self._writer: SaveWriter | None = None
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="autosave")
        self._writing: Future[None] | None = None
        self._written: Progress | None = None
        self._started = -math.inf

    @property
    def is_original(self) -> bool:
        """Whether the game has been saved, and was never rewound, copied or imported."""
        return self._writer is not None and self._writer.is_original

    def save(self, screen: Json | None = None) -> Future[None]:
        """Begin to save the game as it is now. A failure lands in `error`, not in the future."""
        self._started = time.monotonic()
        self._writing = self._thread.submit(self._write, self._progress(screen))
        return self._writing

    def save_if_due(self, wait_seconds: float = LONGEST_WAIT_SECONDS) -> None:
        """Save if it is due. A loop with no screen calls this after every turn.

        It waits briefly for the write: otherwise a busy loop would keep the GIL, and the saving
        thread would hardly run.
        """
        if time.monotonic() - self._started >= INTERVAL_SECONDS:
            busy = self._writing if self._writing and not self._writing.done() else None
            wait([busy or self.save()], timeout=wait_seconds)
            self._started = time.monotonic()

    def save_as(self, name: str, screen: Json | None = None, *, replace: bool) -> Future[None]:
        """Begin to save under `name`. The future raises `NameInUse`, or any other `UserError`."""
        return self._thread.submit(self._write_as, self._progress(screen), name, replace)

    def close(self, screen: Json | None = None) -> None:
        """Save once more and wait for it. Raises `UserError` if that fails."""
        self.save(screen)
        self._thread.shutdown()
        if self.error:
            raise self.error

    def _progress(self, screen: Json | None) -> Progress:
        if self._written:
            self._journal.forget(self._written)
        return self._journal.progress(screen)

    def _open(self) -> "SaveWriter":
        self._writer = self._writer or self._make_writer()
        return self._writer

    def _write(self, progress: Progress) -> None:
        try:
            written = self._open().write(progress)
        except UserError as error:
            self.error = error
        except Exception as error:  # nobody waits for this write, so it would fail unseen
            self.error = UserError(f"the game could not be saved: {quoted(error, 200)}")
        else:
            self._note_written(progress)
            self.displaced |= written == "in a new save"
            self.overtaken = written == "not at all"

    def _write_as(self, progress: Progress, name: str, replace: bool) -> None:
        self._open().write_as(progress, name, replace=replace)
        self._note_written(progress)

    def _note_written(self, progress: Progress) -> None:
        self.name, self.error, self._written = self._open().name, None, progress
        self.overtaken = False

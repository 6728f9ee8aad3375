"""A match on screen, together with its save."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from vwtui.game import Json
from vwtui.match.history import Moment
from vwtui.match.runner import Match
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup
from vwtui.store.autosave import Autosave

if TYPE_CHECKING:
    from vwtui.store.writer import SaveWriter


@dataclass
class Session:
    match: Match
    autosave: Autosave | None
    """None for a match that is only watched."""
    look: Callable[[], Json]
    """The state of the screen (speed, zoom, selection): as it was saved, until a screen is up."""
    closed: bool = False

    @classmethod
    def begin(
        cls,
        setup: Setup,
        make_writer: Callable[[], "SaveWriter"] | None,
        moment: Moment | None = None,
        limits: Limits | None = None,
    ) -> Self:
        """A new game, or one that goes on from `moment`."""
        snapshot = moment.snapshot if moment else None
        match = Match(setup, snapshot, limits=limits, on_screen=True)
        autosave = make_writer and Autosave(match, make_writer, moment.seq if moment else 0)
        return cls(match, autosave, lambda: (snapshot or {}).get("screen", {}))

    def close(self) -> None:
        """Save for the last time and end the bots. Raises `UserError` if the save fails."""
        if self.closed:
            return
        self.closed = True
        try:
            if self.autosave:
                self.autosave.close(self.look())
        finally:
            self.match.close()


def new_save(
    path: Path | None, setup: Setup, name: str | None = None, *, replace: bool = False
) -> Callable[[], "SaveWriter"]:
    """For `Session.begin`. The store is imported by the saving thread, after the first frame."""

    def make_writer() -> "SaveWriter":
        from vwtui.store.database import Database
        from vwtui.store.writer import SaveWriter

        return SaveWriter(Database(path), setup, name, replace=replace)

    return make_writer

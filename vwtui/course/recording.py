"""Saves a served game."""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import TYPE_CHECKING

from vwtui.course.host import Host
from vwtui.errors import UserError
from vwtui.store.autosave import Autosave
from vwtui.text import quoted

if TYPE_CHECKING:
    from vwtui.store.writer import SaveWriter


def recorded(
    serving: Generator[None, None, None],
    host: Host,
    make_writer: Callable[[], "SaveWriter"],
    tell: Callable[[str], None],
) -> Generator[None, None, None]:
    """As `serving`, with a save of all that follows `startGame`.

    It is written once, however the game ends: a write during play holds up replies, which costs
    the client catches.
    """
    autosave = None
    try:
        with closing(serving):
            for _ in serving:
                if host.has_started and autosave is None:
                    autosave = Autosave(host.match, make_writer)
                yield
    finally:
        if autosave:
            try:
                autosave.close()
            except UserError as error:
                tell(f"The game was not saved: {error}")
            else:
                tell(f"Saved. To watch it: vwtui replay {quoted(autosave.name, 110)}")

"""The rated game under way. Until it ends or is resigned, it is the only one, and has no copy."""

from contextlib import suppress

from sqlmodel import Session, col, select, update

from vwtui.errors import UserError
from vwtui.match.records import Recording, reading, unpack_json
from vwtui.store.database import Database
from vwtui.store.names import check_name
from vwtui.store.saves import OpenedSave, SaveInfo, open_in
from vwtui.store.tables import GameRow, ResultRow
from vwtui.text import quoted

_UNDECIDED = select(GameRow.name, GameRow.setup).where(
    col(GameRow.begun).is_not(None),
    col(GameRow.result).is_(None),
    col(GameRow.uid).not_in(select(ResultRow.uid)),
)


class RatedUnderWay(UserError):
    """What was asked would drop or copy the rated game."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{quoted(name, 110)} is a rated game under way")
        self.name = name


def rated_in(session: Session, name: str | None = None) -> OpenedSave | None:
    """The rated game under way; with `name`, only if that is its save.

    One that is too damaged to open cannot be played, so it binds the player to nothing.
    """
    query = _UNDECIDED if name is None else _UNDECIDED.where(GameRow.name == check_name(name))
    for found, setup in session.exec(query).all():
        with suppress(UserError):
            if unpack_json(setup).get("rated"):
                return open_in(session, found)
    return None


def rated_under_way(database: Database, name: str | None = None) -> OpenedSave | None:
    with database.reading() as session:
        return rated_in(session, name)


def why_no_review(database: Database, save: SaveInfo, recording: Recording) -> str | None:
    if rated_under_way(database, save.name):
        return f"{RatedUnderWay(save.name)}, and is reviewed once it is over"
    rules = recording.setup.rules
    with reading(f"save {quoted(save.name)}"):
        return rules.why_no_review(rules.load(recording.moments[-1].unpack().snapshot["game"]))


def protect(session: Session, name: str) -> None:
    """Call this before a save is deleted, copied or exported."""
    if rated := rated_in(session, name):
        raise RatedUnderWay(rated.info.name)


def protect_name(session: Session, name: str) -> None:
    """Call this before a save is replaced. Nobody is asked to resign for the sake of a name."""
    if rated_in(session, name):
        raise UserError(f"{RatedUnderWay(name)}; choose another name")


def rename_game(session: Session, row: GameRow, name: str, *, replace: bool) -> None:
    if check_name(name) == row.name:
        return
    protect_name(session, name)
    name = GameRow.free_name(session, name, replace=replace)
    # Only later saves are its branches; older ones came from another save that had this name.
    branches = col(GameRow.origin_name) == row.name, col(GameRow.id) > row.id
    session.exec(update(GameRow).where(*branches).values(origin_name=name))
    if row.origin_name == name:  # it has taken the place of its original
        row.origin_name = row.origin_tick = None
    row.name = name

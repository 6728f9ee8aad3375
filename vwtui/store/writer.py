"""Writes one game to the database as it is played."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from sqlalchemy import insert, literal
from sqlmodel import Session, col, delete, select

from vwtui.game import Json
from vwtui.match.history import pack, pack_json
from vwtui.match.journal import Progress
from vwtui.match.setup import Setup
from vwtui.store.campaigns import Attempt, record_attempt
from vwtui.store.database import Database
from vwtui.store.names import check_name, numbered, stem_of
from vwtui.store.saves import OpenedSave, SaveInfo, free_name, rename
from vwtui.store.tables import GameRow, OrdersRow, SnapshotRow

SPARE_SNAPSHOTS = 2


@dataclass(frozen=True)
class Origin:
    """The save whose earlier chapters a new save begins with."""

    id: int
    name: str
    tick: int


class SaveWriter:
    """The right to write one save. If another program writes it first, this goes on in a copy."""

    def __init__(
        self,
        database: Database,
        setup: Setup,
        name: str | None = None,
        *,
        replace: bool = False,
        origin: Origin | None = None,
        attempt: Attempt | None = None,
    ) -> None:
        """A new save. With no `name`, or one in use that it may not `replace`, it is numbered."""
        self.database = database
        self.setup = setup
        self.name = None if name is None else check_name(name)
        self.rate: Callable[[Progress], int] = self._one_star_for_a_win
        """The stars that a finished mission earns; 0 for a loss. Runs on the saving thread."""
        self._attempt = attempt
        self._replace = replace
        self._origin = origin
        self._id: int | None = None
        self._stored_seq = 0
        self._own_seq = -1
        self._own_tick = 0

    @classmethod
    def resuming(cls, database: Database, opened: OpenedSave) -> Self:
        writer = cls(database, opened.setup, opened.info.name, attempt=opened.info.attempt)
        writer._id, writer._stored_seq = opened.info.id, opened.info.seq
        writer._own_seq, writer._own_tick = opened.moment.seq, opened.moment.tick
        return writer

    @classmethod
    def branching(cls, database: Database, setup: Setup, parent: SaveInfo, tick: int) -> Self:
        origin = Origin(parent.id, parent.name, tick)
        return cls(database, setup, parent.name, origin=origin, attempt=parent.attempt)

    def write(self, progress: Progress) -> bool:
        """Store `progress`. True if it had to go into a copy, whose name is now `self.name`."""
        with self.database.writing() as session:
            row = self._own_row(session)
            displaced = row is None and self._id is not None
            if displaced and progress.present.seq == self._own_seq:
                return False  # nothing was played here since, so nothing can be lost
            row = row or self._new_row(session, progress, self.name, self._replace)
            self._fill(session, row, progress)
        self._hold(row)
        return displaced

    def write_as(self, progress: Progress, name: str, *, replace: bool = False) -> None:
        """Go on under `name`. A save that the player named stays as it is; `virus-3` is renamed."""
        name = check_name(name)
        with self.database.writing() as session:
            row = self._own_row(session)
            if row and (row.name == name or stem_of(row.name) == self.setup.game):
                rename(session, _id_of(row), name, replace=replace)
            else:
                free_name(session, name, replace=replace)
                row = self._new_row(session, progress, name, replace=False)
            self._fill(session, row, progress)
        self._hold(row)

    def _own_row(self, session: Session) -> GameRow | None:
        row = None if self._id is None else session.get(GameRow, self._id)
        return row if row and row.seq == self._stored_seq else None

    def _hold(self, row: GameRow) -> None:
        self._id, self.name, self._replace = row.id, row.name, False
        self._stored_seq = self._own_seq = row.seq
        self._own_tick = row.tick

    def _new_row(
        self, session: Session, progress: Progress, name: str | None, replace: bool
    ) -> GameRow:
        if name is not None and replace:
            free_name(session, name, replace=True)
        wanted = name or self.setup.game
        alike = col(GameRow.name).startswith(stem_of(wanted), autoescape=True)
        taken = set(session.exec(select(GameRow.name).where(alike)))
        origin = self._origin
        if self._id is not None:
            origin = Origin(self._id, str(self.name), self._own_tick)
        row = GameRow(
            name=wanted if name and name not in taken else numbered(wanted, taken),
            game=self.setup.game,
            tick=0,
            seq=0,
            updated=datetime.now(UTC),
            origin_name=origin.name if origin else None,
            origin_tick=origin.tick if origin else None,
            setup=pack_json(self.setup.dump()),
        )
        session.add(row)
        session.flush()
        if origin:
            _copy_history(session, origin.id, _id_of(row), before=progress.chapters[0].start.seq)
        return row

    def _fill(self, session: Session, row: GameRow, progress: Progress) -> None:
        game_id, present = _id_of(row), progress.present
        if row.seq > self._own_seq >= 0:  # resumed from before a damaged snapshot
            for table in (SnapshotRow, OrdersRow):
                later = col(table.game_id) == game_id, col(table.seq) > self._own_seq
                session.exec(delete(table).where(*later))
        moments = {chapter.start.seq: chapter.start for chapter in progress.chapters}
        if row.id == self._id:
            moments = {seq: moment for seq, moment in moments.items() if seq >= self._own_seq}
        for seq, moment in {**moments, present.seq: present}.items():
            session.merge(
                SnapshotRow(
                    game_id=game_id,
                    seq=seq,
                    tick=moment.tick,
                    rules_version=self.setup.rules.version,
                    data=pack_json(moment.snapshot),
                )
            )
        for chapter in progress.chapters:
            log = pack("\n".join(chapter.lines))
            session.merge(OrdersRow(game_id=game_id, seq=chapter.start.seq, data=log))
        _drop_stale_snapshots(session, game_id)
        row.tick, row.seq, row.updated = present.tick, present.seq, datetime.now(UTC)
        row.result = result_words(self.setup, progress.result)
        if self._attempt:
            stars = None if progress.result is None else self.rate(progress)
            record_attempt(session, self._attempt, game_id, present.tick, stars)

    def _one_star_for_a_win(self, progress: Progress) -> int:
        return int(result_words(self.setup, progress.result) == "Won")


def result_words(setup: Setup, result: Json | None) -> str | None:
    if result is None:
        return None
    if result["winner"] is None:
        return "Draw"
    if setup.person is None:
        return f"{result['winner']} won"
    return "Won" if result["winner"] == setup.names[setup.person] else "Lost"


def _id_of(row: GameRow) -> int:
    assert row.id is not None
    return row.id


def _copy_history(session: Session, source: int, target: int, before: int) -> None:
    """A copy has chapters of its own, so it stays whole when its original is deleted."""
    for name in ("snapshots", "orders"):
        table = GameRow.metadata.tables[name]
        columns = [literal(target) if column.name == "game_id" else column for column in table.c]
        rows = select(*columns).where(table.c.game_id == source, table.c.seq < before)
        session.exec(insert(table).from_select(table.c.keys(), rows))


def _drop_stale_snapshots(session: Session, game_id: int) -> None:
    chapters = select(OrdersRow.seq).where(OrdersRow.game_id == game_id)
    own = col(SnapshotRow.game_id) == game_id
    newest = select(SnapshotRow.seq).where(own).order_by(col(SnapshotRow.seq).desc())
    seq = col(SnapshotRow.seq)
    session.exec(
        delete(SnapshotRow)
        .where(own, seq.not_in(chapters), seq.not_in(newest.limit(SPARE_SNAPSHOTS)))
        .execution_options(synchronize_session=False)
    )

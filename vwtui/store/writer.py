"""Writes one game to the database as it is played."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from sqlalchemy import insert, literal
from sqlmodel import Session, col, delete, select

from vwtui.game import Json
from vwtui.match.history import PackedMoment, pack, pack_json
from vwtui.match.journal import Progress
from vwtui.match.setup import Setup
from vwtui.store.campaigns import Attempt, record_attempt
from vwtui.store.database import Database
from vwtui.store.names import check_name, fresh, numbered, stem_of
from vwtui.store.saves import OpenedSave, SaveInfo, names_like, rename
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
        moments = self._pack(progress)
        with self.database.writing() as session:
            row = self._own_row(session)
            displaced = row is None and self._id is not None
            if displaced and progress.present.seq == self._own_seq:
                return False  # nothing was played here since, so nothing can be lost
            if row is None:
                row = self._new_row(session, progress)
                if self.name and self._replace:
                    rename(session, row.id, self.name, replace=True)
            self._fill(session, row, progress, moments)
        self._hold(row)
        return displaced

    def write_as(self, progress: Progress, name: str, *, replace: bool = False) -> None:
        """Go on under `name`. A save that the player named stays as it is; `virus-3` is renamed."""
        name, moments = check_name(name), self._pack(progress)
        with self.database.writing() as session:
            row = self._own_row(session)
            if row is None or (row.name != name and stem_of(row.name) != self.setup.game):
                row = self._new_row(session, progress)
            # Only now, since the save that gives up its name may have held this one's history.
            rename(session, row.id, name, replace=replace)
            self._fill(session, row, progress, moments)
        self._hold(row)

    def _pack(self, progress: Progress) -> list[PackedMoment]:
        """Done before the lock is taken, so that other programs do not wait for it."""
        logs = {part.start.seq: pack("\n".join(part.lines)) for part in progress.chapters}
        moments = {part.start.seq: part.start for part in progress.chapters}
        moments[progress.present.seq] = progress.present
        version = self.setup.rules.version
        return [
            PackedMoment(seq, moment.tick, version, pack_json(moment.snapshot), logs.get(seq))
            for seq, moment in moments.items()
        ]

    def _own_row(self, session: Session) -> GameRow | None:
        row = None if self._id is None else session.get(GameRow, self._id)
        return row if row and row.seq == self._stored_seq else None

    def _hold(self, row: GameRow) -> None:
        self._id, self.name, self._replace = row.id, row.name, False
        self._stored_seq = self._own_seq = row.seq
        self._own_tick = row.tick

    def _new_row(self, session: Session, progress: Progress) -> GameRow:
        taken = names_like(session, self.name or self.setup.game)
        name = fresh(self.name, taken) if self.name else numbered(self.setup.game, taken)
        row = add_game(session, name, self.setup)
        origin = self._origin
        if self._id is not None:
            origin = Origin(self._id, str(self.name), self._own_tick)
        if origin and (source := session.get(GameRow, origin.id)):
            row.origin_name, row.origin_tick = source.name, origin.tick
            _copy_history(session, source.id, row.id, before=progress.chapters[0].start.seq)
        return row

    def _fill(
        self, session: Session, row: GameRow, progress: Progress, moments: list[PackedMoment]
    ) -> None:
        present = progress.present
        if row.id == self._id:  # a game resumed from before a damaged snapshot leaves a dead end
            for table in (SnapshotRow, OrdersRow):
                later = col(table.game_id) == row.id, col(table.seq) > self._own_seq
                session.connection().execute(delete(table).where(*later))
        put_moments(session, row.id, moments)
        _drop_stale_snapshots(session, row.id)
        row.tick, row.seq, row.updated = present.tick, present.seq, datetime.now(UTC)
        row.game, row.result = self.setup.game, result_words(self.setup, progress.result)
        if self._attempt:
            stars = None if progress.result is None else self.rate(progress)
            record_attempt(session, self._attempt, row.id, present.tick, stars)

    def _one_star_for_a_win(self, progress: Progress) -> int:
        return int(result_words(self.setup, progress.result) == "Won")


def result_words(setup: Setup, result: Json | None) -> str | None:
    if result is None:
        return None
    if len(setup.entrants) == 1:
        return "Finished"
    if result["winner"] is None:
        return "Draw"
    if setup.person is None:
        return f"{result['winner']} won"
    return "Won" if result["winner"] == setup.names[setup.person] else "Lost"


def add_game(session: Session, name: str, setup: Setup) -> GameRow:
    packed, now = pack_json(setup.dump()), datetime.now(UTC)
    row = GameRow(name=name, game=setup.game, tick=0, seq=0, updated=now, setup=packed)
    session.add(row)
    session.flush()
    return row


def put_moments(session: Session, game_id: int, moments: Iterable[PackedMoment]) -> None:
    snapshots: list[Mapping[str, object]] = []
    logs: list[Mapping[str, object]] = []
    for moment in moments:
        place = {"game_id": game_id, "seq": moment.seq}
        about = {"tick": moment.tick, "rules_version": moment.rules_version}
        snapshots.append({**place, **about, "data": moment.data})
        if moment.log is not None:
            logs.append({**place, "data": moment.log})
    session.connection().execute(insert(SnapshotRow).prefix_with("OR REPLACE"), snapshots)
    session.connection().execute(insert(OrdersRow).prefix_with("OR REPLACE"), logs)


def _copy_history(session: Session, source: int, target: int, before: int) -> None:
    """A copy has chapters of its own, so it stays whole when its original is deleted."""
    for name in ("snapshots", "orders"):
        table = GameRow.metadata.tables[name]
        columns = [literal(target) if column.name == "game_id" else column for column in table.c]
        rows = select(*columns).where(table.c.game_id == source, table.c.seq < before)
        session.exec(insert(table).from_select(table.c.keys(), rows))


def _drop_stale_snapshots(session: Session, game_id: int) -> None:
    chapters = select(OrdersRow.seq).where(OrdersRow.game_id == game_id)
    own, seq = col(SnapshotRow.game_id) == game_id, col(SnapshotRow.seq)
    newest = select(seq).where(own).order_by(seq.desc()).limit(SPARE_SNAPSHOTS)
    stale = delete(SnapshotRow).where(own, seq.not_in(chapters), seq.not_in(newest))
    session.connection().execute(stale)

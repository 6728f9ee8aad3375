"""Writes one game to the database as it is played."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, Self
from uuid import uuid4

from sqlalchemy import insert, literal
from sqlmodel import Session, col, delete, select

from vwtui.game import Json
from vwtui.match.journal import MatchJournal, Progress
from vwtui.match.records import EMPTY_LOG, PackedMoment, pack, pack_json
from vwtui.match.runner import Match
from vwtui.match.setup import Setup
from vwtui.store.campaigns import Attempt, record_attempt
from vwtui.store.database import Database
from vwtui.store.names import check_name, numbered, stem_of
from vwtui.store.rated import RatedUnderWay, rated_in, rename_game
from vwtui.store.results import add_result, verdict_of
from vwtui.store.saves import OpenedSave, SaveInfo
from vwtui.store.tables import GameRow, HostingRow, OrdersRow, SnapshotRow

SPARE_SNAPSHOTS = 2
"""How many of the latest snapshots are kept, so that an older one can replace a damaged one."""


@dataclass(frozen=True)
class SavePoint:
    """A save at one of its ticks: where a writer last was, or where a branch begins."""

    id: int
    uid: str
    tick: int


Written = Literal["in place", "in a new save", "not at all"]


class SaveWriter:
    """Writes one save. If another program writes it first, this one continues in a copy."""

    def __init__(
        self,
        database: Database,
        setup: Setup,
        name: str | None = None,
        *,
        replace: bool = False,
        origin: SavePoint | None = None,
        attempt: Attempt | None = None,
    ) -> None:
        """Makes a new save. A missing `name` is numbered, as is one in use unless `replace`."""
        self.database = database
        self.setup = setup
        self.name = None if name is None else check_name(name)
        self.hosting: bytes | None = None
        """Set for a hosted game: a packed `Hosting`, to be stored with it."""
        self.is_original = False
        """Whether the save, as last written, is the one of its game that can be rated."""
        self._attempt = attempt
        self._replace = replace
        self._origin = origin
        self._save: SavePoint | None = None
        """The save as this writer last wrote or opened it."""
        self._stored_seq = 0
        """The save's `seq` when this writer last wrote or opened it."""
        self._own_seq = 0
        """The game's own `seq` then. It is lower if the latest snapshot was damaged."""
        self._cuts = 0
        self._decided = False
        """Whether the game was already over for the player, so that it is not counted again."""

    @classmethod
    def resuming(cls, database: Database, opened: OpenedSave) -> Self:
        info = opened.info
        writer = cls(database, opened.setup, info.name, attempt=info.attempt)
        writer._save = SavePoint(info.id, info.uid, opened.moment.tick)
        writer._stored_seq, writer._own_seq = info.seq, opened.moment.seq
        game = opened.setup.rules.load(opened.moment.snapshot["game"])
        writer._decided = bool(info.result or verdict_of(opened.setup, game))
        return writer

    @classmethod
    def branching(cls, database: Database, setup: Setup, parent: SaveInfo, tick: int) -> Self:
        origin = SavePoint(parent.id, parent.uid, tick)
        return cls(database, setup, parent.name, origin=origin, attempt=parent.attempt)

    def write(self, progress: Progress) -> Written:
        """Save `progress`, and set `self.name` to the name of the save that holds it.

        If another program has changed or deleted this save, a new one is made. If it has played on
        while nothing was played here, there is nothing to write. Raises `RatedUnderWay` rather
        than make a second rated game, or a copy of the first.
        """
        moments = self._pack(progress)
        is_unplayed = progress.present.seq == self._own_seq and progress.cuts == self._cuts
        with self.database.writing() as session:
            row = _find(session, self._save)
            if row and is_unplayed and row.seq > self._stored_seq == self._own_seq:
                self.name = row.name
                return "not at all"
            if row is None or row.seq != self._stored_seq:
                row = self._new_row(session, progress)
                if self.name and self._replace and not self._save:
                    rename_game(session, row, self.name, replace=True)
            displaced = self._save and self._save.uid != row.uid
            self._store(session, row, progress, moments)
        self._remember(row, progress)
        return "in a new save" if displaced else "in place"

    def write_as(self, progress: Progress, name: str, *, replace: bool = False) -> None:
        """Save as `name` from now on. The old save stays, unless it is rated or was not named."""
        name, moments = check_name(name), self._pack(progress)
        with self.database.writing() as session:
            row = _find(session, self._save)
            renamable = row and (
                row.name == name
                or stem_of(row.name) == self.setup.game
                or rated_in(session, row.name)
            )
            if not (row and renamable and row.seq == self._stored_seq):
                row = self._new_row(session, progress)
            # Renaming comes second: the save that it replaces may be the source of the history.
            rename_game(session, row, name, replace=replace)
            row.mark_latest(session)  # even if nothing has been played since it was opened
            self._store(session, row, progress, moments)
        self._remember(row, progress)

    def _pack(self, progress: Progress) -> list[PackedMoment]:
        """Compress before taking the write lock, so that other programs do not wait for it."""
        logs = {part.start.seq: pack("\n".join(part.lines)) for part in progress.chapters}
        moments = {part.start.seq: part.start for part in progress.chapters}
        moments[progress.present.seq] = progress.present
        version = self.setup.rules.version
        return [
            PackedMoment(seq, moment.tick, version, pack_json(moment.snapshot), logs.get(seq))
            for seq, moment in moments.items()
        ]

    def _remember(self, row: GameRow, progress: Progress) -> None:
        self._decided |= progress.decided
        self._cuts = progress.cuts
        self._save, self.name = SavePoint(row.id, row.uid, row.tick), row.name
        self._stored_seq = self._own_seq = row.seq
        self.is_original = row.begun is not None

    def _new_row(self, session: Session, progress: Progress) -> GameRow:
        origin, start = self._save or self._origin, progress.chapters[0].start.seq
        rated = self.setup.rated and rated_in(session)
        # A copy is known by its seed, since an order that is taken back changes the save's uid.
        if rated and (origin is None or rated.setup.seed == self.setup.seed):
            raise RatedUnderWay(rated.info.name)
        if self.name:
            name = GameRow.fresh_name(session, self.name)
        else:
            name = numbered(self.setup.game, GameRow.names_like(session, self.setup.game))
        row = GameRow.of(self.setup, name).insert(session)
        source = _find(session, origin)
        if origin and source and source.seq >= start:  # a backup put back may not reach this far
            row.origin_name, row.origin_tick = source.name, origin.tick
            _copy_history(session, source.id, row.id, before=start)
        # Only one save of a game counts. "Save as" passes that on; any other copy ends it.
        if source:
            renamed = self._save and source.seq == self._stored_seq
            row.begun, source.begun = source.begun if renamed else None, None
        elif origin is None and start == 0:
            row.begun = row.updated
        return row

    def _store(
        self, session: Session, row: GameRow, progress: Progress, moments: list[PackedMoment]
    ) -> None:
        present = progress.present
        only_opened = self._save and (self._save.uid, self._own_seq) == (row.uid, present.seq)
        if row.seq > self._own_seq:  # drop what came after the snapshot that we resumed from
            _drop_from(session, row.id, self._own_seq + 1)
        if progress.cuts != self._cuts:
            _drop_from(session, row.id, progress.chapters[0].start.seq)
            row.uid = uuid4().hex  # another program that has it open cannot tell by `seq` alone
        put_moments(session, row.id, moments)
        _drop_stale_snapshots(session, row.id)
        if self.hosting:
            session.merge(HostingRow(game_id=row.id, data=self.hosting))
        if not only_opened:
            row.mark_latest(session)
        row.tick, row.seq = present.tick, present.seq
        row.game, row.result = self.setup.game, result_words(self.setup, progress.result)
        if self._attempt and not only_opened:
            record_attempt(session, self._attempt, row.id, present.tick, self._stars(progress))
        if progress.decided and not (self._decided or self._attempt):
            game = self.setup.rules.load(present.snapshot["game"])
            add_result(session, row.uid, self.setup, game, row.begun)

    def _stars(self, progress: Progress) -> int | None:
        """The stars that this try at a mission has earned, or None while it goes on."""
        if progress.result is None:
            return None
        rules = self.setup.rules
        game = rules.load(progress.present.snapshot["game"])
        if rules.missions and verdict_of(self.setup, game) == "win":
            return rules.missions.stars(self.setup.settings, game)
        return 0


def resign_save(database: Database, name: str) -> None:
    """Resign the rated game of this name, as its player would. If it has ended, do nothing."""
    with database.writing() as session:  # one transaction, since another program may be playing it
        if (rated := rated_in(session, name)) is None:
            return
        setup, journal = rated.setup.without_outside_bots(), MatchJournal(rated.moment.seq)
        with Match(setup, rated.moment.snapshot, journal=journal) as match:
            match.order(setup.person or 0, setup.rules.resignation)
            progress = journal.progress()
        writer = SaveWriter.resuming(database, rated)
        writer._store(session, GameRow.find(session, name), progress, writer._pack(progress))


def _find(session: Session, save: SavePoint | None) -> GameRow | None:
    row = session.get(GameRow, save.id) if save else None
    return row if row and save and row.uid == save.uid else None


def result_words(setup: Setup, result: Json | None) -> str | None:
    if result is None:
        return None
    if len(setup.entrants) == 1:
        return "Finished"
    if result["winner"] is None:
        return "Draw"
    here = [entrant.name for entrant in setup.entrants if entrant.person and not entrant.remote]
    if len(here) != 1:
        return f"{result['winner']} won"
    return "Won" if result["winner"] in here else "Lost"


def put_moments(session: Session, game_id: int, moments: Iterable[PackedMoment]) -> None:
    """Store snapshots and their logs. An empty log is stored only if it is the game's first.

    Otherwise a program that merely opened a save would cut short the chapter that another is
    still writing, and that one would not notice, since `seq` stays the same.
    """
    has_a_log = session.exec(select(OrdersRow.seq).where(OrdersRow.game_id == game_id).limit(1))
    needs_a_log = has_a_log.first() is None
    snapshots: list[Mapping[str, object]] = []
    logs: list[Mapping[str, object]] = []
    for moment in moments:
        place = {"game_id": game_id, "seq": moment.seq}
        about = {"tick": moment.tick, "rules_version": moment.rules_version}
        snapshots.append({**place, **about, "data": moment.data})
        if moment.log is not None and (needs_a_log or moment.log != EMPTY_LOG):
            logs.append({**place, "data": moment.log})
            needs_a_log = False
    session.connection().execute(insert(SnapshotRow).prefix_with("OR REPLACE"), snapshots)
    if logs:
        session.connection().execute(insert(OrdersRow).prefix_with("OR REPLACE"), logs)


def _copy_history(session: Session, source: int, target: int, before: int) -> None:
    """Copy the chapters instead of sharing them, so that deleting the original is safe."""
    for name in ("snapshots", "orders"):
        table = GameRow.metadata.tables[name]
        columns = [literal(target) if column.name == "game_id" else column for column in table.c]
        rows = select(*columns).where(table.c.game_id == source, table.c.seq < before)
        session.exec(insert(table).from_select(table.c.keys(), rows))


def _drop_from(session: Session, game_id: int, seq: int) -> None:
    for table in (SnapshotRow, OrdersRow):
        later = col(table.game_id) == game_id, col(table.seq) >= seq
        session.connection().execute(delete(table).where(*later))


def _drop_stale_snapshots(session: Session, game_id: int) -> None:
    chapters = select(OrdersRow.seq).where(OrdersRow.game_id == game_id)
    own, seq = col(SnapshotRow.game_id) == game_id, col(SnapshotRow.seq)
    newest = select(seq).where(own).order_by(seq.desc()).limit(SPARE_SNAPSHOTS)
    stale = delete(SnapshotRow).where(own, seq.not_in(chapters), seq.not_in(newest))
    session.connection().execute(stale)

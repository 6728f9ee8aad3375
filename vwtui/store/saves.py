"""Finding, opening, renaming, deleting and checking saved games."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session, col, delete, select

from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.match.history import Damaged, Moment, PackedMoment, Recording, reading, unpack_json
from vwtui.match.replay import Replay
from vwtui.match.runner import Match
from vwtui.match.setup import Setup
from vwtui.store.campaigns import Attempt
from vwtui.store.columns import as_text, count_of, time_of
from vwtui.store.database import Database
from vwtui.store.names import NameInUse, check_name
from vwtui.store.tables import GameRow, OrdersRow, SnapshotRow
from vwtui.text import quoted


@dataclass(frozen=True)
class SaveInfo:
    id: int
    name: str
    game: str
    tick: int
    seq: int
    result: str | None
    updated: datetime
    origin_name: str | None
    origin_tick: int | None
    attempt: Attempt | None = None
    """Set when the game is a try at a campaign's mission."""


@dataclass(frozen=True)
class OpenedSave:
    info: SaveInfo
    setup: Setup
    moment: Moment
    warning: str | None = None
    """Set when the latest snapshot was damaged, and an older one stands in."""


def list_saves(database: Database, limit: int | None = None) -> list[SaveInfo]:
    """Newest first."""
    with database.reading() as session:
        return _infos(session, None, limit)


def find_save(database: Database, name: str | None) -> SaveInfo:
    """The save of this name, or the latest."""
    with database.reading() as session:
        return info_of(session, name)


def is_taken(database: Database, name: str) -> bool:
    with database.reading() as session:
        return bool(_infos(session, check_name(name), 1))


def open_save(database: Database, name: str | None) -> OpenedSave:
    """The save of this name, or the latest, at its newest snapshot that is whole."""
    with database.reading() as session:
        info = info_of(session, name)
        with naming(f"save {quoted(info.name)}"):
            setup = _setup_of(session, info)
            seqs = select(SnapshotRow.seq).where(SnapshotRow.game_id == info.id)
            failure = Damaged("it is damaged: it has no snapshot")
            for seq in session.exec(seqs.order_by(col(SnapshotRow.seq).desc())).all():
                try:
                    row = session.get_one(SnapshotRow, (info.id, seq))
                    moment = check_moment(setup, _packed(setup, row))
                except Damaged as error:
                    failure = error
                    continue
                fell_back = f"The latest snapshot is damaged, so this is tick {moment.tick}."
                return OpenedSave(info, setup, moment, None if seq == info.seq else fell_back)
            raise failure


def read_recording(database: Database, name: str) -> tuple[SaveInfo, Recording]:
    with database.reading() as session:
        info = info_of(session, name)
        return info, recording_of(session, info)


def recording_of(session: Session, info: SaveInfo) -> Recording:
    with naming(f"save {quoted(info.name)}"):
        setup = _setup_of(session, info)
        orders = session.exec(select(OrdersRow).where(OrdersRow.game_id == info.id))
        logs = {row.seq: row.data for row in orders}
        snapshots = select(SnapshotRow).where(SnapshotRow.game_id == info.id)
        rows = session.exec(snapshots.order_by(col(SnapshotRow.seq))).all()
        if not rows:
            raise Damaged("it is damaged: it has no snapshot")
        return Recording(setup, tuple(_packed(setup, row, logs.get(row.seq)) for row in rows))


def check_moment(setup: Setup, packed: PackedMoment) -> Moment:
    """Unpack a snapshot, and prove that a match can be resumed from it."""
    with reading(f"the snapshot of tick {packed.tick}"):
        moment = packed.unpack()
        with Match(setup.without_outside_bots(), moment.snapshot) as match:
            if match.game.tick != moment.tick or len(match.game.seats) != len(setup.entrants):
                raise UserError("it belongs to another tick or game")
        return moment


def check_recording(recording: Recording) -> None:
    """Raise `Damaged` unless every snapshot loads and every tick can be replayed."""
    for packed in recording.moments:
        check_moment(recording.setup, packed)
        with reading(f"the log after tick {packed.tick}"):
            packed.lines()
    replay = Replay(recording)
    for packed in recording.moments:
        replay.seek(packed.tick - 1)
        replay.seek(packed.tick)


def check_save(database: Database, name: str) -> None:
    info, recording = read_recording(database, name)
    with naming(f"save {quoted(info.name)}"):
        if recording.moments[-1].seq != info.seq:
            raise Damaged("it is damaged: its latest snapshot is missing")
        check_recording(recording)


def rename_save(database: Database, name: str, new_name: str, *, replace: bool = False) -> None:
    with database.writing() as session:
        rename(session, info_of(session, name).id, new_name, replace=replace)


def rename(session: Session, game_id: int, new_name: str, *, replace: bool) -> str:
    new_name = check_name(new_name)
    row = session.get_one(GameRow, game_id)
    if new_name != row.name:
        free_name(session, new_name, replace=replace)
        for branch in session.exec(select(GameRow).where(GameRow.origin_name == row.name)):
            branch.origin_name = new_name
        row.name = new_name
    return new_name


def free_name(session: Session, name: str, *, replace: bool) -> None:
    if not replace and _infos(session, name, 1):
        raise NameInUse(f"there is already a save named {quoted(name)}")
    session.exec(delete(GameRow).where(col(GameRow.name) == name))


def delete_save(database: Database, name: str) -> None:
    with database.writing() as session:
        session.exec(delete(GameRow).where(col(GameRow.id) == info_of(session, name).id))


def info_of(session: Session, name: str | None) -> SaveInfo:
    found = _infos(session, None if name is None else check_name(name), 1)
    if found:
        return found[0]
    if name is None:
        raise UserError("there is no saved game yet; `vwtui` starts one")
    raise UserError(f"there is no save named {quoted(name)}; `vwtui saves list` shows them")


def _infos(session: Session, name: str | None, limit: int | None) -> list[SaveInfo]:
    games, attempts = (GameRow.metadata.tables[table] for table in ("games", "attempts"))
    query = sa.select(
        *games.c["id", "name", "game", "tick", "seq", "result", "origin_name", "origin_tick"],
        as_text(games.c.updated),
        *attempts.c["campaign_id", "key"],
    ).outerjoin_from(games, attempts)
    if name is not None:
        query = query.where(games.c.name == name)
    rows = session.connection().execute(query.order_by(games.c.updated.desc()).limit(limit))
    return [_info(*row) for row in rows]


def _info(*row: Any) -> SaveInfo:
    id_, name, game, tick, seq, result, origin, origin_tick, updated, campaign_id, key = row
    return SaveInfo(
        id=id_,
        name=str(name),
        game=str(game),
        tick=count_of(tick),
        seq=seq,
        result=None if result is None else str(result),
        updated=time_of(updated),
        origin_name=None if origin is None else str(origin),
        origin_tick=None if origin is None else count_of(origin_tick),
        attempt=None if key is None else Attempt(campaign_id, key),
    )


def _setup_of(session: Session, info: SaveInfo) -> Setup:
    data = session.exec(select(GameRow.setup).where(GameRow.id == info.id)).one()
    with reading("its set-up"):
        return Setup.load(unpack_json(data))


def _packed(setup: Setup, row: SnapshotRow, log: bytes | None = None) -> PackedMoment:
    if isinstance(row.rules_version, int) and row.rules_version > setup.rules.version:
        raise UserError("it is from a newer version of vwtui; upgrade to open it")
    return PackedMoment(row.seq, row.tick, row.data, log)

"""Finding, opening and checking saved games."""

from dataclasses import dataclass, fields
from datetime import datetime

import sqlalchemy as sa
from sqlmodel import Session, col, select

from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.match.records import (
    Damaged,
    Moment,
    PackedMoment,
    Recording,
    reading,
    unpack_json,
)
from vwtui.match.setup import Setup
from vwtui.store.campaigns import Attempt, CampaignInfo, list_campaigns
from vwtui.store.database import Database
from vwtui.store.names import NoSuchName, check_name
from vwtui.store.tables import AttemptRow, GameRow, OrdersRow, SnapshotRow
from vwtui.store.verify import (
    check_moment,
    check_numbers,
    check_recording,
    check_replay,
    check_version,
)
from vwtui.text import quoted

_NO_SNAPSHOT = "it is damaged: it has no snapshot"


@dataclass(frozen=True)
class SaveInfo:
    """A save as the list shows it. The fields before `attempt` are columns of `GameRow`."""

    id: int
    uid: str
    name: str
    game: str
    tick: int
    seq: int
    result: str | None
    updated: datetime
    written: int
    origin_name: str | None
    origin_tick: int | None
    attempt: Attempt | None = None
    """Set when the game is a try at a campaign's mission."""

    @property
    def standing(self) -> str:
        return self.result or f"tick {self.tick}"


@dataclass(frozen=True)
class OpenedSave:
    info: SaveInfo
    setup: Setup
    moment: Moment
    warning: str | None = None
    """Set when the latest snapshot was damaged, and an older one stands in."""


_INFOS = (
    sa.select(*(getattr(GameRow, field.name) for field in fields(SaveInfo)[:-1]))
    .add_columns(col(AttemptRow.campaign_id), col(AttemptRow.key))
    .outerjoin_from(GameRow, AttemptRow)
    .order_by(col(GameRow.written).desc())
)


def list_saves(database: Database) -> list[SaveInfo]:
    """Lists the saved games, newest first."""
    with database.reading() as session:
        return _infos(session, None, None)


def to_resume(database: Database, name: str | None) -> SaveInfo | CampaignInfo | None:
    """The game of this name, else the campaign; with no name, whichever was written last.

    Playing a mission writes its campaign too. In that case the mission is returned.
    """
    name = None if name is None else check_name(name)
    with database.reading() as session:
        save = next(iter(_infos(session, name, 1)), None)
    if save and name:
        return save
    campaign = next((info for info in list_campaigns(database) if name in (None, info.name)), None)
    if not (save and campaign):
        return save or campaign
    is_its_mission = save.attempt and save.attempt.campaign_id == campaign.id
    is_played_last = save.result or campaign.left_at
    in_the_game = save.written > campaign.written or (is_its_mission and is_played_last)
    return save if in_the_game else campaign


def is_taken(database: Database, name: str) -> bool:
    with database.reading() as session:
        return GameRow.named(session, name) is not None


def open_save(database: Database, name: str | None) -> OpenedSave:
    """Opens the save of this name, or the latest, at its newest undamaged snapshot."""
    with database.reading() as session:
        return open_in(session, name)


def open_in(session: Session, name: str | None) -> OpenedSave:
    info = info_of(session, name)
    newest_first = _snapshots(info).order_by(col(SnapshotRow.seq).desc())
    with (
        naming(f"save {quoted(info.name)}"),
        session.connection().execute(newest_first) as rows,
    ):
        setup = _setup_of(session, info)
        failures = []
        for row in rows:
            try:
                moment = check_moment(setup, PackedMoment(*row))
            except Damaged as error:
                failures.append(str(error))
                continue
            return OpenedSave(info, setup, moment, _warning(info, moment))
        raise Damaged(failures[0] if failures else _NO_SNAPSHOT)


def _warning(info: SaveInfo, moment: Moment) -> str | None:
    if moment.seq < info.seq:
        return f"The latest snapshot is damaged, so this is tick {moment.tick}."
    try:
        check_numbers(moment.snapshot["game"])
    except UserError as error:  # release 0.1.0 imported such games
        return f"What you play from here may not open again: {error}."
    return None


def read_recording(database: Database, name: str) -> tuple[SaveInfo, Recording]:
    with database.reading() as session:
        info = info_of(session, name)
        return info, recording_of(session, info)


def recording_of(session: Session, info: SaveInfo) -> Recording:
    orders = select(OrdersRow.seq, OrdersRow.data).where(OrdersRow.game_id == info.id)
    logs = dict(session.exec(orders).all())
    rows = session.connection().execute(_snapshots(info).order_by(col(SnapshotRow.seq)))
    moments = tuple(
        PackedMoment(seq, tick, version, data, logs.get(seq)) for seq, tick, version, data in rows
    )
    with naming(f"save {quoted(info.name)}"):
        setup = _setup_of(session, info)
        if not moments:
            raise Damaged(_NO_SNAPSHOT)
        check_version(setup, moments[-1])
    return Recording(setup, moments)


def check_save(database: Database, name: str) -> None:
    """Raise unless the save can be resumed where it was left, and replayed at every tick."""
    info, recording = read_recording(database, name)
    present = recording.moments[-1]
    with naming(f"save {quoted(info.name)}"):
        if (present.seq, present.tick, recording.setup.game) != (info.seq, info.tick, info.game):
            raise Damaged("it is damaged: its latest snapshot is not the one that was saved")
        check_recording(recording)
        check_replay(recording)


def info_of(session: Session, name: str | None) -> SaveInfo:
    """The save of this name, or the latest."""
    if found := _infos(session, None if name is None else check_name(name), 1):
        return found[0]
    if name is not None:
        raise GameRow.not_found(session, name)
    raise NoSuchName("there is no saved game yet; `vwtui` starts one")


def _infos(session: Session, name: str | None, limit: int | None) -> list[SaveInfo]:
    query = _INFOS if name is None else _INFOS.where(col(GameRow.name) == name)
    infos = []
    for *values, campaign_id, key in session.connection().execute(query.limit(limit)):
        values.append(None if campaign_id is None else Attempt(campaign_id, key))
        infos.append(SaveInfo(*values))
    return infos


def _snapshots(info: SaveInfo) -> "sa.Select[int, int, int, bytes]":
    query = select(SnapshotRow.seq, SnapshotRow.tick, SnapshotRow.rules_version, SnapshotRow.data)
    return query.where(SnapshotRow.game_id == info.id)


def _setup_of(session: Session, info: SaveInfo) -> Setup:
    data = session.exec(select(GameRow.setup).where(GameRow.id == info.id)).one()
    with reading("its set-up"):
        return Setup.load(unpack_json(data))

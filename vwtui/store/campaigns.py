"""Campaigns in progress, for any game. A mission is a document that only its game understands."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, func, select

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.game import Json
from vwtui.games import TITLES
from vwtui.match.history import pack_json, reading, unpack_json
from vwtui.store.columns import as_text, count_of, time_of
from vwtui.store.database import Database
from vwtui.store.names import LONGEST_NAME, NameInUse, check_name, fresh
from vwtui.store.tables import AttemptRow, CampaignRow, GameRow, MissionRow
from vwtui.text import quoted

MAX_MISSIONS = 200
MAX_STARS = 3


@dataclass(frozen=True)
class Attempt:
    """The mission that a saved game is a try at."""

    campaign_id: int
    key: str


@dataclass(frozen=True)
class UnderWay:
    key: str
    save_name: str
    tick: int


@dataclass(frozen=True)
class CampaignInfo:
    id: int
    name: str
    game: str
    title: str
    updated: datetime
    mission_count: int
    won: int
    stars: int
    under_way: UnderWay | None


@dataclass(frozen=True)
class StoredMission:
    key: str
    document: Json
    stars: int
    """The most so far; 0 until it is won."""
    best_ticks: int | None
    unlocked: bool


@dataclass(frozen=True)
class Campaign:
    info: CampaignInfo
    missions: tuple[StoredMission, ...]


def create_campaign(
    database: Database, name: str | None, game: str, title: str, missions: Mapping[str, Json]
) -> Campaign:
    """`missions` are documents by key, in order. With no `name`, one is made from the title."""
    with database.writing() as session:
        if name is None:
            name = fresh_campaign_name(session, title[:LONGEST_NAME].strip() or "campaign")
        return campaign_of(session, add_campaign(session, name, game, title, missions))


def add_campaign(
    session: Session, name: str, game: str, title: str, missions: Mapping[str, Json]
) -> CampaignInfo:
    row = CampaignRow(
        name=_unused(session, name),
        game=checks.choice(game, "game", TITLES),
        title=checks.string(title, "a campaign's title"),
        updated=datetime.now(UTC),
    )
    session.add(row)
    session.flush()
    info = campaign_info(session, row.name)
    _set_missions(session, info.id, missions)
    return campaign_info(session, row.name)


def update_missions(database: Database, name: str, missions: Mapping[str, Json]) -> Campaign:
    """Take up changed mission files. A key that remains keeps its stars and its saved games."""
    with database.writing() as session:
        _set_missions(session, campaign_info(session, name).id, missions)
        return campaign_of(session, campaign_info(session, name))


def list_campaigns(database: Database) -> list[CampaignInfo]:
    """Newest first."""
    with database.reading() as session:
        return _infos(session)


def open_campaign(database: Database, name: str) -> Campaign:
    with database.reading() as session:
        return campaign_of(session, campaign_info(session, name))


def mission_of(database: Database, save_id: int) -> tuple[Campaign, StoredMission] | None:
    """The campaign and the mission that a saved game belongs to, if any."""
    with database.reading() as session:
        attempt = attempt_of(session, save_id)
        infos = _infos(session, col(CampaignRow.id) == attempt.campaign_id) if attempt else []
        if attempt is None or not infos:
            return None
        campaign = campaign_of(session, infos[0])
    return next(((campaign, m) for m in campaign.missions if m.key == attempt.key), None)


def rename_campaign(database: Database, name: str, new_name: str) -> None:
    with database.writing() as session:
        row = session.get_one(CampaignRow, campaign_info(session, name).id)
        if check_name(new_name) != row.name:
            row.name = _unused(session, new_name)


def delete_campaign(database: Database, name: str) -> None:
    """Its saved games stay, as games of no campaign."""
    with database.writing() as session:
        campaign_id = campaign_info(session, name).id
        session.exec(delete(CampaignRow).where(col(CampaignRow.id) == campaign_id))


def attempt_of(session: Session, game_id: int) -> Attempt | None:
    row = session.get(AttemptRow, game_id)
    return Attempt(row.campaign_id, row.key) if row else None


def record_attempt(
    session: Session, attempt: Attempt, game_id: int, ticks: int, stars: int | None
) -> None:
    """Part of the transaction that writes the game. `stars` is None while it goes on."""
    mission = session.get(MissionRow, (attempt.campaign_id, attempt.key))
    if mission is None:  # deleted meanwhile; the game is saved all the same
        return
    session.merge(AttemptRow(game_id=game_id, campaign_id=attempt.campaign_id, key=attempt.key))
    campaign = session.get_one(CampaignRow, attempt.campaign_id)
    campaign.updated = datetime.now(UTC)
    if stars is None:
        campaign.under_way = game_id
    elif campaign.under_way == game_id:
        campaign.under_way = None
    if stars:
        mission.stars = max(count_of(mission.stars), min(stars, MAX_STARS))
        mission.best_ticks = min(ticks, count_of(mission.best_ticks) or ticks)


def campaign_info(session: Session, name: str) -> CampaignInfo:
    if found := _infos(session, col(CampaignRow.name) == check_name(name)):
        return found[0]
    raise UserError(f"there is no campaign named {quoted(name)}; `vwtui saves list` shows them")


def campaign_of(session: Session, info: CampaignInfo) -> Campaign:
    rows = select(MissionRow).where(MissionRow.campaign_id == info.id)
    missions: list[StoredMission] = []
    with naming(f"campaign {quoted(info.name)}"):
        for row in session.exec(rows.order_by(col(MissionRow.position))):
            with reading(f"mission {quoted(row.key)}"):
                document = unpack_json(row.document)
                stars = checks.integer(row.stars, "stars", high=MAX_STARS)
                ticks = None if row.best_ticks is None else checks.integer(row.best_ticks, "ticks")
            unlocked = not missions or missions[-1].stars > 0 or stars > 0
            missions.append(StoredMission(row.key, document, stars, ticks, unlocked))
        with reading("it"):
            _check_count(len(missions))
    return Campaign(info, tuple(missions))


def fresh_campaign_name(session: Session, wanted: str) -> str:
    return fresh(check_name(wanted), set(session.exec(select(CampaignRow.name))))


def _unused(session: Session, name: str) -> str:
    name = check_name(name)
    if _infos(session, col(CampaignRow.name) == name):
        raise NameInUse(f"there is already a campaign named {quoted(name)}")
    return name


def _check_count(missions: int) -> None:
    if not 1 <= missions <= MAX_MISSIONS:
        raise UserError(f"a campaign has 1 to {MAX_MISSIONS} missions, not {missions:,}")


def _set_missions(session: Session, campaign_id: int, missions: Mapping[str, Json]) -> None:
    _check_count(len(missions))
    own = col(MissionRow.campaign_id) == campaign_id
    session.exec(delete(MissionRow).where(own, col(MissionRow.key).not_in(list(missions))))
    for position, (key, document) in enumerate(missions.items()):
        checks.string(key, "a mission's key", 255)
        row = session.get(MissionRow, (campaign_id, key))
        row = row or MissionRow(campaign_id=campaign_id, key=key, position=0, document=b"")
        row.position, row.document = position, pack_json(document)
        session.add(row)
    session.flush()


def _infos(session: Session, *conditions: ColumnElement[bool]) -> list[CampaignInfo]:
    campaign, stars = col(CampaignRow.id), col(MissionRow.stars)
    query = (
        select(campaign, CampaignRow.name, CampaignRow.game, CampaignRow.title)
        .add_columns(
            as_text(col(CampaignRow.updated)),
            func.count(stars),
            func.count(stars).filter(stars > 0),
            func.sum(stars),
            *(col(AttemptRow.key), col(GameRow.name), col(GameRow.tick)),
        )
        .outerjoin(MissionRow, col(MissionRow.campaign_id) == campaign)
        .outerjoin(AttemptRow, col(AttemptRow.game_id) == col(CampaignRow.under_way))
        .outerjoin(GameRow, col(GameRow.id) == col(AttemptRow.game_id))
        .where(*conditions)
        .group_by(campaign)
        .order_by(col(CampaignRow.updated).desc())
    )
    infos = []
    for id_, *texts, updated, count, won, total, key, save, tick in session.connection().execute(
        query
    ):
        under_way = None if save is None else UnderWay(str(key), str(save), count_of(tick))
        name, game, title = map(str, texts)
        infos.append(
            CampaignInfo(
                id_, name, game, title, time_of(updated), count, won, count_of(total), under_way
            )
        )
    return infos

"""Campaigns in progress, for any game. A mission is a document that only its game understands."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, func, select

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.game import MAX_MISSIONS, Json
from vwtui.games import TITLES
from vwtui.match.history.records import pack_json, reading, unpack_json
from vwtui.store.database import Database
from vwtui.store.names import LONGEST_NAME, NameInUse, NoSuchName, check_name, fresh
from vwtui.store.tables import AttemptRow, CampaignRow, GameRow, MissionRow, mark_latest
from vwtui.store.verify import check_mission
from vwtui.text import printable, quoted

MAX_STARS = 3
LONGEST_KEY = 255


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
    written: int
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

    def index_of(self, key: str) -> int:
        return [mission.key for mission in self.missions].index(key)

    @property
    def next_to_play(self) -> int:
        """The mission under way, else the first with the fewest stars."""
        if self.info.under_way:
            return self.index_of(self.info.under_way.key)
        stars = [mission.stars for mission in self.missions]
        return stars.index(min(stars))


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
    mark_latest(session, row)
    session.add(row)
    session.flush()
    _set_missions(session, row.id, missions)
    return campaign_info(session, row.name)


def update_missions(database: Database, name: str, missions: Mapping[str, Json]) -> Campaign:
    """Take up changed mission files. A key that remains keeps its stars and its saved games."""
    with database.writing() as session:
        row = session.get_one(CampaignRow, campaign_info(session, name).id)
        _set_missions(session, row.id, missions)
        mark_latest(session, row)
        return campaign_of(session, campaign_info(session, name))


def list_campaigns(database: Database) -> list[CampaignInfo]:
    """Newest first."""
    with database.reading() as session:
        return _infos(session)


def open_campaign(database: Database, name: str) -> Campaign:
    with database.reading() as session:
        return campaign_of(session, campaign_info(session, name))


def check_campaign(database: Database, name: str) -> None:
    """Raise unless every mission can be played."""
    campaign = open_campaign(database, name)
    for mission in campaign.missions:
        with naming(f"campaign {quoted(name)}"), reading(f"mission {quoted(mission.key)}"):
            check_mission(campaign.info.game, mission.document)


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
    if session.get(MissionRow, (attempt.campaign_id, attempt.key)) is None:
        return  # deleted meanwhile; the game is saved all the same
    session.merge(AttemptRow(game_id=game_id, campaign_id=attempt.campaign_id, key=attempt.key))
    campaign = session.get_one(CampaignRow, attempt.campaign_id)
    mark_latest(session, campaign)
    if stars is None:
        campaign.under_way = game_id
    elif campaign.under_way == game_id:
        campaign.under_way = None
    if stars:
        record_win(session, attempt, stars, ticks)


def record_win(session: Session, attempt: Attempt, stars: int, ticks: int) -> None:
    mission = session.get_one(MissionRow, (attempt.campaign_id, attempt.key))
    mission.stars = max(mission.stars, min(stars, MAX_STARS))
    mission.best_ticks = ticks if mission.best_ticks is None else min(ticks, mission.best_ticks)


def is_campaign(session: Session, name: str) -> bool:
    return bool(_infos(session, col(CampaignRow.name) == check_name(name)))


def check_key(key: object) -> str:
    """A mission's key is often its file's name, whose bytes need not be text."""
    text = checks.string(key, "a mission's key", LONGEST_KEY)
    if not text or printable(text) != text:
        raise UserError(f"a mission's key must be printable text, not {quoted(text)}")
    return text


def campaign_info(session: Session, name: str) -> CampaignInfo:
    if found := _infos(session, col(CampaignRow.name) == check_name(name)):
        return found[0]
    raise NoSuchName(f"there is no campaign named {quoted(name)}; `vwtui saves list` shows them")


def campaign_of(session: Session, info: CampaignInfo) -> Campaign:
    rows = select(MissionRow).where(MissionRow.campaign_id == info.id)
    missions: list[StoredMission] = []
    with naming(f"campaign {quoted(info.name)}"):
        for row in session.exec(rows.order_by(col(MissionRow.position))):
            with reading(f"mission {quoted(row.key)}"):
                document = unpack_json(row.document)
                stars = checks.integer(row.stars, "stars", high=MAX_STARS)
            unlocked = not missions or missions[-1].stars > 0 or stars > 0
            missions.append(StoredMission(row.key, document, stars, row.best_ticks, unlocked))
        with reading("it"):
            _check_count(len(missions))
    return Campaign(info, tuple(missions))


def fresh_campaign_name(session: Session, wanted: str) -> str:
    return fresh(check_name(wanted), set(session.exec(select(CampaignRow.name))))


def _unused(session: Session, name: str) -> str:
    name = check_name(name)
    if is_campaign(session, name):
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
        row = session.get(MissionRow, (campaign_id, check_key(key)))
        row = row or MissionRow(campaign_id=campaign_id, key=key, position=0, document=b"")
        row.position, row.document = position, pack_json(document)
        session.add(row)


def _infos(session: Session, *conditions: ColumnElement[bool]) -> list[CampaignInfo]:
    session.flush()
    campaign, stars = col(CampaignRow.id), col(MissionRow.stars)
    query = (
        select(campaign, CampaignRow.name, CampaignRow.game, CampaignRow.title)
        .add_columns(
            col(CampaignRow.updated),
            col(CampaignRow.written),
            func.count(stars),
            func.count(stars).filter(stars > 0),
            func.coalesce(func.sum(stars), 0),
            *(col(GameRow.id), col(AttemptRow.key), col(GameRow.name), col(GameRow.tick)),
        )
        .outerjoin(MissionRow, col(MissionRow.campaign_id) == campaign)
        .outerjoin(AttemptRow, col(AttemptRow.game_id) == col(CampaignRow.under_way))
        .outerjoin(GameRow, col(GameRow.id) == col(AttemptRow.game_id))
        .where(*conditions)
        .group_by(campaign)
        .order_by(col(CampaignRow.written).desc())
    )
    infos = []
    for *fields, game_id, key, save_name, tick in session.connection().execute(query):
        fields.append(None if game_id is None else UnderWay(key, save_name, tick))
        infos.append(CampaignInfo(*fields))
    return infos

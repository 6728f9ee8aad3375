"""Campaigns in progress, for any game. A mission is a document that only its game understands."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, func, select

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.game import MAX_MISSIONS, Json
from vwtui.match.records import pack_json, reading, unpack_json
from vwtui.store.database import Database
from vwtui.store.names import LONGEST_NAME, check_name
from vwtui.store.tables import AttemptRow, CampaignRow, GameRow, MissionRow
from vwtui.store.verify import check_mission
from vwtui.text import printable, quoted

MAX_STARS = 3
LONGEST_KEY = 255
NOT_BEGUN = 0
"""The id of a campaign that is only being looked at, and is not in the database."""


@dataclass(frozen=True)
class Attempt:
    """The mission that a saved game is a try at."""

    campaign_id: int
    key: str


@dataclass(frozen=True)
class UnderWay:
    """A mission's latest try, while it is not over."""

    key: str
    save_name: str
    tick: int
    played_last: bool = True
    """Whether nothing else in the campaign has been played since."""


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
    under_way: tuple[UnderWay, ...]
    """The latest try at each mission, if it is not over. The newest comes first."""

    @property
    def standing(self) -> str:
        return f"{self.won} of {self.mission_count} won"

    @property
    def left_at(self) -> UnderWay | None:
        """The try that was played last, unless it is over."""
        return next((each for each in self.under_way if each.played_last), None)

    def try_at(self, key: str) -> UnderWay | None:
        return next((each for each in self.under_way if each.key == key), None)


@dataclass(frozen=True)
class StoredMission:
    key: str
    document: Json
    stars: int
    """The most stars that the mission has earned; 0 until it is won."""
    best_ticks: int | None
    unlocked: bool


@dataclass(frozen=True)
class Campaign:
    info: CampaignInfo
    missions: tuple[StoredMission, ...]

    @property
    def documents(self) -> dict[str, Json]:
        return {mission.key: mission.document for mission in self.missions}

    def index_of(self, key: str) -> int:
        return [mission.key for mission in self.missions].index(key)

    @property
    def next_to_play(self) -> int:
        """The mission that was just left unfinished, else the first with the fewest stars."""
        if self.info.left_at:
            return self.index_of(self.info.left_at.key)
        stars = [mission.stars for mission in self.missions]
        return stars.index(min(stars))


def not_begun(game: str, title: str, missions: Mapping[str, Json]) -> Campaign:
    """Returns a campaign to look at, which has no row until it is played or saved."""
    now = datetime.now(UTC)
    info = CampaignInfo(NOT_BEGUN, name_for(title), game, title, now, 0, len(missions), 0, 0, ())
    stored = (
        StoredMission(key, document, 0, None, unlocked=position == 0)
        for position, (key, document) in enumerate(missions.items())
    )
    return Campaign(info, tuple(stored))


def name_for(title: str) -> str:
    return title[:LONGEST_NAME].strip() or "campaign"


def create_campaign(
    database: Database, name: str | None, game: str, title: str, missions: Mapping[str, Json]
) -> Campaign:
    """Stores `missions`, by key and in order. With no `name`, one is made from the title."""
    with database.writing() as session:
        if name is None:
            name = CampaignRow.fresh_name(session, name_for(title))
        return campaign_named(session, add_campaign(session, name, game, title, missions).name)


def add_campaign(
    session: Session, name: str, game: str, title: str, missions: Mapping[str, Json]
) -> CampaignRow:
    name, title = CampaignRow.free_name(session, name), checks.string(title, "a campaign's title")
    row = CampaignRow(name=name, game=game, title=title)
    _set_missions(session, row.insert(session).id, missions)
    return row


def update_missions(database: Database, name: str, missions: Mapping[str, Json]) -> Campaign:
    """Take up changed mission files. A key that remains keeps its stars and its saved games."""
    with database.writing() as session:
        _set_missions(session, CampaignRow.find(session, name).id, missions)
        return campaign_named(session, name)


def list_campaigns(database: Database) -> list[CampaignInfo]:
    """Lists the campaigns, newest first."""
    with database.reading() as session:
        return _infos(session)


def open_campaign(database: Database, name: str) -> Campaign:
    with database.reading() as session:
        return campaign_named(session, name)


def reopen_campaign(database: Database, campaign: Campaign) -> Campaign | None:
    """The campaign as it is now, under whatever name. None if it has been deleted."""
    if campaign.info.id == NOT_BEGUN:
        return campaign
    with database.reading() as session:
        return campaign_by_id(session, campaign.info.id)


def campaign_named(session: Session, name: str) -> Campaign:
    (info,) = _infos(session, col(CampaignRow.id) == CampaignRow.find(session, name).id)
    return _with_missions(session, info)


def campaign_by_id(session: Session, campaign_id: int) -> Campaign | None:
    infos = _infos(session, col(CampaignRow.id) == campaign_id)
    return _with_missions(session, infos[0]) if infos else None


def check_campaign(database: Database, name: str) -> None:
    """Raise unless every mission can be played."""
    campaign = open_campaign(database, name)
    for mission in campaign.missions:
        with naming(f"campaign {quoted(name)}"), reading(f"mission {quoted(mission.key)}"):
            check_mission(campaign.info.game, mission.document)


def mission_of(database: Database, save_id: int) -> tuple[Campaign, StoredMission] | None:
    """The campaign and the mission that a saved game belongs to, if any."""
    with database.reading() as session:
        attempt = session.get(AttemptRow, save_id)
        if attempt and (campaign := campaign_by_id(session, attempt.campaign_id)):
            return next(((campaign, m) for m in campaign.missions if m.key == attempt.key), None)
    return None


def rename_campaign(database: Database, name: str, new_name: str) -> None:
    """Unlike a game, a campaign never replaces another, so this does not raise `NameInUse`."""
    with database.writing() as session:
        row, new_name = CampaignRow.find(session, name), check_name(new_name)
        if CampaignRow.named(session, new_name) not in (None, row):
            raise UserError(f"there is already a campaign named {quoted(new_name, 110)}")
        row.name = new_name


def record_attempt(
    session: Session, attempt: Attempt, game_id: int, ticks: int, stars: int | None
) -> None:
    """Record a try, in the transaction that writes its game. `stars` is None while it goes on."""
    if session.get(MissionRow, (attempt.campaign_id, attempt.key)) is None:
        return  # the mission has been deleted; the game is saved all the same
    session.merge(AttemptRow(game_id=game_id, campaign_id=attempt.campaign_id, key=attempt.key))
    campaign = session.get_one(CampaignRow, attempt.campaign_id)
    campaign.mark_latest(session)
    campaign.under_way = game_id if stars is None else None
    if stars:
        record_win(session, attempt, stars, ticks)


def record_win(session: Session, attempt: Attempt, stars: int, ticks: int) -> None:
    mission = session.get_one(MissionRow, (attempt.campaign_id, attempt.key))
    mission.stars = max(mission.stars, min(stars, MAX_STARS))
    mission.best_ticks = ticks if mission.best_ticks is None else min(ticks, mission.best_ticks)


def check_key(key: object) -> str:
    """Refuse a key that is not text. It is often a file's name, which may hold any bytes."""
    text = checks.string(key, "a mission's key", LONGEST_KEY)
    if not text or printable(text) != text:
        raise UserError(f"a mission's key must be printable text, not {quoted(text)}")
    return text


def _with_missions(session: Session, info: CampaignInfo) -> Campaign:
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
            func.count(stars).label("mission_count"),
            func.count(stars).filter(stars > 0).label("won"),
            func.coalesce(func.sum(stars), 0).label("stars"),
        )
        .outerjoin(MissionRow, col(MissionRow.campaign_id) == campaign)
        .where(*conditions)
        .group_by(campaign)
        .order_by(col(CampaignRow.written).desc())
    )
    under_way = _under_way(session, *conditions)
    return [
        CampaignInfo(**row._asdict(), under_way=tuple(under_way[row.id]))
        for row in session.connection().execute(query)
    ]


def _under_way(session: Session, *conditions: ColumnElement[bool]) -> dict[int, list[UnderWay]]:
    """Unfinished tries by campaign id. A later try, finished or not, supersedes earlier ones."""
    played_last = col(GameRow.id).is_not_distinct_from(col(CampaignRow.under_way))
    tries = (
        select(AttemptRow.campaign_id, AttemptRow.key, GameRow.name, GameRow.tick)
        .add_columns(col(GameRow.result), played_last)
        .join(GameRow, col(GameRow.id) == col(AttemptRow.game_id))
        .join(CampaignRow, col(CampaignRow.id) == col(AttemptRow.campaign_id))
        .where(*conditions)
        .order_by(played_last.desc(), col(GameRow.written).desc())
    )
    found, seen = defaultdict(list), set()
    for campaign_id, key, name, tick, result, is_last in session.connection().execute(tries):
        if result is None and (campaign_id, key) not in seen:
            found[campaign_id].append(UnderWay(key, name, tick, is_last))
        seen.add((campaign_id, key))
    return found

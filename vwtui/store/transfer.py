"""Copies a game or a campaign: to an export file and back, or under a second name."""

import base64
import hashlib
import json
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sqlmodel import Session

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import naming, parse_json, read_bytes
from vwtui.game import MAX_MISSIONS, Json
from vwtui.games import TITLES
from vwtui.match.records import (
    Damaged,
    PackedMoment,
    Recording,
    pack_json,
    reading,
    unpack,
    unpack_json,
    within_limits,
)
from vwtui.match.setup import Setup
from vwtui.store import campaigns
from vwtui.store.campaigns import MAX_STARS, Attempt, Campaign
from vwtui.store.database import Database
from vwtui.store.names import LONGEST_NAME, check_name
from vwtui.store.rated import protect, rename_game
from vwtui.store.saves import SaveInfo, info_of, read_recording, recording_of
from vwtui.store.sharing import for_others
from vwtui.store.tables import CampaignRow, GameRow, listed_behind
from vwtui.store.verify import LARGEST_IMPORTED, check_mission, check_recording, last_whole_part
from vwtui.store.writer import put_moments, result_words
from vwtui.text import quoted
from vwtui.writing import refuse_database, write_whole

FORMAT = "vwtui-export"
VERSION = 1
MAX_EXPORT_BYTES = 30_000_000
# An editor may save an export again as UTF-16, with longer line ends.
MAX_IMPORT_BYTES = 64_000_000
MAX_CONTENT_BYTES = 256_000_000
# Unpacked, the records may take this many bytes, plus `MAX_EXPANSION` times their packed size.
FREE_CONTENT_BYTES = 16_000_000
MAX_EXPANSION = 100
MAX_SNAPSHOTS = 50_000


class RecordCodec:
    """Turns packed records to text and back, and refuses a set that unpacks out of proportion."""

    def __init__(self) -> None:
        self._packed = self._unpacked = 0

    def encode(self, data: bytes) -> str:
        return base64.b64encode(self._counted(data)).decode()

    def decode(self, text: object) -> bytes:
        text = checks.string(text, "a record", MAX_EXPORT_BYTES)
        try:
            data = base64.b64decode(text, validate=True)
        except ValueError:
            raise UserError("a record is not base64") from None
        return self._counted(data)

    def _counted(self, data: bytes) -> bytes:
        self._packed += len(data)
        self._unpacked += len(unpack(data))
        limit = min(MAX_CONTENT_BYTES, FREE_CONTENT_BYTES + MAX_EXPANSION * self._packed)
        if self._unpacked > limit:
            raise Damaged(f"it is too large: it unpacks to more than its limit of {limit:,} bytes")
        return data


def checksum(content: object) -> str:
    canonical = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return "sha256:" + hashlib.sha256(canonical.encode()).hexdigest()


def _read_export(path: Path) -> Json:
    """The content of an export that is whole and unchanged. Use it under `naming(path)`."""
    data = within_limits(read_bytes(path, MAX_IMPORT_BYTES))
    if not data.strip():
        raise UserError("it is empty")
    try:
        document = parse_json(data)
    except UserError as error:
        raise UserError(f"it is cut short or damaged, or not a vwtui export ({error})") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise UserError("it is not a vwtui export")
    if checks.integer(document.get("version"), "its version", low=1) > VERSION:
        raise UserError("it is from a newer version of vwtui; upgrade to import it")
    if document.get("checksum") != checksum(document.get("content")):
        raise UserError("it has been edited or damaged since it was exported: its checksum fails")
    return checks.table(document.get("content"), "its content")


def _write_export(database: Database, path: Path, content: Json, overwrite: bool) -> None:
    """Write an export whole or not at all."""
    document = {"format": FORMAT, "version": VERSION, "checksum": checksum(content)}
    data = json.dumps({**document, "content": content}, indent=1).encode() + b"\n"
    with naming(path):
        refuse_database(path, database.path)
        if len(within_limits(data)) > MAX_EXPORT_BYTES:
            raise UserError(f"it would be larger than the limit of {MAX_EXPORT_BYTES:,} bytes")
        write_whole(path, data, overwrite=overwrite)


@dataclass(frozen=True)
class Imported:
    kind: Literal["game", "campaign"]
    name: str
    wanted: str
    """The name that the import was to have. If that was in use, `name` differs."""
    game: str
    outside_bots: list[str]
    """The programs that it names. None has been run."""

    @property
    def in_words(self) -> str:
        done = f"Imported the {self.kind} {quoted(self.name, 120)}"
        in_use = f", since the name {quoted(self.wanted, 120)} is in use"
        return f"{done}{in_use if self.name != self.wanted else ''}."


@dataclass(frozen=True)
class LoadedGame:
    """A game that has been read from an export or from another save, and is ready to store."""

    name: str
    origin_name: str | None
    origin_tick: int | None
    recording: Recording
    result: Json | None


@dataclass(frozen=True)
class LoadedCampaign:
    name: str
    game: str
    title: str
    documents: dict[str, Json]
    wins: dict[str, tuple[int, int]]
    """Stars and ticks, by mission."""
    under_way: dict[str, LoadedGame]
    """The unfinished tries by mission, the latest first."""
    played_last: bool
    """Whether the first try in `under_way` is where the player left the campaign."""


def export_save(
    database: Database, name: str, path: Path, *, overwrite: bool = False, prints: bool = False
) -> str | None:
    """Export a game. Raises `FileInTheWay` rather than write over a file unasked.

    A damaged save is exported from its last whole part, and a warning is returned that says so.
    The bots' prints, errors, paths and commands go along only with `prints`.
    """
    with database.reading() as session:
        protect(session, name)
    game, warning = dump_game(*read_recording(database, name), RecordCodec(), prints)
    _write_export(database, path, {"kind": "game", **game}, overwrite)
    return warning


def export_campaign(
    database: Database, name: str, path: Path, *, overwrite: bool = False, prints: bool = False
) -> str | None:
    """Like `export_save`, for a campaign's missions, its stars and its games under way."""
    campaign = campaigns.open_campaign(database, name)
    info, records, games, warnings = campaign.info, RecordCodec(), {}, []
    for each in info.under_way:
        try:
            game, warning = dump_game(*read_recording(database, each.save_name), records, prints)
            games[each.key] = {"mission": each.key, **game}
        except Damaged as damage:  # the stars can still be rescued
            warning = f"Its try is left out: {damage}"
        warnings += [f"Mission {quoted(each.key)}: {warning}"] if warning else []
    missions = [
        {
            "key": mission.key,
            "stars": mission.stars,
            "best_ticks": mission.best_ticks,
            "document": records.encode(pack_json(mission.document)),
        }
        for mission in campaign.missions
    ]
    content: Json = {"kind": "campaign", "name": info.name, "game": info.game, "title": info.title}
    left_at = games.pop(info.left_at.key, None) if info.left_at else None
    content |= {"missions": missions, "under_way": left_at, "also_under_way": [*games.values()]}
    _write_export(database, path, content, overwrite)
    return "\n".join(warnings) or None


def copy_save(database: Database, name: str, new_name: str, *, replace: bool = False) -> None:
    """Copy a game as a branch from its last tick, in no campaign. Raises `NameInUse`."""
    with database.writing() as session:
        protect(session, name)
        save = info_of(session, name)
        with listed_behind(session, save.written):
            row = add_loaded_game(session, _branch(session, save), save.name)
            row.result = save.result
            rename_game(session, row, new_name, replace=replace)


def copy_campaign(
    database: Database, campaign: Campaign, name: str, *, replace: bool = False, spare: bool = False
) -> Campaign:
    """Copy a campaign with its stars and its unfinished games. Raises `NameInUse`.

    The menu's Continue opens the copy from now on, unless it is only a `spare`.
    """
    with database.writing() as session:
        stored = campaigns.campaign_by_id(session, campaign.info.id)
        if stored and stored.info.name == check_name(name):
            return stored
        campaign, name = stored or campaign, CampaignRow.free_name(session, name, replace=replace)
        info, documents = campaign.info, campaign.documents
        wins = {m.key: (m.stars, m.best_ticks or 0) for m in campaign.missions if m.stars}
        tries = {each.key: info_of(session, each.save_name) for each in info.under_way}
        games = {key: _branch(session, save) for key, save in tries.items()}
        copy = LoadedCampaign(
            name, info.game, info.title, documents, wins, games, bool(info.left_at)
        )
        oldest = min([info.written, *(save.written for save in tries.values())])
        with listed_behind(session, oldest) if spare else nullcontext():
            _add_campaign(session, copy, name)
        return campaigns.campaign_named(session, name)


def _branch(session: Session, save: SaveInfo) -> LoadedGame:
    return LoadedGame(save.name, save.name, save.tick, recording_of(session, save), None)


def import_file(database: Database, path: Path, name: str | None = None) -> Imported:
    """Import in one transaction. If the name is in use, the import gets a numbered one."""
    name = None if name is None else check_name(name)
    with naming(path):
        content = _read_export(path)
        kind = _known(content.get("kind"), "kind of export", ("game", "campaign"))
        loaded = (load_game if kind == "game" else _load_campaign)(content, RecordCodec())
    wanted = name or loaded.name
    with database.writing() as session:
        if isinstance(loaded, LoadedCampaign):
            return _add_campaign(session, loaded, wanted)
        row = add_loaded_game(session, loaded, wanted)
        return Imported("game", row.name, wanted, row.game, loaded.recording.setup.outside_bots)


def dump_game(
    info: SaveInfo, recording: Recording, records: RecordCodec, prints: bool
) -> tuple[Json, str | None]:
    """The game as an export holds it, and a warning if a part was left out."""
    with naming(f"save {quoted(info.name)}"):
        warning = None
        try:
            check_recording(recording)
        except Damaged as damage:
            recording = last_whole_part(recording)
            check_recording(recording)  # better refused here than on the other machine
            first, last = recording.moments[0].tick, recording.moments[-1].tick
            warning = f"Only ticks {first:,} to {last:,} are exported, since {damage}."
        if not prints:
            recording, left_out = for_others(recording)
            warning = " ".join(filter(None, [warning, left_out])) or None
        checks.array(list(recording.moments), "its list of snapshots", MAX_SNAPSHOTS)
        origin = {"name": info.origin_name, "tick": info.origin_tick or 0}
        game = {
            "name": info.name,
            "game": recording.setup.game,
            "origin": origin if info.origin_name else None,
            "setup": records.encode(pack_json(recording.setup.dump())),
            "snapshots": [
                {
                    "seq": moment.seq,
                    "tick": moment.tick,
                    "rules_version": moment.rules_version,
                    "data": records.encode(moment.data),
                    "log": None if moment.log is None else records.encode(moment.log),
                }
                for moment in recording.moments
            ],
        }
        return game, warning


def load_game(content: Json, records: RecordCodec) -> LoadedGame:
    """Raise unless the game, which comes from outside, can be resumed and replayed."""
    game = _known(content.get("game"), "game", tuple(TITLES))
    with reading("the game in it"):
        name, origin = _name(content["name"]), content["origin"]
        origin_name = None if origin is None else _name(origin["name"])
        origin_tick = None if origin is None else checks.integer(origin["tick"], "a tick")
        setup = Setup.load(unpack_json(records.decode(content["setup"])))
        moments = tuple(
            PackedMoment(
                seq=checks.integer(entry["seq"], "seq"),
                tick=checks.integer(entry["tick"], "tick"),
                rules_version=checks.integer(entry["rules_version"], "rules_version", low=1),
                data=records.decode(entry["data"]),
                log=None if entry["log"] is None else records.decode(entry["log"]),
            )
            for entry in checks.array(content["snapshots"], "snapshots", MAX_SNAPSHOTS)
        )
        if not moments or setup.game != game:
            raise UserError("it has no snapshot of that game")
    recording = Recording(setup, moments)
    result = check_recording(recording, LARGEST_IMPORTED)
    return LoadedGame(name, origin_name, origin_tick, recording, result)


def _load_campaign(content: Json, records: RecordCodec) -> LoadedCampaign:
    game = _known(content.get("game"), "game", tuple(TITLES))
    documents: dict[str, Json] = {}
    wins: dict[str, tuple[int, int]] = {}
    with reading("the campaign in it"):
        name, title = _name(content["name"]), checks.string(content["title"], "its title")
        for mission in checks.array(content["missions"], "missions", MAX_MISSIONS):
            key = campaigns.check_key(mission["key"])
            if key in documents:
                raise UserError(f"it has mission {quoted(key)} twice")
            with naming(f"mission {quoted(key)}"):
                documents[key] = unpack_json(records.decode(mission["document"]))
                check_mission(game, documents[key])
            if stars := checks.integer(mission["stars"], "stars", high=MAX_STARS):
                wins[key] = stars, checks.integer(mission["best_ticks"], "best_ticks")
        if not documents:
            raise UserError("it has no missions")
        played_last = content["under_way"] is not None
        tries = [content["under_way"]] * played_last
        tries += checks.array(content.get("also_under_way", []), "also_under_way", MAX_MISSIONS)
        if any(each["mission"] not in documents or each["game"] != game for each in tries):
            raise UserError("a game under way is not one of its missions")
        if len({each["mission"] for each in tries}) < len(tries):
            raise UserError("it has two games under way in one mission")
    under_way = {each["mission"]: load_game(each, records) for each in tries}
    return LoadedCampaign(name, game, title, documents, wins, under_way, played_last)


def _known(value: object, what: str, choices: tuple[str, ...]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    raise UserError(f"unknown {what} {quoted(value)}; it may be from a newer version of vwtui")


def _name(value: object) -> str:
    return check_name(checks.string(value, "a name", LONGEST_NAME))


def add_loaded_game(session: Session, game: LoadedGame, wanted: str) -> GameRow:
    setup, moments = game.recording.setup, game.recording.moments
    row = GameRow.of(setup, GameRow.fresh_name(session, wanted)).insert(session)
    row.seq, row.tick = moments[-1].seq, moments[-1].tick
    row.origin_name, row.origin_tick = game.origin_name, game.origin_tick
    row.result = result_words(setup, game.result)
    put_moments(session, row.id, moments)
    return row


def _add_campaign(session: Session, campaign: LoadedCampaign, wanted: str) -> Imported:
    name = CampaignRow.fresh_name(session, wanted)
    row = campaigns.add_campaign(session, name, campaign.game, campaign.title, campaign.documents)
    for key, (stars, ticks) in campaign.wins.items():
        campaigns.record_win(session, Attempt(row.id, key), stars, ticks)
    outside_bots = []
    for key, game in reversed(campaign.under_way.items()):
        save = add_loaded_game(session, game, game.name)
        campaigns.record_attempt(session, Attempt(row.id, key), save.id, save.tick, None)
        outside_bots += game.recording.setup.outside_bots
    if not campaign.played_last:
        row.under_way = None
    return Imported("campaign", name, wanted, campaign.game, outside_bots)

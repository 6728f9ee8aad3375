"""Moves a game or a campaign between databases, by way of an export file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sqlmodel import Session

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.game import MAX_MISSIONS, Json
from vwtui.games import TITLES
from vwtui.match.history.notes import without_notes
from vwtui.match.history.records import (
    Damaged,
    PackedMoment,
    Recording,
    pack_json,
    reading,
    unpack_json,
)
from vwtui.match.setup import Setup
from vwtui.store import campaigns
from vwtui.store.campaigns import MAX_STARS, Attempt
from vwtui.store.database import Database
from vwtui.store.exportfile import Records, read_export, write_export
from vwtui.store.names import LONGEST_NAME, check_name, fresh
from vwtui.store.saves import SaveInfo, info_of, names_like, recording_of
from vwtui.store.tables import GameRow
from vwtui.store.verify import LARGEST_IMPORTED, check_mission, check_recording, last_whole_part
from vwtui.store.writer import add_game, put_moments, result_words
from vwtui.text import quoted
from vwtui.writing import refuse_database

MAX_SNAPSHOTS = 50_000
_NOTES_LEFT_OUT = "The bots' prints and errors are left out; `saves export --prints` adds them."


@dataclass(frozen=True)
class Imported:
    kind: Literal["game", "campaign"]
    name: str
    wanted: str
    """The name that it was to have. If that was in use, `name` differs."""
    game: str
    outside_bots: list[str]
    """The programs that it names. None has been run."""


@dataclass(frozen=True)
class LoadedGame:
    name: str
    origin_name: str | None
    origin_tick: int | None
    recording: Recording
    result: Json | None


@dataclass(frozen=True)
class _Campaign:
    name: str
    game: str
    title: str
    documents: dict[str, Json]
    wins: dict[str, tuple[int, int]]
    """Stars and ticks, by mission."""
    under_way: tuple[str, LoadedGame] | None


def export_save(
    database: Database, name: str, path: Path, *, overwrite: bool = False, prints: bool = False
) -> str | None:
    """Raises `FileInTheWay` rather than write over a file unasked.

    A damaged save is exported from its last whole part, and a warning is returned that says so.
    What the bots printed, and their errors, go along only with `prints`.
    """
    with database.reading() as session:
        info = info_of(session, name)
        recording = recording_of(session, info)
    game, warning = dump_game(info, recording, Records(), prints)
    _write(database, path, {"kind": "game", **game}, overwrite)
    return warning


def export_campaign(
    database: Database, name: str, path: Path, *, overwrite: bool = False, prints: bool = False
) -> str | None:
    """Like `export_save`, for a campaign's missions, its stars and its game under way."""
    with database.reading() as session:
        campaign = campaigns.campaign_of(session, campaigns.campaign_info(session, name))
        info, records = campaign.info, Records()
        save = info.under_way and info_of(session, info.under_way.save_name)
        recording = save and recording_of(session, save)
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
    content |= {"missions": missions, "under_way": None}
    warning = None
    if info.under_way and save and recording:
        game, warning = dump_game(save, recording, records, prints)
        content["under_way"] = {"mission": info.under_way.key, **game}
    _write(database, path, content, overwrite)
    return warning


def import_file(database: Database, path: Path, name: str | None = None) -> Imported:
    """Import in one transaction. If the name is in use, the import gets a numbered one."""
    name = None if name is None else check_name(name)
    with naming(path):
        content = read_export(path)
        kind = _known(content.get("kind"), "kind of export", ("game", "campaign"))
        loaded = (load_game if kind == "game" else _load_campaign)(content, Records())
    wanted = name or loaded.name
    with database.writing() as session:
        if isinstance(loaded, _Campaign):
            return _add_campaign(session, loaded, wanted)
        row = add_loaded_game(session, loaded, wanted)
        return Imported("game", row.name, wanted, row.game, loaded.recording.setup.outside_bots)


def _write(database: Database, path: Path, content: Json, overwrite: bool) -> None:
    with naming(path):
        refuse_database(path, database.path)
        write_export(path, content, overwrite=overwrite)


def dump_game(
    info: SaveInfo, recording: Recording, records: Records, prints: bool
) -> tuple[Json, str | None]:
    with naming(f"save {quoted(info.name)}"):
        warning = None
        try:
            check_recording(recording)
        except Damaged as damage:
            recording = last_whole_part(recording)
            check_recording(recording)  # better refused here than on the other machine
            first, last = recording.moments[0].tick, recording.moments[-1].tick
            warning = f"Only ticks {first:,} to {last:,} are exported, since {damage}."
        if not prints and (bare := without_notes(recording)) != recording:
            recording, warning = bare, f"{warning or ''} {_NOTES_LEFT_OUT}".lstrip()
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


def load_game(content: Json, records: Records) -> LoadedGame:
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


def _load_campaign(content: Json, records: Records) -> _Campaign:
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
        playing = content["under_way"]
        if playing is not None and (playing["mission"] not in documents or playing["game"] != game):
            raise UserError("the game under way is not one of its missions")
    under_way = None if playing is None else (playing["mission"], load_game(playing, records))
    return _Campaign(name, game, title, documents, wins, under_way)


def _known(value: object, what: str, choices: tuple[str, ...]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    raise UserError(f"unknown {what} {quoted(value)}; it may be from a newer version of vwtui")


def _name(value: object) -> str:
    return check_name(checks.string(value, "a name", LONGEST_NAME))


def add_loaded_game(session: Session, game: LoadedGame, wanted: str) -> GameRow:
    setup, moments = game.recording.setup, game.recording.moments
    row = add_game(session, fresh(wanted, names_like(session, wanted)), setup)
    row.seq, row.tick = moments[-1].seq, moments[-1].tick
    row.origin_name, row.origin_tick = game.origin_name, game.origin_tick
    row.result = result_words(setup, game.result)
    put_moments(session, row.id, moments)
    return row


def _add_campaign(session: Session, campaign: _Campaign, wanted: str) -> Imported:
    name = campaigns.fresh_campaign_name(session, wanted)
    info = campaigns.add_campaign(session, name, campaign.game, campaign.title, campaign.documents)
    for key, (stars, ticks) in campaign.wins.items():
        campaigns.record_win(session, Attempt(info.id, key), stars, ticks)
    outside_bots = []
    if campaign.under_way:
        key, game = campaign.under_way
        row = add_loaded_game(session, game, game.name)
        campaigns.record_attempt(session, Attempt(info.id, key), row.id, row.tick, None)
        outside_bots = game.recording.setup.outside_bots
    return Imported("campaign", name, wanted, campaign.game, outside_bots)

"""What is stored for playing with friends: at the host, and at each guest."""

import hmac
import secrets
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import NamedTuple

from pydantic import TypeAdapter
from sqlmodel import col, delete, select, update

from vwtui.errors import UserError
from vwtui.files import compact_json
from vwtui.game import Json
from vwtui.match.records import pack_json, reading, unpack_json
from vwtui.store.database import Database
from vwtui.store.results import add_result
from vwtui.store.saves import SaveInfo, read_recording
from vwtui.store.tables import GameRow, HostingRow, IdentityRow
from vwtui.store.transfer import (
    MAX_EXPORT_BYTES,
    RecordCodec,
    add_loaded_game,
    dump_game,
    load_game,
)


class Claim(NamedTuple):
    """How a guest is known again: by a key, and the name under which they first came."""

    key: str
    name: str


@dataclass(frozen=True)
class Hosting:
    """All that brings the same people back to the same seats."""

    address: str
    port: int | None = None
    secret: str | None = None
    serves_pages: bool = False
    round: str = ""
    claims: dict[int, Claim] = field(default_factory=dict)
    public_url: str = ""

    def pack(self) -> bytes:
        return pack_json(asdict(self))


def hosting_of(database: Database, save: SaveInfo) -> Hosting | None:
    """The save's invitation and its guests' seats, or None unless it was hosted here."""
    with database.reading() as session, reading("its invitation"):
        row = session.get(HostingRow, save.id)
        return TypeAdapter(Hosting).validate_python(unpack_json(row.data)) if row else None


def key_for(database: Database, its_secret: str) -> str:
    """This guest's key to an invitation. Keys differ, so no host can use one at another host."""
    own = secrets.token_hex(16)
    # With no database one can still play, and come back for as long as the program runs.
    with suppress(UserError), database.writing() as session:
        row = session.exec(select(IdentityRow)).first() or IdentityRow(secret=own)
        own = row.secret
        session.add(row)
    return hmac.new(own.encode(), its_secret.encode(), "sha256").hexdigest()


def remember_invitation(database: Database, invitation: str) -> None:
    with suppress(UserError), database.writing() as session:
        session.exec(update(IdentityRow).values(last_invitation=invitation))


def last_invitation(database: Database) -> str:
    with suppress(UserError), database.reading() as session:
        return session.exec(select(IdentityRow.last_invitation)).first() or ""
    return ""


def record_for_guests(database: Database, name: str) -> Json:
    """Returns the save as an export holds it, without the host's outside bots."""
    info, recording = read_recording(database, name)
    recording = recording._replace(setup=recording.setup.without_outside_bots())
    game = dump_game(replace(info, origin_name=None), recording, RecordCodec(), prints=False)[0]
    if len(compact_json(game)) > MAX_EXPORT_BYTES:  # a guest would hang up on it, each time
        raise UserError("it is too large to send")
    return game


def keep_record(database: Database, round: str, record: Json, seat: int) -> str:
    """Save a host's record as seen from `seat`, in place of an earlier one. Returns its name."""
    game = load_game(record, RecordCodec())
    setup = game.recording.setup.without_outside_bots()
    if seat not in setup.people:
        raise UserError("it is not the game that you played")
    entrants = (replace(e, remote=e.person and n != seat) for n, e in enumerate(setup.entrants))
    setup = replace(setup, entrants=tuple(entrants))
    game = replace(game, recording=game.recording._replace(setup=setup))
    last_position = setup.rules.load(game.recording.moments[-1].unpack().snapshot["game"])
    uid = f"{round}/{seat}"
    with database.writing() as session:
        name = session.exec(select(GameRow.name).where(GameRow.uid == uid)).first()
        session.exec(delete(GameRow).where(col(GameRow.uid) == uid))
        row = add_loaded_game(session, game, name or game.name)
        row.uid = uid
        if len(setup.people) > 1:  # so that a save which a host made up cannot move the rating
            add_result(session, uid, setup, last_position, row.updated)
    return row.name

"""With no grants nothing runs and no path is looked at, whichever screen asks."""

import socket
import subprocess
import sys
from dataclasses import replace

import pytest
from aiohttp import web
from sqlmodel import update

from tests.ui.driver import LARGE, choose, make_app, screen_text, until
from tests.ui.headless import speed_up
from tests.windows import NO_LINKS, WINDOWS, skip_on_windows
from vwtui import files, grants, writing
from vwtui.games.virus.campaigns.campaign import AIRBORNE, read_missions
from vwtui.grants import NOTHING, Denied, Grant, Grants
from vwtui.match.runner import Match
from vwtui.match.setup import Setup
from vwtui.net.friends.client import visit
from vwtui.net.friends.guest import Guest
from vwtui.net.invitation import Invitation
from vwtui.net.listening import listen
from vwtui.store.database import StoreError
from vwtui.store.hosting import key_for, last_invitation, remember_invitation
from vwtui.store.tables import IdentityRow
from vwtui.tournament.background import BackgroundTournament
from vwtui.tournament.plan import Plan
from vwtui.ui.app import VwtuiApp


@pytest.fixture
def own(tmp_path):
    """The folder of a player who has no grants. Beside it lies the owner's `private.py`."""
    (tmp_path / "private.py").write_text("open(__file__ + '.ran', 'w')")
    (own := tmp_path / "own").mkdir()
    if not WINDOWS:
        (own / "link").symlink_to(tmp_path)
    grants.hold(Grants(own_folder=own))
    return own


def test_an_app_has_no_grants_unless_it_is_given_them():
    VwtuiApp()
    assert not any(map(grants.allows, Grant))


@pytest.mark.parametrize(
    "attempt",
    [
        lambda path: files.read_text(path, 100),
        lambda path: writing.write_whole(path, b""),
        lambda path: writing.TextLog(path),
        read_missions,
        lambda path: Setup.for_person("virus", 1, {"map": str(path)}),
        lambda path: Setup.for_person("pokemon", 1, {"maps": str(path)}),
        lambda path: Setup.for_bots("virus", 1, {}, ["idle", f"Name={path}"]),
        lambda path: Setup.for_bots("virus", 1, {}, ["idle", f"exec:{path}"]),
    ],
)
@pytest.mark.parametrize("name", ["../private.py", "link/private.py", "../absent.py", "../own2"])
def test_a_path_is_denied_whether_or_not_it_exists(own, attempt, name):
    skip_on_windows(NO_LINKS, when=name.startswith("link"))
    with pytest.raises(Denied):
        attempt(own / name)


def test_their_own_files_and_the_built_in_ones_need_no_grant(own):
    writing.write_whole(own / "map.toml", b"mine")
    assert files.read_text(own / "map.toml", 100) == "mine"
    assert read_missions(AIRBORNE).missions
    with pytest.raises(Denied):
        grants.require_path(AIRBORNE / "new.toml", writing=True)


def test_a_database_grows_no_further_than_is_granted(database):
    key_for(database, "secret")
    grants.hold(Grants(database_bytes=database.path.stat().st_size + 100_000))
    remember_invitation(database, fits := "a" * 50_000)
    with pytest.raises(StoreError, match="full"), database.writing() as session:
        session.exec(update(IdentityRow).values(last_invitation="b" * 150_000))
    assert last_invitation(database) == fits


def test_the_servers_current_folder_gives_pokemon_no_maps(own, monkeypatch):
    (own.parent / "data").mkdir()
    (own.parent / "data" / "A0").write_text("not a graph")
    monkeypatch.chdir(own.parent)
    assert Setup.for_person("pokemon", 1, {}).settings["folder"] is None


def test_a_bot_that_slips_past_every_question_is_not_started(own):
    plain = Setup.for_bots("virus", 1, {}, ["idle", "idle"])
    slipped = replace(plain.entrants[1], bot=str(own.parent / "private.py"))
    faults = []
    match = Match(replace(plain, entrants=(plain.entrants[0], slipped)), on_fault=faults.append)
    match.play_turn()
    match.close()
    assert "may not run programs" in faults[0].message
    assert not list(own.parent.glob("*.ran"))


async def test_no_tournament_starts_and_no_socket_opens(own):
    with pytest.raises(Denied):
        BackgroundTournament(Plan.make("virus", ["idle", "easy"], 1, 1, {}))
    with pytest.raises(Denied):
        async with listen(web.Application(), port=0):
            pass
    with socket.create_server(("127.0.0.1", 0)) as other, pytest.raises(Denied):
        async with visit(Guest("key", "Ann"), Invitation(*other.getsockname(), "secret"), None):
            pass


@pytest.mark.parametrize(
    ("entry", "sign", "offers"),
    [
        ("arena", "Watch a match", ["Your own bot", "ournament", "Map "]),
        ("new:pokemon", "Start", ["Maps"]),
        ("saves", "Nothing is saved", ["Import"]),
    ],
)
@pytest.mark.parametrize("held", [NOTHING, grants.EVERYTHING], ids=["visitor", "owner"])
async def test_what_would_be_denied_is_not_offered(entry, sign, offers, held, monkeypatch):
    speed_up(monkeypatch)
    async with make_app(grants=held).run_test(size=LARGE) as pilot:
        await until(pilot, "Saved games")
        assert ("Play a friend" in screen_text(pilot.app)) == (held is not NOTHING)
        await choose(pilot, entry)
        await until(pilot, sign)
        await until(pilot, lambda: held is NOTHING or offers[-1] in screen_text(pilot.app))
        shown = [offer for offer in offers if offer in screen_text(pilot.app)]
    assert shown == ([] if held is NOTHING else offers)


FENCED = """
import os, shutil, socket, sqlite3, subprocess, sys
from pathlib import Path
from tests.ui.headless import speed_up
from vwtui import grants
from vwtui.match.runner import Match
from vwtui.match.setup import Setup
from vwtui.net.web.fence import raise_fence

host, other = (socket.create_server(("127.0.0.1", 0)) for _ in range(2))
grants.hold(grants.Grants(own_folder=Path.cwd(), own_host=host.getsockname()))
raise_fence(Path.cwd())
for attempt in sys.argv[1:]:
    try:
        exec(attempt)
        print(attempt)
    except PermissionError:
        pass
"""


@pytest.mark.skipif(sys.platform == "win32", reason="there is no fence on Windows")
def test_the_fence_stops_code_that_never_asks(own):
    allowed = [
        "Path('maps').mkdir(); Path('maps/a').write_text(''); shutil.move('maps/a', 'b')",
        "sqlite3.connect('saves.db')",
        "socket.socket().connect(host.getsockname())",
        "from vwtui.bots.process import ChildProcess, python_module; ChildProcess("
        "python_module('vwtui.bots.python.bot_main', 'level10'), 100).close()",
    ]
    stopped = [
        "open('../private.py')",
        "open('link/private.py')",
        "Path('../new').touch()",
        "os.listdir('..')",
        "os.remove('../private.py')",
        "os.rename('../private.py', 'mine')",
        "sqlite3.connect('../saves.db')",
        "subprocess.run([sys.executable, '../private.py'])",
        "subprocess.run([sys.executable, '-P', '-m', 'vwtui.bots.python.bot_main', 'b.py'])",
        "os.system('true')",
        "socket.socket().connect(other.getsockname())",
        "socket.create_server(('127.0.0.1', 0))",
    ]
    command = [sys.executable, "-P", "-c", FENCED, *allowed, *stopped]
    assert subprocess.check_output(command, cwd=own, text=True).splitlines() == allowed

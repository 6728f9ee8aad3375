"""Exports arrive whole and leave out what is private, and a bad import is refused."""

import base64
import codecs
import json
import math
import re
import shlex
import subprocess
import sys
import zlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.junk import spoilt_export
from tests.reach import half_the_examples, must_reach, reached
from tests.store.saving import (
    MISSIONS,
    Sitting,
    begun_campaign,
    contents,
    duel,
    find_save,
    journaled,
    replayed,
    saved,
    sql,
    strongest_beside_a_person,
    tries,
    try_mission,
)
from tests.windows import NO_LINKS, WINDOWS, skip_on_windows
from vwtui.errors import UserError
from vwtui.games import TITLES
from vwtui.games.pokemon import own_maps
from vwtui.match.records import Damaged
from vwtui.match.setup import Setup
from vwtui.store import transfer
from vwtui.store.campaigns import (
    Attempt,
    check_campaign,
    create_campaign,
    list_campaigns,
    open_campaign,
)
from vwtui.store.database import Database
from vwtui.store.saves import check_save, list_saves, open_save
from vwtui.store.sharing import WITHHELD
from vwtui.store.transfer import checksum, export_campaign, export_save, import_file
from vwtui.store.writer import SaveWriter
from vwtui.writing import FileInTheWay


@pytest.fixture
def file(tmp_path):
    return tmp_path / "out.json"


@pytest.fixture
def elsewhere(tmp_path):
    return Database(tmp_path / "elsewhere.db")


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """The text of an export of each game, of a campaign, and of each kind of swarm game."""
    folder = tmp_path_factory.mktemp("exports")
    database = Database(folder / "saves.db")
    for game in TITLES:
        Sitting.new(database, game, strongest_beside_a_person(game)).play(30, orders=True).save()
        export_save(database, game, folder / game)
    begun_campaign(database)
    try_mission(database, "first", 2)
    export_campaign(database, "Tour", folder / "campaign")
    files = {name: folder / name for name in (*TITLES, "campaign")}
    released = Path(__file__).parents[1] / "fixtures"
    files |= {name: released / f"0.2.0/{name}.export.json" for name in ("swarm", "party")}
    files |= {n: released / f"0.3.0/{n}.export.json" for n in ("scripted", "resigned", "daily")}
    return {name: file.read_text() for name, file in files.items()}


def record(data):
    return base64.b64encode(zlib.compress(data)).decode()


def inside(text):
    return zlib.decompress(base64.b64decode(text))


def forged(text, path, value):
    """An export with one value changed and a checksum to match. A path may lead into a record."""

    def changed(node, path):
        if not path:
            return value
        if isinstance(node, str):
            return record(json.dumps(changed(json.loads(inside(node)), path)).encode())
        node[path[0]] = changed(node[path[0]], path[1:]) if path[1:] else value
        return node

    document = json.loads(text)
    content = changed(document["content"], path)
    return json.dumps(document | {"content": content, "checksum": checksum(content)})


def refused(database, file, text):
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    with pytest.raises(UserError) as raised:
        import_file(database, file)
    assert not database.path.exists()
    assert str(raised.value).startswith(f"{file}: ")
    return str(raised.value).removeprefix(str(file))


@pytest.mark.parametrize("game", TITLES)
def test_a_game_arrives_whole(database, elsewhere, file, game):
    sitting = Sitting.new(database, "game", strongest_beside_a_person(game))
    sitting.play(30, orders=True).save({"speed": 2})
    export_save(database, "game", file)
    assert import_file(elsewhere, file).name == "game"
    assert replayed(elsewhere, "game") == sitting.states
    assert open_save(elsewhere, "game").moment == open_save(database, "game").moment
    resumed = Sitting.resume(elsewhere, "game").play(5).save()
    assert resumed.match.snapshot() == sitting.play(5).match.snapshot()
    check_save(elsewhere, "game")


def test_a_branch_and_a_result_arrive_as_they_were(database, elsewhere, file):
    saved(database, "game", 40)
    Sitting.branch(database, "game", 30).play(1000).save()
    export_save(database, "game-2", file)
    import_file(elsewhere, file)
    here, there = find_save(database, "game-2"), find_save(elsewhere, "game-2")
    assert (
        replace(there, id=here.id, uid=here.uid, updated=here.updated, written=here.written) == here
    )
    assert (there.origin_name, there.result) == ("game", "Lost")


def test_a_campaign_arrives_with_its_missions_under_way(database, elsewhere, file):
    playing = begun_campaign(database)
    try_mission(database, "first", 2)
    export_campaign(database, "Tour", file)
    assert import_file(elsewhere, file).kind == "campaign"
    here, there = open_campaign(database, "Tour"), open_campaign(elsewhere, "Tour")
    assert there.missions == here.missions
    assert replace(there.info, updated=here.info.updated, written=here.info.written) == here.info
    assert replayed(elsewhere, "second") == playing.states


def test_a_ruined_try_does_not_hold_back_its_campaign(database, elsewhere, file):
    begun_campaign(database)
    try_mission(database, "first", 2)
    sql(database.path, "UPDATE games SET setup = x'00' WHERE name = 'try-first'")
    assert "'first': Its try is left out" in export_campaign(database, "Tour", file)
    import_file(elsewhere, file)
    assert (list_campaigns(elsewhere)[0].stars, tries(elsewhere)) == (2, [("second", 7)])


def test_an_import_never_overwrites(database, file):
    begun_campaign(database)
    export_campaign(database, "Tour", file)
    before = open_campaign(database, "Tour")
    imported = import_file(database, file)
    assert (imported.name, imported.wanted) == ("Tour-2", "Tour")
    assert open_campaign(database, "Tour-2").info.left_at.save_name == "second-2"
    assert open_campaign(database, "Tour") == before

    export_save(database, "second", file, overwrite=True)
    assert import_file(database, file, "mine").name == "mine"
    assert import_file(database, file, "first").name == "first-2"
    assert find_save(database, "first").tick == 4


def test_an_import_that_fails_at_its_last_row_adds_nothing(database, file, exports):
    saved(database, "game", 1)
    sql(database.path, "CREATE TRIGGER t BEFORE INSERT ON attempts BEGIN SELECT abs(-1 << 63); END")
    before = contents(database.path)
    file.write_text(exports["campaign"])
    with pytest.raises(UserError):
        import_file(database, file)
    assert contents(database.path) == before


def test_an_export_writes_over_a_file_only_with_leave(database, file):
    saved(database, "game")
    file.write_text("precious")
    with pytest.raises(FileInTheWay):
        export_save(database, "game", file)
    assert file.read_text() == "precious"
    export_save(database, "game", file, overwrite=True)
    assert json.loads(file.read_text())["content"]["name"] == "game"
    assert set(file.parent.iterdir()) == {file, database.path}


def test_an_export_never_writes_over_the_database(database, tmp_path):
    saved(database, "game")
    if not WINDOWS:
        (tmp_path / "soft").symlink_to(database.path)
    (tmp_path / "hard").hardlink_to(database.path)
    for name in ("saves.db", "hard", "saves.db-journal", *["soft"] * (not WINDOWS)):
        with pytest.raises(UserError, match="the database of saves itself"):
            export_save(database, "game", tmp_path / name, overwrite=True)
    check_save(database, "game")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("", "a folder"),
        ("no/such.json", "No such file"),
        ("x" * 300, "cannot write it" if WINDOWS else "long"),
        ("loop", "link"),
    ],
)
def test_a_bad_place_for_an_export_is_named(database, tmp_path, name, cause):
    saved(database, "game", 1)
    if name == "loop":
        skip_on_windows(NO_LINKS)
        (tmp_path / "loop").symlink_to(tmp_path / "loop")
    with pytest.raises(UserError, match=cause):
        export_save(database, "game", tmp_path / name)


def test_what_no_import_would_take_is_not_exported(database, file, monkeypatch):
    saved(database, "game")
    monkeypatch.setattr(transfer, "MAX_EXPORT_BYTES", 1000)
    with pytest.raises(UserError, match="larger than the limit"):
        export_save(database, "game", file)
    sql(database.path, "UPDATE snapshots SET data = x'00'")
    with pytest.raises(Damaged, match="save 'game'"):
        export_save(database, "game", file)
    assert not file.exists()


@pytest.mark.parametrize(
    ("damage", "first", "last"),
    [
        ("UPDATE orders SET data = x'00' WHERE seq = 0", 25, 60),
        ("UPDATE orders SET data = x'00'", 60, 60),
        ("UPDATE snapshots SET data = x'00' WHERE seq = 25", 50, 60),
        ("UPDATE snapshots SET data = x'00' WHERE seq = 60", 0, 50),
    ],
)
def test_a_damaged_save_is_exported_from_its_last_whole_part(
    database, elsewhere, file, damage, first, last
):
    states = saved(database, "game", 60).states
    sql(database.path, damage)
    assert f"ticks {first} to {last}" in export_save(database, "game", file)
    import_file(elsewhere, file)
    assert replayed(elsewhere, "game") == {tick: states[tick] for tick in range(first, last + 1)}
    Sitting.resume(elsewhere, "game").play(3).save()
    check_save(elsewhere, "game")


@pytest.mark.parametrize(
    "save_again",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: json.dumps(json.loads(text), sort_keys=True, ensure_ascii=False).encode(),
        lambda text: b"\n\n\t" + text.encode() + b" \n\n",
    ],
)
def test_a_file_that_an_editor_saved_again_imports_the_same(database, file, exports, save_again):
    file.write_bytes(save_again(forged(exports["virus"], ["name"], "żuk 🦠")))
    assert import_file(database, file).name == "żuk 🦠"
    check_save(database, "żuk 🦠")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: "", "it is empty"),
        (lambda text: text[:-3], "cut short"),
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: text.encode("utf-16")[:-5], "cut short"),
        (lambda text: text.replace('"tick": 30', '"tick": 31'), "edited"),
        (lambda text: text.replace('"name": "virus"', '"name": "mine"'), "edited"),
        (lambda text: text.replace('"checksum"', '"sum"'), "edited"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer version"),
        (lambda text: text.replace('"version": 1', '"version": "1"'), "version must be"),
        (lambda text: "[1, 2]", "not a vwtui export"),
        (lambda text: "name = 'a map'", "not a vwtui export"),
        (lambda text: "[" * 100_000, "nested more than"),
        (lambda text: b"SQLite format 3\0", "not a vwtui export"),
    ],
)
def test_a_spoilt_file_is_refused(database, file, exports, spoil, cause):
    assert cause in refused(database, file, spoil(exports["virus"]))


@pytest.mark.parametrize(
    ("export", "path", "value", "cause"),
    [
        ("virus", [], [], "content must be a table"),
        ("virus", ["kind"], "league", "newer version"),
        ("virus", ["game"], "chess", "unknown game 'chess'"),
        ("virus", ["game"], "zombies", "no snapshot of that game"),
        ("virus", ["name"], "", "cannot be empty"),
        ("virus", ["origin"], {}, "it lacks 'name'"),
        ("virus", ["setup"], "?", "not base64"),
        ("virus", ["setup"], "AAAA", "checksum"),
        ("virus", ["setup", "entrants"], [], "another tick or game"),
        ("virus", ["setup", "settings"], {}, "set-up is damaged"),
        ("virus", ["snapshots"], [], "no snapshot"),
        ("virus", ["snapshots", 0, "seq"], 2**63, "at most"),
        ("virus", ["snapshots", 0, "seq"], 999, "out of order"),
        ("virus", ["snapshots", 0, "log"], None, "is missing"),
        ("virus", ["snapshots", 0, "log"], record(b"[[],[]]"), "does not lead to tick 25"),
        ("virus", ["snapshots", 0, "log"], record(b"[[]]"), "1 seats, not 2"),
        ("virus", ["snapshots", 0, "log"], record(b"[7,{}]"), "a seat must be at most 1"),
        ("virus", ["snapshots", 0, "log"], record(b'[[{"cell":0}],[]]'), "an order needs"),
        ("virus", ["snapshots", 0, "data", "game", "cells"], 5, "snapshot of tick 0"),
        ("virus", ["snapshots", -1, "rules_version"], 99, "newer version"),
        ("virus", ["snapshots", -1, "tick"], 31, "another tick"),
        ("virus", ["snapshots", -1, "data", "errors"], ["x", 0], "errors must be"),
        ("zombies", ["snapshots", -1, "data", "memories", 1], {}, "snapshot of tick 30"),
        ("virus", ["snapshots", -1, "data", "game", "cells", 0, 6], 2**53, "more than a game"),
        ("virus", ["snapshots", 0, "data", "errors"], [0, 2**53 - 9], "more than a game"),
        ("virus", ["snapshots", -1, "data", "screen"], {"zoom": math.nan}, "not a finite"),
        ("virus", ["setup", "settings", "more"], math.inf, "not a finite"),
        ("virus", ["setup", "settings", "ticks"], "many", "set-up is damaged"),
        ("campaign", ["missions", 2, "document"], record(b"{}"), "'third': it has no cells"),
        ("campaign", ["missions", 0, "document", "ticks"], math.inf, "not a finite"),
        ("campaign", ["game"], "zombies", "zombies has no missions"),
        ("campaign", ["missions"], [], "no missions"),
        ("campaign", ["missions", 0, "stars"], 4, "stars must be at most 3"),
        ("campaign", ["missions", 1, "key"], "first", "twice"),
        ("campaign", ["missions", 0, "document"], record(b"[]"), "must be a table"),
        ("campaign", ["under_way", "mission"], "none", "not one of its missions"),
        ("campaign", ["also_under_way"], {}, "also_under_way must be"),
        ("campaign", ["also_under_way"], [{}] * 201, "200"),
        ("campaign", ["also_under_way", 0], None, "damaged"),
        ("campaign", ["also_under_way", 0, "mission"], "first", "two games under way"),
        ("campaign", ["also_under_way", 0, "game"], "zombies", "not one of its missions"),
        ("campaign", ["also_under_way", 0, "snapshots"], [], "no snapshot"),
        ("campaign", ["under_way", "snapshots", 0, "log"], record(b"?"), "log after tick 0"),
    ],
)
def test_nonsense_with_a_true_checksum_is_refused(
    database, file, exports, export, path, value, cause
):
    assert cause in refused(database, file, forged(exports[export], path, value))


@must_reach(imported=0.12, played=0.1)
@half_the_examples
@given(data=st.data())
def test_a_forged_file_is_refused_or_fit_to_play(tmp_path_factory, exports, data):
    text = exports[data.draw(st.sampled_from(sorted(exports)))]
    content = data.draw(spoilt_export(json.loads(text)["content"]))
    folder = tmp_path_factory.mktemp("forged")
    database, file = Database(folder / "saves.db"), folder / "in.json"
    file.write_text(forged(text, [], content))
    with suppress(UserError):
        import_file(database, file)
        reached("imported")
    for campaign in list_campaigns(database):
        check_campaign(database, campaign.name)
    for info in list_saves(database):
        check_save(database, info.name)
        if not open_save(database, info.name).setup.outside_bots:
            Sitting.resume(database, info.name).play(2).save()
            check_save(database, info.name)
            reached("played")


def _many_bombs(text):
    snapshot = json.loads(text)["content"]["snapshots"][0] | {"data": record(b" " * 15_000_000)}
    return forged(text, ["snapshots"], [snapshot] * 500)


OVERSIZED = {
    "too large: the limit is 64,000,000 bytes": lambda text: None,
    "limit of 1,000,000 values": lambda text: "[" + "[]," * 10_000_000 + "0]",
    "limit of 16,000,000": lambda text: forged(text, ["setup"], record(bytes(100_000_000))),
    "1,000,000 values": lambda text: forged(text, ["setup"], record(b"[[]," * 3_000_000)),
    "it is too large: it unpacks to more": _many_bombs,
}
IMPORT_EACH = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (300_000_000, 300_000_000))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from tests.program import refusal
for file in sys.argv[1:]:
    print(refusal("saves", "import", file).strip())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
def test_oversized_files_are_refused_within_300_megabytes(db_path, tmp_path, exports):
    files = [tmp_path / f"{number}.json" for number in range(len(OVERSIZED))]
    for file, make in zip(files, OVERSIZED.values(), strict=True):
        with file.open("w") as out:
            text = make(exports["virus"])
            out.write(text) if text else out.truncate(50_000_000_000)
    command = [sys.executable, "-c", IMPORT_EACH, *files]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    for file in files:
        file.unlink()
    assert done.returncode == 0, done.stderr
    for cause, message in zip(OVERSIZED, done.stdout.splitlines(), strict=True):
        assert cause in message
    assert not db_path.exists()


LEAKY = """
import os, sys
print(os.getcwd(), os.environ["HIDDEN"], sys.argv, file=sys.stderr, flush=True)
raise RuntimeError(__file__)
"""


def unpacked(file):
    """The export's text, and that of each record in it."""
    text = file.read_text()
    records = re.findall(r'"(?:setup|data|log|document)": "(.*)"', text)
    return text + "".join(zlib.decompress(base64.b64decode(each)).decode() for each in records)


@pytest.fixture
def private(tmp_path, monkeypatch):
    (folder := tmp_path / "private").mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.parametrize("form", ["{bot}", "exec:{python} {bot} --key=hush"])
def test_a_bot_that_tells_all_is_exported_without_a_word(database, private, monkeypatch, form):
    monkeypatch.setenv("HIDDEN", "hush")
    (bot := private / "bot.py").write_text(LEAKY)
    named = form.format(bot=bot, python=shlex.quote(sys.executable))
    attempt = Attempt(create_campaign(database, "Tour", "virus", "", MISSIONS).info.id, "first")
    sitting = Sitting.new(database, "game", duel(opponent=named), attempt=attempt)
    sitting.play(2).save().match.close()
    for export, name in (export_save, "game"), (export_campaign, "Tour"):
        file = private / f"{name}.json"
        assert "are left out" in export(database, name, file)
        assert not re.search("private|hush|/bin/", unpacked(file))
        assert export(database, name, file, overwrite=True, prints=True) is None
        assert "private" in unpacked(file) and "hush" in unpacked(file)


@pytest.mark.parametrize(
    ("bot", "shared"),
    [
        ("/home/ann/my bot.py", "my bot.py"),
        (r"C:\Users\ann\bot.py", "bot.py"),
        ("exec:/home/ann/.venv/bin/python -u ~/bots/a.py", "exec:python -u a.py"),
        ("exec:java -jar '/home/ann/my bot.jar'", "exec:java -jar 'my bot.jar'"),
        ("exec:/home/ann/bot", "exec:./bot"),
        ("exec:env KEY=hush python a.py", WITHHELD),
        ("exec:python a.py --config=/home/ann/b.py", WITHHELD),
        ("exec:ssh ann@home ./bot", WITHHELD),
        ("exec:python 'a.py", WITHHELD),
    ],
)
def test_a_bot_keeps_the_names_of_its_files_and_no_more(database, tmp_path, bot, shared):
    plain = duel()
    you, rival = plain.entrants
    setup = replace(plain, entrants=(you, replace(rival, bot=bot, folder="/home/ann")))
    SaveWriter(database, setup, "game").write(journaled(plain).journal.progress())
    export_save(database, "game", tmp_path / "out.json")
    rival = open_save(database, import_file(database, tmp_path / "out.json").name).setup.entrants[1]
    assert (rival.bot, rival.folder) == (shared, None)


def test_the_folder_of_a_pokemon_map_is_left_out(database, private):
    (private / "A0").write_text(json.dumps(own_maps.build(own_maps.DESIGNS["A0"]).dump()))
    setup = Setup.for_person("pokemon", 1, {"stage": 0, "maps": str(private)})
    Sitting.new(database, "game", setup).play(2).save()
    export_save(database, "game", private / "out.json")
    assert "private" not in unpacked(private / "out.json")
    check_save(database, import_file(database, private / "out.json").name)

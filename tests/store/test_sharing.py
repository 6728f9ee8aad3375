"""What an export tells of the machine that it was made on."""

import base64
import json
import re
import shlex
import sys
import zlib
from dataclasses import replace

import pytest

from tests.store.saving import MISSIONS, Sitting, duel, journaled
from vwtui.games.pokemon import own_maps
from vwtui.match.setup import Setup
from vwtui.store.campaigns import Attempt, create_campaign
from vwtui.store.saves import check_save, open_save
from vwtui.store.sharing import WITHHELD
from vwtui.store.transfer import export_campaign, export_save, import_file
from vwtui.store.writer import SaveWriter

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

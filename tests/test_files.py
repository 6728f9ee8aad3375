"""No file is read in a guessed encoding, or written under a name that some system refuses."""

import json

import pytest

from tests.games.pokemon.graphs import road_data
from tests.program import call, refusal
from vwtui.errors import UserError
from vwtui.games.virus.campaigns.campaign import read_missions
from vwtui.settings import read_settings, settings_file
from vwtui.settings_writer import write_settings
from vwtui.writing import file_name_for

MAP = """name = "Дуэль"
cells = [{ x = 0, y = 0, colour = "Red" }, { x = 2, y = 0, colour = "Blue" }]
"""
BOT = "def turn(view):\n    pass\n\n\nNAME = 'Дуэль'\n"
other_encodings = pytest.mark.parametrize("encoding", ["cp1251", "utf-16", "utf-16-le"])


@other_encodings
@pytest.mark.parametrize(
    ("command", "name", "text"),
    [
        ("maps check", "duel.toml", MAP),
        ("match virus idle idle --map", "duel.toml", MAP),
        ("zombies standings", "results.log", "#Run at noon#\nДуэль: 3\n"),
    ],
)
def test_a_text_file_is_refused_with_its_name(tmp_path, encoding, command, name, text):
    (tmp_path / name).write_text(text, encoding=encoding)
    assert f"{name}: it is not UTF-8" in refusal(*command.split(), tmp_path / name)


@other_encodings
def test_a_bot_is_refused_as_python_would_refuse_it(tmp_path, encoding):
    (tmp_path / "bot.py").write_text(BOT, encoding=encoding)
    done = call("bots", "check", "virus", tmp_path / "bot.py")
    assert done.returncode == 1 and "save it as UTF-8" in " ".join(done.stdout.split())


def test_json_in_a_code_page_is_refused(tmp_path):
    graph = json.dumps(road_data() | {"name": "Дуэль"}, ensure_ascii=False)
    (tmp_path / "A0").write_text(graph, encoding="cp1251")
    assert "save it as UTF-8" in refusal("match", "pokemon", "nearest", "--maps", tmp_path)


@other_encodings
def test_a_campaigns_order_is_refused(tmp_path, encoding):
    (tmp_path / "дуэль.toml").write_text(MAP, encoding="utf-8")
    (tmp_path / "order.txt").write_text("дуэль.toml\n", encoding=encoding)
    with pytest.raises(UserError, match=r"order\.txt: it is not UTF-8"):
        read_missions(tmp_path)


@other_encodings
def test_the_settings_are_passed_over_and_never_written_to(config_folder, encoding):
    config_folder.mkdir(parents=True)
    settings_file().write_bytes(saved := 'name = "Дуэль"\n'.encode(encoding))
    settings, (problem,) = read_settings()
    assert not settings.name and "save it as UTF-8" in problem
    with pytest.raises(UserError, match="save it as UTF-8"):
        write_settings({"speed": 2}, {})
    assert settings_file().read_bytes() == saved


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("../Tug of War!", "Tug-of-War"),
        (".secret", "secret"),
        ('a:b*c?"d. ', "a-b-c-d"),
        ("CON", "CON_"),
        ("com1", "com1_"),
        ("Zoe\u0308", "Zoë"),
        ("युद्ध", "युद्ध"),
        ("🦠", "untitled"),
        ("火" * 100, "火" * 66),
    ],
)
def test_a_files_name_is_legal_and_visible_on_every_system(name, stem):
    assert file_name_for(name) == stem

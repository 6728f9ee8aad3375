"""The settings file: reading it as people write it, and changing it without spoiling it."""

import tomllib

import pytest
import tomlkit
from hypothesis import given

from tests.junk import spoilt_table
from tests.reach import must_reach, reached
from vwtui.errors import UserError
from vwtui.settings import Settings, config_folder, player_name, read_settings, settings_file
from vwtui.settings_writer import write_settings
from vwtui.ui.keys.keymap import read_keymap


def written(text, encoding="utf-8"):
    config_folder().mkdir(parents=True, exist_ok=True)
    settings_file().write_bytes(text.encode(encoding))


def test_the_folder_is_the_named_one_or_the_platforms(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    assert config_folder() != tmp_path / "vwtui"
    monkeypatch.delenv("VWTUI_CONFIG")
    assert config_folder() == tmp_path / "vwtui"


def test_the_name_is_the_login_name_until_one_is_set(monkeypatch):
    monkeypatch.setenv("LOGNAME", "ada")
    assert player_name() == "ada"
    written('\ufeffNAME = " Zoë "\r\nColor_Blind = true\r\n')
    assert player_name() == "Zoë"
    assert read_settings() == (Settings(name="Zoë", colour_blind=True), [])


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ('theme = "lite"', "did you mean light?"),
        ("speed = 3", "speed must be one of 0.25, 0.5, 1, 2"),
        ("speed = nan", "speed must be a finite number"),
        ('colour_blind = "yes"', "colour_blind must be true or false"),
        ('name = "a\\u001b[2J"', "name must be plain text"),
        (f'name = "{"x" * 21}"', "name is longer than 20"),
        ("sped = 2", "did you mean speed?"),
        ("keys = 1", "keys must be a table"),
    ],
)
def test_a_bad_value_is_named_and_costs_no_other(line, told):
    written(f"less_motion = true\n{line}\n")
    settings, [problem] = read_settings()
    assert told in problem
    assert settings == Settings(less_motion=True)


def test_a_file_that_is_not_toml_is_named_and_never_written_over():
    written("speed = 2\nname = Ada\n")
    settings, [problem] = read_settings()
    assert settings == Settings() and "line 2" in problem
    with pytest.raises(UserError, match=r"settings\.toml: it is not valid TOML"):
        write_settings({"speed": 4}, {})
    assert settings_file().read_text() == "speed = 2\nname = Ada\n"


def test_a_new_file_explains_every_setting():
    write_settings({"speed": 2, "theme": "light"}, {"game.pause": ["p"]})
    text = settings_file().read_text()
    assert tomllib.loads(text).keys() == vars(Settings()).keys()
    assert "# How fast a new game runs" in text
    assert read_settings() == (Settings("", "light", speed=2, keys={"game": {"pause": "p"}}), [])


@pytest.mark.parametrize(
    "keys",
    [
        '[keys.game]\npause = "F1"\nstep = "F2"',
        '[Keys.Game]\nPause = "F1"\nStep = "F2"',
        '[keys]\ngame.pause = "F1"\ngame.step = "F2"',
        '[keys]\n"game.pause" = "F1"\n"game.step" = "F2"',
        '[keys]\ngame = {pause = "F1", step = "F2"}',
        'keys = {game = {pause = "F1", step = "F2"}}',
        'keys.game.pause = "F1"\nname = "Ada"\nkeys.game.step = "F2"',
        '[keys]\ngame.pause = "F1"\nmap.fit = "0"\ngame.step = "F2"',
    ],
)
def test_a_change_keeps_comments_however_the_keys_are_laid_out(keys):
    written(f"# mine\nSpeed = 2  # brisk\n{keys}\n")
    changes = {"game.pause": ["F3", "F4"], "game.step": [], "game.help": ["F6"], "map.fit": ["F5"]}
    write_settings({"speed": 4, "less_motion": True}, changes)
    assert settings_file().read_text().startswith("# mine\nSpeed = 4  # brisk\n")
    settings, problems = read_settings()
    assert (settings.less_motion, settings.theme, problems) == (True, "dark", [])
    keymap = {"game.pause": ("f3", "f4"), "game.help": ("f6",), "map.fit": ("f5",)}
    assert read_keymap(settings.keys) == (keymap, [])


EVERY_SETTING = {
    **{"name": "Zoë", "theme": "light", "colour_blind": True, "speed": 2, "less_motion": True},
    "keys": {"game": {"pause": ["Space", "F5"], "step": "F6"}, "map.fit": "F2"},
}


@must_reach(accepted=0.08)
@given(spoilt_table(EVERY_SETTING))
def test_whatever_the_file_holds_it_is_read_and_a_setting_can_be_changed(document):
    written(tomlkit.dumps(document))
    settings, problems = read_settings()
    reached("accepted", not read_keymap(settings.keys)[1] and not problems)
    write_settings({"name": "Ann"}, {"game.pause": ["F9"]})
    settings = read_settings()[0]
    assert settings.name == "Ann"
    assert read_keymap(settings.keys)[0]["game.pause"] == ("f9",)


def test_a_config_folder_that_is_a_file_is_named_as_the_cause(monkeypatch, tmp_path):
    (file := tmp_path / "settings.toml").touch()
    monkeypatch.setenv("VWTUI_CONFIG", str(file))
    with pytest.raises(UserError, match="its folder is a file"):
        write_settings({"name": "Ann"}, {})


def test_the_two_lists_of_saves_keep_the_keys_that_0_2_0_gave_each():
    table = {"campaigns": {"rename": "x", "delete": "w"}, "saves": {"rename": "x", "export": "n"}}
    keymap, problems = read_keymap(table)
    assert (len(keymap), problems) == (4, [])

"""`maps check`, and what `campaign` says before it takes the terminal."""

import time

import pytest

from tests.program import call, call_json, refusal
from tests.store.saving import begun_campaign
from tests.terminal import Terminal
from tests.ui.virus.campaign.journey import begin
from vwtui.games.virus.campaigns.campaign import OUTBREAK, built_in
from vwtui.games.virus.rules.view import CellView

DUEL = '[[cells]]\nx = -1.0\ny = 0\ncolor = "red"\n[[cells]]\nx = 1\ny = 0\ncolour = "Blue"\n'


def test_maps_check_gives_the_cells_as_a_bot_sees_them(tmp_path):
    path = tmp_path / "duel é.toml"
    path.write_text('name = "\\u001b[2J[b]"\n' + DUEL)
    red, _ = call_json("maps", "check", path)["cells"]
    assert CellView(**red) == CellView(0, -1, 0, -1, 0, "Red", 5, 10, 10, "Happy", 3)
    assert call("maps", "check", path).stdout.startswith("\\x1b[2J[b]: a valid map\n  2 cells")


def test_maps_check_sums_a_mission_up():
    path = OUTBREAK / "06-the-gap.toml"
    assert "Objective: Capture the marked cell by tick 32" in call("maps", "check", path).stdout
    checked = call_json("maps", "check", path)
    assert (checked["objective"], checked["ticks"]) == ("capture", 32)


def test_a_mission_that_names_a_command_is_refused_and_runs_nothing(tmp_path, db_path):
    (tmp_path / "1.toml").write_text('opponent = "exec:touch ran"\n' + DUEL)
    for command in (("maps", "check", "1.toml"), ("campaign", ".")):
        assert "1.toml: opponent: unknown built-in bot" in refusal(*command, cwd=tmp_path)
    assert not (tmp_path / "ran").exists() and not db_path.exists()


def test_campaign_says_what_is_wrong_with_its_folder(tmp_path):
    assert "1 to 200 .toml files, not 0" in refusal("campaign", tmp_path)
    assert "cannot read it" in refusal("campaign", tmp_path / "gone")
    assert "not a folder" in refusal("campaign", OUTBREAK / "06-the-gap.toml")
    assert "cannot read it" in refusal("campaign", "./outbreak", cwd=tmp_path)
    assert "needs a terminal" in refusal("campaign")


@pytest.mark.slow
def test_campaign_opens_what_the_menu_would_unless_one_is_named():
    def opens(first_mission, *words):
        with Terminal("campaign", *words) as terminal:
            terminal.until(first_mission)
            terminal.type("q")
            assert terminal.exit_code() == 0

    opens("1. First Flight")
    opens("1. First Contact", "outbreak")
    begin(built_in(OUTBREAK))
    opens("1. First Contact")
    opens("1. First Flight", "AIRBORNE")


@pytest.mark.slow
def test_play_on_a_mission_waits_at_its_briefing():
    with Terminal("play", "virus", "--map", OUTBREAK / "06-the-gap.toml") as terminal:
        terminal.until("Capture the ◆ cell by tick 32")
        terminal.until("PAUSED")
        time.sleep(1)  # a dialog takes no key at once
        terminal.type("\r")
        terminal.until(lambda: "Capture the ◆ cell by" not in terminal.text)
        assert "PAUSED  Tick 0" in terminal.text
        terminal.type(" ")
        terminal.until("Tick 1 ")


def test_maps_check_says_which_rules_a_map_has(tmp_path):
    (tmp_path / "m.toml").write_text(DUEL)
    assert (
        "Rules: standard, since it names none" in call("maps", "check", tmp_path / "m.toml").stdout
    )
    assert call_json("maps", "check", tmp_path / "m.toml")["rules"] == "standard"
    (tmp_path / "m.toml").write_text('rules = "swarm"\n' + DUEL)
    assert "Rules: swarm\n" in call("maps", "check", tmp_path / "m.toml").stdout


def test_campaign_names_the_files_that_it_skips(tmp_path):
    (tmp_path / "2.toml.txt").write_text(DUEL)
    assert "not 0. Skipped '2.toml.txt'" in refusal("campaign", tmp_path)
    (tmp_path / "1.toml").write_text(DUEL)
    assert "Skipped '2.toml.txt'" in refusal("campaign", tmp_path)


def test_maps_check_gives_the_limit_of_a_mission_that_sets_none():
    said = call("maps", "check", OUTBREAK / "01-first-contact.toml").stdout
    assert "Take every rival cell\n  Limit: 1,000 ticks" in said


@pytest.mark.parametrize(
    "command",
    ["play virus", "match virus idle idle", "tournament virus idle idle --games 1 --jobs 1"],
)
def test_cells_beside_a_map_is_warned_of_even_at_its_default(command):
    on_a_map = [*command.split(), "--ticks", 1, "--map", OUTBREAK / "06-the-gap.toml"]
    assert "--cells is ignored" in call(*on_a_map, "--cells", 20).stderr
    assert "ignored" not in call(*on_a_map).stderr


def test_help_shows_the_defaults():
    said = " ".join(call("play", "virus", "--help").stdout.split())
    assert "[default: easy]" in said and "[default: 20;" in said


def test_maps_check_lists_every_mistake(tmp_path):
    (tmp_path / "m.toml").write_text(DUEL.replace("y = 0", "y = true"))
    lines = refusal("maps", "check", "m.toml", cwd=tmp_path).splitlines()
    assert [line.split(" must")[0] for line in lines] == [
        "vwtui: m.toml: 2 problems:", "  cell 0: y", "  cell 1: y"
    ]  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--campaign"]], ids=["alone", "beside a game"])
def test_resume_opens_a_campaign_by_its_name(database, flags):
    begun_campaign(database)
    if flags:
        call_json("saves", "rename", "first", "Tour")
    with Terminal("resume", "Tour", *flags) as terminal:
        terminal.until("Under way at tick 7")
        terminal.type("q")
        assert terminal.exit_code() == 0

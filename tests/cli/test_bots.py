import pytest

from tests.match.children import PATIENT_FLAGS
from tests.program import call, call_json, refusal
from tests.windows import WINDOWS
from vwtui.errors import UserError
from vwtui.games import TITLES, rules_of
from vwtui.games.virus.bots.levels.styles import STYLES
from vwtui.simulation import Simulation


def test_every_built_in_bot_is_listed_with_a_summary():
    listed = call_json("bots")
    expected = [(game, name) for game in TITLES for name in rules_of(game).bots if ":" not in name]
    assert [(bot["game"], bot["name"]) for bot in listed] == expected
    assert all(bot["summary"] for bot in listed)
    assert call_json("bots", "Virus") == [bot for bot in listed if bot["game"] == "virus"]
    assert "Gives no orders." in call("bots", "virus").stdout


def test_each_level_has_its_styles_and_each_style_is_described_once():
    styled = {bot["name"]: bot["styles"] for bot in call_json("bots", "virus") if "styles" in bot}
    assert styled == {f"level{n}": list(STYLES) for n in range(1, 11)}
    listed = " ".join(call("bots", "virus").stdout.split())
    for style in STYLES.values():
        assert [listed.count(part) for part in (style.face, style.habit, style.weakness)] == [1] * 3
    assert "style" not in call("bots", "zombies").stdout


def test_a_kept_tournament_knows_a_style_in_any_letter_case(tmp_path):
    flags = "--ticks", 3, "--games", 2, "--jobs", 1, "--keep", tmp_path / "kept"
    call("tournament", "virus", "Level3:HORNET", "level3:magpie", *flags)
    again = call("tournament", "virus", "level3:hornet", "level3:magpie", *flags)
    assert "Kept from before: 2 games" in again.stderr and "level3:hornet" in again.stdout
    assert not list(tmp_path.rglob("*:*"))  # Windows has no such file names


@pytest.mark.parametrize("bot", ["level3:bear", "idle:hornet", "easy:hornet", "Hornet", "bear"])
def test_a_wrong_style_is_answered_with_the_styles_and_never_with_every_bot(tmp_path, bot):
    mission = tmp_path / "mission.toml"
    cells = '[{x = 0, y = 0, colour = "Red"}, {x = 5, y = 0, colour = "Blue"}]'
    mission.write_text(f'objective = "eliminate"\nopponent = "{bot}"\ncells = {cells}')
    with pytest.raises(UserError) as raised:
        Simulation("virus", [bot, "idle"])
    refusals = refusal("match", "virus", bot, "idle"), refusal("play", "virus", "--map", mission)
    for message in (str(raised.value), *refusals):
        assert (", ".join(STYLES) in message) == (bot != "bear")
        assert f"bot '{bot}'" in message and "level2:" not in message


def test_the_starter_plays_and_is_never_overwritten(tmp_path):
    file = tmp_path / "new folder" / ("my ''' böt.py" if WINDOWS else 'my """ böt.py')
    assert "vwtui match virus" in call("bots", "new", "virus", file).stdout
    result = call_json("match", "virus", f"me={file}", "idle", "--ticks", 20, *PATIENT_FLAGS)
    assert (result["ticks"], result["errors"]["me"]) == (20, 0)
    file.write_text("my work")
    assert "exists already" in refusal("bots", "new", "virus", file)
    assert file.read_text() == "my work"


def test_the_java_starter_is_copied_whole_and_never_over_a_file(tmp_path):
    starter = rules_of("zombies").java_starter
    assert call("bots", "new", "zombies", "--java", tmp_path / "bot").returncode == 0
    copies = sorted((tmp_path / "bot").rglob("*.java"))
    assert [c.read_bytes() for c in copies] == [
        s.read_bytes() for s in sorted(starter.rglob("*.java"))
    ]
    copies[0].unlink()
    copies[-1].write_text("my work")
    assert "exists already" in refusal("bots", "new", "zombies", "--java", tmp_path / "bot")
    assert (copies[0].exists(), copies[-1].read_text()) == (False, "my work")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["chess"], "unknown game 'chess'"),
        (["new", "virus"], "either a Python FILE or --java"),
        (["new", "virus", "bot.txt"], "must end in .py"),
        (["new", "virus", "file/bot.py"], "cannot write"),
        (["new", "virus", "--java", "folder"], "no Java starter"),
    ],
)
def test_a_mistake_is_named(tmp_path, words, cause):
    (tmp_path / "file").touch()
    assert cause in refusal("bots", *words, cwd=tmp_path)


def test_a_bot_for_another_game_is_named_as_such(tmp_path):
    file = tmp_path / "walker.py"
    call("bots", "new", "zombies", file)
    done = call("match", "virus", file, "idle", "--ticks", 2, *PATIENT_FLAGS)
    assert done.returncode == 0 and "a bot for Zombies, not for Virus Wars" in done.stderr

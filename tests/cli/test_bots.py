import pytest

from tests.match.children import PATIENT_FLAGS
from tests.program import call, call_json, refusal
from vwtui.games import TITLES, rules_of


def test_every_built_in_bot_is_listed_with_a_summary():
    listed = call_json("bots")
    expected = [(game, name) for game in TITLES for name in rules_of(game).bots]
    assert [(bot["game"], bot["name"]) for bot in listed] == expected
    assert all(bot["summary"] for bot in listed)
    assert call_json("bots", "Virus") == [bot for bot in listed if bot["game"] == "virus"]
    assert "Gives no orders." in call("bots", "virus").stdout


def test_the_starter_plays_and_is_never_overwritten(tmp_path):
    file = tmp_path / "new folder" / 'my """ böt.py'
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

import hashlib
import json
import re
import shutil
import subprocess
from collections import Counter
from contextlib import closing

import click
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.junk import spoilt
from tests.match.children import PATIENT_FLAGS, PRELUDE, exec_bot, python_bot, until
from tests.program import VWTUI, call, call_json, refusal, words_in
from tests.reach import must_reach, reached
from tests.tournament.classes import GOOD, IDLE, QUICK, STANDARD, hand_in, signing
from tests.windows import NO_CONFINEMENT, skip_on_windows
from vwtui.bots.files import KEPT_MARK
from vwtui.errors import UserError
from vwtui.games import rules_of
from vwtui.tournament.keep import RELEASE, Keep

DUEL = '[[cells]]\nx=0\ny=0\ncolour="Red"\nviruses=%d\n[[cells]]\nx=1\ny=0\ncolour="Blue"\n'


def starts(register):
    names = Counter(line.split()[0] for line in register.read_text().splitlines())
    register.write_text("")
    return names


def test_a_late_or_changed_bot_plays_only_its_own_games_and_old_games_play_again(tmp_path):
    register = tmp_path / "register"
    ann = signing("open('data.txt')\nfrom tactics import turn")
    files = {"ann/bot.py": ann, "ann/tactics.py": GOOD, "ann/data.txt": ""}
    folder = hand_in(tmp_path / "class", files | {"bo.py": signing()})
    flags = ["--games", 1, "--seed", 1, *QUICK, "--keep", folder / "kept", "--bot-log", register]
    first = call_json("tournament", "virus", folder, "idle", *flags)
    assert starts(register) == {"ann": 3, "bo": 3}  # a trial and two games
    assert call_json("tournament", "virus", folder, "idle", *flags) == first
    reordered = call_json("tournament", "virus", "idle", folder, *flags)
    assert reordered["head_to_head"] == first["head_to_head"] and not starts(register)

    hand_in(folder, {"al.py": signing()})
    assert call_json("tournament", "virus", folder, "idle", *flags)["games"] == 6
    assert starts(register) == {"al": 4, "ann": 1, "bo": 1}

    hand_in(folder, {"ann/tactics.py": IDLE})
    changed = call_json("tournament", "virus", folder, "idle", *flags)
    assert starts(register) == {"al": 1, "ann": 4, "bo": 1}
    old, new = (
        next(g for g in d["results"] if g["seats"] == ["ann", "bo"]) for d in (first, changed)
    )
    again = call_json(*words_in(old["command"])[1:], cwd="/")
    assert again["scores"] == old["scores"] != new["scores"]


@pytest.mark.slow
def test_it_goes_on_after_a_kill_with_the_results_of_an_unbroken_run(tmp_path):
    words = ["tournament", "virus", "random", "easy", "--games", "20", "--ticks", "40"]
    words += ["--cells", "6", "--jobs", "1", *STANDARD]
    keep, games = ["--keep", str(tmp_path / "kept")], tmp_path / "kept" / "games.jsonl"
    endless = [*VWTUI, *words, *keep, "--games", "100000"]
    with subprocess.Popen(endless, stderr=subprocess.DEVNULL) as program:
        try:
            until(lambda: games.exists() and games.read_text().count("\n") > 3)
            assert "another tournament is using it" in refusal(*words, *keep)
        finally:
            program.kill()
    lines = games.read_bytes().splitlines(keepends=True)
    games.write_bytes(b"".join(lines[:3]) + lines[3][:50])
    done = call(*words, *keep, "--json")
    assert "Kept from before: 3 games. Still to play: 17." in done.stderr
    document = json.loads(done.stdout)
    assert document == call_json(*words, "--seed", document["seed"])
    assert "Still to play: 0." in call(*words, *keep).stderr


ONE_GAME = "tournament", "virus", "random", "idle", "--games", 1, "--list", *QUICK, "--keep"


@pytest.fixture(scope="module")
def one_kept_game(tmp_path_factory):
    call_json(*ONE_GAME, folder := tmp_path_factory.mktemp("kept"), "--seed", 1)
    return folder


@must_reach(printed=0.12)
@given(data=st.data(), name=st.sampled_from(["tournament.json", "games.jsonl"]))
def test_a_spoilt_folder_is_refused_or_gives_every_output(tmp_path, one_kept_game, data, name):
    file = shutil.copytree(one_kept_game, tmp_path / "kept", dirs_exist_ok=True) / name
    file.write_text(json.dumps(data.draw(spoilt(json.loads(file.read_text())))))
    again = call(*ONE_GAME, "kept", "--html", "page", "--games-csv", "csv", cwd=tmp_path)
    reached("printed", again.returncode == 0 and "Still to play: 0" in again.stderr)
    assert again.stderr if again.returncode else again.stdout


@pytest.mark.parametrize("wrong", [{"bot": ["random"]}, {"message": 5}])
def test_a_game_with_a_spoilt_fault_is_played_again(tmp_path, one_kept_game, wrong):
    file = shutil.copytree(one_kept_game, tmp_path / "kept") / "games.jsonl"
    fault = {"bot": "random", "tick": 0, "seed": 1, "message": "it failed"} | wrong
    file.write_text(json.dumps(json.loads(file.read_text()) | {"faults": [fault]}))
    again = call(*ONE_GAME, "kept", "--html", "page", cwd=tmp_path)
    assert again.returncode == 0 and "1 kept game that cannot be read" in again.stderr


def test_whole_numbers_that_another_program_wrote_with_a_point_read_the_same(
    tmp_path, one_kept_game
):
    before = call_json(*ONE_GAME, shutil.copytree(one_kept_game, tmp_path / "clean"))
    shutil.copytree(one_kept_game, tmp_path / "kept")
    for file in tmp_path / "kept" / "games.jsonl", tmp_path / "kept" / "tournament.json":
        file.write_text(json.dumps(json.loads(file.read_text(), parse_int=float)))
    again = call(*ONE_GAME, "kept", cwd=tmp_path)
    assert again.returncode == 0 and "Still to play: 0" in again.stderr
    assert call_json(*ONE_GAME, "kept", cwd=tmp_path) == before


def test_the_seed_is_kept_though_no_game_can_be_read(tmp_path, one_kept_game):
    (shutil.copytree(one_kept_game, tmp_path / "kept") / "games.jsonl").write_text("{")
    assert call_json(*ONE_GAME, "kept", cwd=tmp_path)["seed"] == 1


def test_the_settings_and_the_map_are_kept_and_others_are_refused(tmp_path):
    hand_in(tmp_path, {"duel.toml": DUEL % 40})
    words = ["tournament", "virus", "easy", "idle", "--games", 1, "--keep", tmp_path / "kept"]
    options = ["--map", tmp_path / "duel.toml", "--ticks", 9]
    first = call_json(*words, *options, "--seed", 3)
    hand_in(tmp_path, {"duel.toml": DUEL % 77})
    for other in options, ["--seed", 4], ["--cells", 6]:
        assert "virus --seed 3 --ticks 9 --map" in refusal(*words, *other)
    assert call_json(*words) == first
    [game] = first["results"]
    assert call_json(*words_in(game["command"])[1:])["scores"] == game["scores"]
    assert "for --keep" in refusal(*words, "--csv", tmp_path / "kept" / "games.jsonl")
    assert "holds other files" in refusal(*words, "--keep", tmp_path)


def test_where_each_bot_plays_alone_a_late_one_makes_nobody_play_again(tmp_path):
    register, starter = tmp_path / "register", rules_of("pokemon").starter.read_text()
    folder = hand_in(tmp_path / "class", {"bo.py": signing(starter)})
    words = ["tournament", "pokemon", folder, "nearest", "--games", 1, "--jobs", 1, *PATIENT_FLAGS]
    words += ["--bot-log", register]
    call_json(*words, "--keep", tmp_path / "kept")
    starts(register)
    hand_in(folder, {"al.py": signing()})
    kept = call_json(*words, "--keep", tmp_path / "kept")
    assert starts(register) == {"al": 2}
    together = call_json(*words)
    for key in "games", "planned", "standings", "head_to_head":
        assert kept[key] == together[key]


def test_a_limit_is_obeyed_and_stays_and_only_games_that_it_could_change_are_played_again(tmp_path):
    terse = "for tick in ticks(): say(orders=[])"
    wordy = "for tick in ticks(): say(tick=tick, orders=[], note='x' * 500)"
    bots = exec_bot(tmp_path, wordy, "wordy"), exec_bot(tmp_path, terse, "terse"), "easy", "idle"
    words = ["tournament", "virus", *bots, "--games", 1, *QUICK]
    words += ["--keep", tmp_path / "kept", "--json"]

    def again(*flags):
        done = call(*words, *flags)
        errors = {line["bot"]: line["errors"] for line in json.loads(done.stdout)["standings"]}
        return errors["wordy"], int(re.search(r"Still to play: (\d+)", done.stderr)[1])

    assert call(*words, "--line-limit", 200).returncode == 0
    assert again() == (36, 0)
    assert again("--line-limit", 1000) == (0, 3)
    assert again() == (0, 0)
    assert again("--line-limit", 100) == (36, 5)
    assert again("--line-limit", 200) == (36, 0)


def test_a_raised_turn_limit_gives_a_slow_bot_its_games_back(tmp_path):
    slow = exec_bot(tmp_path, "for tick in ticks(): time.sleep(0.1); answer(tick)")
    words = "tournament", "virus", slow, "idle", "--games", 1, "--ticks", 3, "--start-limit", 60
    played = [
        call_json(*words, "--keep", tmp_path / "kept", "--turn-limit", limit)
        for limit in (0.01, 60)
    ]
    assert [each["results"][0]["errors"]["bot"] for each in played] == [3, 0]


def test_games_that_were_played_on_trust_do_not_pass_for_confined_ones(tmp_path):
    skip_on_windows(NO_CONFINEMENT)
    (secret := tmp_path / "secret").touch()
    bot = python_bot(tmp_path, f"def turn(view): open({str(secret)!r})")
    words = "tournament", "virus", bot, "idle", "--games", 1, *QUICK, "--keep", tmp_path / "kept"
    played = [call_json(*words, *flags) for flags in (["--trust"], [], ["--allow-read", secret])]
    found = [(each["confined"], each["results"][0]["errors"]["bot"]) for each in played]
    assert found == [(False, 0), (True, 12), (True, 0)]


@pytest.mark.parametrize(
    ("bot", "code"),
    [
        ("class", "./bots/ann-{hash}/hw ./bots/ann-{hash}/hw/bot.py"),
        ("ann=class/ann/hw/bot.py", "./bots/ann-{hash}/bot.py"),
        ("ann=exec:python3 {home}/class/ann/hw/bot.py", "python3 ./bots/ann-{hash}/bot.py"),
    ],
)
def test_a_bot_is_known_by_the_code_that_0_2_0_wrote_for_it(tmp_path, bot, code):
    skip_on_windows("this Python has no command python3", when="python3" in bot)
    source = PRELUDE + "def turn(view): pass\nif __name__ == '__main__': [*map(answer, ticks())]"
    hand_in(tmp_path, {"class/ann/hw/bot.py": source})
    name = b"hw/bot.py" if bot == "class" else b"bot.py"
    digest = hashlib.sha256(b"%s\0%d\0%s" % (name, len(source), source.encode())).hexdigest()
    words = "tournament", "virus", bot.format(home=tmp_path), "idle", "--games", 1, *QUICK
    call_json(*words, "--keep", "kept", cwd=tmp_path)
    games = tmp_path / "kept/games.jsonl"
    line = json.loads(games.read_text())
    line["seats"][0][1] = code.format(hash=digest[:10])
    del line["confined"], line["readable"], line["release"]
    games.write_text(old := json.dumps(line) + "\n")
    assert call_json(*words, "--keep", "kept", cwd=tmp_path)["confined"] is False
    assert games.read_text() == old


@pytest.mark.parametrize("typed_then", [{"cells": 6}, {"cells": 6, "rules": "classic"}])
def test_it_goes_on_under_its_own_rules_whatever_the_default_is_now(tmp_path, typed_then):
    words = "tournament", "virus", "easy", "random", "--jobs", 1, "--seed", 1
    settings, keep = tmp_path / "kept/tournament.json", ("--keep", tmp_path / "kept")
    call_json(*words, *keep, "--games", 1, "--cells", 6, "--ticks", 12, "--rules", "classic")
    typed = "virus" + "".join(f" --{name} {value}" for name, value in typed_then.items())
    kept = json.loads(settings.read_text()) | {"options": typed_then, "typed": typed}
    settings.write_text(json.dumps(kept))
    anew = call_json(*words, "--games", 2, "--cells", 6, "--ticks", 12, "--rules", "classic")
    for flags in [], ["--cells", 6], ["--rules", "classic"]:
        assert call_json(*words, *keep, "--games", 2, *flags) == anew
    assert refusal(*words, *keep, "--rules", "swarm").count("--rules classic") == 1


@pytest.fixture
def of_another_release(tmp_path):
    """The command and the file of two kept games, whose ticks show that 0.2.0 played them."""
    words = "tournament", "virus", "easy", "idle", *QUICK, "--keep", tmp_path / "kept", "--games"
    call_json(*words, 2)
    games = tmp_path / "kept/games.jsonl"
    lines = [json.loads(line) | {"ticks": 777} for line in games.read_text().splitlines()]
    assert {line.pop("release") for line in lines} == {RELEASE}
    games.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return words, games


def ticks_in(done):
    return [game["ticks"] for game in json.loads(done.stdout)["results"]]


def test_another_releases_games_are_printed_and_are_not_played_again_unasked(of_another_release):
    words, games = of_another_release
    before = games.read_bytes()
    for flags in [], ["--yes"]:
        whole = call(*words, 2, "--json", *flags)
        assert (whole.returncode, ticks_in(whole)) == (0, [777, 777])
    more = call(*words, 3, "--json")
    assert (more.returncode, ticks_in(more)) == (1, [777, 777])
    assert "2 kept games must be played again. To agree, add --yes" in more.stderr
    assert games.read_bytes() == before


@pytest.mark.parametrize("flags", [["--yes"], []], ids=["a flag", "a question"])
def test_to_go_on_it_plays_them_all_again_and_mixes_none(of_another_release, monkeypatch, flags):
    words, games = of_another_release
    before = games.read_bytes()
    monkeypatch.setattr(click.testing._NamedTextIOWrapper, "isatty", lambda self: "in" in self.name)
    assert "Go on? [y/N]" in refusal(*words, 3, input="\n") and games.read_bytes() == before
    assert call(*words, 3, *flags, input="" if flags else "y\n").returncode == 0
    assert games.read_bytes().startswith(before)
    for count in 2, 4:  # it has no need to ask again
        assert ticks_in(call(*words, count, "--json")) == [12] * count
    assert "--yes needs --keep" in refusal("tournament", "virus", "easy", "idle", "--yes")


def test_a_folder_that_lacks_the_mark_is_taken_only_if_its_settings_are_ours(tmp_path):
    with closing(Keep(folder := tmp_path / "kept")) as keep:
        keep.settle(rules_of("virus"), 1, {})
    (folder / KEPT_MARK).unlink()
    Keep(folder).close()
    with pytest.raises(UserError, match="holds other files"):
        Keep(hand_in(tmp_path / "mine", {"tournament.json": '{"game": "virus", "seed": 1}'}))


def test_no_output_goes_over_the_kept_games_even_on_the_first_run(tmp_path):
    words = "tournament", "virus", "easy", "idle", "--keep", "kept", "--csv", "kept/games.jsonl"
    assert "also the file for --keep" in refusal(*words, cwd=tmp_path)


@pytest.mark.parametrize(("number", "cause"), [(2, "a newer version"), (None, "a whole number")])
def test_only_a_higher_format_is_blamed_on_a_newer_version(tmp_path, number, cause):
    command = "tournament", "virus", "easy", "idle", "--games", 1, *QUICK, "--keep", tmp_path / "k"
    call_json(*command)
    file = tmp_path / "k/tournament.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"format": number}))
    assert cause in refusal(*command)

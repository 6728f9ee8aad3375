import json
import shlex
import subprocess
import sys
from collections import Counter
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.junk import spoilt
from tests.match.children import PATIENT_FLAGS, PRELUDE, until
from tests.program import VWTUI, call, call_json, refusal
from tests.reach import must_reach, reached
from tests.tournament.classes import GOOD, IDLE, QUICK, hand_in, signing
from vwtui.bots.entrants import bot_entrants, split_command
from vwtui.errors import UserError
from vwtui.games import rules_of
from vwtui.tournament.keep import Keep
from vwtui.tournament.submissions.copies import MARK, Copies
from vwtui.tournament.submissions.named import copy_named

DUEL = '[[cells]]\nx=0\ny=0\ncolour="Red"\nviruses=%d\n[[cells]]\nx=1\ny=0\ncolour="Blue"\n'


def starts(register):
    names = Counter(register.read_text().split())
    register.write_text("")
    return names


def test_a_late_or_changed_bot_plays_only_its_own_games_and_old_games_play_again(tmp_path):
    register = tmp_path / "register"
    ann = signing(register, "ann", "open('data.txt')\nfrom tactics import turn")
    files = {"ann/bot.py": ann, "ann/tactics.py": GOOD, "ann/data.txt": ""}
    folder = hand_in(tmp_path / "class", files | {"bo.py": signing(register, "bo")})
    flags = ["--games", 1, *QUICK, "--keep", folder / "kept"]
    first = call_json("tournament", "virus", folder, "idle", *flags)
    assert starts(register) == {"ann": 3, "bo": 3}  # a trial and two games
    assert call_json("tournament", "virus", folder, "idle", *flags) == first
    reordered = call_json("tournament", "virus", "idle", folder, *flags)
    assert reordered["head_to_head"] == first["head_to_head"] and not starts(register)

    hand_in(folder, {"al.py": signing(register, "al")})
    assert call_json("tournament", "virus", folder, "idle", *flags)["games"] == 6
    assert starts(register) == {"al": 4, "ann": 1, "bo": 1}

    hand_in(folder, {"ann/tactics.py": IDLE})
    changed = call_json("tournament", "virus", folder, "idle", *flags)
    assert starts(register) == {"al": 1, "ann": 4, "bo": 1}
    old, new = (
        next(g for g in d["results"] if g["seats"] == ["ann", "bo"]) for d in (first, changed)
    )
    again = call_json(*shlex.split(old["command"])[1:], cwd="/")
    assert again["scores"] == old["scores"] != new["scores"]


def test_it_goes_on_after_a_kill_with_the_results_of_an_unbroken_run(tmp_path):
    words = ["tournament", "virus", "random", "easy", "--games", "150", "--ticks", "40"]
    words += ["--cells", "6", "--jobs", "1"]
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
    assert "Kept from before: 3 games. Still to play: 147." in done.stderr
    document = json.loads(done.stdout)
    assert document == call_json(*words, "--seed", document["seed"])
    assert "Still to play: 0." in call(*words, *keep).stderr


@must_reach(printed=0.12)
@given(data=st.data(), name=st.sampled_from(["tournament.json", "games.jsonl"]))
def test_a_spoilt_folder_is_refused_or_gives_every_output(tmp_path_factory, data, name):
    folder = tmp_path_factory.mktemp("spoilt")
    words = ["tournament", "virus", "random", "idle", "--games", 1, "--list", *QUICK]
    words += ["--keep", folder / "kept", "--html", folder / "page", "--games-csv", folder / "csv"]
    assert call(*words, "--seed", 1).returncode == 0
    file = folder / "kept" / name
    file.write_text(json.dumps(data.draw(spoilt(json.loads(file.read_text())))))
    again = call(*words)
    reached("printed", again.returncode == 0 and "Still to play: 0" in again.stderr)
    assert again.stderr if again.returncode else again.stdout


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
    assert call_json(*shlex.split(game["command"])[1:])["scores"] == game["scores"]
    assert "for --keep" in refusal(*words, "--csv", tmp_path / "kept" / "games.jsonl")
    assert "holds other files" in refusal(*words, "--keep", tmp_path)


def test_where_each_bot_plays_alone_a_late_one_makes_nobody_play_again(tmp_path):
    register, starter = tmp_path / "register", rules_of("pokemon").starter.read_text()
    folder = hand_in(tmp_path / "class", {"bo.py": signing(register, "bo", starter)})
    words = ["tournament", "pokemon", folder, "nearest", "--games", 1, "--jobs", 1, *PATIENT_FLAGS]
    call_json(*words, "--keep", tmp_path / "kept")
    starts(register)
    hand_in(folder, {"al.py": signing(register, "al")})
    kept = call_json(*words, "--keep", tmp_path / "kept")
    assert starts(register) == {"al": 2}
    together = call_json(*words)
    for key in "games", "planned", "standings", "head_to_head":
        assert kept[key] == together[key]


@pytest.mark.parametrize(
    "bot",
    [
        "me.py",
        "exec:{python} -S me.py",
        "exec:{python} -S -m me",
        "exec:{python} {home}/me.py",
    ],
)
def test_a_bot_named_by_itself_is_copied_with_what_it_names(tmp_path, monkeypatch, bot):
    source = PRELUDE + "import helper\nPath(__file__).with_suffix('.npz'), open('maps/a')"
    needed = {"me.py": source, "helper.py": "", "me.npz": "", "maps/a": ""}
    home = hand_in(tmp_path / "home", needed | {"other.py": "", "me.log": ""})
    monkeypatch.chdir(home)
    typed = bot.format(python=shlex.quote(sys.executable), home=shlex.quote(str(home)))
    [entrant] = bot_entrants(rules_of("virus"), {}, [typed])
    copied = copy_named(entrant, Copies(tmp_path / "copies"))
    [copy] = (tmp_path / "copies").iterdir()
    assert {f.relative_to(copy).as_posix() for f in copy.rglob("*") if f.is_file()} == set(needed)
    assert str(copy) == copied.folder or str(copy / "me.py") in split_command(copied.bot)


def test_a_folder_that_lacks_the_mark_is_taken_only_if_its_settings_are_ours(tmp_path):
    with closing(Keep(folder := tmp_path / "kept")) as keep:
        keep.settle(rules_of("virus"), 1, {})
    (folder / MARK).unlink()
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

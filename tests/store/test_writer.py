import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.store.saving import Sitting, duel, find_save, replayed, saved, sql
from vwtui.match.setup import Setup
from vwtui.store.database import Database
from vwtui.store.names import NameInUse
from vwtui.store.saves import check_save, delete_save, list_saves, rename_save


def ticks(database):
    return {info.name: info.tick for info in list_saves(database)}


def origin(database, name):
    info = find_save(database, name)
    return info.origin_name, info.origin_tick


def test_unnamed_saves_are_numbered(database):
    assert [saved(database, None, 1).writer.name for _ in range(3)] == [
        "virus-1",
        "virus-2",
        "virus-3",
    ]


def test_a_name_in_use_is_replaced_only_with_leave(database):
    saved(database, "mine", 1)
    saved(database, "mine", 2)
    assert ticks(database) == {"mine": 1, "mine-2": 2}
    saved(database, "mine", 3, replace=True).play(1).save()
    assert ticks(database) == {"mine": 4, "mine-2": 2}


def test_only_the_chapters_and_two_latest_snapshots_are_kept(database):
    sitting = Sitting.new(database, "game")
    for _ in range(20):
        sitting.play(3).save()
    kept = sql(database.path, "SELECT tick FROM snapshots ORDER BY seq")
    assert kept == [(0,), (25,), (50,), (57,), (60,)]


def test_save_as_renames_a_numbered_save_and_copies_a_named_one(database):
    sitting = saved(database, None, 30).save_as("mine")
    assert ticks(database) == {"mine": 30}
    sitting.play(30).save_as("later").play(1).save()
    assert ticks(database) == {"mine": 30, "later": 61}
    assert replayed(database, "later") == sitting.states


def test_save_as_onto_a_name_in_use_needs_leave(database):
    saved(database, "other", 1)
    sitting = saved(database, "mine", 2).play(1)
    with pytest.raises(NameInUse):
        sitting.save_as("other")
    assert ticks(database) == {"other": 1, "mine": 2}
    sitting.save_as("other", replace=True)
    assert ticks(database) == {"other": 3, "mine": 2}


def test_a_branch_that_replaces_its_original_keeps_the_history(database):
    original = saved(database, "game", 60)
    Sitting.branch(database, "game", 55).save_as("game", replace=True)
    assert replayed(database, "game") == {tick: original.states[tick] for tick in range(56)}
    assert origin(database, "game") == (None, None)


def test_a_branch_names_its_original_and_outlives_it(database):
    saved(database, "game", 60)
    branch = Sitting.branch(database, "game", 30).play(2).save()
    assert origin(database, branch.writer.name) == ("game", 30)
    rename_save(database, "game", "first try")
    assert origin(database, "game-2") == ("first try", 30)
    delete_save(database, "first try")
    assert len(replayed(database, "game-2")) == 33

    saved(database, "first try", 1)
    rename_save(database, "first try", "unrelated")
    assert origin(database, "game-2") == ("first try", 30)


def test_two_writers_on_one_save_lose_nothing(database):
    before = saved(database, "game", 30).states
    one, two = (Sitting.resume(Database(database.path), "game") for _ in range(2))
    one.play(30, orders=True).save()
    two.play(40).save()
    assert (one.displaced, two.displaced) == (False, True)
    assert origin(database, "game-2") == ("game", 30)
    assert not one.play(1).save().displaced
    assert not two.play(1).save().displaced
    assert replayed(database, "game") == before | one.states
    assert replayed(database, "game-2") == before | two.states


def test_a_copy_that_only_looked_makes_no_save_and_undoes_nothing(database):
    playing = saved(database, "game", 5)
    looking = Sitting.resume(database, "game")
    playing.play(5).save()
    looking.save()
    assert ticks(database) == {"game": 10}


def test_a_game_follows_its_save_through_a_rename(database):
    sitting = saved(database, "game", 5)
    rename_save(database, "game", "renamed")
    assert sitting.play(1).save().writer.name == "renamed"
    assert ticks(database) == {"renamed": 6}


def test_a_game_whose_save_was_replaced_spares_the_newcomer(database):
    sitting = saved(database, "game", 30)
    saved(database, "game", 30, duel(seed=2), replace=True)
    sitting.play(3).save()
    assert ticks(database) == {"game": 30, "game-2": 33}
    assert origin(database, "game-2") == (None, None)
    check_save(database, "game-2")


STEPS = st.tuples(
    st.integers(0, 2),
    st.sampled_from(["play", "play", "order", "resume", "branch", "save_as"]),
    st.integers(0, 30),
)


@settings(max_examples=settings().max_examples // 4)
@given(st.lists(STEPS, min_size=4, max_size=10))
def test_programs_in_any_interleaving_each_keep_their_own_history(tmp_path_factory, steps):
    database = Database(tmp_path_factory.mktemp("writers") / "saves.db")
    saved(database, "game", 10, duel(cells=8))
    sittings = [Sitting.resume(database, "game") for _ in range(3)]
    histories = [replayed(database, "game") for _ in sittings]
    for number, (who, action, amount) in enumerate(steps):
        name = sittings[who].writer.name
        if action in ("resume", "branch"):
            history = replayed(database, name)
            tick = amount % len(history) if action == "branch" else max(history)
            begin = Sitting.branch if action == "branch" else lambda d, n, _: Sitting.resume(d, n)
            sittings[who] = begin(database, name, tick)
            histories[who] = {t: history[t] for t in range(tick)}
        sitting = sittings[who].play(amount + 1, orders=action == "order")
        sitting.save_as(f"as {number}") if action == "save_as" else sitting.save()
        assert replayed(database, sitting.writer.name) == histories[who] | sitting.states
    for info in list_saves(database):
        check_save(database, info.name)


RIVAL = """
import sys
from tests.store.saving import Sitting
from vwtui.store.database import Database

sitting = Sitting.resume(Database(), "game")
print(flush=True)
input()
for _ in range(15):
    sitting.play(int(sys.argv[1])).save()
"""


def test_two_processes_on_one_save_lose_nothing(database):
    saved(database, "game", 5)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": Path(__file__).parents[2]}
    rivals = [subprocess.Popen([sys.executable, "-c", RIVAL, n], **pipes) for n in "23"]
    for rival in rivals:
        rival.stdout.readline()
    for rival in rivals:
        rival.stdin.write(b"\n")
        rival.stdin.flush()
    for rival in rivals:
        rival.communicate(timeout=120)
    assert sorted(ticks(database).values()) == [35, 50]
    for name in ("game", "game-2"):
        check_save(database, name)


def test_the_list_says_how_a_game_ended(database):
    bots = Setup.for_bots("virus", 1, {}, ["normal", "idle"])
    odd = replace(bots, entrants=(replace(bots.entrants[0], name="b\udcff"), bots.entrants[1]))
    for setup, words in (
        (bots, "normal won"),
        (odd, "b\\udcff won"),
        (bots.taken_over(1), "Lost"),
        (Setup.for_bots("virus", 1, {"rules": "classic", "ticks": 2}, ["idle"] * 2), "Draw"),
        (duel(), None),
    ):
        saved(database, "game", 300 if words else 1, setup, replace=True)
        assert find_save(database, "game").result == words

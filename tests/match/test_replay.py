import random
from dataclasses import replace

import pytest

from tests.store.saving import (
    Sitting,
    replayed,
    saved,
    sql,
    state_of,
    strongest_beside_a_person,
)
from vwtui.games import TITLES, rules_of
from vwtui.games.virus.rules.orders import Move
from vwtui.match.records import Damaged
from vwtui.match.replay import Replay
from vwtui.store.database import Database
from vwtui.store.saves import check_save, read_recording
from vwtui.store.verify import MAX_CHAPTER_TICKS


@pytest.fixture(scope="module", params=TITLES)
def game(request, tmp_path_factory):
    """A saved game of two chapters, with the bots' memories at each tick."""
    database = Database(tmp_path_factory.mktemp(request.param) / "saves.db")
    sitting = Sitting.new(database, "game", strongest_beside_a_person(request.param))
    sitting.snapshots = [sitting.match.snapshot()]
    for _ in range(sitting.match.rules.snapshot_every + 12):
        sitting.snapshots.append(sitting.play(1, orders=True).match.snapshot())
        if sitting.match.game.tick % 17 == 0:
            sitting.save()
    assert sitting.match.game.outcome is None
    assert sitting.journal.seq > sitting.match.game.tick
    return sitting.save()


def replay_of(database, name="game"):
    return Replay(read_recording(database, name)[1])


def test_every_tick_is_as_it_was_played(game):
    assert replayed(game.writer.database, "game") == game.states


def test_a_seek_is_exact_from_anywhere(game):
    replay = replay_of(game.writer.database)
    last, chapter = replay.last_tick, game.match.rules.snapshot_every
    ticks = [last, chapter + 1, chapter, chapter - 1, 0, *random.Random(1).sample(range(last), 8)]
    for tick in [*ticks, last + 99, -99]:
        replay.seek(tick)
        assert state_of(replay.game) == game.states[max(0, min(tick, last))]


def test_a_branch_that_repeats_the_orders_repeats_the_game(game):
    database, chapter = game.writer.database, game.match.rules.snapshot_every
    for tick in (0, 7, chapter, chapter + 5, chapter + 12):
        branch = Sitting.branch(database, "game", tick)
        assert branch.match.snapshot() == game.snapshots[tick]
        end = branch.play(min(5, chapter + 12 - tick), orders=True).save().match.game.tick
        assert branch.match.snapshot() == game.snapshots[end]
        assert replayed(database, branch.writer.name) == {t: game.states[t] for t in range(end + 1)}
        check_save(database, branch.writer.name)


def test_a_branch_goes_its_own_way_and_the_original_stays(game):
    database = game.writer.database
    branch = Sitting.branch(database, "game", 0).play(12).save()
    assert branch.states[12] != game.states[12]
    assert replayed(database, branch.writer.name) == branch.states
    assert replayed(database, "game") == game.states


@pytest.mark.parametrize("name", TITLES)
def test_chapters_are_short_enough_to_import(name):
    assert rules_of(name).snapshot_every <= MAX_CHAPTER_TICKS


def test_the_last_tick_shows_the_orders_given_since(db_path):
    sitting = Sitting.new(Database(db_path), "game").play(3)
    sitting.match.order(0, Move(sitting.match.game.view(0).mine[0].id, 1.0, 2.0))
    last = replayed(sitting.save().writer.database, "game")[3]
    assert last == state_of(sitting.match.game) != sitting.states[3]


def test_a_damaged_chapter_spoils_only_its_own_ticks(db_path):
    sitting = saved(Database(db_path), "game", 80)
    sql(db_path, "UPDATE orders SET data = x'00' WHERE seq = 25")
    replay = replay_of(Database(db_path))
    for tick in (20, 60):
        with pytest.raises(Damaged, match="the record of tick 30"):
            replay.seek(30)
        replay.seek(tick)
        assert state_of(replay.game) == sitting.states[tick]


def test_a_replay_runs_no_outside_bot(db_path, tmp_path):
    saved(Database(db_path), "game")
    bot = tmp_path / "bot.py"
    bot.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    recording = read_recording(Database(db_path), "game")[1]
    entrants = tuple(replace(entrant, bot=str(bot)) for entrant in recording.setup.entrants)
    replay = Replay(recording._replace(setup=replace(recording.setup, entrants=entrants)))
    replay.seek(10)
    assert replay.moment().tick == 10
    assert not (tmp_path / "ran").exists()

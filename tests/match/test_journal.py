import gc
import json
import tracemalloc

import pytest

from tests.store.saving import duel, journaled
from vwtui.errors import Refused
from vwtui.games.virus.rules.orders import Move
from vwtui.match.journal import CHAPTER_CHARACTERS
from vwtui.match.setup import Setup


@pytest.fixture
def journal():
    return journaled(duel(opponent="idle")).journal


def play(journal, ticks):
    for _ in range(ticks):
        journal.match.play_turn()


def starts(progress):
    return [chapter.start.tick for chapter in progress.chapters]


def test_each_order_and_each_tick_is_a_line(journal):
    cell = journal.match.game.view(0).mine[0].id
    journal.match.order(0, Move(cell, 1.0, 2.0))
    with pytest.raises(Refused):
        journal.match.order(1, Move(cell, 1.0, 2.0))
    play(journal, 1)
    progress = journal.progress()
    lines = [json.loads(line) for line in progress.chapters[0].lines]
    assert lines == [[0, {"cell": cell, "move": [1, 2]}], [[], []]]
    assert (progress.present.seq, progress.present.tick) == (2, 1)


def test_progress_is_not_changed_by_later_play(journal):
    play(journal, 30)
    progress = journal.progress({"zoom": 2})
    before = repr(progress)
    play(journal, 30)
    assert repr(progress) == before
    assert "screen" not in journal.progress().present.snapshot


def test_only_what_was_saved_is_forgotten(journal):
    play(journal, 60)
    written = journal.progress()
    play(journal, 20)
    assert starts(journal.progress()) == [0, 25, 50, 75]
    journal.forget(written)
    assert starts(journal.progress()) == [50, 75]


def test_a_crowded_log_ends_its_chapter_early(journal):
    cell = journal.match.game.view(0).mine[0].id
    for _ in range(5_000):
        journal.match.order(0, Move(cell, 1 / 3, 1 / 7))
    first, second = journal.progress().chapters
    assert sum(map(len, first.lines[:-1])) <= CHAPTER_CHARACTERS
    assert second.start.seq == len(first.lines) == 5_000 - len(second.lines)


def test_memory_stays_flat_while_the_game_is_saved():
    options = {"rules": "standard", "cells": 4, "ticks": 10_000}
    journal = journaled(Setup.for_bots("virus", 1, options, ["idle", "idle"])).journal

    def held_after(saves):
        for _ in range(saves):
            play(journal, 100)
            journal.forget(journal.progress())
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        early, late = held_after(3), held_after(10)
    finally:
        tracemalloc.stop()
    assert late - early < 20_000  # the lines alone, if they were kept, would take three times that

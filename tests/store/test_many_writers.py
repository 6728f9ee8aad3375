"""Several programs use one real database in any order. None loses what it was told is saved."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.store.saving import (
    Sitting,
    delete_save,
    duel,
    give_orders,
    rename_save,
    replayed,
    sql,
    state_of,
)
from vwtui.store.database import Database
from vwtui.store.names import NameInUse
from vwtui.store.saves import check_save, list_saves, open_save

NAMES = st.sampled_from(["a", "b", "virus-1"])
ANY = st.integers(0, 5)
# A chapter is 25 ticks long.
TICKS = st.sampled_from([3, 25, 0, 22, 1])
ROWS_OF_A_SAVE = """
SELECT seq, tick, game, setup FROM games WHERE name = ?1
UNION ALL SELECT s.seq, s.tick, rules_version, data FROM snapshots s, games
    WHERE game_id = id AND name = ?1
UNION ALL SELECT o.seq, NULL, NULL, data FROM orders o, games WHERE game_id = id AND name = ?1
"""


def pick(things, number):
    return list(things)[number % len(things)]


class ManyWriters(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.database = Database(self.folder / "saves.db")
        self.programs = []
        self.promised = {}
        """By name: the last state that was called saved, and each earlier tick as it began."""
        self.latest = None
        self.seed = 0
        self.replays = {}

    def teardown(self):
        shutil.rmtree(self.folder)

    def begin(self, sitting, history):
        """A program saves as soon as it has opened a game, as the app does."""
        sitting.history, sitting.running = history, False
        self.programs.append(sitting)
        self.save(len(self.programs) - 1)

    def note_saved(self, sitting):
        game, name = sitting.match.game, sitting.writer.name
        history = sitting.states | sitting.history
        is_new = name not in self.promised or self.promised[name][0] != state_of(game)
        self.promised[name] = state_of(game), {t: history[t] for t in history if t < game.tick}
        self.latest = name if is_new else None

    @initialize(ticks=TICKS)
    def two_programs_on_one_save(self, ticks):
        self.new("a", replace=False)
        self.play(0, ticks)
        self.open(0)
        self.pause_or_go(0)

    @rule(name=NAMES | st.none(), replace=st.booleans())
    def new(self, name, replace):
        self.seed += 1
        setup = duel(self.seed, cells=6, opponent="idle")
        self.begin(Sitting.new(self.database, name, setup, replace=replace), {})

    @precondition(lambda self: self.promised)
    @rule(save=ANY)
    def open(self, save):
        name, latest = pick(self.promised, save), self.latest
        self.begin(Sitting.resume(self.database, name), self.history_of(name))
        self.latest = latest  # looking changes nothing

    @precondition(lambda self: self.promised)
    @rule(save=ANY, tick=st.integers(0, 60))
    def branch(self, save, tick):
        name = pick(self.promised, save)
        sitting = Sitting.branch(self.database, name, tick)
        history = self.history_of(name)
        self.begin(sitting, {t: history[t] for t in history if t < sitting.match.game.tick})

    def history_of(self, name):
        """With the present tick as it began, if an order has changed it since."""
        return self.promised[name][1] | {open_save(self.database, name).moment.tick: None}

    @precondition(lambda self: self.programs)
    @rule(program=ANY, ticks=TICKS, unsaved=st.booleans())
    def play(self, program, ticks, unsaved=False):
        pick(self.programs, program).play(ticks)
        if not unsaved:
            self.save(program)

    @precondition(lambda self: self.programs)
    @rule(program=ANY)
    def pause_or_go(self, program):
        sitting = pick(self.programs, program)
        sitting.running = not sitting.running

    @precondition(lambda self: self.programs)
    @rule(program=ANY)
    def order(self, program):
        give_orders(pick(self.programs, program).match)

    @precondition(lambda self: self.programs)
    @rule(program=ANY)
    def save(self, program):
        sitting = pick(self.programs, program).save({"speed": program})
        if sitting.written == "not at all":
            assert open_save(self.database, sitting.writer.name).moment.seq > sitting.journal.seq
        else:
            self.note_saved(sitting)

    @precondition(lambda self: self.programs)
    @rule(program=ANY, name=NAMES, replace=st.booleans())
    def save_as(self, program, name, replace):
        sitting = pick(self.programs, program)
        before = {info.uid: info.name for info in list_saves(self.database)}
        with suppress(NameInUse):
            sitting.save_as(name, replace=replace)
            uid = open_save(self.database, name).info.uid
            self.promised.pop(before.get(uid), None)  # a numbered save is renamed
            self.note_saved(sitting)

    @precondition(lambda self: self.programs)
    @rule(program=ANY, killed=st.booleans())
    def quit(self, program, killed):
        if not killed:
            self.save(program)
        self.programs.remove(pick(self.programs, program))

    @precondition(lambda self: self.promised)
    @rule(save=ANY, new_name=NAMES, replace=st.booleans())
    def rename(self, save, new_name, replace):
        name = pick(self.promised, save)
        with suppress(NameInUse):
            rename_save(self.database, name, new_name, replace=replace)
            self.promised[new_name] = self.promised.pop(name)
            self.latest = None

    @precondition(lambda self: self.promised)
    @rule(save=ANY)
    def delete(self, save):
        name = pick(self.promised, save)
        delete_save(self.database, name)
        del self.promised[name]
        self.latest = None

    @invariant()
    def nothing_is_lost_then_or_a_moment_later(self):
        self.check()
        for program, sitting in enumerate(self.programs):
            if sitting.running:
                self.play(program, 2)
                self.check()

    def check(self):
        self.database.check_file(indexes_too=True)
        listed = [info.name for info in list_saves(self.database)]
        assert set(listed) == set(self.promised)
        for name, (present, history) in self.promised.items():
            stored, replay = self.read_back(name)
            assert stored == present
            assert all(history.get(tick) in (state, None) for tick, state in replay.items())
        assert self.latest in (None, *listed[:1])

    def read_back(self, name):
        """The save's present and its every tick. It is replayed only if its rows have changed."""
        rows = tuple(sql(self.database.path, ROWS_OF_A_SAVE, name))
        if rows not in self.replays:
            check_save(self.database, name)
            present = open_save(self.database, name).moment.snapshot["game"]
            self.replays[rows] = present, replayed(self.database, name)
        return self.replays[rows]


ManyWriters.TestCase.settings = settings(
    max_examples=settings().max_examples // 6, stateful_step_count=12
)
TestManyWriters = ManyWriters.TestCase

"""Games that are played into real databases, for the tests of the store."""

import json
import sqlite3
from contextlib import closing, suppress

from sqlalchemy import create_engine

from vwtui.errors import Refused
from vwtui.game import Briefing
from vwtui.games import rules_of
from vwtui.match.journal import MatchJournal
from vwtui.match.replay import Replay
from vwtui.match.runner import Match
from vwtui.match.setup import Setup
from vwtui.store.campaigns import Attempt, create_campaign, open_campaign
from vwtui.store.catalogue import Catalogue
from vwtui.store.database import APPLICATION_ID, upgrade
from vwtui.store.saves import info_of, open_save, read_recording
from vwtui.store.tables import GameRow
from vwtui.store.writer import SaveWriter

_CELLS = [{"x": 0, "y": 0, "colour": "Red"}, {"x": 2.5, "y": 0, "colour": "Blue"}]
MISSIONS = {
    "first": {"cells": _CELLS, "ticks": 10},
    "second": {"cells": _CELLS},
    "third": {"cells": _CELLS, "name": "Trzeci żuk"},
}


def duel(seed=1, **options):
    """A game that lasts, between a person and a bot."""
    return Setup.for_person("virus", seed, {"rules": "standard", "opponent": "easy", **options})


def mission_worth(stars, ticks):
    """A mission that ends after `ticks` with this many stars, if nothing is done."""
    cells = [*_CELLS, {"x": 0, "y": 9, "colour": "Red"}]
    par = {"three": 2 if stars == 3 else 3, "two": 2 if stars > 1 else 3}
    goal = {"objective": "survive", "par": par} if stars else {}
    return Setup.for_mission("virus", {"cells": cells, "ticks": ticks, "opponent": "idle", **goal})


def journaled(setup):
    """A new match, whose `journal` has all that happens in it."""
    return Match(setup, journal=MatchJournal())


def strongest_beside_a_person(game):
    """Bots that remember, where the game has any, and a seat for a person's orders."""
    rules = rules_of(game)
    return Setup.for_bots(game, 5, {}, [rules.stand_in, list(rules.bots)[-1]]).taken_over(0)


def give_orders(match):
    """Stand in for the person, with orders that depend on the state alone."""
    game, seat = match.game, match.setup.person
    adviser = match.rules.bots[match.rules.stand_in]()
    adviser.join(Briefing(game.seats[seat], 1, game.briefing()))
    for order in adviser.play(game.tick, game.view(seat)):
        with suppress(Refused):
            match.order(seat, order)


def state_of(game):
    return json.loads(json.dumps(game.dump()))


class Sitting:
    """A match with its journal and its writer, as `Autosave` joins them but on one thread."""

    def __init__(self, writer, moment=None):
        self.writer = writer
        self.journal = MatchJournal(moment.seq if moment else 0)
        self.match = Match(writer.setup, moment and moment.snapshot, journal=self.journal)
        self.states = {self.match.game.tick: state_of(self.match.game)}
        """Each tick as it began."""

    @classmethod
    def new(cls, database, name=None, setup=None, **options):
        return cls(SaveWriter(database, setup or duel(), name, **options))

    @classmethod
    def resume(cls, database, name):
        opened = open_save(database, name)
        return cls(SaveWriter.resuming(database, opened), opened.moment)

    @classmethod
    def branch(cls, database, name, tick):
        info, recording = read_recording(database, name)
        replay = Replay(recording)
        replay.seek(tick)
        return cls(SaveWriter.branching(database, replay.setup, info, tick), replay.moment())

    def play(self, ticks, *, orders=False):
        for _ in range(ticks):
            if orders and self.match.game.tick % 3 == 0:
                give_orders(self.match)
            if self.match.game.outcome is None:
                self.match.play_turn()
                self.states[self.match.game.tick] = state_of(self.match.game)
        return self

    def save(self, screen=None):
        progress = self.journal.progress(screen)
        self.written = self.writer.write(progress)
        self.displaced = self.written == "in a new save"
        self.journal.forget(progress)
        return self

    def save_as(self, name, **options):
        self.writer.write_as(self.journal.progress(), name, **options)
        return self


def saved(database, name, ticks=30, setup=None, **options):
    return Sitting.new(database, name, setup, **options).play(ticks).save()


def replayed(database, name):
    """Every tick of a save."""
    replay, states = Replay(read_recording(database, name)[1]), {}
    for tick in range(replay.first_tick, replay.last_tick + 1):
        replay.seek(tick)
        states[tick] = state_of(replay.game)
    return states


def begun_campaign(database, name="Tour"):
    """Two stars on the first mission, and the second under way in the save `second`."""
    campaign_id = create_campaign(database, name, "virus", "The tour", MISSIONS).info.id
    saved(database, "first", 4, mission_worth(2, 4), attempt=Attempt(campaign_id, "first"))
    return saved(database, "second", 7, attempt=Attempt(campaign_id, "second"))


def sql(path, statement, *values):
    """Go behind the store's back."""
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement, values).fetchall()


def contents(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def at_old_schema(source, path, revision="0001"):
    """A database made by the migrations up to `revision`, with what it can hold of `source`."""
    engine = create_engine(f"sqlite:///{path}")
    with engine.begin() as connection:
        connection.exec_driver_sql(f"PRAGMA application_id={APPLICATION_ID}")
        upgrade(connection, revision)
    engine.dispose()
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("ATTACH ? AS source", (str(source),))
        for table in GameRow.metadata.tables:
            if found := connection.execute(f"PRAGMA main.table_info({table})").fetchall():
                columns = ", ".join(column[1] for column in found)
                connection.execute(f"INSERT INTO {table} SELECT {columns} FROM source.{table}")


def find_save(database, name):
    with database.reading() as session:
        return info_of(session, name)


def delete_save(database, name):
    Catalogue(database).delete("game", name)


def rename_save(database, name, new_name, **options):
    Catalogue(database).rename("game", name, new_name, **options)


def try_mission(database, key, ticks, name="Tour"):
    attempt = Attempt(open_campaign(database, name).info.id, key)
    return saved(database, f"try-{key}", ticks, attempt=attempt)


def tries(database, name="Tour"):
    """The missions under way with their ticks, the latest first."""
    return [(each.key, each.tick) for each in open_campaign(database, name).info.under_way]

"""Games that a person plays to their end, for the tests of results and records."""

from dataclasses import replace

from tests.store.saving import Sitting
from vwtui.game import Entrant
from vwtui.match.setup import Setup
from vwtui.store.results import list_results

LOST = [("loss", "rated")]


def counted(database):
    return [(each.result, each.kind) for each in list_results(database)]


def against(opponent="level1", seed=1, rated=True, **options):
    """By default it is rated, as if Quick match had chosen it."""
    return replace(Setup.for_person("virus", seed, {"opponent": opponent, **options}), rated=rated)


def with_friends(*names, seed=1):
    here, *_ = (setup := against(seed=seed, rated=False, teams=1 + len(names))).entrants
    friends = (Entrant(name, person=True, remote=True) for name in names)
    return replace(setup, entrants=(here, *friends))


def resign(sitting, seat=0):
    """Seat 1 gives the person a win, without the cost of playing for it."""
    sitting.match.order(seat, sitting.match.rules.resignation)
    return sitting


def finished(database, setup=None, name=None, *, won=True, ticks=2):
    return resign(Sitting.new(database, name, setup or against()).play(ticks), int(won)).save()

import threading

from tests.match.children import PATIENT, alive, breeder, family
from vwtui.tournament.background import BackgroundTournament
from vwtui.tournament.local import play_locally
from vwtui.tournament.plan import Plan


def test_it_plays_the_same_games():
    plan = Plan.make("virus", ["random", "easy"], 3, seed=1, options={"ticks": 30})
    records = list(BackgroundTournament(plan).records())
    assert sorted(records, key=lambda r: r.fixture.number) == list(play_locally(plan, 1))


def test_cancelling_ends_games_that_are_under_way(tmp_path):
    plan = Plan.make("virus", [breeder(tmp_path, "time.sleep(600)"), "idle"], limits=PATIENT)
    tournament = BackgroundTournament(plan)
    threading.Thread(target=lambda: (family(tmp_path), tournament.cancel()), daemon=True).start()
    assert list(tournament.records()) == []
    assert alive(family(tmp_path)) == []

from dataclasses import replace
from functools import partial
from itertools import islice

from tests.games.virus.editing.drafts import duel
from vwtui.games.virus.editing import cells
from vwtui.games.virus.maps.map import Par
from vwtui.tournament.background import Background
from vwtui.tournament.virus import Findings, Played, play_games

QUICK = duel(-5, -3 + 1.5j, -3 - 1.5j, -1.2 + 0j, 2.5j).with_key("rules", "standard")


def findings_of(draft, games):
    found = Findings(draft)
    for game in games:
        found.add(game)
    return found


def test_a_mirrored_map_is_found_fair_and_a_lopsided_one_is_not():
    fair = findings_of(QUICK, play_games(QUICK))
    assert (fair.games, fair.favoured) == (fair.planned, None)
    assert min(fair.wins["Red"], fair.wins["Blue"]) > 30
    lopsided = cells.change(replace(QUICK, mirror=1), -2, viruses=90)
    assert findings_of(lopsided, islice(play_games(lopsided), 30)).favoured == "Blue"


def test_a_cancelled_trial_ends():
    trial = Background("the trial", partial(play_games, duel()), polite=True)
    games = trial.records()
    next(games)
    trial.cancel()
    assert len(list(games)) < Findings(duel()).planned - 1


def test_the_stars_follow_the_median_win_and_keep_within_the_limit():
    runs = [Played(True, "Red", ticks, ticks // 10) for ticks in (40, 50, 90)]
    runs += [Played(True, "Blue", 5, 0)]
    assert findings_of(duel(), runs).par == Par(55, 100)
    assert findings_of(duel().with_key("ticks", 95), runs).par == Par(55, 95)
    assert findings_of(duel().with_key("objective", "survive"), runs).par == Par(5, 3)
    assert findings_of(duel(), runs[3:]).par is None

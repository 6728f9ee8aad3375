"""Holds every forecast against the real game, which is played on with no further order."""

import random
import re
from collections import Counter
from itertools import permutations

import pytest

from tests.games.virus.fields import battle_of, spot
from tests.games.virus.missions import Player
from vwtui.games.virus.analysis import forecast as forecasting
from vwtui.games.virus.analysis.forecast import HORIZON, threats
from vwtui.games.virus.analysis.hints import Situation
from vwtui.games.virus.analysis.preview import gather, holds_after, preview_send
from vwtui.games.virus.core import MOODS, NEUTRAL, TEAMS
from vwtui.games.virus.definition import RULES
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.objective import Objective
from vwtui.games.virus.rules.orders import Attack, Move, Send, SetMood, Supply
from vwtui.games.virus.rules.rulesets import RULE_SETS
from vwtui.games.virus.rules.swarm import Swarm
from vwtui.rng import Rng

LEAST_POSITIONS = 30
MOST_POSITIONS = {"swarm": 150, "standard": 90, "classic": 90}
USUAL = {"lines matter": 40, "falls": 40, "captures": 20, "short": 10, "lost again": 2, "wiped": 3}
LEAST_SEEN = {
    "swarm": USUAL | {"holds": 50, "saves": 10, "ends first": 5, "early": 5, "remedies": 5},
    "standard": USUAL | {"open": 20, "saves": 3, "remedies": 3},
    "classic": USUAL | {"open": 20, "remedies": 3},
}


def position(rules, seed):
    """A close fight of 2 to 4 teams. Populations are round numbers, so that strikes tie."""
    rng = random.Random(seed)
    teams = TEAMS[: rng.randint(2, 4)]
    colours = ["Red", *teams, *rng.choices([*teams, NEUTRAL], k=rng.randint(1, 5))]
    span = 7 if rules == "swarm" else 4
    cells = [
        spot(rng.uniform(0, span), rng.uniform(0, span), colour, mood=rng.choice(list(MOODS)))
        | {"viruses": rng.choice([0, 5, 10, 10, 20, 20, 40, 80]), "defense": rng.choice([0, 10])}
        for colour in colours
    ]
    battle = battle_of(*cells, rules=rules, seed=seed, ticks=rng.choice([4, 9, 1000, 1000, 1000]))
    if rng.random() < 0.2:
        battle.objective = Objective("survive", keep=(0,))
    weights = [rng.choice([0.1, 1]) if rules == "swarm" else 1, 1, 1]
    for _ in range(3 * len(cells)):
        cell, other = rng.sample(range(len(cells)), 2)
        walk = Move(cell, rng.uniform(-9, 9), rng.uniform(-9, 9))
        order = rng.choices([Supply(cell, other), Send(cell, other, 0.5), walk], weights)[0]
        colour = battle.cells[cell].colour
        lands_at_once = isinstance(order, Send) and rules != "swarm"
        if colour != NEUTRAL and not (lands_at_once or battle.refusal(colour, order)):
            battle.apply(battle.seats.index(colour), order)
    if rules == "swarm":
        if rng.random() < 0.5:  # an attack from afar, which there is time to turn
            battle.swarms.append(Swarm("Blue", 120, 2, 1, rng.randint(8, 14), 0, angry=False))
            battle.core.cells[0].viruses += 150
        battle.winning_lead = rng.choice([6, 200, 200])
        battle.step([[]] * len(teams))
    return battle, rng


def played(battle, dice, orders=(), ticks=HORIZON + 15):
    """The cells after the orders and after each tick, until the game ends."""
    game = Battle.load(battle.dump())
    game.rng = Rng(dice)
    for order in orders:
        game.apply(0, order)
    history = [game.cells]
    while len(history) <= ticks and not game.outcome:
        game.step([[]] * len(game.seats))
        history.append(game.cells)
    return history


def changes_in(history, cell, owner):
    found = []
    for ticks, cells in enumerate(history):
        if cells[cell].colour != owner:
            owner = cells[cell].colour
            found.append((ticks, owner, cells[cell].viruses))
    return found


def owners_under_every_draw(battle, cell, ticks):
    futures = [battle]
    for _ in range(ticks):
        after = {}
        for future in futures:
            for seats in permutations(range(len(battle.seats))):
                game = Battle.load(future.dump())
                if not game.outcome:
                    game.play_tick(seats, [[]] * len(seats))
                after[game.cells, tuple(game.supply_lines)] = game
        futures = after.values()
    return {future.cells[cell].colour for future in futures}


def check_threats(battle, history, seen):
    found = threats(battle)
    looked = forecasting.forecast(battle, forecasting.contested(battle)).ticks
    for cell in battle.cells:
        threat, changes = found.get(cell.id), changes_in(history, cell.id, cell.colour)
        first = changes[0] if changes else (len(history) + HORIZON, None, None)
        if threat is None:
            assert first[0] > looked
        elif threat.fall is None:
            assert first[0] > threat.holds_for if threat.holds_for else not changes
            assert threat.ticks < len(history)
            seen["holds"] += 1
        elif threat.is_open:
            assert first[0] >= threat.ticks
        else:
            assert first[:2] == (threat.ticks, threat.fall.colour)
            assert threat.fall.viruses in (None, first[2])
            assert threat.fall.colour in (threat.colour, NEUTRAL)
            seen["wiped" if first[1] == NEUTRAL else "falls"] += 1


def check_words(battle, send, target, history, seen):
    """Reads the words as a player would."""
    owner = battle.cells[target].colour
    changes, since = changes_in(history, target, owner), -1
    for clause in send.words.split(", "):
        timed = re.search(r"(?:in|for) (\d+)t$", clause)
        when = int(timed[1]) if timed else send.ticks
        count = re.search(r"(?:with|to) (\d+)", clause)
        verb, later = clause.split()[0], [change for change in changes if change[0] > since]
        assert not count or history[when][target].viruses == int(count[1])
        if verb in ("captures", "retakes"):
            assert next(ticks for ticks, colour, _ in changes if colour == "Red") == when
            seen.update(["captures"] + ["early"] * (when < send.ticks))
        elif verb in ("goes", "wiped"):
            assert later[0][:2] == (when, clause.split()[1] if verb == "goes" else NEUTRAL)
            seen["lost again"] += send.captures
        elif verb in ("open", "safe"):
            assert not later or later[0][0] >= when + (verb == "safe")
        elif verb in ("holds", "reinforces"):
            assert history[when][target].colour == "Red"
            seen["saves"] += verb == "holds"
        elif verb == "falls":
            assert history[when][target].colour != "Red"
            check_shortfall(battle, send, target, int(clause.split()[1]))
            seen["short"] += 1
        elif clause == "leaves it neutral":
            assert history[when][target].colour == NEUTRAL
        elif clause in ("the game ends first", "you lose first"):
            assert len(history) <= send.ticks
            seen["ends first"] += 1
        else:
            assert clause == "wounds your own cell" and battle.rule_set.name == "classic"
        since = when
    if send.good and "safe for" not in send.words:
        assert history[-1][target].colour == "Red"
    assert not send.saves or threats(battle)[target].fall


def check_shortfall(battle, send, target, lacking):
    for more in (lacking - 1, lacking):
        game = Battle.load(battle.dump())
        if not send.ticks:
            game.core.cells[send.orders[-1].cell].viruses += more
        for order in send.orders:
            game.apply(0, order)
        if send.ticks:
            extra = {"viruses": more, "arrives": game.tick + send.ticks, "angry": False}
            game.swarms.append(game.swarms[-1]._replace(**extra))
        for _ in range(send.ticks):
            game.step([[]] * len(game.seats))
        assert (game.cells[target].colour == "Red") == (more == lacking)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_with_no_further_order_what_was_said_happens(rules):
    seen = Counter()
    for seed in range(MOST_POSITIONS[rules]):
        battle, rng = position(rules, seed)
        mine = [cell.id for cell in battle.view(0).mine]
        if battle.outcome or not mine:
            continue
        before = battle.dump()
        history = played(battle, seed + 1)
        check_threats(battle, history, seen)
        found = threats(battle)
        falling = [cell for cell in mine if cell in found and found[cell].fall]
        for target in [*rng.sample(range(len(battle.cells)), 2), *falling]:
            sources = [n for n in rng.sample(mine, rng.randint(1, len(mine))) if n != target]
            share = rng.choice([1, 1, 0.5])
            if target in falling:
                sources = gather(battle, mine, target, share) or sources
            send = sources and preview_send(battle, sources, target, share)
            if send and send.orders:
                check_words(battle, send, target, played(battle, seed, send.orders), seen)
        for cell in falling:
            for order in (Supply(cell, None), SetMood(cell, "Stoic")):
                if holds_after(battle, order):
                    after = played(battle, seed, [order], found[cell].ticks)
                    assert not changes_in(after, cell, "Red")
                    seen["remedies"] += 1
        for threat in found.values():
            if threat.is_open and threat.ticks <= 2:
                assert len(owners_under_every_draw(battle, threat.cell, threat.ticks)) > 1
                seen["open"] += 1
        lineless = Battle.load(before | {"supply_lines": []})
        seen["lines matter"] += threats(lineless) != found
        assert battle.dump() == before
        if seed >= LEAST_POSITIONS and not Counter(LEAST_SEEN[rules]) - seen:
            break
    assert not Counter(LEAST_SEEN[rules]) - seen, seen


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_dice_are_not_looked_at_so_a_guest_is_told_the_same(rules):
    for seed in range(20):
        battle, _ = position(rules, seed)
        guest = RULES.friends.mirror(RULES.friends.publish(battle), None)
        assert guest.rng.state != battle.rng.state and threats(guest) == threats(battle)


def test_a_line_that_an_imported_game_gives_a_neutral_cell_sends_nothing():
    state = battle_of(spot(0, 0, "Red"), spot(2, 0, viruses=90), spot(9, 9, "Blue")).dump()
    assert threats(Battle.load(state | {"supply_lines": [[1, 0]]})) == {}


def test_an_outpost_that_a_line_drains_is_not_said_to_hold():
    battle = Player("incoming").battle
    battle.step([[], []])
    battle.apply(0, Supply(1, 0))
    send = preview_send(battle, [0], 1, 0.5)
    ((ticks, colour, viruses),) = changes_in(played(battle, 1, send.orders), 1, "Red")
    assert (send.words, send.good) == (f"goes {colour} with {viruses} in {ticks}t", False)
    battle.apply(0, *send.orders)
    assert Situation(battle).falling(1) and not Situation(battle).secured(1)


def test_a_capture_is_timed_by_the_swarm_that_makes_it():
    reds = spot(-3, 0, "Red", viruses=50), spot(-11, 0, "Red", viruses=9)
    battle = battle_of(spot(0, 0, viruses=10), *reds, spot(9, 9, "Blue"), rules="swarm")
    send = preview_send(battle, [1, 2], 0)
    assert (send.ticks, send.words) == (11, "captures with 30 in 3t")


def test_a_forecast_that_stops_short_says_so(monkeypatch):
    monkeypatch.setattr(forecasting, "MOST_WORK", 200)
    reds = spot(0, 0, "Red", viruses=1), spot(-20, 0, "Red", viruses=9)
    blues = spot(3, 0, "Blue"), spot(19, 0, "Blue", viruses=500)
    battle = battle_of(*reds, *blues, rules="swarm")
    battle.apply(1, Attack(3, 0))
    send = preview_send(battle, [1], 0)
    assert (send.words, send.good) == ("too far off to tell", False)
    assert threats(battle)[0].holds_for == 4

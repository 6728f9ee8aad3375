"""A mission's swarms and timed orders: in its file, its game, the forecast and the editor."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from vwtui.errors import UserError
from vwtui.games.virus.analysis.forecast import threats
from vwtui.games.virus.analysis.preview import preview_send
from vwtui.games.virus.analysis.prices import prices
from vwtui.games.virus.editing import cells
from vwtui.games.virus.editing.draft import Draft
from vwtui.games.virus.editing.toml_text import rewritten
from vwtui.games.virus.editing.work import Work, unsaved_work
from vwtui.games.virus.maps.mapfile import parse_map
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.orders import Attack, Send, SetMood
from vwtui.games.virus.setup import mission_settings, new_battle

TEXT = """\
rules = "swarm"
opponent = "idle"
cells = [
  { name = "mill", x = 0, y = 0, colour = "Red", viruses = 30 },
  { name = "camp", x = 3, y = 0, colour = "Blue", viruses = 80 },
  { name = "barn", x = 0, y = 2, colour = "Red", viruses = 95 },
  { name = "tent", x = 5, y = 0, colour = "Blue", viruses = 40 },
]

# Already on its way
[[swarms]]
source = "Tent"
target = "barn"
viruses = 20
arrives = 2

[[orders]]
tick = 3 # the blow
cell = "camp"
attack = "mill"

[[orders]]
tick = 1
cell = "tent"
mood = "busy"
"""
DOCUMENT = tomllib.loads(TEXT)
MILL, CAMP, BARN, TENT = range(4)
SWARM, BLOW = DOCUMENT["swarms"][0], DOCUMENT["orders"][0]


def raid(**changes):
    return new_battle(1, mission_settings(DOCUMENT | changes), ["You", "idle"])


def wait(battle, ticks):
    for _ in range(ticks):
        assert battle.step([(), ()]) == []
    return battle


def test_the_swarm_lands_and_each_order_is_given_at_its_tick():
    battle = raid()
    assert battle.swarms == [("Blue", 20, TENT, BARN, 2, -4, False)]
    assert wait(battle, 1).cells[TENT].mood == "Happy"
    assert wait(battle, 1).cells[TENT].mood == "Busy"
    assert battle.cells[BARN].viruses == 90
    assert wait(battle, 2).swarms == [("Blue", 89, CAMP, MILL, 6, 3, False)]
    assert not battle.timed_orders


def test_an_order_is_skipped_once_its_cell_is_lost():
    battle = raid(orders=[BLOW | {"tick": 5}])
    battle.apply(0, Attack(MILL, CAMP))
    battle.apply(0, Attack(BARN, CAMP))
    assert wait(battle, 6).cells[CAMP].colour == "Red"
    assert not battle.swarms


@pytest.mark.parametrize("tick", range(5))
def test_a_save_goes_on_as_the_game_would(tick):
    battle = wait(raid(), tick)
    resumed = Battle.load(json.loads(json.dumps(battle.dump())))
    assert wait(resumed, 7).dump() == wait(battle, 7).dump()
    assert resumed.cells[MILL].colour == "Blue"


@pytest.mark.parametrize(
    "row",
    [
        [1, "Blue", {"cell": 1, "attack": 4}],
        [1, "Blue", {"cell": -1, "mood": "Busy"}],
        [1, "Blue", {"cell": 1, "move": [0, 0]}],
        [1, "Pink", {"cell": 1, "attack": 0}],
        ["soon", "Blue", {"cell": 1, "attack": 0}],
    ],
)
def test_a_damaged_save_is_refused(row):
    with pytest.raises(UserError):
        Battle.load(raid().dump() | {"timed_orders": [row]})


def test_a_stored_mission_is_the_same_mission():
    mission = parse_map(DOCUMENT | {"orders": [*DOCUMENT["orders"], BLOW | {"share": 0.5}]})
    assert [timed.order for timed in mission.orders] == [
        Attack(CAMP, MILL),
        SetMood(TENT, "Busy"),
        Send(CAMP, MILL, 0.5),
    ]
    assert parse_map(mission.dump()) == mission


def test_the_manuals_example_is_lost_by_waiting():
    manual = (Path(__file__).parents[3] / "docs/campaigns.md").read_text(encoding="utf-8")
    example = re.search(r"### Swarms and timed orders.*?```toml(.*?)```", manual, re.DOTALL)[1]
    battle = new_battle(1, mission_settings(tomllib.loads(example)), ["You", "idle"])
    assert wait(battle, 6).outcome.winner == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rules": "standard"}, 'orders need viruses that travel, so add rules = "swarm"'),
        ({"swarms": 3}, "swarms must be a list"),
        ({"swarms": [3]}, "swarm 1: it must be a table"),
        ({"swarms": [SWARM] * 101}, "the limit is 100"),
        ({"swarms": [SWARM | {"arrives": 0}]}, "swarm 1: arrives must be at least 1"),
        ({"swarms": [SWARM | {"arrives": 101}]}, "arrives must be at most 100"),
        ({"swarms": [SWARM | {"target": "tent"}]}, "cannot send to itself"),
        ({"swarms": [SWARM | {"color": "green"}]}, "must be a team that has a cell"),
        ({"orders": [BLOW] * 101}, "the limit is 100"),
        ({"ticks": 3}, "^order 1: it would never be given: the mission ends at tick 3$"),
        ({"orders": [BLOW | {"tick": 1000}]}, "the mission ends at tick 1,000"),
        ({"ticks": "soon", "orders": [BLOW | {"tick": 1000}]}, "^ticks must be a whole number"),
        ({"orders": [BLOW | {"cell": "barn"}]}, "order 1: only a rival's cell"),
        ({"orders": [BLOW | {"share": 0}]}, "share must be at least 0.01"),
        ({"orders": [BLOW | {"mood": "Busy"}]}, "give either attack"),
        ({"orders": [{"tick": 1, "cell": "camp"}]}, "give either attack"),
        ({"orders": [{"tick": 1, "cell": "camp", "mood": "Happy"}]}, "unknown mood"),
        ({"cells": [*DOCUMENT["cells"][:3], {"name": "tent", "y": 0}]}, "^cell 3: x is missing$"),
    ],
)
def test_a_mistake_is_named(changes, message):
    with pytest.raises(UserError, match=message):
        parse_map(DOCUMENT | changes)


def test_all_mistakes_are_named_at_once():
    swarms = [SWARM | {"source": "hut", "target": "shed", "viruses": 0}]
    with pytest.raises(UserError) as refusal:
        parse_map(DOCUMENT | {"swarms": swarms, "orders": [BLOW, {"cell": "camp", "attack": 1}]})
    assert str(refusal.value).split("\n  ") == [
        "5 problems:",
        "swarm 1: viruses must be at least 1, not 0",
        "order 2: attack must be text, not 1",
        "order 2: tick is missing",
        "swarm 1: no cell has name = 'hut'",
        "swarm 1: no cell has name = 'shed'",
    ]


def test_other_rules_cannot_be_chosen_for_it():
    with pytest.raises(UserError, match="play it by the swarm rules"):
        new_battle(1, mission_settings(DOCUMENT) | {"rules": "standard"}, ["You", "idle"])


def test_the_forecast_sees_an_order_coming_and_leaves_the_game_alone():
    battle = raid()
    threat = threats(battle)[MILL]
    assert preview_send(battle, [BARN], MILL).words == "holds with 52 in 6t"
    prices(battle, [BARN], [MILL, CAMP])
    battle.apply(0, SetMood(BARN, "Busy"))  # makes the battle look at its cells afresh
    fresh = raid()
    fresh.apply(0, SetMood(BARN, "Busy"))
    assert battle.dump() == fresh.dump()
    assert (threat.colour, threat.viruses, threat.ticks) == ("Blue", 89, 6)
    assert threat.fall.viruses == wait(battle, 6).cells[MILL].viruses


@pytest.mark.parametrize(
    "order",
    [
        {"tick": 1, "cell": "camp", "attack": "tent"},
        {"tick": 0, "cell": "tent", "attack": "camp", "share": 0.1},
        {"tick": 2, "cell": "camp", "mood": "Stoic"},
    ],
)
def test_a_price_counts_the_orders_to_come(order):
    def owner_after(viruses):
        battle = raid(orders=[order])
        battle.core.cells[BARN].viruses = viruses
        battle.apply(0, Attack(BARN, CAMP))
        return wait(battle, 4).cells[CAMP].colour

    price = prices(raid(orders=[order]), [BARN], [CAMP])[CAMP].viruses
    assert price != prices(raid(orders=[]), [BARN], [CAMP])[CAMP].viruses
    assert owner_after(price) == "Red" != owner_after(price - 1)


def test_a_price_that_would_take_seconds_to_find_is_left_out():
    far = {"name": "far", "x": -9000, "y": 0, "colour": "Red", "viruses": 50}
    battle = raid(cells=[*DOCUMENT["cells"], far], orders=[BLOW])
    assert prices(battle, [4], [CAMP, TENT]).keys() == {TENT}
    assert prices(battle, [BARN], [CAMP, TENT]).keys() == {CAMP, TENT}


def test_the_editor_writes_them_and_touches_only_what_changed():
    draft = Draft.of(DOCUMENT)
    assert rewritten(TEXT, draft) == TEXT
    assert parse_map(tomllib.loads(rewritten("", draft))) == parse_map(DOCUMENT)
    assert rewritten(TEXT, draft.with_name(CAMP, "fort")) == TEXT.replace("camp", "fort")
    assert draft.with_name(TENT, "hut").document["swarms"][0]["source"] == "hut"
    with pytest.raises(UserError, match="needs this cell to have a name"):
        draft.with_name(BARN, None)
    assert parse_map(draft.as_plain_map().document).objective is None


def test_a_deleted_cell_takes_its_swarms_and_orders_with_it_even_through_a_crash(tmp_path):
    path = tmp_path / "raid.toml"
    path.write_text(TEXT, encoding="utf-8")
    work = Work.open(path)
    work.edit(lambda draft: cells.delete(cells.delete(draft, CAMP), BARN))
    work.keep()
    (recovered,), _ = unsaved_work()
    recovered.save(path)
    saved = path.read_text(encoding="utf-8")
    assert parse_map(tomllib.loads(saved)).orders == ((1, "Blue", SetMood(1, "Busy")),)
    assert "swarms" not in saved and 'mood = "busy"' in saved

"""A view is one value: all that it shows is in its fields, and none of it can be changed."""

import copy
import json
import pickle

import pytest

from tests.games.virus.fields import battle_of, spot
from vwtui.errors import UserError
from vwtui.game import Briefing
from vwtui.games.virus.api import Attack, CellView, View
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.rulesets import RULE_SETS
from vwtui.games.virus.rules.swarm import TRAITS
from vwtui.games.virus.rules.view import decode_view


def fight(rules="swarm"):
    cells = spot(0, 0, "Red", viruses=30, size=2), spot(0, 2, "Red"), spot(3, 0, "Blue", viruses=99)
    battle = battle_of(*cells, spot(9, 9, mood="Stoic"), rules=rules)
    battle.step([[Attack(0, 2)], []])
    return battle


def test_equality_and_repr_count_swarms_points_and_sizes():
    view = fight().view(0)
    assert view.swarms and view.points == {"Red": 1, "Blue": 0} and view.cells[0].size == 2
    smaller = (view.cells[0]._replace(size=1), *view.cells[1:])
    for change in ({"swarms": ()}, {"points": {}}, {"cells": smaller}):
        assert view._replace(**change) != view
        assert repr(view._replace(**change)) != repr(view)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_every_kind_of_copy_is_equal_and_of_the_one_type(rules):
    battle = fight(rules)
    view = battle.view(0)
    message = json.loads(json.dumps({"tick": view.tick, **view.encode()}))
    sent = decode_view(message, Briefing("Red", 1, battle.briefing()))
    for twin in (view._replace(), copy.deepcopy(view), pickle.loads(pickle.dumps(view)), sent):
        assert (twin, hash(twin)) == (view, hash(view))
        assert (type(twin), type(twin.cells[0])) == (View, CellView)
        assert twin.cells[3].strength == view.cells[3].strength


def test_one_seat_cannot_change_what_another_sees():
    battle = fight()
    view = battle.view(0)
    for target, name in ((view.cells[0], "size"), (view.cells[0], "note"), (view, "swarms")):
        with pytest.raises(AttributeError):
            setattr(target, name, 5)
    with pytest.raises(TypeError):
        view.points["Red"] = 500
    with pytest.raises(TypeError):
        view.points.update(Red=500)
    assert battle.view(1)._replace(you="Red") == fight().view(0)


def test_a_cell_ends_with_the_traits_in_their_order():
    assert CellView._fields[-len(TRAITS) :] == tuple(TRAITS)
    assert {len(cell) for cell in fight().cells} == {len(CellView._fields)}


def test_a_stored_cell_may_lack_a_newer_trait_but_has_no_more_than_its_fields():
    state = fight().dump()
    older = state | {"cells": [row[:-1] for row in state["cells"]]}
    assert [cell.size for cell in Battle.load(older).cells] == [1] * 4
    with pytest.raises(UserError, match="a cell has 13 entries"):
        Battle.load(state | {"cells": [[*row, 1] for row in state["cells"]]})

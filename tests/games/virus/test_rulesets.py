"""A rule set is one object, and everything else asks it."""

import ast
from pathlib import Path

import pytest

import vwtui
from tests.games.virus.fields import battle_of, spot
from vwtui.errors import Refused
from vwtui.games.virus.analysis.hints import Situation
from vwtui.games.virus.analysis.preview import preview_send
from vwtui.games.virus.bots.sandbox import Sandbox
from vwtui.games.virus.rules import rulesets
from vwtui.games.virus.rules.orders import Attack, Move
from vwtui.games.virus.rules.rulesets import RULE_SETS, RuleSet
from vwtui.rng import Rng
from vwtui.ui.virus.controls import Controls


def test_no_other_module_names_a_rule_set_or_its_class():
    named = [
        f"{path}:{node.lineno}"
        for path in Path(vwtui.__file__).parent.rglob("*.py")
        if path != Path(rulesets.__file__) and "zombies" not in path.parts  # it has a bot `swarm`
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if (isinstance(node, ast.Constant) and node.value in list(RULE_SETS))
        or (isinstance(node, ast.alias) and node.name == rulesets.Classic.__name__)
    ]
    assert not named


class Odd(RuleSet):
    """Sends reach anywhere and count double, nothing walks, and nothing breeds."""

    name = "odd"

    def reaches(self, cells, source, target):
        return source != target

    def send(self, cell, target):
        cell.viruses *= 2
        return super().send(cell, target)

    def can_walk(self, cell):
        return False

    def tick(self, cells):
        pass


def test_one_new_class_changes_the_engine_the_preview_the_controls_and_the_bots(monkeypatch):
    monkeypatch.setitem(RULE_SETS, Odd.name, Odd())
    cells = spot(0, 0, "Red", viruses=20, to=[1, 1]), spot(9, 0, "Blue"), spot(9, 5, "Blue")
    battle = battle_of(*cells, rules=Odd.name)
    controls = Controls(battle, "Red", selected=[0])
    assert controls.pick(None, (5, 5)).action == "rooted" and not Situation(battle).moving(0)
    assert controls.reaches(1) and preview_send(battle, [0], 1).words == "captures with 25"
    sandbox = Sandbox.of(battle.view(0), Rng(1))
    sandbox.send(0, 1)
    sandbox.tick()
    battle.step([sandbox.orders, []])
    assert sandbox.cells == battle.core.cells
    assert [cell.viruses for cell in battle.cells] == [0, 25, 5]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_busy_cell_cannot_walk_but_takes_the_order(rules):
    battle = battle_of(spot(0, 0, "Red", mood="Busy"), spot(9, 0, "Blue"), rules=rules)
    battle.apply(0, Move(0, 1, 2))
    assert battle.cells[0][3:5] == (1, 2) and not battle.rule_set.can_walk(battle.cells[0])
    assert battle.view(0).rules == rules
    with pytest.raises(Refused, match="out of range"):
        battle.apply(0, Attack(0, 1))

"""A rule set is one object, and everything else asks it."""

import ast
import json
from pathlib import Path

import pytest
import tomlkit

import vwtui
from tests.games.virus.fields import battle_of, spot
from tests.program import call_json
from vwtui.env import parallel_env
from vwtui.errors import Refused
from vwtui.games.virus.analysis.hints import Situation
from vwtui.games.virus.analysis.preview import preview_send
from vwtui.games.virus.bots.instant.sandbox import Sandbox
from vwtui.games.virus.core import Cell
from vwtui.games.virus.rules import rulesets
from vwtui.games.virus.rules.orders import Attack, Move
from vwtui.games.virus.rules.rulesets import RULE_SETS, RuleSet
from vwtui.games.virus.rules.view import can_walk
from vwtui.match.setup import Setup
from vwtui.rng import Rng
from vwtui.simulation import Simulation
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


class Barren(Cell):
    def tick(self):
        pass


class Odd(RuleSet):
    """Sends reach anywhere and count double, and nothing breeds."""

    name = "odd"
    new_cell = Barren

    def reaches(self, cells, source, target):
        return source != target

    def send(self, cell, target):
        cell.viruses *= 2
        return super().send(cell, target)


def test_one_new_class_changes_the_engine_the_preview_the_controls_and_the_bots(monkeypatch):
    monkeypatch.setitem(RULE_SETS, Odd.name, Odd())
    cells = spot(0, 0, "Red", viruses=20, to=[1, 1]), spot(9, 0, "Blue"), spot(9, 5, "Blue")
    battle = battle_of(*cells, rules=Odd.name)
    controls = Controls(battle, "Red", selected=[0])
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
    assert Controls(battle, "Red", selected=[0]).pick(None, (5, 5)).action == "rooted"
    battle.apply(0, Move(0, 1, 2))
    assert not Situation(battle).moving(0)
    assert battle.cells[0][3:5] == (1, 2) and not can_walk(battle.cells[0])
    assert battle.view(0).rules == rules
    with pytest.raises(Refused, match="out of range"):
        battle.apply(0, Attack(0, 1))


def rules_of_every_door(**options):
    bots = ["idle", "idle"]
    env = parallel_env(**options)
    env.reset(seed=1)
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    call_json("match", "virus", *bots, "--ticks", 1, "--trace", "trace.jsonl", *flags)
    start = json.loads(Path("trace.jsonl").read_text().splitlines()[0])
    return {
        Setup.for_person("virus", 1, options).settings["rules"],
        Setup.for_friends("virus", 1, options, 2).settings["rules"],
        Simulation("virus", bots, **options).view().rules,
        env.encoder._rule_set.name,
        start["settings"]["rules"],
    }


def test_every_way_in_plays_swarm_and_a_map_that_names_no_rules_is_standard(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    cells = [spot(0, 0, "Red"), spot(9, 0, "Blue")]
    Path("plain.toml").write_text(tomlkit.dumps({"cells": cells}))
    Path("classic.toml").write_text(tomlkit.dumps({"rules": "classic", "cells": cells}))
    assert rules_of_every_door() == {"swarm"}
    assert rules_of_every_door(map="plain.toml") == {"standard"}
    assert rules_of_every_door(map="classic.toml") == {"classic"}
    assert rules_of_every_door(map="plain.toml", rules="swarm") == {"swarm"}

"""What release 0.1.0 offered to other programs is still there, and is called as it was."""

import inspect
import json
from importlib import import_module
from pathlib import Path

import pytest

from vwtui.game import Entrant
from vwtui.match.runner import Match
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup

RELEASED = json.loads(Path(__file__).with_name("public_api_0.1.0.json").read_text())


def parameters_of(function):
    """Each as `name`, with `*` before one that is only a keyword, and `=` after an optional one."""
    return [
        "*" * (each.kind is each.KEYWORD_ONLY) + name + "=" * (each.default is not each.empty)
        for name, each in inspect.signature(function).parameters.items()
    ]


def find(path):
    module, _, names = path.partition(":")
    found = import_module(module)
    for name in names.split("."):
        found = getattr(found, name)
    return found


@pytest.mark.parametrize("module", sorted({path.partition(":")[0] for path in RELEASED}))
def test_every_name_is_there_and_takes_what_it_took(module):
    for path in (path for path in RELEASED if path.partition(":")[0] == module):
        found, then = find(path), RELEASED[path]
        if then is not None:
            now = parameters_of(found)
            positional = [name for name in then if not name.startswith("*")]
            assert now[: len(positional)] == positional and set(then) <= set(now), path
            assert all(name.endswith("=") for name in now if name not in then), path
            if isinstance(found, type) and issubclass(found, tuple) and "View" not in path:
                assert now == then, path


def test_a_program_plays_a_match_as_it_did():
    class Counter:
        ticks = 0

        def stepped(self, orders):
            self.ticks += 1

    setup = Setup.for_bots("virus", 2, {"cells": 8, "rules": "standard"}, ["normal", "me=idle"])
    assert Setup.load(setup.dump()) == setup and setup.entrants[1] == Entrant("me", "idle")
    with Match(setup, limits=Limits(), on_fault=print) as match:
        match.journal = Counter()
        match.play_turn()
        resumed = Match(setup, match.snapshot())
        assert match.play() == resumed.play()
    assert match.result()["winner"] == "normal"
    assert match.journal.ticks == match.game.tick


LEARNING = {
    "vwtui.env:parallel_env": ["game=", "options"],
    "vwtui.games.virus.policy:Encoder": ["settings", "cells"],
    "vwtui.games.virus.policy:Encoder.observe": ["self", "view"],
    "vwtui.games.virus.policy:Encoder.observe_all": ["self", "view"],
    "vwtui.games.virus.policy:Encoder.orders": ["self", "view", "action"],
    "vwtui.games.virus.policy:PolicyBot.act": ["self", "observation"],
}


def test_the_names_that_step_a_game():
    signatures = {
        "": ["game", "players", "seed=", "options"],
        ".from_view": ["game", "view", "players=", "briefing="],
        ".view": ["self", "seat="],
        ".step": ["self", "orders="],
        ".run": ["self", "ticks="],
        ".copy": ["self"],
    }
    found = {name: parameters_of(find(f"vwtui.simulation:Simulation{name}")) for name in signatures}
    assert found == signatures


def test_the_names_and_the_encoding_that_trained_policies_rely_on():
    assert {path: parameters_of(find(path)) for path in LEARNING} == LEARNING
    assert issubclass(find("vwtui.errors:UserError"), Exception)
    policy = import_module("vwtui.games.virus.policy")
    assert policy.__all__ == ["FEATURES", "VERBS", "Encoder", "Observation", "PolicyBot"]
    assert " ".join(policy.VERBS) == "wait send half walk gather Busy Angry Stoic"
    assert " ".join(policy.FEATURES) == (
        "mine rival1 rival2 rival3 neutral Happy Busy Angry Stoic x y dx dy range viruses defense "
        "size friends_in_1 friends_in_2 friends_in_3to4 friends_in_5to8 friends_in_9up foes_in_1 "
        "foes_in_2 foes_in_3to4 foes_in_5to8 foes_in_9up mine_points rival1_points rival2_points "
        "rival3_points tick"
    )

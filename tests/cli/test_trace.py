"""`match --trace`: a game can be played again from its lines alone."""

import json

import pytest

from tests.cli.test_outputs import files_up_to
from tests.match.children import PATIENT_FLAGS
from tests.program import call_json, run
from tests.tournament.classes import STANDARD
from vwtui.games import rules_of

UNRULY = {
    "virus": (["idle", "--rules", "swarm", "--ticks", 9], '{"cell": 99, "attack": 0}', "no cell"),
    "zombies": ([], '{"player": 123456, "move": "STAY"}', "no living player"),
    "pokemon": ([], '{"agent": 9, "route": [0]}', "no agent"),
}


@pytest.mark.parametrize("game", UNRULY)
def test_a_trace_holds_the_whole_game_and_what_was_refused(game, tmp_path):
    rest, order, why = UNRULY[game]
    bot, file = tmp_path / "unruly.py", tmp_path / "trace.jsonl"
    bot.write_text(f"def turn(view): return [{order}]\n")
    result = call_json("match", game, bot, *rest, "--seed", 1, "--trace", file, *PATIENT_FLAGS)
    start, *ticks, end = map(json.loads, file.read_text().splitlines())
    assert [line["tick"] for line in ticks] == list(range(result["ticks"]))
    [refused] = ticks[0]["refused"]
    assert (refused["seat"], refused["order"]) == (0, json.loads(order)) and why in refused["why"]

    rules = rules_of(start["game"])
    again = rules.new(start["seed"], start["settings"], start["names"])
    assert list(again.seats) == start["seats"]
    for line in ticks:
        assert line["view"] == json.loads(json.dumps(again.describe()))
        again.step([[rules.decode_order(order) for order in seat] for seat in line["orders"]])
    assert end == {"type": "end", "view": json.loads(json.dumps(again.describe())), **result}


def test_a_trace_that_cannot_be_written_costs_neither_the_result_nor_the_old_file(tmp_path):
    file = tmp_path / "trace.jsonl"
    file.write_text("old")
    words = "match", "virus", "normal", "idle", *STANDARD, "--seed", 2, "--cells", 8
    done = run(*words, "--trace", file, **files_up_to(9_000))
    assert (done.returncode, file.read_text()) == (1, "old")
    assert "normal wins" in done.stdout
    assert done.stderr == f"vwtui: {file}: cannot write it: File too large\n"
    assert list(tmp_path.iterdir()) == [file]

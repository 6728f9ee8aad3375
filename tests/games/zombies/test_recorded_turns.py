"""Turns recorded from the contest's own controller."""

import json

import numpy as np

from vwtui.games.zombies import contest as contest_module
from vwtui.games.zombies.contest import Contest
from vwtui.games.zombies.grid import FIRST_TEAM, WANDER, Grid
from vwtui.games.zombies.orders import Fire, Walk
from vwtui.games.zombies.pieces import Move, is_dead_or_undead
from vwtui.rng import Rng

NO_SUCH_NUMBER = 10**9


def replay(turn, monkeypatch):
    """Play one recorded turn through `Contest.step`, with the record in place of chance."""
    teams = sorted({name for _, _, name, _ in turn["before"] if not is_dead_or_undead(name)})
    board = Grid(turn["size"], teams)
    at = board.torus.square
    for x, y, name, bullets in turn["before"]:
        board.place(at(x, y), board.names.index(name), bullets)
    board.rise(at(*turn["spawn"]))
    contest = Contest(board, Rng())
    scored = [team for seat, team in enumerate(teams) if contest.players(seat)]
    assert sorted(board.roster.squares) == sorted(at(x, y) for x, y, _ in turn["actions"])

    orders = [[] for _ in teams]
    for x, y, what in turn["actions"]:
        player = board.piece(at(x, y)).number
        if isinstance(what, str):
            order = Walk(player, Move[what])
        else:
            target = what and board.piece(at(*what))
            order = Fire(player, target.number if target else NO_SUCH_NUMBER)
        orders[board.kinds[at(x, y)] - FIRST_TEAM].append(order)

    wanders = {at(x, y): Move[move].ordinal for x, y, move in turn["wanders"]}
    zombies, moves = board.chase()
    assert zombies[moves == WANDER].tolist() == sorted(wanders)
    rolls = np.array([wanders[square] for square in sorted(wanders)], int)
    monkeypatch.setattr(contest_module, "dice", lambda rng, count: rolls)
    monkeypatch.setattr(contest, "_open_turn", lambda shot_by: None)
    contest.step(orders)
    return scored, contest.describe()["pieces"]


def test_every_recorded_zombie_turn_comes_out_exactly(shared, monkeypatch):
    lines = (shared / "zombies" / "turns.jsonl").read_text().splitlines()
    turns = [json.loads(line) for line in lines if line.strip()]
    assert turns
    for number, turn in enumerate(turns, 1):
        assert replay(turn, monkeypatch) == (turn["scored"], turn["after"]), f"turn {number}"

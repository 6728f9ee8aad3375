"""Plays the games that the fitter learns from, on the real engine."""

import math
from collections import Counter
from typing import NamedTuple

from tests.games.virus.bots.duels import dealt, played, seated
from vwtui.games.virus.api import NEUTRAL
from vwtui.games.virus.bots import BOTS
from vwtui.games.virus.bots.levels.survey import play_out
from vwtui.games.virus.rules.swarm import landings_of

TOP = BOTS["level10"]
TEMPERATURE = 2
"""A command that rates this much above another is tried e times as often."""
LAST_TICK = 200
"""A longer game is cut short, since it teaches little for its time."""
SOON = 8


class Play(NamedTuple):
    """One side of one game."""

    choices: dict[int, Counter]
    """By tick: how far the chosen command's features lay from those that were to be expected."""
    standings: list[list[float]]
    """Before each tick."""
    result: float | None
    """1 for a win, 0 for a loss, and None for a game that was drawn or cut short."""


class Explorer(TOP):
    """The top level, except that it draws a command by its rating where that one takes the best."""

    def start(self):
        self.choices = {}

    def turn(self, view):
        self.tick = view.tick
        return super().turn(view)

    def choose(self, options):
        ratings = [0, *(command.rating(self.weights) for command in options)]
        best, options = max(ratings), [None, *options]
        odds = [math.exp((rating - best) / TEMPERATURE) for rating in ratings]
        chosen, total = self.rng.weighted_choice(options, odds), math.fsum(odds)
        surprise = self.choices[self.tick] = Counter()
        for command, chance in zip(options, odds, strict=True):
            if command and abs(share := (command is chosen) - chance / total) > 1e-4:
                for name, value in command.features.items():
                    surprise[command.kind, name] += share * value
        return chosen


def standing(battle):
    """Red's lead in several things, each from -1 to 1, from which the judge learns."""
    now, later = battle.core.cells, []
    for number, cell in enumerate(now):
        colour, viruses, _ = play_out(
            cell, landings_of(battle.incoming(number), battle.tick), SOON
        )[-1]
        later.append(battle.cells[number]._replace(colour=colour, viruses=viruses))

    def lead(things, measure):
        held = [(thing.colour, measure(thing)) for thing in things if thing.colour != NEUTRAL]
        return sum(n if team == "Red" else -n for team, n in held) / (1 + sum(n for _, n in held))

    return [
        lead(now, lambda cell: 1),
        lead([*now, *battle.swarms], lambda each: each.viruses),
        lead(later, lambda cell: 1),
        lead(later, lambda cell: cell.viruses),
        lead(later, lambda cell: cell.growth),
        lead(later, lambda cell: cell.size),
        lead(later, lambda cell: 0.2 + (cell.mood == "Angry")),
        (battle.points["Red"] - battle.points["Blue"]) / battle.winning_lead,
    ]


def self_play(weights, seed):
    """Returns the `Play` of each side."""
    battle, explorer = dealt(seed, rules="swarm"), type("Bot", (Explorer,), {"weights": weights})
    bots, standings = [seated(explorer, battle, seat, seed) for seat in (0, 1)], []
    while battle.outcome is None and battle.tick < LAST_TICK:
        standings.append(standing(battle))
        battle.step([bot.play(battle.tick, battle.view(seat)) for seat, bot in enumerate(bots)])
    winner = battle.outcome and battle.outcome.winner
    return [
        Play(
            bot.choices,
            [[-lead if seat else lead for lead in leads] for leads in standings],
            None if winner is None else float(winner == seat),
        )
        for seat, bot in enumerate(bots)
    ]


def wins(weights, rival, seed, seat):
    """Whether the top level, with these weights, beats a built-in bot."""
    bots = [type("Bot", (TOP,), {"weights": weights}), BOTS[rival]]
    battle = played(dealt(seed, rules="swarm"), bots[::-1] if seat else bots, seed)
    return battle.outcome.winner == seat

"""Looks for the best way through a mission: plays it, rewinds the best try, and plays on anew."""

import random
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from tests.games.virus.bots.duels import seated
from tests.games.virus.missions import PACE, Player
from tests.games.virus.schemer import Schemer, goals_of, tolls_to
from vwtui.game import Briefing, Entrant
from vwtui.games.virus.bots import BOTS
from vwtui.games.virus.rules.objective import PLAYER
from vwtui.match.runner import Match

PAUSED = 0
"""The pace of a player who pauses at every tick, and gives any number of orders."""


def strongest_bot(battle):
    return "level10" if battle.rule_set.travels else "master"


def allow_all(order, battle):
    return True


class Search(NamedTuple):
    key: str
    pace: int = PACE
    allows: Callable = allow_all
    document: dict | None = None
    advised: float = 0.2
    """The share of tries in which the best bot gives the orders."""
    enough: Callable = lambda you: False
    """Whether a try is good enough to stop at."""

    def best(self, tries, last_tick, seed=0, start=None):
        rng, fresh = random.Random(seed), Player(self.key, self.pace, self.document)
        best = start
        for number in range(tries):
            if best and self.enough(best):
                break
            if best and best.stars and best.mission.objective.kind != "survive":
                last_tick = min(last_tick, best.battle.tick)
            anew = not best or number < tries / 4 or rng.random() < 0.15
            you = fresh.rewound(0) if anew else best.rewound(rng.randrange(best.battle.tick or 1))
            self._play(you, rng, last_tick)
            best = max(you, best or you, key=merit)
        return best

    def _play(self, you, rng, last_tick):
        battle = you.battle
        can_follow = battle.rule_set.travels or self.pace == PAUSED  # `master` keeps no pace
        player = (Adviser if can_follow and rng.random() < self.advised else Schemer)(rng, battle)
        while not battle.outcome:
            if self.pace == PAUSED:
                self._give(you, player.finishing_orders())
            for command in player.commands() if you.is_ready and not battle.outcome else ():
                self._give(you, command)
                if battle.outcome or not you.is_ready:
                    break
            if battle.tick >= last_tick:
                break
            you.wait_for_tick(battle.tick + 1)

    def _give(self, you, orders):
        you.command([order for order in orders if self.allows(order, you.battle)])


class Adviser:
    """Gives what the strongest bot would, and asks it again for as long as the pace allows."""

    MOST_COMMANDS_A_TICK = 4

    def __init__(self, rng, battle):
        self.battle, self.bot = battle, BOTS[strongest_bot(battle)]()
        self.bot.join(Briefing(PLAYER, rng.getrandbits(31), battle.briefing()))

    def finishing_orders(self):
        return []

    def commands(self):
        for _ in range(self.MOST_COMMANDS_A_TICK if self.battle.rule_set.travels else 1):
            if not (orders := self.bot.play(self.battle.tick, self.battle.view(0))):
                return
            yield orders


def merit(you):
    """A win by its stars and speed; anything else by how long it lasted and how near it came."""
    battle = you.battle
    if you.stars:
        held = battle.holdings[0].cells if battle.objective.kind == "survive" else 0
        return you.stars, held, -battle.tick
    mine = [cell for cell in battle.core.cells if cell.colour == PLAYER]
    force = sum(cell.viruses + 40 for cell in mine)
    force += sum(swarm.viruses for swarm in battle.swarms if swarm.colour == PLAYER)
    goals = goals_of(battle)
    tolls = tolls_to(battle, goals)
    way = min((tolls[n] for n in you.mine), default=0) if goals else 0
    left = way + sum(tolls[n] + 40 for n in goals)
    lead = 2 * battle.points.get(PLAYER, 0) - sum(battle.points.values())
    return 0, battle.tick, force - 1.5 * left + 3 * lead


def three_star_time(mission):
    return mission.ticks if mission.objective.kind == "survive" else mission.par.three


def best_bots_win(key, last_tick, seed=1):
    """The tick at which the strongest bot wins from the player's seat; None if not by then."""
    you = Player(key)
    entrants = (Entrant("You", strongest_bot(you.battle)), *you.match.setup.entrants[1:])
    with Match(replace(you.match.setup, seed=seed, entrants=entrants)) as match:
        while not match.game.outcome and match.game.tick < last_tick:
            match.play_turn()
        outcome = match.game.outcome
        return match.game.tick if outcome and outcome.winner == 0 else None


def script_stars(key, script, seed=None, document=None):
    """The stars that a script has earned by the three-star time.

    It gives its orders as a person does, on the campaign's own seed; or with `seed`, as a bot.
    """
    you = Player(key, PAUSED, document)
    match = Match(replace(you.match.setup, seed=seed)) if seed else you.match
    battle, bot = match.game, seated(script.bot(), match.game)
    while not battle.outcome and battle.tick < three_star_time(you.mission):
        orders = bot.play(battle.tick, battle.view(0)) if 0 in battle.to_move() else []
        for order in () if seed else orders:
            if not battle.refusal(PLAYER, order):
                match.order(0, order)
        match.ask()
        match.step([orders if seed else (), *match.answers()[1:]])
    return you.mission.stars(battle)

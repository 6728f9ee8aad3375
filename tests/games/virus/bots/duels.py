"""Plays bot classes against each other. Unlike in a match, a bot's exception is not caught."""

from vwtui.game import Briefing
from vwtui.games.virus.setup import new_battle
from vwtui.rng import derive_seed


def dealt(seed, teams=2, cells=20, rules="standard", ticks=1000, terrain=None):
    settings = {"rules": rules, "ticks": ticks, "teams": teams, "cells": cells, "terrain": terrain}
    return new_battle(seed, settings, ["bot"] * teams)


def seated(bot_class, battle, seat=0, seed=1):
    bot = bot_class()
    bot.join(Briefing(battle.seats[seat], derive_seed(seed, "bot", seat), battle.briefing()))
    return bot


def orders_of(bot_class, battle, seat=0, seed=1):
    return seated(bot_class, battle, seat, seed).play(battle.tick, battle.view(seat))


def turns(battle, bot_classes, seed=1):
    """Plays the game to its end, and yields each tick's orders just before they apply."""
    bots = [seated(bot_class, battle, seat, seed) for seat, bot_class in enumerate(bot_classes)]
    while battle.outcome is None:
        orders = [
            bot.play(battle.tick, battle.view(seat)) if seat in battle.to_move() else []
            for seat, bot in enumerate(bots)
        ]
        yield orders
        battle.step(orders)


def played(battle, bot_classes, seed=1):
    for _ in turns(battle, bot_classes, seed):
        pass
    return battle

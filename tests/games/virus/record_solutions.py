"""Records a three-star solution to each shipped mission, in `solutions.jsonl`.

Run it after changing a mission or a built-in bot: python -m tests.games.virus.record_solutions
"""

import json
import sys
from contextlib import suppress
from itertools import product

from tests.games.virus.missions import DOCUMENTS, SOLUTIONS, Player, is_humane
from vwtui.errors import Refused
from vwtui.game import Briefing
from vwtui.games.virus.bots import BOTS

ADVISED_ORDERS, ADVISED_EVERY = 6, 3


def first_contact(you):
    you.send("home", "snack")
    you.strike("first", "home")
    you.strike("last", "home")


def close_ranks(you):
    you.send("rear", "front", "gate")
    you.move("gate", 2, 0)
    you.strike("last", "gate")


def mood_swings(you):
    you.turn("Stoic", "guard")
    you.turn("Busy", "farm")
    you.turn("Angry", "runner")
    you.move("runner", 0, -4)
    you.strike("lump", "farm")
    you.strike("stray", "runner")
    you.strike("raider", "guard")


def the_fortress(you):
    inner, outer = ("west", "north-east", "south-east"), ("east", "north-west", "south-west")
    you.turn("Busy", *inner)
    you.turn("Angry", *outer)
    for name in outer:
        you.move(name, round(you[name].x * 0.6, 1), round(you[name].y * 0.6, 1))
    you.strike("fort", *inner, *outer)


def the_gap(you):
    you.send("north", "ship")
    you.send("south", "ship")
    you.turn("Angry", "ship")
    you.move("ship", 1.5, 0)
    you.strike("shore", "ship")
    you.strike("brood", "shore")


def lifeline(you):
    you.supply(*(f"farm {number}" for number in range(1, 7)), "outpost")
    you.strike("gate", "outpost")


def dominoes(you):
    you.send(6, 0, 1, 2, 3, 9, 15, 22, 23, 24, 17, 18)


def ambush(you):
    you.send("west", "west slope")
    you.send("east", "east slope")
    you.send("middle", "west slope", "hilltop")
    for tick, source, cell in (
        (3, "west", "west slope"),
        (3, "east", "east slope"),
        (5, "west slope", "hilltop"),
    ):
        you.wait_for_tick(tick)
        if tick == 5:
            you.send("middle", "west slope")
        you.send(source, cell)
        you.turn("Busy", cell)
    you.wait(lambda: you["hilltop"].reaches(you["courier"]))
    you.send("west", "west slope", "hilltop")
    you.send("middle", "east slope")
    you.send("east", "east slope", "hilltop", "courier")


def bait(you):
    for scout, side in (("north scout", -1), ("south scout", 1)):
        you.turn("Angry", scout)
        you.send(scout, "knife")
        you.move(scout, side * 0.4, -side * 2.2)
    you.strike("west giant", "knife")
    you.send("west giant", "knife")
    you.strike("east giant", "knife")


def last_stand(you):
    """Just before each blow, all the viruses go to the cell that it will fall on."""
    outposts = ("north-west", "north-east", "south-west", "south-east")

    def nearest_outpost(cell):
        return min(outposts, key=lambda outpost: you[cell].distance(you[outpost]))

    for raider in range(5, 12):
        post = you.battle.supply_lines[raider]
        you.wait(lambda raider=raider, post=post: you[raider].reaches(you[post]))
        for cell in you.battle.view(0).mine:
            if cell.id >= 5 and cell.viruses > 100:
                you.send(cell.id, nearest_outpost(cell.id))
        for outpost in outposts:
            if you[outpost].id != post:
                you.send(outpost, "heart")
        if you["heart"].id != post:
            you.send("heart", post)
        you.wait_for_tick(you.battle.tick + 2)
        if you.can_take(raider, nearest := nearest_outpost(raider)):
            you.send(nearest, raider, nearest)


PLANS = {
    plan.__name__.replace("_", "-"): plan
    for plan in (
        *(first_contact, close_ranks, mood_swings, the_fortress, the_gap, lifeline),
        *(dominoes, ambush, bait, last_stand),
    )
}


def advised(bot, seed):
    """For open battles: every few ticks, pause and give the first orders that `bot` would."""

    def plan(you):
        adviser, battle = BOTS[bot](), you.battle
        adviser.join(Briefing("Red", seed, battle.briefing()))
        while not battle.outcome and battle.tick <= 2 * you.mission.par.two:
            for order in adviser.play(battle.tick, battle.view(0))[:ADVISED_ORDERS]:
                with suppress(Refused):
                    you.order(order)
            you.wait_for_tick(battle.tick + ADVISED_EVERY)

    return plan


def solve(key):
    """The first try that earns three stars, or else None."""
    searched = (
        advised(bot, seed) for seed, bot in product(range(20), ("hard", "normal", "master"))
    )
    for plan in [PLANS[key]] if key in PLANS else searched:
        you = Player(key)
        plan(you)
        if key in PLANS:
            you.wait()
        if you.stars == 3 and is_humane(you.pauses, you.battle.tick):
            return you
    return None


def main():
    lines = []
    for key in DOCUMENTS:
        you = solve(key) or sys.exit(f"{key}: found no three-star solution at a person's pace")
        orders = sum(map(len, you.pauses.values()))
        print(f"{key:<14} tick {you.battle.tick:>3}, {orders:>3} orders; {you.mission.terms(3)}")
        for tick, given in you.pauses.items():
            lines.append(json.dumps({"mission": key, "tick": tick, "orders": given}) + "\n")
    SOLUTIONS.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()

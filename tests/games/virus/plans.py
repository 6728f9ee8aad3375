"""Ways through the puzzles, as a person would put them. The search finds the battles' by itself."""

from tests.games.virus.missions import HALF


def first_flight(you):
    you.take("near", "home")
    you.take("far", "home")
    you.take("nest")
    you.take("last")


def incoming(you):
    you.wait_for_tick(1)
    you.send("north", "store", share=HALF)
    you.send("south", "store")
    you.wait_for_tick(12)
    you.turn("Angry", "north")
    you.take("island", "north")
    you.wait(lambda: you["island"].viruses >= 20)
    you.turn("Angry", "island")
    you.move("island", 3, 0)
    you.strike("north gun", "island")
    you.strike("south gun")


def fair_shares(you):
    you.send("south-east", "silo", share=HALF)
    you.send("north-west", "silo", share=HALF)
    you.send("north-east", "silo", share=HALF)
    you.send("south-west", "silo")


def hopscotch(you):
    here = "home"
    for stone in ("first", "second", "third", "fourth", "goal"):
        you.turn("Angry", here)
        if stone == "goal":
            you.move(here, 7, 3)
        you.take(stone, *[here] * (stone != "goal"))
        here = stone


def the_anvil(you):
    you.turn("Stoic", "anvil")
    you.supply("anvil", "west", "north", "south")
    you.wait_for_tick(25)
    for stone in ("first", "second", "third", "forge"):
        you.take(stone)


def night_watch(you):
    for tick, tower in (
        (1, "north-east"),
        (8, "south-west"),
        (15, "south-east"),
        (22, "north-west"),
    ):
        you.wait_for_tick(tick)
        you.send(tower, "farm")


def arms_race(you):
    you.turn("Busy", *you.mine)
    you.supply("hive", *you.mine[1:])
    you.wait_for_tick(11)
    you.supply("hive", "front")


def jackal(you):
    you.take("west", "den")
    you.take("east")
    you.wait(lambda: you["west"].viruses >= 20)
    you.turn("Busy", "west")
    you.send("east", "den")
    you.wait_for_tick(17)
    you.send("west", "den")
    you.wait_for_tick(20)
    you.send("green citadel", "east")
    you.send("blue citadel", "west")


def first_contact(you):
    you.send("snack", "home")
    you.strike("first", "home")
    you.strike("last", "home")


def close_ranks(you):
    you.relay("rear", "front", "gate")
    you.move("gate", 2, 0)
    you.strike("last", "gate")


def mood_swings(you):
    you.turn("Stoic", "guard")
    you.turn("Angry", "runner")
    you.move("runner", 0, -4)
    you.turn("Busy", "farm")
    you.strike("lump", "farm")
    you.strike("stray", "runner")
    you.strike("raider", "guard")


def the_fortress(you):
    inner, outer = ("west", "north-east", "south-east"), ("east", "north-west", "south-west")
    for name in outer:
        you.move(name, round(you[name].x * 0.6, 1), round(you[name].y * 0.6, 1))
    you.turn("Busy", *inner)
    you.strike("fort")


def the_gap(you):
    you.turn("Angry", "ship")
    you.send("ship", "north", "south")
    you.move("ship", 1.5, 0)
    you.strike("shore", "ship")
    you.strike("brood", "shore")


def lifeline(you):
    farms = [f"farm {number}" for number in range(1, 7)]
    you.supply("outpost", "farm 6")
    for number in reversed(range(5)):
        you.supply(farms[number + 1], farms[number])
    you.turn("Busy", "outpost")
    you.strike("gate", "outpost")


def dominoes(you):
    you.relay(6, 0, 1, 2, 3, 9, 15, 22, 23, 24, 17, 18)


def bait(you):
    for scout, side in (("north scout", -1), ("south scout", 1)):
        you.turn("Angry", scout)
        you.move(scout, side * 0.2, -side * 2.2)
    you.turn("Busy", "knife")
    you.strike("west giant", "knife")
    you.send("knife", "west giant")
    you.strike("east giant", "knife")


PLANS = {
    plan.__name__.replace("_", "-"): plan
    for plan in (
        *(first_flight, incoming, fair_shares, hopscotch, the_anvil, night_watch, arms_race),
        *(jackal, first_contact, close_ranks, mood_swings, the_fortress, the_gap, lifeline),
        *(dominoes, bait),
    )
}

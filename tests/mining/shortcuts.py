"""The ways to play that need no thought. A puzzle that one of them wins is thrown away."""

from collections import defaultdict
from functools import partial
from itertools import product

from tests.benchmarks.one_move import SCRIPTS
from tests.games.virus.bots.duels import seated
from tests.mining.positions import battle_of
from tests.mining.search import keeps
from vwtui.games.virus.analysis.forecast import after
from vwtui.games.virus.core import CHOOSABLE_MOODS
from vwtui.games.virus.rules.orders import Attack, Move, SetMood, Supply

SCRIPTED_BOTS = [script.bot() for script in SCRIPTS]


def step(battle, orders):
    """Plays a tick in which only Red gives orders."""
    return battle.step([orders, *[()] * (len(battle.seats) - 1)])


def is_won(battle, orders_for):
    """Plays the battle out. `orders_for` gives Red's orders for each tick."""
    while not battle.outcome:
        step(battle, orders_for(battle))
    return battle.outcome.winner == 0


def solves(battle, solution):
    return is_won(battle, lambda b: [o for t, orders in solution if t == b.tick for o in orders])


def own(battle):
    return battle.rule_set.territory(battle.core.cells, "Red")


def send_everything(target, ticks, battle):
    return [Attack(cell, target) for cell in own(battle) if battle.tick in ticks]


def plain_tries(puzzle):
    """Yields the name of each, and what gives its orders. The likeliest to win come first."""
    marked, every_tick = puzzle.marked, range(puzzle.ticks)

    send = partial(send_everything, marked)

    def walk(ticks, battle):
        goal = battle.cells[marked]
        return [Move(cell, goal.x, goal.y) for cell in own(battle)] + send(ticks, battle)

    def flee(across, up, battle):
        start = battle.cells[marked]
        return [] if battle.tick else [Move(marked, start.x + 9 * across, start.y + 9 * up)]

    def turn(mood, battle):
        turns = [SetMood(cell, mood) for cell in own(battle) if not battle.tick]
        return turns + send(every_tick, battle)

    yield "doing nothing", lambda battle: []
    yield "sending everything every tick", partial(send, every_tick)
    for mood in CHOOSABLE_MOODS:
        yield f"turning all {mood}, and sending everything every tick", partial(turn, mood)
    for tick in every_tick:
        yield f"sending everything at tick {tick}", partial(send, [tick])
    for tick in every_tick[1:]:
        yield f"sending everything from tick {tick} on", partial(send, every_tick[tick:])
    yield "walking up, and sending everything every tick", partial(walk, every_tick)
    if keeps(puzzle):
        for way in product((-1, 0, 1), repeat=2):
            yield f"walking away, by {way}", partial(flee, *way)
    else:
        for tick in every_tick[1:]:
            yield f"walking up, and sending everything at tick {tick}", partial(walk, [tick])
    yield "a supply line from every cell", lambda b: [Supply(c, marked) for c in own(b)]


def plain_win(puzzle):
    """The name of a plain try that wins, if one does."""
    battle = battle_of(puzzle)
    return next((name for name, play in plain_tries(puzzle) if is_won(after(battle), play)), None)


def is_won_by_digging_in(puzzle):
    """Whether it is enough to send everything to the cell, and turn it Stoic as soon as it can."""

    def dig_in(battle):
        turn = [SetMood(puzzle.marked, "Stoic")] * (battle.cells[puzzle.marked].mood != "Stoic")
        return send_everything(puzzle.marked, range(puzzle.ticks), battle) + turn

    return keeps(puzzle) and is_won(battle_of(puzzle), dig_in)


def scripted_win(puzzle):
    """The name of a one-move script that wins, if one does."""
    start = battle_of(puzzle)
    lines = [(start, [seated(bot, start) for bot in SCRIPTED_BOTS])]
    while lines:  # scripts that have given the same orders so far share a battle
        battle, bots = lines.pop()
        view, by_orders = battle.view(0), defaultdict(list)
        for bot in bots:
            by_orders[tuple(bot.play(battle.tick, view) if view.mine else ())].append(bot)
        for orders, alike in by_orders.items():
            step(later := after(battle), orders)
            if not later.outcome:
                lines.append((later, alike))
            elif later.outcome.winner == 0:
                return str(alike[0].script)
    return None

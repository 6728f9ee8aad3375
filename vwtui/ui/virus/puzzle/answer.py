"""A puzzle's answer, told one command at a time as the player follows it."""

from vwtui.games.virus.analysis.forecast import after
from vwtui.games.virus.analysis.puzzles import Puzzle, Step
from vwtui.games.virus.analysis.words import command_in_words
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.objective import PLAYER
from vwtui.games.virus.rules.orders import Attack, Order, Send, SetMood
from vwtui.ui.virus.drawn_orders import DrawnOrder


def next_step(puzzle: Puzzle, battle: Battle) -> tuple[str, list[DrawnOrder]]:
    """What to do now, in words and as orders for the map."""
    sent = [(each.source, each.target) for each in battle.swarms if each.departed == battle.tick]
    steps = [
        (tick, _not_yet_given(orders, battle, sent) if tick == battle.tick else orders)
        for tick, orders in puzzle.solution
    ]
    if not _is_won_by(steps, battle):
        return "The answer no longer wins from here. {play.rewind} starts again.", []
    for count, (tick, orders) in enumerate(steps, 1):
        opening = f"Answer, {count} of {len(steps)}."
        if tick > battle.tick:
            words = f"{opening} Wait until tick {tick}: {{game.pause}} runs, and stops there."
            return words, [DrawnOrder(order, "suggested", f"at {tick}") for order in orders]
        if tick == battle.tick and orders:
            words = f"{opening} Now {command_in_words(battle, orders, PLAYER)}. {_how(orders[0])}"
            return words, [DrawnOrder(order, "suggested", "now") for order in orders]
    return "Answer: there is no more to do. {game.pause} lets it run.", []


def _is_won_by(steps: list[Step], battle: Battle) -> bool:
    future = after(battle)
    while not future.outcome:
        own = [order for tick, orders in steps if tick == future.tick for order in orders]
        future.step([own, *[()] * (len(battle.seats) - 1)])
    return future.outcome.winner == 0


def _how(order: Order) -> str:
    if isinstance(order, SetMood):
        return f"Select it, and click {order.mood} ({{virus.{order.mood.lower()}}})."
    return "Pick Half ({virus.half}) before the target." if isinstance(order, Send) else ""


def _not_yet_given(orders: list[Order], battle: Battle, sent: list[tuple[int, int]]) -> list[Order]:
    """Each send that it finds is taken out of `sent`, since an answer may repeat one."""
    left = []
    for order in orders:
        if isinstance(order, Attack) and (order.cell, order.target) in sent:
            sent.remove((order.cell, order.target))
        elif not (isinstance(order, SetMood) and battle.cells[order.cell].mood == order.mood):
            left.append(order)
    return left

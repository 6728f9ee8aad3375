"""Why a command was a mistake, or a game was lost. Each sentence is read off what happened."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from vwtui.games.virus.analysis.forecast import Forecast, after
from vwtui.games.virus.analysis.words import cell_in_words
from vwtui.games.virus.bots.levels.weights import Command
from vwtui.games.virus.core import MOOD_COST, NEUTRAL
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.orders import Attack, Order, SetMood
from vwtui.games.virus.rules.view import CellView, View, is_full
from vwtui.text import counted, sentence

AFTERMATH = 12
"""A command is not blamed for a cell that is lost more ticks after it."""
MARKED_DIFFERENCE = 0.2
"""How much more often than its rival a seat must do something for that to be its habit."""
_REMEDIES = {
    "Stoic": "as Stoic it takes a third of each hit",
    "gather": "it needed more viruses",
    "rescue": "you had enough to hold it, or to take it back",
}

Kind = Literal["warned", "loss", "missed"]
"""`warned` is a loss that the map showed beforehand: the send would fail, or the cell fall."""


class Reason(NamedTuple):
    text: str
    cell: int
    """The cell that it is about."""
    kind: Kind


class Case:
    """What a seat ordered at one tick, one command of which is in question, and what followed."""

    def __init__(
        self, story: Sequence[Battle], seat: int, kept: list[Order], questioned: list[Order]
    ) -> None:
        """`story` is the game from this tick on."""
        self.battle, self.seat, self.you = story[0], seat, story[0].seats[seat]
        self._story, self._kept, self._questioned = story, kept, questioned
        self._played = after(self.battle, seat, kept + questioned)
        self._forecast = Forecast(after(self._played))

    def reason_for(self, better: Command | None) -> Reason | None:
        """Why `better`, or with None waiting, should have taken the questioned command's place."""
        orders = better.orders if better else []
        bared, wasted = self._bared(orders), self._wasted
        if better and (ignored := self._ignored(orders)):
            return ignored
        if bared:
            return bared._replace(kind=(wasted or bared).kind)
        return wasted or (self._missed(better) if better else None)

    def _name(self, cell: int) -> str:
        return cell_in_words(self.battle, cell, self.you)

    def _fall(self, cell: int) -> str | None:
        """How a cell of the seat's was lost soon after, if it was."""
        for ticks, later in enumerate(self._story[: AFTERMATH + 1]):
            if (colour := later.core.cells[cell].colour) != self.you:
                how = "it was wiped out" if colour == NEUTRAL else f"{colour} took it"
                return f"{how} {counted(ticks, 'tick')} later" if ticks else None
        return None

    def _was_to_be_ours(self, cell: int) -> bool:
        """Whether the forecast, with the orders that were played, ever gave the seat the cell."""
        return any(state.colour == self.you for state in self._forecast.states[cell])

    def _ignored(self, orders: list[Order]) -> Reason | None:
        cell = aim_of(orders[0])
        if not ((fall := self._fall(cell)) and self._forecast.changes(cell)):
            return None
        if Forecast(after(self.battle, self.seat, self._kept + orders)).changes(cell):
            return None
        coming = sum(s.viruses for s in self.battle.incoming(cell) if s.colour != self.you)
        if not coming or any(order.cell == cell for order in self._questioned):
            return None
        text = sentence(f"{self._name(cell)} had {coming} coming at it, and {fall}")
        return Reason(text, cell, "warned")

    def _bared(self, orders: list[Order]) -> Reason | None:
        still_sent = {order.cell for order in orders if isinstance(order, Attack)}
        for order in self._questioned:
            cell, left = order.cell, self._played.core.cells[order.cell].viruses
            is_poorer = left < self.battle.core.cells[cell].viruses
            if is_poorer and cell not in still_sent and (fall := self._fall(cell)):
                cause = f"Paying {MOOD_COST} for that" if isinstance(order, SetMood) else "This"
                state = f"with only {left}" if left else "empty"
                return Reason(f"{cause} left {self._name(cell)} {state}, and {fall}.", cell, "loss")
        return None

    @cached_property
    def _wasted(self) -> Reason | None:
        if not self._questioned or not isinstance(send := self._questioned[0], Attack):
            return None
        cell, tick = send.target, self.battle.tick
        sent = [
            s for s in self._played.incoming(cell) if (s.colour, s.departed) == (self.you, tick)
        ]
        ticks = max((swarm.arrives - tick for swarm in sent), default=0)
        owners = [later.core.cells[cell].colour for later in self._story[: ticks + 3]]
        if not 0 < ticks < len(owners) or self.you in owners:
            return None
        army = sum(swarm.viruses for swarm in sent)
        if (taker := owners[ticks]) not in (owners[0], NEUTRAL):
            text = f"{taker} took {self._name(cell)}, and held it against those {army}."
        else:
            lacking = self._story[ticks].cells[cell].strength + 1
            text = f"Those {army} did not take {self._name(cell)}: it needed {lacking} more."
        return Reason(text, cell, "loss" if self._was_to_be_ours(cell) else "warned")

    def _missed(self, better: Command) -> Reason | None:
        number = aim_of(better.orders[0])
        name = self._name(number)
        if better.kind in ("attack", "expand"):
            future = Forecast(after(self.battle, self.seat, self._kept + better.orders))
            taken = [state.ticks for state in future.changes(number) if state.colour == self.you]
            if not taken or self._was_to_be_ours(number):
                return None
            soon = counted(taken[0], "tick")
            text = f"You had enough to take {name} in {soon}, unless help reached it."
        elif better.kind in _REMEDIES and (fall := self._fall(number)):
            text = f"You left {name} exposed, and {fall}: {_REMEDIES[better.kind]}."
        else:
            return None
        return Reason(text, number, "missed")


def aim_of(order: Order) -> int:
    return order.target if isinstance(order, Attack) else order.cell


class Turn(NamedTuple):
    battle: Battle
    """The game as the tick began."""
    orders: list[list[Order]]
    """Each seat's orders in that tick."""


def habits_behind(turns: Sequence[Turn], seat: int) -> str:
    """What most set a seat apart from its chief rival, over the ticks in which it fell behind."""
    first, last = turns[0].battle, turns[-1].battle
    rival = max(set(range(len(last.seats))) - {seat}, key=last.holdings.__getitem__)
    they, habits = last.seats[rival], []

    def share(side: int, is_so: Callable[[CellView], bool]) -> float:
        cells = [cell for battle, _ in turns for cell in battle.view(side).mine]
        return sum(map(is_so, cells)) / max(1, len(cells))

    idle = sum(not orders[seat] and _can_expand(battle.view(seat)) for battle, orders in turns[:-1])
    if idle > max(2, len(turns) / 3):
        habits.append(f"you let {idle} ticks pass with a neutral cell there to take")
    for is_so, habit in (
        (is_full, "were full, and so not breeding,"),
        (lambda cell: cell.mood == "Happy", "were still Happy, which breeds least,"),
    ):
        if (own := share(seat, is_so)) > share(rival, is_so) + MARKED_DIFFERENCE:
            habits.append(f"your cells {habit} {own:.0%} of the time")
    acted, answered = (sum(bool(turn.orders[n]) for turn in turns[:-1]) for n in (seat, rival))
    if 2 * acted + 3 < answered:
        habits.append(f"you gave commands in {counted(acted, 'tick')}, and {they} in {answered}")
    told = ", and ".join(habits[:2]) or _ground_lost(first, last, seat, rival)
    return f"Meanwhile {told}." if told else ""


def _ground_lost(first: Battle, last: Battle, seat: int, rival: int) -> str | None:
    """Tells the first of cells, viruses and points in which the rival gained on the seat."""

    def counts(battle: Battle, side: int) -> tuple[int, int, int]:
        return battle.holdings[side].cells, battle.forces[side], battle.points[battle.seats[side]]

    def change(before: int, now: int) -> str:
        return f"stayed at {now}" if before == now else f"went from {before} to {now}"

    own, other = (zip(counts(first, n), counts(last, n), strict=True) for n in (seat, rival))
    for noun, ours, theirs in zip(("cells", "viruses", "points"), own, other, strict=True):
        if ours[1] - ours[0] < theirs[1] - theirs[0]:
            return f"your {noun} {change(*ours)}, and {last.seats[rival]}'s {change(*theirs)}"
    return None


def _can_expand(view: View) -> bool:
    """Whether one cell could take a neutral one that no swarm is bound for."""
    largest = max(view.mine, key=lambda cell: cell.viruses, default=None)
    bound = {swarm.target for swarm in view.swarms}
    return largest is not None and any(
        cell.colour == NEUTRAL and cell.id not in bound and cell.strength < largest.viruses
        for cell in view.targets(largest)
    )

"""Why a command was a mistake, or a game was lost. Each sentence is read off what happened."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from vwtui.games.virus.analysis.chance import after
from vwtui.games.virus.analysis.forecast import Forecast
from vwtui.games.virus.analysis.words import cell_in_words
from vwtui.games.virus.bots.levels.weights import Command
from vwtui.games.virus.core import MOOD_COST, NEUTRAL
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.orders import Attack, Order, SetMood
from vwtui.games.virus.rules.swarm import ANGRY_RANGE
from vwtui.text import counted, sentence

AFTERMATH = 12
"""A command is not blamed for a cell that is lost more ticks after it."""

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
        bared, wasted = self._bared(orders), self._wasted()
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
        is_foreseen = all(state.colour != self.you for state in self._forecast.states[cell])
        left = self._story[ticks].core.cells[cell].viruses
        failure = "were too few for" if is_foreseen else "came too late for"
        text = f"Those {army} {failure} {self._name(cell)}, which had {left} after they landed."
        return Reason(text, cell, "warned" if is_foreseen else "loss")

    def _missed(self, better: Command) -> Reason | None:
        number = aim_of(better.orders[0])
        name = self._name(number)
        if better.kind in ("attack", "expand"):
            future = Forecast(after(self.battle, self.seat, self._kept + better.orders))
            taken = [state.ticks for state in future.changes(number) if state.colour == self.you]
            if not taken or any(
                state.colour == self.you for state in self._forecast.states[number]
            ):
                return None
            soon = counted(taken[0], "tick")
            text = f"You had enough to take {name} in {soon}, unless its defence grew."
        elif better.kind in ("Stoic", "gather", "rescue") and (fall := self._fall(number)):
            need = "as Stoic it takes a third of each hit" * (better.kind == "Stoic")
            text = f"You left {name} exposed, and {fall}: {need or 'it needed more viruses'}."
        elif better.kind == "Angry" and (reached := self._reached_by_anger(number)):
            text = f"As Angry, {name} would have brought {counted(reached, 'more cell')} in reach."
        else:
            return None
        return Reason(text, number, "missed")

    def _reached_by_anger(self, number: int) -> int:
        cells = self.battle.core.cells
        near = (n for n, cell in enumerate(cells) if cell.distance(cells[number]) <= ANGRY_RANGE)
        return sum(not self.battle.reaches(number, other) for other in near if other != number)


def aim_of(order: Order) -> int:
    return order.target if isinstance(order, Attack) else order.cell


def habit_behind(battle: Battle, seat: int, rival: int, commands: Sequence[int]) -> str:
    """What most sets a side that has fallen behind apart from its rival. `commands` is by seat."""
    you, they = battle.seats[seat], battle.seats[rival]
    own, theirs = ([c for c in battle.cells if c.colour == team] for team in (you, they))
    happy = sum(cell.mood == "Happy" for cell in own)
    their_happy = sum(cell.mood == "Happy" for cell in theirs)
    full = sum(cell.viruses >= (cell.capacity or 0) for cell in own)
    if 3 * commands[seat] < 2 * commands[rival]:
        return (
            f"By then you had given {counted(commands[seat], 'command')}, and {they} "
            f"{commands[rival]}: take a cell as soon as you can, and pause to think."
        )
    if 2 * happy > len(own) and happy * len(theirs) > their_happy * len(own):
        return (
            f"Of your {counted(len(own), 'cell')}, {happy} still had the mood Happy; "
            "any other breeds at least twice as fast."
        )
    if 3 * full > len(own):
        return f"Of your {counted(len(own), 'cell')}, {full} had filled up and stopped breeding."
    return (
        f"By then {they} had {counted(len(theirs), 'cell')} and {battle.forces[rival]} viruses, "
        f"and you {len(own)} and {battle.forces[seat]}."
    )

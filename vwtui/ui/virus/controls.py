"""Turns a player's clicks and keys into orders. It knows no widget and no rule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from vwtui.games.virus.analysis.forecast import Threat, threats
from vwtui.games.virus.analysis.hints import Action
from vwtui.games.virus.analysis.preview import (
    Preview,
    gather,
    holds_after,
    mood_objection,
    preview_orders,
    preview_send,
)
from vwtui.games.virus.analysis.prices import Price, prices
from vwtui.games.virus.core import NEUTRAL
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.orders import Move, Order, SetMood, Supply
from vwtui.games.virus.rules.view import CellView, can_walk, cells_in_reach
from vwtui.text import counted
from vwtui.ui.keys import with_keys
from vwtui.ui.virus.drawn_orders import DrawnOrder
from vwtui.ui.widgets import board
from vwtui.ui.widgets.board import Tone, next_in, next_toward

Point = tuple[float, float]
Amount = Literal["all", "half", "enough"]
HALF = 0.5
LINE_WIDTH = 78
"""The width of the line under the map, in the smallest window."""


@dataclass(frozen=True)
class Reply(board.Reply):
    action: Action | None = None
    """What the player did, for a mission's hints."""


def refused(why: str, action: Action | None = None) -> Reply:
    return Reply(f"Refused: {why}.", "bad", action=action)


def send_in_words(send: Preview, opening: str, short_opening: str) -> str:
    """If the line is too long, the opening is shortened and the forecast is kept whole."""
    when = f"lands in {counted(send.ticks, 'tick')}, " if send.ticks else ""
    line = f"{opening} {send.viruses} from {counted(len(send.orders), 'cell')}: {when}{send.words}."
    if len(line) <= LINE_WIDTH:
        return line
    when = f"lands in {send.ticks}t, " if send.ticks else ""
    return f"{short_opening} {send.viruses}: {when}{send.words}."


def select_first() -> Reply:
    how = with_keys("(click it, or press {virus.next_cell})")
    return refused(f"select one of your cells first {how}")


NO_HELP = Reply("No help that you can spare is enough yet.", "bad")


@dataclass
class Controls:
    """An order ends the selection, unless it is refused or comes from `choose_mood`."""

    battle: Battle
    colour: str | None
    """The player's team; None for an onlooker."""
    selected: list[int] = field(default_factory=list)
    pointed: int | None = None
    """The cell under the mouse or the keyboard's cursor."""
    mode: Literal["send", "supply", "move"] = "send"
    """What picking a target will do."""
    aim: Point = (0, 0)
    """The crosshair, in `move` mode."""
    hinted: int | None = None
    """The cell that a mission's hint speaks of."""
    marked: int | None = None
    """The cell of the event that is pointed at."""
    drawn_orders: Sequence[DrawnOrder] = ()
    """Orders to draw on the map. They are not given."""
    in_puzzle: bool = False
    """A puzzle has no advice that would give it away, or mislead, and is not resigned."""
    numbered: bool = False
    """Whether each cell shows its id."""
    amount: Amount = "all"
    """How much the next send takes."""
    threats: dict[int, Threat] = field(default_factory=dict)
    _position: tuple[CellView, ...] = ()
    """The battle's cells when `threats` was forecast. It makes new ones at every change."""
    _previews: dict[object, Preview] = field(default_factory=dict)
    _prices: dict[object, dict[int, Price]] = field(default_factory=dict)
    _last_selected: int | None = None
    _defence: Callable[[], Reply] | None = None
    """What picking the selected cell itself does after Defend, in place of turning it Busy."""
    _is_cycling: bool = False
    """Whether Next target has been used since the selection changed."""
    _is_left_over: bool = False
    """Whether the selection is left from a mood. Picking an own cell then selects that one."""

    @property
    def share(self) -> float:
        """The most of each cell that the next send may take."""
        return HALF if self.amount == "half" else 1

    @property
    def mine(self) -> list[int]:
        """The player's cells from left to right, as Tab visits them."""
        own = (cell for cell in self.battle.cells if cell.colour == self.colour)
        return [cell.id for cell in sorted(own, key=lambda cell: (cell.x, cell.y))]

    @property
    def inspected(self) -> list[int]:
        """The selection, or failing that the cell pointed at."""
        return self.selected or ([] if self.pointed is None else [self.pointed])

    @property
    def falling(self) -> list[int]:
        """The player's cells that will or may be lost: any to keep, and then the soonest."""
        kept = self.battle.objective.keep if self.battle.objective else ()
        found = [cell for cell, threat in self.threats.items() if threat.fall and self.owns(cell)]
        return sorted(found, key=lambda cell: cell not in kept)

    @property
    def territory(self) -> list[int]:
        """The player's cells that lend their range to the whole team, if the rules have any."""
        return self.battle.rule_set.territory(self.battle.cells, self.colour or "")

    def in_reach(self) -> set[int] | None:
        """The cells that the selection, or else the territory, reaches. None with neither."""
        cells, sources = self.battle.cells, self.selected or self.territory
        if not sources and self.colour is None:
            sources = [n for n in self.inspected if cells[n].colour != NEUTRAL]
        return cells_in_reach(cells, [cells[n] for n in sources]) if sources else None

    @property
    def stranded(self) -> bool:
        """Whether the player's territory reaches no cell but its own."""
        return bool(self.territory) and self.in_reach() == set(self.mine)

    @property
    def has_walker(self) -> bool:
        return any(can_walk(self.battle.cells[cell]) for cell in self.selected or self.mine)

    @property
    def remedy(self) -> str:
        """How to reach further. A puzzle tells none, since it would mislead or give it away."""
        if self.in_puzzle:
            return ""
        if self.has_walker:
            walk = with_keys("Walk closer ({virus.move})", "Walk closer")
            return f"{walk}, or turn Angry"
        return "Turn Angry: Busy cannot walk"

    def with_remedy(self, objection: str, target: int | None) -> str:
        must_cross = self.stranded and self.remedy and not self.owns(target)
        return f"{objection}. {self.remedy}" if must_cross else objection

    def owns(self, cell: int | None) -> bool:
        return cell is not None and self.battle.cells[cell].colour == self.colour

    def is_target(self, cell: int) -> bool:
        """Whether the map shows what it takes, and not what it holds."""
        colour = self.battle.cells[cell].colour
        return colour == NEUTRAL or self.colour not in (None, colour)

    def catch_up(self, battle: Battle) -> None:
        self.battle = battle
        if self._position is not battle.cells:
            others = [cell.id for cell in self._position if cell.colour != self.colour]
            if self.selected and self.owns(self.pointed) and self.pointed in others:
                self.pointed = None  # an attack that is being aimed must not become a reinforcement
            self._position, self.threats = battle.cells, threats(battle)
            self._previews, self._prices = {}, {}
        self.selected = [cell for cell in self.selected if self.owns(cell)]
        if not self.selected:
            self.mode = "send"

    def select(self, cells: list[int]) -> Reply:
        self.selected, self.mode = [cell for cell in cells if self.owns(cell)], "send"
        self._defence, self._is_cycling, self._is_left_over = None, False, False
        if self.selected:
            self._last_selected = self.selected[-1]
        return Reply(action="select")

    def select_next(self, step: int) -> Reply:
        cells = self.mine if self.colour else [cell.id for cell in self.battle.cells]
        if not cells:
            return Reply()
        last = self.selected[-1] if self.selected else self.pointed
        if not self.selected and self.owns(last) and last != self._last_selected:
            step = 0  # after a send, Tab selects the cell that received it
        self.pointed = next_in(cells, last, step)
        return self.select([self.pointed])

    def toggle(self, cell: int | None) -> Reply:
        if cell is None or not self.owns(cell):
            return refused("only your own cells can be selected")
        others = [other for other in self.selected if other != cell]
        return self.select(others if cell in self.selected else [*others, cell])

    def preview(self, target: int | None) -> Preview | None:
        sources = [cell for cell in self.selected if cell != target]
        if target is None or not sources or (self._is_left_over and self.owns(target)):
            return None
        send = (*sources, target, self.amount)
        if send not in self._previews or self._position is not self.battle.cells:
            preview = preview_send(self.battle, sources, target, self.share)
            if preview.orders and self.amount == "enough":
                preview = self._just_enough(sources, target, preview.viruses)
            self._previews[send] = preview
        return self._previews[send]

    def _just_enough(self, sources: list[int], target: int, at_hand: int) -> Preview:
        if (price := prices(self.battle, sources, [target]).get(target)) is None:
            return Preview((), "no number is sure to be enough")
        if price.orders:
            return preview_orders(self.battle, price.orders)
        if price.viruses:
            return Preview((), f"it takes {price.viruses}, and the selection has {at_hand}")
        return Preview((), "it needs no help" if self.owns(target) else "enough are on their way")

    def prices(self) -> dict[int, Price]:
        """What the selection must send to take each cell that it reaches."""
        key = (*self.selected, self.share)
        if self.selected and key not in self._prices:
            targets = [cell for cell in self.in_reach() or () if not self.owns(cell)]
            self._prices[key] = prices(self.battle, self.selected, targets, self.share)
        return self._prices.get(key, {})

    def pick(self, cell: int | None, point: Point) -> Reply:
        """A click, or Enter, on a cell or on the ground at `point`."""
        if not self.selected:
            if cell is None or self.colour is None:
                return Reply()
            if self.owns(cell):
                return self.select([cell])
            if self.territory:
                return self._gather_for(cell)
            words = f"That cell is not yours: you are {self.colour}."
            return Reply(words, "bad", action="not-yours")
        if self.mode == "supply":
            return self.supply(cell)
        if cell is None or self.mode == "move":
            return self._move(point)
        preview = self.preview(cell)
        if self._is_left_over and self.owns(cell):
            return self.select([cell])
        if preview is None:
            return self._defence() if self._defence else self.set_mood("Busy")
        if not preview.orders:
            why = self.with_remedy(preview.words, cell)
            return refused(why, None if self.reaches(cell) else "out-of-range")
        words = send_in_words(preview, "Sent", "Sent")
        tone: Tone = "good" if preview.good else "plain"
        return self._give(words, *preview.orders, tone=tone, action=self._kind_of(preview, cell))

    def _kind_of(self, send: Preview, target: int) -> Action:
        if send.saves:
            return "defend"
        if not send.good:
            return "short"
        return "half" if self.amount == "half" else "reinforce" if self.owns(target) else "capture"

    def send_half(self, target: int | None) -> Reply | None:
        """Returns None if there is no such send to make."""
        if self.mode != "send" or not self.battle.rule_set.splits_sends or not self.preview(target):
            return None
        before, self.amount = self.amount, "half"
        reply = self.pick(target, self.aim)
        self.amount = "all" if reply.orders else before
        return reply

    def toggle_amount(self, amount: Amount) -> Reply:
        if not self.battle.rule_set.splits_sends:
            return refused(f"in {self.battle.rule_set.name} rules a cell sends all that it has")
        self.amount = "all" if self.amount == amount else amount
        return Reply()

    def _gather_for(self, target: int) -> Reply:
        """Select the nearest cells that can take it, so that a second pick sends them."""
        if cells := gather(self.battle, self.mine, target, self.share):
            return self.select(cells)
        if not self.battle.reaches(self.mine[0], target):
            why = self.with_remedy("out of range of all your cells", target)
            return refused(why, "out-of-range")
        words = f"That cell is not yours, and {self.colour} has too few to spare for it yet."
        return Reply(words, "bad", action="not-yours")

    def defend(self, cell: int | None = None) -> Reply:
        """Point at a cell that will fall, the next if none is given, and select its help."""
        if self.in_puzzle:
            return Reply("In a puzzle, the defense is yours to find.")
        if not (falling := self.falling):
            return Reply("No cell of yours is about to fall.")
        if cell is None:
            cell = next_in(falling, self.pointed if self.selected else None, 1)
        battle, self.pointed = self.battle, cell
        if holds_after(battle, Supply(cell, None)):
            return self._offer(cell, "Without its supply line it holds", self.cut_lines)
        # Where half is enough, the rest is left for the next cell that will fall.
        others = set(falling) - {cell}
        may_halve = battle.rule_set.splits_sends and (self.share < 1 or others)
        halves = gather(battle, self.mine, cell, HALF) if may_halve else []
        is_wanted = self.share < 1 or others - {*halves}
        if halves and is_wanted and preview_send(battle, halves, cell, HALF).saves:
            self.amount = "half"
            return self.select(halves)
        helpers = gather(battle, self.mine, cell)
        if self.amount == "half":
            self.amount = "all"
        in_time = helpers and preview_send(battle, helpers, cell).saves
        if not in_time and holds_after(battle, SetMood(cell, "Stoic")):
            words = "No help can be in time, but as Stoic it holds"
            return self._offer(cell, words, lambda: self.set_mood("Stoic"))
        if helpers:
            return self.select(helpers)
        self.select([cell])
        self._defence = lambda: NO_HELP
        return NO_HELP

    def _offer(self, cell: int, words: str, defence: Callable[[], Reply]) -> Reply:
        self.select([cell])
        self._defence = defence
        return Reply(with_keys(f"{words}: click it, or {{virus.send}}."), "good")

    def reaches(self, target: int) -> bool:
        return any(self.battle.reaches(cell, target) for cell in self.selected)

    def mood_objection(self, mood: str) -> str | None:
        """Why none of the selected cells can take the mood."""
        objections = [mood_objection(self.battle, cell, mood) for cell in self.selected]
        if not objections:
            return "select a cell"
        return objections[0] if all(objections) else None

    def set_mood(self, mood: str) -> Reply:
        if not self.selected:
            return select_first()
        if objection := self.mood_objection(mood):
            poor = any(self.battle.cells[cell].mood != mood for cell in self.selected)
            words = f"Cannot turn {mood}: {objection}."
            return Reply(words, "bad", action="too-few" if poor else None)
        able = [cell for cell in self.selected if not mood_objection(self.battle, cell, mood)]
        words = f"{counted(len(able), 'cell')} turned {mood}."
        return self._give(words, *(SetMood(cell, mood) for cell in able), action="mood")

    def choose_mood(self, mood: str) -> Reply:
        """A mood's key or button keeps the selection, to attack or to walk with."""
        selected, reply = self.selected, self.set_mood(mood)
        if reply.orders:
            self.selected, self._is_left_over = selected, True
        return reply

    def begin_move(self) -> Reply:
        if not self.selected:
            return select_first()
        self.mode, self.aim = "move", self._middle()
        return Reply()

    def _middle(self) -> Point:
        cells = [self.battle.cells[cell] for cell in self.selected]
        return sum(c.x for c in cells) / len(cells), sum(c.y for c in cells) / len(cells)

    def _move(self, point: Point) -> Reply:
        """A group keeps its formation."""
        (x, y), cells = self._middle(), [self.battle.cells[cell] for cell in self.selected]
        orders = [
            Move(cell.id, round(point[0] + cell.x - x, 2), round(point[1] + cell.y - y, 2))
            for cell in cells
            if can_walk(cell)
        ]
        if not orders:
            why = f"a {cells[0].mood} cell cannot move; make it Angry or Stoic first"
            return refused(why, "rooted")
        return self._give(f"{counted(len(orders), 'cell')} on the move.", *orders, action="move")

    def begin_supply(self) -> Reply:
        if not self.selected:
            return select_first()
        self.mode, self.amount = "supply", "all"
        return Reply()

    def supply(self, target: int | None) -> Reply:
        if target is None:
            return refused("a supply line must end at a cell")
        lines = [Supply(cell, target) for cell in self.selected]
        refusals = [self.battle.refusal(str(self.colour), line) for line in lines]
        laid = [line for line, refusal in zip(lines, refusals, strict=True) if refusal is None]
        if not laid:
            return refused(str(refusals[0]), None if self.reaches(target) else "out-of-range")
        stop = with_keys("Right-click a sender to stop it.", "To stop it, tap a sender and Cut.")
        words = f"{counted(len(laid), 'supply line')} laid. {stop}"
        return self._give(words, *laid, action="supply")

    def cut_lines(self) -> Reply:
        """Cancel the supply lines of the selected cells, or else of the cell pointed at."""
        senders = self.inspected
        lines = [cell for cell in self.battle.supply_lines if cell in senders and self.owns(cell)]
        if not lines:
            return refused("no supply line of yours starts there")
        words = f"{counted(len(lines), 'supply line')} cancelled."
        return self._give(words, *(Supply(cell, None) for cell in lines))

    def cancel(self) -> Reply | None:
        """Cancel the selection, or else the pointed cell's line. Returns None with neither."""
        if self.selected or self.amount != "all":
            self.amount = "all"
            return self.select([])
        reply = self.cut_lines()
        return reply if reply.orders else None

    def _give(
        self, words: str, *orders: Order, tone: Tone = "good", action: Action | None = None
    ) -> Reply:
        self.select([])
        self.amount = "all"
        return Reply(words, tone, orders, action)

    def point_toward(self, across: float, up: float) -> None:
        if self.pointed is None:
            self.pointed = (self.selected or self.mine or [0])[0]
            if not self.selected:
                return
        places = {cell.id: (cell.x, cell.y) for cell in self.battle.cells}
        self.pointed = next_toward(places, self.pointed, across, up)

    def point_at_next_target(self, step: int) -> Reply:
        """Cycle through the cells in reach.

        The first step is always to a cell to attack. Only further ones lead on to the player's own.
        """
        reach = self.in_reach() if self.colour else None
        targets = sorted(range(len(self.battle.cells)) if reach is None else reach)
        own = [cell for cell in targets if self.owns(cell) and cell not in self.selected]
        targets = [cell for cell in targets if not self.owns(cell)]
        if self._is_cycling and self.battle.rule_set.reinforces:
            targets += own
        self._is_cycling = bool(self.selected)
        if not targets:
            self.pointed = None  # or a send that follows would go to whatever was pointed at
            remedy = self.remedy and f" {self.remedy}."
            return Reply(f"No target is in range.{remedy}", "bad", action="out-of-range")
        self.pointed = next_in(targets, self.pointed, step)
        return Reply()

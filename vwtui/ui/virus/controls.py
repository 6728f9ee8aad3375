"""Turns a player's clicks and keys into orders. It knows no widget and no rule."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from vwtui.games.virus.battle import Battle
from vwtui.games.virus.core import MOODS
from vwtui.games.virus.hints import Deed
from vwtui.games.virus.orders import Move, Order, SetMood, Supply
from vwtui.games.virus.preview import Preview, mood_objection, preview_send
from vwtui.text import counted
from vwtui.ui.widgets.board import Tone
from vwtui.ui.widgets.cursor import next_toward

Point = tuple[float, float]


class Reply(NamedTuple):
    """What came of a click or a key."""

    words: str = ""
    tone: Tone = "plain"
    orders: tuple[Order, ...] = ()
    deed: Deed | None = None
    """What a mission's hints may answer to."""


def refused(why: str, deed: Deed | None = None) -> Reply:
    return Reply(f"Refused: {why}.", "bad", deed=deed)


SELECT_FIRST = refused("select one of your cells first (click it, or press Tab)")


@dataclass
class Controls:
    """An order that is given ends the selection; one that is refused keeps it."""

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
    _last_selected: int | None = None

    @property
    def mine(self) -> list[int]:
        """Left to right, as Tab visits them."""
        own = (cell for cell in self.battle.cells if cell.colour == self.colour)
        return [cell.id for cell in sorted(own, key=lambda cell: (cell.x, cell.y))]

    @property
    def studied(self) -> list[int]:
        """The selection, or failing that the cell pointed at."""
        return self.selected or ([] if self.pointed is None else [self.pointed])

    def owns(self, cell: int | None) -> bool:
        return cell is not None and self.battle.cells[cell].colour == self.colour

    def drop_lost_cells(self) -> None:
        self.selected = [cell for cell in self.selected if self.owns(cell)]
        if not self.selected:
            self.mode = "send"

    def select(self, cells: list[int]) -> Reply:
        self.selected, self.mode = [cell for cell in cells if self.owns(cell)], "send"
        if self.selected:
            self._last_selected = self.selected[-1]
        return Reply(deed="select")

    def select_next(self, step: int) -> Reply:
        cells = self.mine if self.colour else [cell.id for cell in self.battle.cells]
        if cells:
            last = self.selected[-1] if self.selected else self.pointed
            if not self.selected and self.owns(last) and last != self._last_selected:
                step = 0  # the cell that the viruses went to is the one to go on with
            place = cells.index(last) + step if last in cells else min(step, 0)
            self.pointed = cells[place % len(cells)]
            return self.select([self.pointed])
        return Reply()

    def toggle(self, cell: int | None) -> Reply:
        if cell is None or not self.owns(cell):
            return refused("only your own cells can be selected")
        others = [other for other in self.selected if other != cell]
        return self.select(others if cell in self.selected else [*others, cell])

    def preview(self, target: int | None) -> Preview | None:
        sources = [cell for cell in self.selected if cell != target]
        if target is None or not sources:
            return None
        return preview_send(self.battle, sources, target)

    def pick(self, cell: int | None, point: Point) -> Reply:
        """A click, or Enter, on a cell or on the ground at `point`."""
        if not self.selected:
            if cell is None or self.colour is None:
                return Reply()
            if not self.owns(cell):
                words = f"That cell is not yours: you are {self.colour}."
                return Reply(words, "bad", deed="not-yours")
            return self.select([cell])
        if self.mode == "supply":
            return self.supply(cell)
        if cell is None or self.mode == "move":
            return self._move(point)
        preview = self.preview(cell)
        if preview is None:
            return self.set_mood("Busy")
        if not preview.orders:
            return refused(preview.words, None if self._reaches(cell) else "out-of-range")
        sent = sum(self.battle.cells[order.cell].viruses for order in preview.orders)
        words = f"Sent {sent} from {counted(len(preview.orders), 'cell')}: {preview.words}."
        if not preview.good:
            return self._give(words, *preview.orders, tone="plain", deed="short")
        return self._give(
            words, *preview.orders, deed="reinforce" if self.owns(cell) else "capture"
        )

    def _reaches(self, target: int) -> bool:
        cells = self.battle.cells
        return any(cells[cell].reaches(cells[target]) for cell in self.selected)

    def mood_objection(self, mood: str) -> str | None:
        """Why none of the selected cells can take the mood."""
        objections = [mood_objection(self.battle, cell, mood) for cell in self.selected]
        if not objections:
            return "select a cell"
        return objections[0] if all(objections) else None

    def set_mood(self, mood: str) -> Reply:
        if not self.selected:
            return SELECT_FIRST
        if objection := self.mood_objection(mood):
            poor = any(self.battle.cells[cell].mood != mood for cell in self.selected)
            return Reply(
                f"Cannot turn {mood}: {objection}.", "bad", (), "too-few" if poor else None
            )
        able = [cell for cell in self.selected if not mood_objection(self.battle, cell, mood)]
        words = f"{counted(len(able), 'cell')} turned {mood}."
        return self._give(words, *(SetMood(cell, mood) for cell in able), deed="mood")

    def begin_move(self) -> Reply:
        if not self.selected:
            return SELECT_FIRST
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
            if MOODS[cell.mood].speed
        ]
        if not orders:
            return refused("a Busy cell cannot move; make it Angry or Stoic first", "rooted")
        return self._give(f"{counted(len(orders), 'cell')} on the move.", *orders, deed="move")

    def begin_supply(self) -> Reply:
        if not self.selected:
            return SELECT_FIRST
        self.mode = "supply"
        return Reply()

    def supply(self, target: int | None) -> Reply:
        if target is None:
            return refused("a supply line must end at a cell")
        lines = [Supply(cell, target) for cell in self.selected]
        refusals = [self.battle.refusal(str(self.colour), line) for line in lines]
        laid = [line for line, refusal in zip(lines, refusals, strict=True) if refusal is None]
        if not laid:
            return refused(str(refusals[0]), None if self._reaches(target) else "out-of-range")
        words = f"{counted(len(laid), 'supply line')} laid. Right-click a sender to stop it."
        return self._give(words, *laid, deed="supply")

    def cut_lines(self) -> Reply:
        """Those that leave the selected cells, or else the cell pointed at."""
        senders = self.studied
        lines = [cell for cell in self.battle.supply_lines if cell in senders and self.owns(cell)]
        if not lines:
            return refused("no supply line of yours starts there")
        words = f"{counted(len(lines), 'supply line')} cancelled."
        return self._give(words, *(Supply(cell, None) for cell in lines))

    def cancel(self) -> Reply | None:
        """The selection if there is one, else the line from the cell pointed at, else None."""
        if self.selected:
            return self.select([])
        reply = self.cut_lines()
        return reply if reply.orders else None

    def _give(
        self, words: str, *orders: Order, tone: Tone = "good", deed: Deed | None = None
    ) -> Reply:
        self.select([])
        return Reply(words, tone, orders, deed)

    def point_toward(self, across: int, up: int) -> None:
        if self.pointed is None:
            self.pointed = (self.selected or self.mine or [0])[0]
            if not self.selected:
                return
        places = {cell.id: (cell.x, cell.y) for cell in self.battle.cells}
        self.pointed = next_toward(places, self.pointed, across, up)

    def point_at_next_target(self, step: int) -> Reply:
        """Go round the cells in range of the selection; it reaches even those in a heap."""
        cells = self.battle.cells
        sources = [cells[cell] for cell in self.selected]
        targets = [c.id for c in cells if not sources or any(s.reaches(c) for s in sources)]
        targets.sort(key=self.owns)
        if not targets:
            words = "Nothing is in range: press g, or click the ground, to move."
            return Reply(words, "bad", deed="out-of-range")
        place = targets.index(self.pointed) + step if self.pointed in targets else min(step, 0)
        self.pointed = targets[place % len(targets)]
        return Reply()

    def advice(self) -> str:
        """What the player can do next."""
        if self.colour is None:
            return "Point at a cell, or use the arrow keys, to inspect it."
        if self.battle.outcome:
            return "The game is over. Space shows the result, r rewinds, m goes to the menu."
        if self.mode == "move":
            return "Arrows aim, Enter moves there, Esc cancels."
        if self.mode == "supply":
            return "Supply line: click a cell in range, or arrows and Enter. Esc cancels."
        if self.selected:
            return "Click a target or the ground · arrows+Enter send · g move · l line · Esc"
        if self.battle.tick == 0:
            return f"You are {self.colour}. Click your cell or press Tab. Space starts and pauses."
        return f"Select a {self.colour} cell: click it, Tab, drag a box, or a for all."

"""The Virus Wars core. Its names, camelCase included, are public and fixed."""

import random
from typing import NamedTuple, Self

from vwtui.arithmetic import hypot

TEAMS = ("Red", "Blue", "Green", "Yellow")
NEUTRAL = "None"
NO_VICTOR = "None yet..."
MOOD_COST = 20
DEFAULT_RANGE = 3.0
PICK_RADIUS = 1.0


class Mood(NamedTuple):
    growth: int
    speed: float
    max_defense: int


MOODS = {
    "Happy": Mood(growth=3, speed=0.1, max_defense=10),
    "Busy": Mood(growth=8, speed=0.0, max_defense=5),
    "Angry": Mood(growth=6, speed=0.2, max_defense=5),
    "Stoic": Mood(growth=6, speed=0.05, max_defense=30),
}
CHOOSABLE_MOODS = ("Busy", "Angry", "Stoic")
_GROWTH = {name: mood.growth for name, mood in MOODS.items()}


class OutOfRange(Exception):
    """The target is farther away than the attacker's range."""


class VirusesInsufficient(Exception):
    """The cell cannot pay for a change of mood."""


class Position:
    """A point that moves toward its destination, (`dx`, `dy`).

    >>> point = Position(1, 3, speed=2)
    >>> point.tick()
    >>> point.x, point.y
    (0, 1)
    """

    def __init__(self, x: float, y: float, speed: float) -> None:
        if not speed >= 0:
            raise ValueError(f"speed cannot be negative, got {speed}")
        self.x = x
        self.y = y
        self.speed = speed
        self.dx: float = 0
        self.dy: float = 0

    def moveTo(self, x: float, y: float) -> None:
        self.dx = x
        self.dy = y

    def tick(self) -> None:
        """One second: each axis moves by `speed` on its own."""
        self.x = _approach(self.x, self.dx, self.speed)
        self.y = _approach(self.y, self.dy, self.speed)

    def distance(self, other: "Position") -> float:
        return hypot(self.x - other.x, self.y - other.y)

    def __repr__(self) -> str:
        return f"Position({self.x}, {self.y}, {self.speed})"


def _approach(value: float, goal: float, step: float) -> float:
    if abs(goal - value) <= step:
        return goal
    return value + step if goal > value else value - step


class Cell(Position):
    """A population of viruses with a colour, a mood and a defense.

    >>> red, neutral = Cell(0, 0, "Red", 3), Cell(3, 0, "None", 3)
    >>> red.viruses = 22
    >>> red.attack(neutral)
    >>> neutral.colour, neutral.viruses, red.viruses
    ('Red', 12, 0)
    """

    size: float = 1
    """Only the swarm rules have cells of other sizes."""

    def __init__(self, x: float, y: float, colour: str, attackRange: float) -> None:
        happy = MOODS["Happy"]
        super().__init__(x, y, happy.speed)
        self.colour = colour
        self.attackRange = attackRange
        self.mood = "Happy"
        self.defense = happy.max_defense
        self.maxDefense = happy.max_defense
        self.viruses = 0 if colour == NEUTRAL else 5

    def tick(self) -> None:
        self.viruses += _GROWTH[self.mood]
        if self.defense != self.maxDefense:
            self.defense += 1 if self.defense < self.maxDefense else -1
        if self.x != self.dx or self.y != self.dy:
            super().tick()

    def changeMood(self, newMood: str) -> None:
        if newMood not in CHOOSABLE_MOODS:
            raise ValueError(f"a cell can turn Busy, Angry or Stoic, not {newMood!r}")
        if self.viruses < MOOD_COST:
            raise VirusesInsufficient(f"needs {MOOD_COST} viruses, has {self.viruses}")
        self.viruses -= MOOD_COST
        self.set_mood(newMood)

    def set_mood(self, mood: str) -> None:
        """Take a mood for free, as a map does when it places the cell."""
        self.mood = mood
        _, self.speed, self.maxDefense = MOODS[mood]

    def attack(self, other: "Cell") -> None:
        """Throw the whole population at `other`: at its defense first, then at its viruses."""
        other.take_strike(self.colour, self._launch(other))

    def take_strike(self, attacker: str, base: int) -> str:
        """Returns `capture`, `wipe` if a team's cell is left neutral, or else `attack`."""
        if self.defense > base:
            self.defense -= base
            return "attack"
        actual, victim = base - self.defense, self.colour
        self.defense = 0
        if actual > self.viruses:
            self.colour = attacker
        elif actual == self.viruses:
            self.colour = NEUTRAL
        self.viruses = abs(self.viruses - actual)
        if self.colour == victim:
            return "attack"
        return "wipe" if self.colour == NEUTRAL else "capture"

    def reinforce(self, other: "Cell") -> None:
        """Move the whole population over to `other`, as the standard rules allow."""
        arriving = self._launch(other)
        other.viruses += arriving

    def reaches(self, other: Position) -> bool:
        return self.distance(other) <= self.attackRange

    def _launch(self, other: "Cell") -> int:
        if other is self:
            raise ValueError("a cell cannot attack itself")
        if not self.reaches(other):
            raise OutOfRange(f"{self.distance(other):.2f} away, range {self.attackRange:g}")
        base, self.viruses = self.viruses, 0
        return base

    def copy(self) -> Self:
        # Spelt out because look-ahead copies cells by the million, and this is the fastest way.
        twin = object.__new__(type(self))
        twin.x = self.x
        twin.y = self.y
        twin.speed = self.speed
        twin.dx = self.dx
        twin.dy = self.dy
        twin.colour = self.colour
        twin.attackRange = self.attackRange
        twin.mood = self.mood
        twin.defense = self.defense
        twin.maxDefense = self.maxDefense
        twin.viruses = self.viruses
        return twin

    def __eq__(self, other: object) -> bool:
        """Colour is left out, so two distinct cells can be equal: tell them apart with `is`."""
        return isinstance(other, Cell) and self._compared() == other._compared()

    def _compared(self) -> tuple[float, float, int, int, str]:
        return self.x, self.y, self.viruses, self.defense, self.mood

    def __repr__(self) -> str:
        return f"<{self.colour} {self.mood} cell at ({self.x:g}, {self.y:g}): {self.viruses}>"


class VirusGame:
    """`n` cells at random in a square: one Red, one Blue and the rest neutral."""

    def __init__(self, n: int, seed: int | None = None) -> None:
        if n < 2:
            raise ValueError(f"a game needs at least 2 cells, got {n}")
        rng = random.Random(seed)
        self.cells = [
            Cell(rng.uniform(-10, 10), rng.uniform(-10, 10), colour, DEFAULT_RANGE)
            for colour in ["Red", "Blue", *[NEUTRAL] * (n - 2)]
        ]

    @classmethod
    def of(cls, cells: list[Cell]) -> Self:
        """A game on these very cells."""
        game = object.__new__(cls)
        game.cells = cells
        return game

    def copy(self) -> Self:
        return self.of([cell.copy() for cell in self.cells])

    def tick(self) -> None:
        for cell in self.cells:
            cell.tick()

    def checkVictory(self) -> str:
        colours = {cell.colour for cell in self.cells}
        return colours.pop() if len(colours) == 1 else NO_VICTOR

    def action(self, first: Position, second: Position) -> None:
        """Two clicks: attack another cell, turn the same cell Busy, or move to empty ground."""
        cell, target = self._pick(first), self._pick(second)
        if cell is None:
            return
        try:
            if target is None:
                cell.moveTo(second.x, second.y)
            elif target is cell:
                cell.changeMood("Busy")
            else:
                cell.attack(target)
        except (OutOfRange, VirusesInsufficient):
            pass

    def _pick(self, point: Position) -> Cell | None:
        return next((cell for cell in self.cells if cell.distance(point) <= PICK_RADIUS), None)

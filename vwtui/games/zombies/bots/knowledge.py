"""What a team has worked out from all that its players saw: who shoots, and where bullets lie."""

import math
from typing import NamedTuple

import numpy as np

from vwtui import checks
from vwtui.errors import UserError
from vwtui.game import Json
from vwtui.games.zombies.grid import BODY, EMPTY, FIRST_TEAM, ZOMBIE, gaps_of, squares_of
from vwtui.games.zombies.pieces import SHOOT_RANGE, STARTING_BULLETS, VISION_RANGE
from vwtui.games.zombies.torus import cells_within, offsets, reach, torus
from vwtui.games.zombies.view import Sight, View

# What is known of a body on a square.
UNKNOWN, FRESH, STRIPPED = range(3)

_DISTANCE = [reach(*offset) for offset in offsets(VISION_RANGE)]
_CLOSE = cells_within(2)

# Log-odds that a team shoots us on sight: before any evidence, at the least, and at the most.
# Some teams shoot only when it suits them, so none is ever quite trusted.
PRIOR, LEAST, PROVEN, MOST = -0.5, -2.8, 2.0, 6.0
# A rival who held its fire is peaceful or has no bullets, and for a while counts for less.
_CALM, _CALM_TURNS = 0.25, 8


class _Evidence(NamedTuple):
    aim: float
    """The chance that a hostile rival with one of us in range picks that target."""
    held_fire: float
    """How much less likely a hostile team is than a peaceful one to let one of us be."""


# In the opening everyone has bullets, but there are also many other targets.
_OPENING, _LATER = _Evidence(0.35, 0.12), _Evidence(0.8, 0.6)
_STOOD_STILL = 1.5


class Rival(NamedTuple):
    number: int
    name: str
    square: int


class Exposure(NamedTuple):
    """One of our players, and the rivals that could have shot it on the turn just played."""

    player: int
    square: int
    beset: bool
    """Whether a zombie was close enough to explain its death."""
    rivals: list[int]


class Knowledge:
    """Infers who shoots: a rival that moved did not fire, and a death has only a few suspects."""

    def __init__(self, size: int) -> None:
        self.torus = torus(size)
        self.bodies = np.zeros(size * size, np.uint8)
        self.rivals: dict[int, Rival] = {}
        self.in_sight: list[list[tuple[int, Rival]]] = []
        """For each of our players, the rivals that it sees and their cells."""
        self._hostility: dict[str, float] = {}
        """The log-odds that each team shoots us on sight."""
        self._held_fire: dict[int, int] = {}
        """When each rival last had one of us in range and let it be."""
        self._exposures: list[Exposure] = []

    def hostility(self, name: str) -> float:
        return 1 / (1 + math.exp(-self._hostility.get(name, PRIOR)))

    def threat(self, rival: Rival) -> float:
        """The chance that this rival both would shoot us and can."""
        return self.hostility(rival.name) * (_CALM if rival.number in self._held_fire else 1)

    def update(self, view: View, sight: Sight) -> None:
        before, self.rivals = self.rivals, {}
        players = view.numbers
        self.in_sight = [[] for _ in players]
        living = sight.kinds >= FIRST_TEAM
        rows, cells = (living & (sight.kinds != view.kind)).nonzero()
        for row, cell in zip(rows.tolist(), cells.tolist(), strict=True):
            name = view.names[sight.kinds.item(row, cell)]
            rival = Rival(sight.numbers.item(row, cell), name, sight.squares.item(row, cell))
            self.rivals[rival.number] = rival
            self.in_sight[row].append((cell, rival))
        self._track_bodies(view, sight, before)
        self._weigh_evidence(view, sight, before)
        self._exposures = []
        for row, seen in enumerate(self.in_sight):
            if near := [rival.number for cell, rival in seen if _DISTANCE[cell] <= SHOOT_RANGE]:
                beset = bool((sight.kinds[row, _CLOSE] == ZOMBIE).any())
                self._exposures.append(Exposure(players[row], view.squares[row], beset, near))

    def _track_bodies(self, view: View, sight: Sight, before: dict[int, Rival]) -> None:
        # Whatever dies on an empty square out of our sight is unknown; a zombie carries nothing.
        self.bodies[sight.squares[sight.kinds == EMPTY]] = UNKNOWN
        self.bodies[sight.squares[sight.kinds == ZOMBIE]] = STRIPPED
        fallen = [rival.square for rival in before.values() if rival.number not in self.rivals]
        self.bodies[fallen + [exposure.square for exposure in self._exposures]] = FRESH
        living = view.squares + [rival.square for rival in self.rivals.values()]
        self.bodies[self.torus.steps[living]] = STRIPPED
        self.bodies[living] = UNKNOWN

    def _weigh_evidence(self, view: View, sight: Sight, before: dict[int, Rival]) -> None:
        clock, ours = view.clock, set(view.numbers)
        opening = clock <= STARTING_BULLETS
        evidence = _OPENING if opening else _LATER
        moved = {n for n, rival in self.rivals.items() if before.get(n, rival) != rival}
        innocent: set[int] = set()
        standing: set[int] = set()
        for player, square, beset, rivals in self._exposures:
            suspects = [before[number] for number in rivals if number not in moved]
            innocent.update(moved.intersection(rivals))
            if player in ours and opening:
                standing.update(suspect.number for suspect in suspects)
            elif player in ours:
                innocent.update(rivals)
            else:
                remains = sight.kinds[sight.squares == square]
                was_shot = bool((remains == BODY).any())
                if was_shot or not (len(remains) or beset):
                    self._blame(suspects, evidence.aim, 0.002 if was_shot else 0.02)
        for number in sorted(innocent):
            name = before[number].name
            # Later on, a proven killer that holds its fire has merely run out of bullets.
            unproven = self._hostility.get(name, PRIOR) < PROVEN
            if opening or (unproven and number not in self._held_fire):
                self._revise(name, evidence.held_fire)
            self._held_fire[number] = clock
        for number in sorted(standing):
            # With so many targets about, one that stood still was most likely shooting another.
            if number in self.rivals:
                self._revise(before[number].name, _STOOD_STILL)
        self._held_fire = {n: t for n, t in self._held_fire.items() if t > clock - _CALM_TURNS}

    def _blame(self, suspects: list[Rival], aim: float, mishap: float) -> None:
        """Bayes's rule, for a death that any one of the suspects is enough to explain."""
        misses = [1 - aim * self.threat(suspect) for suspect in suspects]
        for suspect, miss in zip(suspects, misses, strict=True):
            rest_miss = (1 - mishap) * math.prod(misses) / miss
            self._revise(suspect.name, (1 - (1 - aim) * rest_miss) / (1 - rest_miss))

    def _revise(self, name: str, likelihood_ratio: float) -> None:
        odds = self._hostility.get(name, PRIOR) + math.log(likelihood_ratio)
        self._hostility[name] = round(max(LEAST, min(MOST, odds)), 2)

    def dump(self) -> Json:
        return {
            "fresh": gaps_of(self.bodies == FRESH),
            "stripped": gaps_of(self.bodies == STRIPPED),
            "rivals": [list(rival) for rival in self.rivals.values()],
            "hostility": dict(self._hostility),
            "held_fire": [list(entry) for entry in self._held_fire.items()],
            "exposures": [[*exposure[:3], list(exposure.rivals)] for exposure in self._exposures],
        }

    def load(self, state: Json) -> None:
        area = self.torus.area
        for key, mark in (("fresh", FRESH), ("stripped", STRIPPED)):
            self.bodies[squares_of(state[key], area)] = mark
        for number, name, square in state["rivals"]:
            self.rivals[checks.integer(number, "a rival")] = Rival(
                number,
                checks.string(name, "a name"),
                checks.integer(square, "a square", 0, area - 1),
            )
        for name, odds in checks.table(state["hostility"], "hostility").items():
            self._hostility[name] = checks.number(odds, "hostility", LEAST, MOST)
        for number, clock in state["held_fire"]:
            self._held_fire[checks.integer(number, "a rival")] = checks.integer(clock, "a turn")
        for player, square, beset, rivals in state["exposures"]:
            if not self.rivals.keys() >= set(rivals):
                raise UserError("a bot suspects a rival that it never saw")
            place = (
                checks.integer(player, "a player"),
                checks.integer(square, "a square", 0, area - 1),
            )
            self._exposures.append(Exposure(*place, checks.flag(beset, "beset"), list(rivals)))

"""A battle as an image for `rgb_array`, and as plain text for a log or a notebook."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from vwtui.games.virus.api import NEUTRAL, CellView
from vwtui.games.virus.rules.battle import Battle

WIDTH, HEIGHT = 640, 480
COLUMNS, ROWS = 72, 16
_BAR = 22
_GROUND, _WHITE = (16, 18, 28), (255, 255, 255)
_COLOURS = {
    "Red": (255, 84, 104),
    "Blue": (61, 155, 255),
    "Green": (61, 220, 132),
    "Yellow": (255, 210, 63),
    NEUTRAL: (140, 146, 162),
}
_RINGS = {"Busy": (190, 120, 255), "Angry": (255, 140, 30), "Stoic": _WHITE}
_FONT = """
    ### .#. ### ### #.# ### ### ### ### ###
    #.# ##. ..# ..# #.# #.. #.. ..# #.# #.#
    #.# .#. ### ### ### ### ### ..# ### ###
    #.# .#. #.. ..# ..# ..# #.# ..# #.# ..#
    ### ### ### ### ..# ### ### ..# ### ###
"""
_DOTS = np.array([list(f"{row}.") for row in _FONT.split()]) == "#"
_DIGITS = _DOTS.reshape(5, 10, 4).swapaxes(0, 1)

Frame = NDArray[np.uint8]
Colour = tuple[int, int, int]


def frame(battle: Battle, first_places: Sequence[complex]) -> Frame:
    """Draws the battle. `first_places` stay in view, so a video holds still while cells walk."""
    image = np.tile(np.array([[_GROUND] * WIDTH], np.uint8), (HEIGHT, 1, 1))
    places = [complex(cell.x, cell.y) for cell in battle.cells]
    xs, ys = np.real([*first_places, *places]), np.imag([*first_places, *places])
    scale = min(WIDTH / (np.ptp(xs) + 3), (HEIGHT - _BAR) / (np.ptp(ys) + 3))
    middle = complex(xs.min() + xs.max(), ys.min() + ys.max()) / 2
    centre = complex(WIDTH, HEIGHT + _BAR) / 2
    spots = [centre + (place - middle).conjugate() * scale for place in places]
    for swarm in battle.swarms:
        flown = (battle.tick - swarm.departed) / (swarm.arrives - swarm.departed)
        spot = spots[swarm.source] * (1 - flown) + spots[swarm.target] * flown
        _disc(image, spot, 2 + math.log2(1 + swarm.viruses) / 2, _COLOURS[swarm.colour])
    for cell, spot in zip(battle.cells, spots, strict=True):
        radius = max(2, 0.55 * scale * math.sqrt(min(cell.size, 4)))
        if cell.mood in _RINGS:
            _disc(image, spot, radius + 4, _RINGS[cell.mood])
        _disc(image, spot, radius + 1, _GROUND)
        _disc(image, spot, radius, _COLOURS[cell.colour])
        if scale >= 12:  # on a larger map the numbers would cover their cells
            _number(image, spot, cell.viruses, _GROUND, 2 if scale >= 20 else 1)
    _number(image, complex(2 * _BAR, _BAR / 2), battle.tick, _WHITE, 2)
    left, total = 4 * _BAR, max(1, sum(battle.forces))
    for team, viruses in zip(battle.seats, battle.forces, strict=True):
        length = viruses * (WIDTH - 5 * _BAR) // total
        image[6 : _BAR - 6, left : left + length] = _COLOURS[team]
        left += length
    return image


def _disc(image: Frame, centre: complex, radius: float, colour: Colour) -> None:
    reach = math.ceil(radius)
    rows, columns = np.ogrid[-reach : reach + 1, -reach : reach + 1]
    _stamp(image, centre, rows**2 + columns**2 <= radius**2, colour)


def _number(image: Frame, centre: complex, number: int, colour: Colour, zoom: int) -> None:
    dots = np.hstack([_DIGITS[int(digit)] for digit in str(number)])[:, :-1]
    _stamp(image, centre, dots.repeat(zoom, 0).repeat(zoom, 1), colour)


def _stamp(image: Frame, centre: complex, shape: NDArray[np.bool_], colour: Colour) -> None:
    rows, columns = shape.nonzero()
    rows = rows + round(centre.imag) - shape.shape[0] // 2
    columns = columns + round(centre.real) - shape.shape[1] // 2
    inside = (rows >= 0) & (rows < HEIGHT) & (columns >= 0) & (columns < WIDTH)
    image[rows[inside], columns[inside]] = colour


def picture(battle: Battle) -> str:
    lines = [f"Tick {battle.tick}"]
    for team, holding in zip(battle.seats, battle.holdings, strict=True):
        points = f", points {battle.points[team]}" if battle.points else ""
        lines.append(f"{team}: cells {holding.cells}, viruses {holding.viruses}{points}")
    lines += ["", *_map(battle.cells), "", "cell  team    viruses  defense  size  mood   incoming"]
    for cell in battle.cells:
        team = "-" if cell.colour == NEUTRAL else cell.colour
        incoming = ", ".join(
            f"{swarm.colour} {swarm.viruses} in {swarm.arrives - battle.tick}t"
            for swarm in battle.incoming(cell.id)
        )
        numbers = f"{cell.viruses:7}  {cell.defense:7}  {cell.size:4g}"
        lines.append(f"{cell.id:4}  {team:6}  {numbers}  {cell.mood:5}  {incoming}".rstrip())
    if battle.outcome:
        lines.append(battle.outcome.reason)
    return "\n".join(lines) + "\n"


def _map(cells: Sequence[CellView]) -> Iterator[str]:
    """Yields rows that show each cell as its team's letter and id, moved right if in the way."""
    left, top = min(cell.x for cell in cells), max(cell.y for cell in cells)
    width, height = max(cell.x for cell in cells) - left, top - min(cell.y for cell in cells)
    # A character is twice as tall as it is wide.
    scale = min(COLUMNS / 2 / max(width, 1), ROWS / max(height, 1))
    rows = [""] * (round(height * scale) + 1)
    for cell in sorted(cells, key=lambda cell: cell.x):
        row, column = round((top - cell.y) * scale), round((cell.x - left) * 2 * scale)
        letter = "." if cell.colour == NEUTRAL else cell.colour[0]
        rows[row] = f"{rows[row].ljust(column)}{letter}{cell.id} "
    return (row.rstrip() for row in rows)

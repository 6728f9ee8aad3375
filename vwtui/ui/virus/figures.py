"""The shape and the text of one cell, in as much detail as the map has room for."""

import math
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from vwtui.games.virus.core import NEUTRAL
from vwtui.games.virus.rules.rulesets import RULE_SETS
from vwtui.games.virus.rules.view import CellView
from vwtui.ui.virus.looks import FACES, letter_of, short_count, worth_of
from vwtui.ui.widgets.camera import Camera
from vwtui.ui.widgets.discs import Disc, disc

# Radii in units, and the population at which a cell without a capacity stops swelling.
SMALLEST, LARGEST, LARGEST_PLAIN, FULL_GROWN = 0.52, 1.02, 0.85, 300
# Under the swarm rules cells are slimmer, to leave air for the swarms.
EMPTY_RADIUS, FULL_RADIUS, WIDEST_RADIUS = 0.56, 0.7, 1.2
ROOM_FOR_A_FACE = 2.75
_ONE_CHARACTER: Disc = {(0, 0): (" ", True)}


class Detail(IntEnum):
    """How many rows of text a cell has."""

    LETTER = 0
    PILL = 1
    BLOB = 2
    DISC = 3


class Figure(NamedTuple):
    shape: Disc
    labels: tuple[tuple[int, str], ...]
    """Lines of text, each by its row from the centre. The count is in row 0."""
    radius: float
    """In columns."""


def detail_for(camera: Camera, cell: CellView) -> Detail:
    """Where there are swarms, cells shrink sooner."""
    airy = RULE_SETS[cell.rules].travels
    if camera.scale >= (3.4 if airy else 2.6):
        return Detail.DISC
    if camera.scale >= 2.05 and camera.scale_across * camera.scale_down >= (5.3 if airy else 4.5):
        return Detail.BLOB
    return Detail.PILL if camera.scale >= 1 and camera.scale_across >= 1.4 else Detail.LETTER


def figure_of(cell: CellView, detail: Detail, scale: float) -> Figure:
    letter, count, worth = letter_of(cell.colour), short_count(cell.viruses), worth_of(cell.size)
    # A neutral cell in its first mood has no face, so that the teams stand out.
    face = "" if cell.colour == NEUTRAL and cell.mood == "Happy" else FACES[cell.mood]
    if detail == Detail.LETTER:
        return Figure(_ONE_CHARACTER, ((0, letter or worth[:1] or "·"),), 0.5)
    if detail == Detail.PILL:
        text = f"{letter}{count}{face[:1]}{worth}".rjust(2)
        return Figure(_pill(len(text)), ((0, text),), 2)
    if detail == Detail.BLOB and (face or worth):
        above, text = face + worth, letter + count
        width = max(5 if worth else 3, len(text))
        return Figure(_blob(width), _lines(above, text, ""), width / 2 + 0.5)
    if detail == Detail.BLOB:
        return Figure(disc(2), ((0, count),), 2)
    radius = _radius(cell, scale, has_face=bool(face or worth))
    return Figure(disc(radius), _lines(face, count, letter + worth), radius)


def _lines(*texts: str) -> tuple[tuple[int, str], ...]:
    return tuple((down, text) for down, text in enumerate(texts, -1) if text)


def _radius(cell: CellView, scale: float, *, has_face: bool) -> float:
    if cell.capacity:
        filled = min(1, cell.viruses / cell.capacity)
        units = (EMPTY_RADIUS + (FULL_RADIUS - EMPTY_RADIUS) * filled) * math.sqrt(cell.size)
        least = ROOM_FOR_A_FACE + (cell.size > 1) / 2
        radius = max(least, min(units, WIDEST_RADIUS) * scale)
    else:
        smallest, largest = SMALLEST * scale, (LARGEST if has_face else LARGEST_PLAIN) * scale
        if has_face:
            smallest, largest = max(smallest, ROOM_FOR_A_FACE), max(largest, ROOM_FOR_A_FACE + 0.5)
        radius = smallest + (largest - smallest) * math.sqrt(min(1, cell.viruses / FULL_GROWN))
    return round(radius * 4) / 4


def _row(width: int, down: int, left: tuple[str, bool], right: tuple[str, bool]) -> Disc:
    first = -(width // 2)
    body: Disc = {(first + across, down): (" ", True) for across in range(width)}
    return {(first - 1, down): left, **body, (first + width, down): right}


@lru_cache(maxsize=16)
def _pill(width: int) -> Disc:
    return _row(width, 0, ("▐", False), ("▌", False))


@lru_cache(maxsize=16)
def _blob(width: int) -> Disc:
    return _row(width, -1, ("▗", False), ("▖", False)) | _row(width, 0, ("▝", False), ("▘", False))

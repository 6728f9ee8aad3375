"""The drafts that a new map can start from."""

import os
from dataclasses import replace
from pathlib import Path

from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.games.virus.core import NEUTRAL
from vwtui.games.virus.editing.cells import coordinates, own_mirror
from vwtui.games.virus.editing.draft import Draft, changed
from vwtui.games.virus.editing.work import Work
from vwtui.games.virus.rules.rulesets import DEFAULT_RULES
from vwtui.text import printable
from vwtui.writing import check_new_name


def empty_draft() -> Draft:
    return Draft({"rules": DEFAULT_RULES.name}, mirror=2)


def generated_draft(kind: str, count: int, teams: int, seed: int) -> Draft:
    cells = {
        -number: changed(
            coordinates(complex(cell.x, cell.y)),
            {
                "colour": None if cell.colour == NEUTRAL else cell.colour,
                "viruses": cell.viruses,
                "size": None if cell.size == 1 else cell.size,
            },
        )
        for number, cell in enumerate(DEFAULT_RULES.deal(count, teams, seed, kind), 1)
    }
    draft = replace(empty_draft(), cells=cells)
    return replace(draft, mirror=own_mirror(draft))


def work_on(path: Path) -> Work:
    """The map in a file, or an empty one that will be saved there."""
    if os.path.lexists(path):
        return Work.open(path)
    if not os.path.isdir(path.parent):
        raise UserError(f"{printable(str(path))}: there is no such folder to make it in")
    if path.suffix.lower() != ".toml":  # a mistyped folder, or a map that no campaign would find
        problem = "there is no such file or folder, and a new map's name ends in .toml"
        raise UserError(f"{printable(str(path))}: {problem}")
    with naming(path):
        check_new_name(path.parent, path.name)
    return Work(empty_draft(), path=path)

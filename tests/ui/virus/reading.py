"""Reads a painted map as a player does, and compares it with the game."""

import re

from vwtui.ui.virus.looks import FACES, letter_of, short_count
from vwtui.ui.virus.painter import ROUND


def rows_of(field):
    return ["".join(row) for row in field._canvas.chars]


def figures_on(field):
    """How many numbers the map shows."""
    return sum(len(re.findall(r"\d+(?:\.\d)?", row)) for row in rows_of(field))


def label_of(field, cell, up=0):
    """The text in a cell: its number, or with `up` its face."""
    drawn = field.drawn[cell]
    left = max(0, drawn.column - drawn.width // 2)
    text = rows_of(field)[drawn.row - up][left : drawn.column + (drawn.width + 1) // 2]
    return re.sub(r"[▀-▟⠀-⣿\[\]»«◀▶◢◣◤◥←-↙ ]", "", text)


def sign_of(field, cell):
    """What is written over a cell."""
    drawn = field.drawn[cell]
    text = rows_of(field)[drawn.rows.start - 1][max(0, drawn.column - 3) : drawn.column + 4]
    found = re.search(r"[◆♥↓]?▼+(holds|[A-Z?0] \d+t)|↓.↓|[◆♥]", text)
    return found[0] if found else ""


def damage_on(field):
    """Lists each cell, label or sign that the game calls for and the map does not show whole."""
    controls, prices = field.controls, field.controls.prices()
    if field._still.form != ROUND:
        return ["the cells have lost their faces"]
    damage = []
    for cell in controls.battle.cells:
        number = cell.viruses
        if controls.is_target(cell.id):
            number = prices[cell.id].viruses if cell.id in prices else cell.strength + 1
        if cell.id not in field.drawn:
            damage.append(f"cell {cell.id} is hidden")
        elif not re.search(
            rf"(?<!\d){letter_of(cell.colour)}{short_count(number)}(?!\d)", label_of(field, cell.id)
        ):
            damage.append(f"cell {cell.id} reads {label_of(field, cell.id)!r}, not {number}")
        elif FACES[cell.mood] not in label_of(field, cell.id, up=1):
            damage.append(f"cell {cell.id} has no face")
        elif threat := controls.threats.get(cell.id):
            fate = f" {threat.ticks}t" if threat.fall else "holds"
            if not sign_of(field, cell.id).endswith(fate):
                damage.append(f"cell {cell.id} has the sign {sign_of(field, cell.id)!r}")
    return damage

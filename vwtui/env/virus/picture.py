"""A battle as plain text, for a log or a notebook: a map, then each cell and each swarm."""

from collections.abc import Iterator, Sequence

from vwtui.games.virus.api import NEUTRAL, CellView
from vwtui.games.virus.rules.battle import Battle

WIDTH, HEIGHT = 72, 16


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
    """Each cell as its team's letter and its id. One whose place is taken moves to the right."""
    left, top = min(cell.x for cell in cells), max(cell.y for cell in cells)
    width, height = max(cell.x for cell in cells) - left, top - min(cell.y for cell in cells)
    # A character is twice as tall as it is wide.
    scale = min(WIDTH / 2 / max(width, 1), HEIGHT / max(height, 1))
    rows = [""] * (round(height * scale) + 1)
    for cell in sorted(cells, key=lambda cell: cell.x):
        row, column = round((top - cell.y) * scale), round((cell.x - left) * 2 * scale)
        letter = "." if cell.colour == NEUTRAL else cell.colour[0]
        rows[row] = f"{rows[row].ljust(column)}{letter}{cell.id} "
    return (row.rstrip() for row in rows)

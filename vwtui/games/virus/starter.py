"""A Virus Wars bot. Try it: vwtui match virus THIS_FILE level5"""

from collections.abc import Iterator

from vwtui.games.virus.api import Attack, Order, View


def turn(view: View) -> Iterator[Order]:
    cell = max(view.mine, key=lambda cell: cell.viruses)
    beatable = [target for target in view.targets(cell) if cell.viruses > target.strength]
    if beatable:
        yield Attack(cell.id, min(beatable, key=cell.distance).id)

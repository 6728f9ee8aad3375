"""A Virus Wars bot. Try it: vwtui match virus THIS_FILE random"""

from collections.abc import Iterator

from vwtui.games.virus.api import MOOD_COST, Attack, Order, SetMood, View


def turn(view: View) -> Iterator[Order]:
    for cell in view.mine:
        beatable = [target for target in view.targets(cell) if cell.viruses > target.strength]
        if beatable:
            yield Attack(cell.id, min(beatable, key=lambda target: target.strength).id)
        elif cell.mood == "Happy" and cell.viruses >= MOOD_COST:
            yield SetMood(cell.id, "Busy")

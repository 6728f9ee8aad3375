"""The cells that rival swarms are flying at, and whether each will hold."""

from typing import NamedTuple

from vwtui.games.virus.battle import Battle
from vwtui.games.virus.forecast import forecast
from vwtui.games.virus.swarm import Swarm


class Threat(NamedTuple):
    cell: int
    colour: str
    """The attacker that sends most."""
    viruses: int
    """All that rivals land on it until it falls, or in all if it holds."""
    ticks: int
    """Until it falls, or if it holds until the first strike."""
    falls: bool


def threats(battle: Battle) -> dict[int, Threat]:
    """By cell, the soonest first, if nobody gives another order."""
    inbound: dict[int, list[Swarm]] = {}
    for swarm in battle.swarms:
        inbound.setdefault(swarm.target, []).append(swarm)
    found = []
    for target, swarms in inbound.items():
        cell = battle.core.cells[target]
        hostile = [swarm for swarm in swarms if swarm.colour != cell.colour]
        if not hostile:
            continue
        landings = forecast(cell, battle.tick, swarms)
        fall = next((landing.tick for landing in landings if landing.colour != cell.colour), None)
        sent: dict[str, int] = {}
        for swarm in hostile:
            if fall is None or swarm.arrives <= fall:
                sent[swarm.colour] = sent.get(swarm.colour, 0) + swarm.viruses
        ticks = (fall or min(swarm.arrives for swarm in hostile)) - battle.tick
        attacker = max(sent, key=sent.__getitem__)
        found.append(Threat(target, attacker, sum(sent.values()), ticks, fall is not None))
    return {threat.cell: threat for threat in sorted(found, key=lambda threat: threat.ticks)}

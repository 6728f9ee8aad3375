"""What Virus Wars needs in order to be hosted."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vwtui import checks
from vwtui.errors import UserError
from vwtui.game import Friends, Json
from vwtui.games.virus.battle import Battle
from vwtui.games.virus.mapfile import read_map
from vwtui.games.virus.rulesets import SWARM
from vwtui.games.virus.stats import load_event

ANIMATED_TICKS = 2


def _options(values: Mapping[str, Any], people: int) -> Mapping[str, Any]:
    given = {name: value for name, value in values.items() if value is not None}
    if "map" in given:
        return {"rules": read_map(Path(given["map"])).rules or SWARM.name} | given
    return {"rules": SWARM.name, "teams": max(2, people)} | given


def _publish(battle: Battle) -> Json:
    """The random generator stays at the host, since it tells whose orders come first."""
    sends = [list(e) for e in battle.stats.sends if e.tick >= battle.tick - ANIMATED_TICKS]
    return battle.dump() | {"rng": 0, "sends": sends}


def _mirror(state: Json, earlier: Battle | None) -> Battle:
    battle = Battle.load(state)
    count = len(battle.cells)
    if earlier and (count, battle.briefing()) != (len(earlier.cells), earlier.briefing()):
        raise UserError("it has turned into another game")
    battle.stats.sends.extend(load_event(e, count) for e in checks.array(state["sends"], "sends"))
    return battle


FRIENDS = Friends(_options, _publish, _mirror)

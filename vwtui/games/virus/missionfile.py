"""The keys that make a map a mission."""

from collections.abc import Callable, Sequence

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.game import Json
from vwtui.games.virus.bots import BOTS
from vwtui.games.virus.hints import check_hint, prose
from vwtui.games.virus.objective import KINDS, PLAYER

MISSION_KEYS = ("objective", "briefing", "ticks", "opponent", "par", "hints")
LONGEST_BRIEFING = 500
MAX_HINTS = 100
MAX_TICKS = 1_000_000


def check_mission_keys(
    found: Json, cells: Sequence[Json], teams: Sequence[str], cell_name: Callable[[object], str]
) -> Json:
    """Nothing for a plain map. `cells` are already checked."""
    marks = {cell["mark"] for cell in cells if "mark" in cell}
    if not marks and found.keys().isdisjoint(MISSION_KEYS):
        return {}
    if PLAYER not in teams:
        raise UserError(f"a mission is played as {PLAYER}, and {PLAYER} has no cell")
    implied = "capture" if "capture" in marks else "eliminate"
    kind = checks.choice(found.get("objective", implied), "objective", KINDS)
    _check_marks(kind, cells)
    mission: Json = {
        "objective": kind,
        "briefing": prose(found.get("briefing", ""), "briefing", LONGEST_BRIEFING),
        "opponent": _check_opponents(found.get("opponent", {}), teams[1:]),
        "hints": [],
    }
    if "ticks" in found:
        mission["ticks"] = checks.integer(found["ticks"], "ticks", 1, MAX_TICKS)
    elif kind == "survive":
        raise UserError("survive needs ticks: how long to hold out")
    if "par" in found:
        with naming("par"):
            mission["par"] = _check_par(found["par"], kind, len(cells))
    for number, entry in enumerate(checks.array(found.get("hints", []), "hints", MAX_HINTS), 1):
        with naming(f"hint {number}"):
            mission["hints"].append(check_hint(entry, cell_name))
    return mission


def _check_marks(kind: str, cells: Sequence[Json]) -> None:
    for number, cell in enumerate(cells):
        if cell.get("mark") == "keep" and cell["colour"] != PLAYER:
            raise UserError(f"cell {number}: only a {PLAYER} cell can be marked keep")
        if cell.get("mark") == "capture" and kind != "capture":
            raise UserError(f"cell {number} is marked capture, but the objective is {kind}")
    owners = {cell["colour"] for cell in cells if cell.get("mark") == "capture"}
    if kind == "capture" and owners <= {PLAYER}:
        raise UserError(f'capture needs a cell with mark = "capture" that is not {PLAYER} already')


def _check_opponents(value: object, rivals: Sequence[str]) -> dict[str, str]:
    """Built-in bots only, so that opening a stranger's mission runs nothing of theirs."""
    with naming("opponent"):
        if isinstance(value, dict):
            named = checks.known_keys(value, "opponent", rivals)
        else:
            named = dict.fromkeys(rivals, value)
        return {team: checks.choice(bot, "built-in bot", BOTS) for team, bot in named.items()}


def _check_par(value: object, kind: str, cell_count: int) -> dict[str, int]:
    par = checks.known_keys(value, "it", ("three", "two"))
    if len(par) < 2:
        raise UserError("give both figures, as in par = { three = 30, two = 50 }")
    most = cell_count if kind == "survive" else MAX_TICKS
    three, two = (checks.integer(par[stars], stars, high=most) for stars in ("three", "two"))
    if kind == "survive" and three < two:
        raise UserError("it counts the cells held, so three cannot be less than two")
    if kind != "survive" and three > two:
        raise UserError("it counts ticks, so three cannot be more than two")
    return {"three": three, "two": two}

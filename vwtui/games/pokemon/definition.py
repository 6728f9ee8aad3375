"""Pokémon as the shared layers see it: its options, the choice of a map, and a new game."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from vwtui import grants
from vwtui.errors import UserError
from vwtui.files import expand_home, naming, read_json
from vwtui.game import Entrant, Json, Option, Rules
from vwtui.games.pokemon import own_maps
from vwtui.games.pokemon.bots import BOTS
from vwtui.games.pokemon.chase import MAX_SEATS, Chase, Racer
from vwtui.games.pokemon.graph import Graph, load_graph
from vwtui.games.pokemon.orders import Order, decode_order, default_team, encode_order
from vwtui.games.pokemon.view import View, decode_view, encode_view
from vwtui.games.pokemon.world import DEFAULT_SEED, STAGES, Stage, World
from vwtui.grants import Grant
from vwtui.text import printable

DEFAULT_BOT = "planner"
MAX_MAP_BYTES = 2_000_000
STUDENT_FOLDER = Path("data")
MAPS_HELP = "A folder with the graphs A0 to A3. Default: ./data, else the built-in maps."
_STAGE_HELP = "From 0 to 15. Stages 11, 13 and 14 have several agents."

OPTIONS = (
    Option("stage", "integer", _STAGE_HELP, 0, high=STAGES - 1, suggested="3"),
    Option("opponent", "bot", "Your rival.", DEFAULT_BOT, suggested="casual"),
    Option("maps", "path", MAPS_HELP),
)


def make_settings(values: Mapping[str, Any], bots: Sequence[Entrant] | None) -> Json:
    if bots is not None and not 1 <= len(bots) <= MAX_SEATS:
        raise UserError(f"Pokémon takes 1 to {MAX_SEATS} bots, not {len(bots)}")
    stage = Stage.numbered(values.get("stage") or 0)
    if values.get("maps") is None:
        path = _map_in(STUDENT_FOLDER, stage.map) if grants.allows(Grant.PATHS) else None
    else:
        path = _named_map(Path(expand_home(values["maps"])), stage.map)
    design = own_maps.DESIGNS[stage.map]
    return {
        "stage": stage.number,
        "map": path.name if path else design.name,
        "folder": str(path.parent) if path else None,
        "graph": (read_graph(path) if path else own_maps.build(design)).dump(),
    }


def _named_map(folder: Path, name: str) -> Path:
    grants.require_path(folder)
    path = _map_in(folder, name) or _map_in(folder / STUDENT_FOLDER, name)
    if path is None:
        raise UserError(f"{printable(str(folder))}: it is not a folder with the graph {name} in it")
    return path


def _map_in(folder: Path, name: str) -> Path | None:
    spellings = {f"{name}{suffix}".casefold() for suffix in ("", ".json", ".txt")}
    try:
        found = [path for path in folder.iterdir() if path.name.casefold() in spellings]
    except (OSError, ValueError):
        return None
    return min(found, default=None)


def read_graph(path: Path) -> Graph:
    with naming(path):
        return load_graph(read_json(path, MAX_MAP_BYTES))


def notice(settings: Json) -> str:
    if settings.get("folder") is None:
        return "Using vwtui's own built-in maps. For the course's graphs, give --maps DIR."
    return f"Using the maps in {printable(str(settings['folder']))}."


def lineup(values: Mapping[str, Any], settings: Json) -> list[Entrant]:
    return [Entrant("You", person=True), Entrant("", values.get("opponent") or DEFAULT_BOT)]


def new_chase(seed: int, settings: Json, names: Sequence[str]) -> Chase:
    stage, graph = Stage.numbered(settings["stage"]), load_graph(settings["graph"])
    players = [Racer(name, World.new(graph, stage, seed)) for name in names]
    for player in players:
        player.world.agents = default_team(graph, player.world.pokemons, stage.agents)
    return Chase(stage, graph, players)


RULES = Rules[View, Order](
    name="pokemon",
    version=1,
    options=OPTIONS,
    settings=make_settings,
    lineup=lineup,
    new=new_chase,
    load=Chase.load,
    encode_order=encode_order,
    decode_order=decode_order,
    encode_view=encode_view,
    decode_view=decode_view,
    bots=BOTS,
    stand_in="nearest",
    starter=Path(__file__).with_name("starter.py"),
    contest="field",
    solo=True,
    default_field=("nearest", "planner"),
    default_seed=DEFAULT_SEED,
    notice=notice,
)

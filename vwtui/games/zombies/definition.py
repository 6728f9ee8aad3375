"""Zombies as the shared layers see it."""

from collections.abc import Mapping, Sequence
from itertools import chain, cycle, islice
from pathlib import Path
from typing import Any

from vwtui import checks
from vwtui.errors import UserError
from vwtui.game import Entrant, Json, Option, Rules
from vwtui.games.zombies.bots import BOTS, CHAMPION, RIVALS
from vwtui.games.zombies.contest import Contest, check_teams
from vwtui.games.zombies.orders import Order, decode_order, encode_order
from vwtui.games.zombies.pieces import MAX_TEAMS
from vwtui.games.zombies.results import log_entry
from vwtui.games.zombies.view import View, decode_view, encode_view
from vwtui.rng import derive_seed

FIELD = (CHAMPION, *RIVALS)
# None of these shoots first, and they last about as long as each other.
FEW_RIVALS, GENTLE_HELPER = ("mason", "scavenger", "tagalong"), "hermit"


def _rivals(values: Mapping[str, Any]) -> tuple[str, ...]:
    return FEW_RIVALS if values.get("rivals") == "few" else RIVALS


def make_settings(values: Mapping[str, Any], bots: Sequence[Entrant] | None) -> Json:
    teams = values.get("teams")
    if bots is None:
        return {"teams": checks.integer(teams or 1 + len(_rivals(values)), "teams", 1, MAX_TEAMS)}
    check_teams([bot.name for bot in bots])
    if teams not in (None, len(bots)):
        raise UserError(f"{len(bots)} bots are too many for {teams} teams")
    return {"teams": len(bots)}


def fill_seats(values: Mapping[str, Any], bots: Sequence[str]) -> list[str]:
    """With `--teams`, the seats that the user left empty go to the field."""
    if values.get("rivals") == "few":
        empty = (values.get("teams") or len(bots) + len(FEW_RIVALS)) - len(bots)
        return [*bots, *islice(cycle(FEW_RIVALS), max(0, empty))]
    empty = max(0, (values.get("teams") or 0) - len(bots))
    absent = (bot for bot in FIELD if bot not in bots)
    return [*bots, *islice(chain(absent, cycle(RIVALS)), empty)]


def lineup(values: Mapping[str, Any], settings: Json) -> list[Entrant]:
    rivals = islice(cycle(_rivals(values)), settings["teams"] - 1)
    you = Entrant("You", values.get("bot") or CHAMPION, person=True)
    return [you, *(Entrant("", rival) for rival in rivals)]


RULES = Rules[View, Order](
    name="zombies",
    version=1,
    options=(
        Option(
            "rivals",
            "choice",
            "Which built-in bots fill the empty seats: three peaceful ones, or all kinds.",
            "all",
            ("few", "all"),
            meanings={
                "few": "Three peaceful teams, on a small board.",
                "all": f"{len(RIVALS)} teams, and a gunfight that most players lose at once.",
            },
            suggested="few",
        ),
        Option("bot", "bot", "Runs the rest of your team.", CHAMPION, suggested=GENTLE_HELPER),
        Option(
            "teams",
            "integer",
            "How many teams play. Rivals fill any empty seats.",
            low=1,
            high=MAX_TEAMS,
        ),
    ),
    settings=make_settings,
    lineup=lineup,
    new=lambda seed, settings, names: Contest.deal(derive_seed(seed, "zombies", bits=64), names),
    load=Contest.load,
    encode_order=encode_order,
    decode_order=decode_order,
    encode_view=encode_view,
    decode_view=decode_view,
    bots=BOTS,
    stand_in="move-randomly",
    starter=Path(__file__).with_name("starter.py"),
    java_starter=Path(__file__).with_name("java"),
    contest="field",
    libraries=("numpy",),
    default_field=FIELD,
    fill_seats=fill_seats,
    log_entry=log_entry,
    assisted=True,
    snapshot_every=50,
)

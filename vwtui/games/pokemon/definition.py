"""Pokémon as the shared layers see it."""

from pathlib import Path

from vwtui.game import Rules
from vwtui.games.pokemon import setup
from vwtui.games.pokemon.bots import BOTS
from vwtui.games.pokemon.chase import Chase
from vwtui.games.pokemon.orders import Order, decode_order, encode_order
from vwtui.games.pokemon.stages import DEFAULT_SEED
from vwtui.games.pokemon.view import View, decode_view, encode_view

RULES = Rules[View, Order](
    name="pokemon",
    version=1,
    options=setup.OPTIONS,
    settings=setup.make_settings,
    lineup=setup.lineup,
    new=setup.new_chase,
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
    notice=setup.notice,
)

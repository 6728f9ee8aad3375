"""Virus Wars as the shared layers see it."""

from pathlib import Path

from vwtui.game import Rules
from vwtui.games.virus import setup
from vwtui.games.virus.battle import Battle
from vwtui.games.virus.bots import BOTS
from vwtui.games.virus.orders import Order, decode_order, encode_order
from vwtui.games.virus.view import View, decode_view, encode_view

RULES = Rules[View, Order](
    name="virus",
    version=1,
    options=setup.OPTIONS,
    settings=setup.make_settings,
    lineup=setup.lineup,
    new=setup.new_battle,
    load=Battle.load,
    encode_order=encode_order,
    decode_order=decode_order,
    encode_view=encode_view,
    decode_view=decode_view,
    bots=BOTS,
    stand_in="normal",
    starter=Path(__file__).with_name("starter.py"),
    contest="duel",
    snapshot_every=25,
)

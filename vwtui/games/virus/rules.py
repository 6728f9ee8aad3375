"""Virus Wars as the shared layers see it."""

from pathlib import Path

from vwtui.game import Missions, Rules
from vwtui.games.virus import setup
from vwtui.games.virus.battle import Battle
from vwtui.games.virus.bots import BOTS
from vwtui.games.virus.friends import FRIENDS
from vwtui.games.virus.ladder import LADDER
from vwtui.games.virus.mission import stars_earned
from vwtui.games.virus.orders import Order, Resign, decode_order, encode_order
from vwtui.games.virus.rulesets import decode_view
from vwtui.games.virus.view import View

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
    resignation=Resign(),
    encode_view=lambda view: view.encode(),
    decode_view=decode_view,
    imagine=Battle.seen_in,
    bots=BOTS,
    stand_in="normal",
    starter=Path(__file__).with_name("starter.py"),
    contest="duel",
    missions=Missions(setup.mission_settings, stars_earned),
    ladder=LADDER,
    friends=FRIENDS,
    snapshot_every=25,
)

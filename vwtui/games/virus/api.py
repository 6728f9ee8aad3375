"""All that a Virus Wars bot needs: write `turn(view)`, or subclass `VirusBot`."""

from vwtui.game import Bot
from vwtui.games.virus.core import MOOD_COST, MOODS, NEUTRAL
from vwtui.games.virus.rules.orders import Attack, Move, Order, Send, SetMood, Supply
from vwtui.games.virus.rules.swarm import Swarm, flight_ticks
from vwtui.games.virus.rules.view import CellView, View

VirusBot = Bot[View, Order]

__all__ = [
    "MOODS",
    "MOOD_COST",
    "NEUTRAL",
    "Attack",
    "CellView",
    "Move",
    "Order",
    "Send",
    "SetMood",
    "Supply",
    "Swarm",
    "View",
    "VirusBot",
    "flight_ticks",
]

"""Virus Wars for the terminal. Importing this package loads the rules core and nothing heavy."""

from vwtui.games.virus.core import Cell, OutOfRange, Position, VirusesInsufficient, VirusGame

__all__ = ["Cell", "OutOfRange", "Position", "VirusGame", "VirusesInsufficient"]

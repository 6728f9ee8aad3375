"""Virus Wars. Bot authors import from `vwtui.games.virus.api`."""

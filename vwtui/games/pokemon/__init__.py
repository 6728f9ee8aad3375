"""Pokémon: agents race along a directed graph. The rules are in `world`."""

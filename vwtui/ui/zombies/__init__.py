"""Zombies on screen."""

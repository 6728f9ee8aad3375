"""Virus Wars on screen."""

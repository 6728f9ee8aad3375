"""Virus Wars as PettingZoo and Gymnasium see it."""

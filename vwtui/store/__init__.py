"""Saves in one SQLite file. SQLModel is slow to import, so screens load this after they draw."""

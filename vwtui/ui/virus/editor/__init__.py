"""The map editor's screens. What they edit is in `games/virus/editing/`."""

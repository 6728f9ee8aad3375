"""The New game form: its map picture and gallery, and what it remembers."""

"""A saved game as a web page: its own board draws every tick, and the page shows the pictures."""

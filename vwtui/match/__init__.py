"""One game with its seats. It also keeps the game's history."""

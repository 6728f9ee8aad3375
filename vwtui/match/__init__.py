"""One game with its seats: people, built-in bots, and bots in child processes."""

"""One game with its seats. Its history and its bots' processes have folders of their own."""

"""One game with its seats, its journal and its replay."""

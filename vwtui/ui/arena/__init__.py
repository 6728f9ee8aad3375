"""The Arena: pick bots, then watch them play or run a tournament."""

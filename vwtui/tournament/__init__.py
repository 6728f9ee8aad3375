"""Many games between bots: planning them, playing them, and the standings."""

"""Many games between bots: planning them, playing them in parallel, and the standings."""

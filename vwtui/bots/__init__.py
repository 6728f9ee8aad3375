"""Outside bots: whose files they are, how they are started and confined, and their protocol."""

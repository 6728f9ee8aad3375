"""The Pokémon board, and the screen for a game on a socket."""

"""The socket protocol of the course that Pokémon comes from: a server, and a client."""

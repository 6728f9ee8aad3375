"""Playing with friends: a live game's seats over sockets. Only the host runs the rules."""

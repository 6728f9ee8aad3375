"""Games that are played over a socket."""

"""How the opponents play the standard and classic rules, in which a send lands at once."""

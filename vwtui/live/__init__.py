"""A game being played, with no screen: its clock, its players' orders, its autosave and its end."""

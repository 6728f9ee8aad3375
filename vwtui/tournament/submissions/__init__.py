"""Bots that others have handed in: finding them in a folder, copying them, and trying them."""

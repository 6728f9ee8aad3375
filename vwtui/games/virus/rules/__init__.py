"""The game itself: its rule sets, its orders, and what a side sees."""

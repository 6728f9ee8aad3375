"""The Virus Wars campaign: its path, its briefings and its results."""

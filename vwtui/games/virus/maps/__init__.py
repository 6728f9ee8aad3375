"""Maps and missions: their files, and the generators that make them from a seed."""

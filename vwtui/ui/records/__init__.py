"""Records, Quick match and the daily map, on screen."""

"""What the results add up to: a rating, tallies, streaks and the daily map's times."""

"""The puzzles on screen."""

"""Zombies: teams of fifty outlive each other on a board that fills with the undead."""

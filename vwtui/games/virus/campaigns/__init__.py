"""Missions and campaigns, and the two campaigns that are built in."""

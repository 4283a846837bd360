"""Matches with no room: played by bots, stepped through by hand, or run for the lab."""

"""Rooms: the lobby, seats and tokens, the running match and its hourglass."""

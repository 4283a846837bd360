"""Slow work, done in other processes so that no tap waits for it."""

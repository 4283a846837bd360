"""Rozvrat for learning libraries. `hiddenroles.envs` has the public names."""

"""The server: its routes, limits and start, and what all of its pages share."""

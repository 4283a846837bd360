"""A match with no server, which a notebook steps through."""

"""Word lists: the built-in decks, and the reader of a host's own."""

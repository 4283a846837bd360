"""The host's first page, with its groups and rooms."""

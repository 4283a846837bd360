"""Deleting a match, or erasing a person or a group, from every file of a data folder."""

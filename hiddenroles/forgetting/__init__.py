"""Deleting a match or erasing a person, from every file of a data folder."""

"""Matches in words, for every page and report. It returns plain text, never markup."""

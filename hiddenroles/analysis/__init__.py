"""Ended matches as pandas frames."""

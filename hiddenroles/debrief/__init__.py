"""The debrief of a match: its page, and the charts that every game has."""

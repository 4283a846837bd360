"""The review of an ended match: the chances to win, their chart, and their place in the page."""

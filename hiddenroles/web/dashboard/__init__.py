"""The Panel pages: the overview, the room dashboard and board, the console, analysis."""

"""What a game builds its parts from. Nothing here knows any game."""

"""A room on a big screen: the board, the host's dashboard and the game master's console."""

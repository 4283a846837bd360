"""High card: each player gets a secret card, and holds or folds. The highest held card wins."""

from hiddenroles.kit.game import Game

from .rules import RULES

GAME = Game(
    __name__, "High card", "2 to 12 players", RULES, mood={"accent": "#ff99cc"}, takes_bots=True
)

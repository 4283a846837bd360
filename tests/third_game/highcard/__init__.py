"""High card: each player gets a secret card, and holds or folds. The highest held card wins."""

from hiddenroles.kit.game import Game

from .rules import RULES

GAME = Game(
    name="highcard",
    module=__name__,
    title="High card",
    rules=RULES,
    narrator=".narration:NARRATOR",
    tables=".tables:TABLES",
)

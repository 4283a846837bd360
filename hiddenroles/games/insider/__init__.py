"""Zasvěcenec: guess the word, then unmask who steered you to it."""

from hiddenroles.games.insider.rules import RULES
from hiddenroles.i18n import N_
from hiddenroles.kit.game import Game

GAME = Game(
    package=__name__,
    title="Zasvěcenec",
    advice=N_("3 to 12 players, best with 4 or more"),
    rules=RULES,
    # Candlelight.
    mood={"accent": "#ffc65c", "night": "#171219", "surface": "#241d28", "raised": "#352b3b"},
    roles={
        "leader": N_("Leader"),
        "insider": N_("Insider"),
        "civilian": N_("Civilian"),
        "traitor": N_("Traitor"),
    },
    allies={"leader": "civilian"},
    word_event="word_shown",
)

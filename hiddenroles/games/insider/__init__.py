"""Zasvěcenec: guess the word, then unmask who steered you to it."""

from hiddenroles.games.insider.rules import RULES
from hiddenroles.games.insider.rules.views import reveals
from hiddenroles.kit import N_, Game

GAME = Game(
    name="insider",
    module=__name__,
    title="Zasvěcenec",
    players_hint=N_("3 to 12 players, best with 4 or more"),
    rules=RULES,
    reveals=reveals,
    # Candlelight.
    theme_colours={
        "accent": "#ffc65c",
        "night": "#171219",
        "surface": "#241d28",
        "raised": "#352b3b",
    },
    roles={
        "leader": N_("Leader"),
        "insider": N_("Insider"),
        "civilian": N_("Civilian"),
        "traitor": N_("Traitor"),
    },
    sides={"leader": "civilian"},
    word_event="word_shown",
    narrator=".narration:NARRATOR",
    screens=".screens:SCREENS",
    slides=".slides:slides",
    bots=".bots:BOTS",
    stepping=".bots:STEPPING",
    lab=".lab:LAB",
    tables=".tables:TABLES",
    suspicion=".tables:suspicion",
    summaries=".summaries:SUMMARIES",
    habits=".summaries:HABITS",
    debrief_context=".charts:for_debrief",
)

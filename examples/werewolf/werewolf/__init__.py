"""Werewolf, which Czechs know as Městečko Palermo."""

from hiddenroles.kit import Game, GameLab

from .bots import BOTS
from .narration import WerewolfNarrator
from .rules import RULES, reveals
from .screens import WerewolfScreens
from .settings import ROLES
from .tables import TABLES

GAME = Game(
    name="werewolf",
    module=__name__,
    title="Městečko Palermo",
    rules=RULES,
    reveals=reveals,
    roles=ROLES,
    sides={"seer": "villager", "doctor": "villager"},
    theme_colours={"accent": "#a9d1ff", "night": "#0d1320", "surface": "#182133"},
    narrator=WerewolfNarrator(),
    screens=WerewolfScreens(),
    bots=BOTS,
    tables=TABLES,
    lab=GameLab(endings=("capped",)),
)

"""Rozvrat: secret simultaneous spy actions over a matrix of state secrets."""

from hiddenroles.games.rozvrat.rules import RULES
from hiddenroles.games.rozvrat.rules.options import reveals
from hiddenroles.kit import N_, Game, Preset

SHORT = {"first_strike": True, "leaks_from": 15}  # See `docs/analysis/findings.md`.

GAME = Game(
    name="rozvrat",
    module=__name__,
    title="Rozvrat",
    players_hint=N_("3 to 12 players, best with 3 to 6"),
    rules=RULES,
    reveals=reveals,
    # A radar screen.
    theme_colours={
        "accent": "#62dfd0",
        "night": "#0b151a",
        "surface": "#14242c",
        "raised": "#1f3641",
    },
    presets={
        "party": Preset(N_("Party"), {**SHORT, "news": True}),
        "book": Preset(N_("By the book"), {}),
        "short": Preset(N_("Short game"), SHORT),
    },
    opening_presets=("party", "book"),
    # One round. The leak gives Steal and See something to find.
    practice={
        "open_table": True,
        "leaks_from": 1,
        "round_cap": 1,
        "round_seconds": None,
        "news": False,
    },
    narrator=".narration:NARRATOR",
    screens=".screens:SCREENS",
    slides=".slides:slides",
    bots=".bots:BOTS",
    stepping=".stepping:STEPPING",
    tables=".tables:TABLES",
    summaries=".summaries:SUMMARIES",
    habits=".summaries:HABITS",
    debrief_context=".charts:for_debrief",
    lab=".lab:LAB",
    review=".review:REVIEW",
)

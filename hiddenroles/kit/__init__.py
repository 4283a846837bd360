"""All that the author of a game imports. `docs/developing/new-game.md` is the guide."""

from importlib import import_module
from typing import TYPE_CHECKING

from msgspec import Meta, Struct

from hiddenroles.engine.declaring import BrokenGame
from hiddenroles.engine.match import Match
from hiddenroles.engine.messages import (
    EVERYONE,
    GAME_MASTER,
    HOST,
    REFEREE,
    Abandoned,
    Audience,
    CarryOn,
    Command,
    Ended,
    Ending,
    Event,
    Fact,
    Signed,
    Undo,
)
from hiddenroles.engine.nicknames import SeatNumber
from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import Author, Facts, Moment, Move, Rules, State
from hiddenroles.engine.settings import About, GameSettings, Seconds, between
from hiddenroles.engine.text import short_text
from hiddenroles.i18n import N_, Translator
from hiddenroles.kit.bots import Bot, GameBots, RandomBot
from hiddenroles.kit.charts.cast import Cast
from hiddenroles.kit.game import Game, Preset
from hiddenroles.kit.habits import Habit
from hiddenroles.kit.lab import GameLab
from hiddenroles.kit.menu import MenuItem
from hiddenroles.kit.narration import Highlight, Line, Narrator, Prompt
from hiddenroles.kit.review import Review
from hiddenroles.kit.screens import Screens
from hiddenroles.kit.slides import Slide
from hiddenroles.kit.stepping import Stepping
from hiddenroles.kit.tables import Excerpt, GameTables, Row, Table

# Imported on first use, since these need pandas or Bokeh.
_HEAVY = {"Summary": "kit.summaries", "check_game": "checking.check"}

if TYPE_CHECKING:
    from hiddenroles.checking.check import check_game
    from hiddenroles.kit.summaries import Summary
else:

    def __getattr__(name: str) -> object:
        if name not in _HEAVY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"hiddenroles.{_HEAVY[name]}"), name)


__all__ = [
    "EVERYONE", "GAME_MASTER", "HOST", "N_", "REFEREE", "Abandoned", "About", "Audience", "Author",
    "Bot", "BrokenGame", "CarryOn", "Cast", "Command", "Ended", "Ending", "Event", "Excerpt",
    "Fact", "Facts", "Game", "GameBots", "GameLab", "GameSettings", "GameTables", "Habit",
    "Highlight", "JsonObject", "Line", "Match", "MenuItem", "Meta", "Moment", "Move", "Narrator",
    "Preset", "Prompt", "RandomBot", "Refusal", "Review", "Row", "Rules", "Screens", "SeatNumber",
    "Seconds", "Signed", "Slide", "State", "Stepping", "Struct", "Summary", "Table", "Translator",
    "Undo", "between", "check_game", "short_text",
]  # fmt: skip

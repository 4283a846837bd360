"""All that the author of a game imports. `docs/developing/new-game.md` is the guide."""

from importlib import import_module
from typing import TYPE_CHECKING

from msgspec import Meta, Struct

from hiddenroles.engine.declaring import BrokenGame
from hiddenroles.engine.messages import (
    EVERYONE,
    GAME_MASTER,
    HOST,
    REFEREE,
    Audience,
    CarryOn,
    Command,
    Ended,
    Ending,
    Event,
    Fact,
    LeftRoom,
    Signed,
    Undo,
)
from hiddenroles.engine.parsing import JsonObject, SeatNumber, SeatText
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import Author, Facts, Moment, PublicDeck, Rules, State
from hiddenroles.engine.settings import About, GameSettings, Seconds, between
from hiddenroles.engine.text import short_text
from hiddenroles.i18n import N_, Translator
from hiddenroles.kit.bots import Bot, BotTable, GameBots, GameLab, Pace, RandomBot
from hiddenroles.kit.game import Game, Preset
from hiddenroles.kit.narration import Highlight, Line, Narrator, Prompt, Slide
from hiddenroles.kit.record import Cast, Participant, Record
from hiddenroles.kit.screens import FieldChoice, MenuItem, Screens
from hiddenroles.kit.stepping import Review, Stepping
from hiddenroles.kit.tables import Excerpt, GameTables, Row, Table

# Imported on first use, since these need pandas or Bokeh.
_HEAVY = {"Habit": "kit.summaries", "Summary": "kit.summaries", "check_game": "checking.check"}

if TYPE_CHECKING:
    from hiddenroles.checking.check import check_game
    from hiddenroles.kit.summaries import Habit, Summary
else:

    def __getattr__(name: str) -> object:
        if name not in _HEAVY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"hiddenroles.{_HEAVY[name]}"), name)


__all__ = [  # noqa: RUF022
    # The game and its settings
    "Game", "check_game", "BrokenGame", "GameSettings", "About", "Meta", "Seconds", "between",
    "Preset",
    # Rules
    "Rules", "State", "Command", "Event", "Struct", "SeatNumber", "Moment", "Fact", "Facts",
    "Audience", "EVERYONE", "REFEREE", "HOST", "GAME_MASTER", "Ended", "Ending", "LeftRoom",
    "CarryOn", "Undo", "Refusal", "short_text", "JsonObject", "Author", "Signed",
    "PublicDeck", "SeatText",
    # Words and screens
    "Narrator", "Translator", "N_", "Prompt", "Highlight", "Line", "Screens", "MenuItem",
    "FieldChoice", "Slide", "Participant",
    # Bots and analysis
    "GameBots", "Bot", "RandomBot", "BotTable", "Pace", "GameTables", "Table", "Row", "Excerpt",
    "Record", "Cast", "Summary", "Habit", "Stepping", "GameLab", "Review",
]  # fmt: skip

"""What the page can ask its worker, and the plain values that come back."""

from datetime import date
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from hiddenroles.games import GAMES
from hiddenroles.games.rozvrat.bots import ROUND_CAP
from hiddenroles.i18n import N_

SETTINGS = {name: each for game in GAMES.values() for name, each in game.settings.items()}
PAGE_ROWS = 8
SUMMARY_ROWS = 30
MOST_MATCHES = 200

Switch = Literal["first_strike", "instant_sabotage"]


class Visit(NamedTuple):
    """The worker keeps a visit's archive, so that paging does not read it again."""

    folder: Path
    opened_at: float
    language: str


class Query(Struct, frozen=True):
    game: str | None = None
    since: date | None = None
    until: date | None = None
    room: str | None = None
    player: str | None = None
    simulated: Literal["without", "with", "only"] = "without"


class Experiment(Struct, frozen=True):
    """The limits stand here, since a browser can change those of a widget."""

    players: Annotated[int, Meta(ge=3, le=12)]
    matches: Annotated[int, Meta(ge=1, le=MOST_MATCHES)]
    bots: frozenset[str]
    switches: frozenset[Switch]
    leaks_from: Annotated[int, Meta(ge=0, le=ROUND_CAP)]
    round_cap: Annotated[int, Meta(ge=1, le=ROUND_CAP)]

    def house_rules(self) -> dict[str, int]:
        leaks = {"leaks_from": self.leaks_from} if self.leaks_from else {}
        return {**dict.fromkeys(sorted(self.switches), True), **leaks, "round_cap": self.round_cap}


class Choices(NamedTuple):
    days: list[date]
    rooms: list[str]
    players: dict[str, str]
    """Nicknames by their labels."""


class Listing(NamedTuple):
    html: str
    page: int
    pages: int
    found: int


class Group(NamedTuple):
    """A value and the range round it. `shown` has the three as text."""

    label: str
    simulated: bool
    n: int
    value: float
    low: float
    high: float
    shown: tuple[str, ...]


class Summary(NamedTuple):
    title: str
    measure: str
    note: str
    method: str
    by: tuple[str, ...]
    unit: str | None = None


GROUPINGS = {
    "role": N_("Role"),
    "players": N_("Number of players"),
    "player": N_("Player"),
    "difficulty": N_("Difficulty"),
    "category": N_("Category"),
    "word": N_("Word"),
    "action": N_("Action"),
} | {name: text.about.label for name, text in SETTINGS.items()}

_INSIDER = ("traitor", "false_trail", "voting")
_ROZVRAT = ("first_strike", "leaks_from", "instant_sabotage", "round_cap")

SUMMARIES = {
    "wins": Summary(
        N_("Who wins"),
        N_("Win rate"),
        N_("Void and unrecorded matches are left out, and a draw is no win."),
        "win_rates",
        ("role", "players", "player", *_INSIDER, *_ROZVRAT),
    ),
    "guesses": Summary(
        N_("Time to guess the word"),
        N_("Median seconds"),
        N_("Only guessed words count. Difficulties and categories are model-labelled."),
        "guess_times",
        ("difficulty", "category", "word", "players", "traitor"),
    ),
    "accusations": Summary(
        N_("Right accusations"),
        N_("Share of right verdicts"),
        N_("The group's deciding vote counts. The Traitor's last chance does not."),
        "accusations",
        ("players", *_INSIDER),
    ),
    "minutes": Summary(
        N_("Match length in minutes"),
        N_("Median minutes"),
        N_("Void matches are left out."),
        "match_lengths",
        ("players", *_INSIDER, *_ROZVRAT),
        "minutes",
    ),
    "rounds": Summary(
        N_("Match length in rounds"),
        N_("Median rounds"),
        N_("Void matches are left out."),
        "match_lengths",
        ("players", *_ROZVRAT),
        "rounds",
    ),
    "actions": Summary(
        N_("Actions against winning"),
        N_("Win rate"),
        N_("Players are grouped by the share of their choices. This shows no cause."),
        "actions_against_winning",
        ("action",),
    ),
}

"""Values of the tables as plain text in the reader's language."""

from collections.abc import Collection, Mapping
from datetime import date, datetime
from math import nan
from typing import Any

from babel.dates import format_date
from babel.numbers import format_decimal, format_percent

from hiddenroles.games import GAMES
from hiddenroles.i18n import N_, Translator
from hiddenroles.kit.narration import ENDINGS
from hiddenroles.web.dashboard.analysis.questions import GROUPINGS, SETTINGS, Group
from hiddenroles.words.builtin import CATEGORY_LABELS, DIFFICULTY_LABELS

GAME_OF_SETTING = {name: game.name for game in GAMES.values() for name in game.settings}
ENDING_LABELS = ENDINGS
_LOCALES = {"cs": "cs", "en": "en_GB"}
_NAMED: dict[str, Mapping[str, str]] = {
    "role": GAMES["insider"].roles,
    "difficulty": DIFFICULTY_LABELS,
    "category": CATEGORY_LABELS,
    "share": {
        "never": N_("never"),
        "up to 25%": N_("up to a quarter"),
        "25% to 50%": N_("a quarter to a half"),
        "over 50%": N_("over a half"),
    },
}


def percent(share: float, _: Translator) -> str:
    return format_percent(share, locale=_LOCALES[_.language])


def number(value: float, _: Translator) -> str:
    return format_decimal(value, "#,##0.#", locale=_LOCALES[_.language])


def day(when: date, _: Translator) -> str:
    return format_date(when, locale=_LOCALES[_.language])


def moment(when: datetime, _: Translator) -> str:
    return f"{day(when.date(), _)}, {when:%H:%M}"


def player(name: str, bot: object, _: Translator) -> str:
    return _("{name} (bot)", name=name) if bot else name


def group(row: Mapping[str, Any], bots: Collection[str], _: Translator) -> Group:
    """A row of one of the archive's summaries."""
    parts = [_part(column, value, bots, _) for column, value in row.items()]
    if row.get("role"):  # Only one game has roles.
        parts.remove(GAMES[row["game"]].title)
    values = [row["rate" if "rate" in row else "median"], row["low"], row["high"]]
    write = percent if "rate" in row else number
    value, low, high = (nan if each is None else each for each in values)
    shown = tuple("" if each is None else write(each, _) for each in values)
    label = " · ".join(filter(None, parts))
    return Group(label, row["simulated"], row["n"], value, low, high, shown)


def _part(column: str, value: Any, bots: Collection[str], _: Translator) -> str | None:
    if column in SETTINGS:
        if value is None or isinstance(value, bool):
            return f"{_(GROUPINGS[column])}: {_('on') if value else _('off')}"
        return SETTINGS[column].in_words(value, _)
    if value is None:
        return _("No label") if column in ("difficulty", "category") else None
    match column:
        case "game" | "action":
            return GAMES[value].title if column == "game" else str(value).capitalize()
        case "players":
            return _.plural("{n} player", "{n} players", value)
        case "player":
            return player(value, value in bots, _)
        case "word":
            return str(value)
    return _(_NAMED[column][value]) if column in _NAMED else None

"""The summaries that the Explorer offers, and their rows as plain text in the reader's language."""

from collections.abc import Mapping
from datetime import date
from math import nan
from typing import NamedTuple

import pandas as pd
from babel.dates import format_date
from babel.numbers import format_decimal, format_percent

from hiddenroles.analysis import summaries
from hiddenroles.analysis.rows import SETTINGS
from hiddenroles.games import GAMES
from hiddenroles.i18n import N_, Translator
from hiddenroles.kit.summaries import Summary

GAME_OF_SETTING = {name: game.name for game in GAMES.values() for name in game.settings}
_LOCALES = {"cs": "cs", "en": "en_GB"}


class Offer(NamedTuple):
    """A summary, and the game that it is about, if it is about one."""

    summary: Summary
    game: str | None = None

    def groupings(self, _: Translator, chosen_game: str | None) -> dict[str, str]:
        """The columns that it can be grouped by, by their labels."""
        game = self.game or chosen_game
        settings = GAMES[game].settings if game else SETTINGS
        labels = {**self.summary.by, "group": N_("Group")}
        labels |= {name: each.about.label for name, each in settings.items()}
        return {_(label): column for column, label in labels.items()}


SUMMARIES = {name: Offer(summary) for name, summary in summaries.SUMMARIES.items()} | {
    name: Offer(summary, game.name)
    for game in GAMES.values()
    for name, summary in game.summaries.items()
}


class Group(NamedTuple):
    """A value and the range round it. `shown` has the three as text."""

    label: str
    n: int
    value: float
    low: float
    high: float
    shown: tuple[str, ...]
    is_rate: bool = False


def percent(share: float, _: Translator) -> str:
    return format_percent(share, locale=_LOCALES[_.language])


def number(value: float, _: Translator) -> str:
    return format_decimal(value, "#,##0.#", locale=_LOCALES[_.language])


def day(when: date, _: Translator) -> str:
    return format_date(when, locale=_LOCALES[_.language])


def groups_of(
    table: pd.DataFrame, summary: Summary, players: Mapping[str, str], _: Translator
) -> list[Group]:
    """A summary's rows. `players` has each bot's label, which marks it as one."""
    is_rate, found = "rate" in table, []
    for row in table.astype(object).where(table.notna(), None).to_dict("records"):
        parts = [_part(column, value, summary, players, _) for column, value in row.items()]
        if row.get("role"):  # A role names its game.
            parts.remove(GAMES[row["game"]].title)
        label = " · ".join(filter(None, parts))
        if row["simulated"]:
            label = _("Simulated: {group}", group=label)
        values = [row["rate" if is_rate else "median"], row["low"], row["high"]]
        value, low, high = (nan if each is None else each for each in values)
        write = percent if is_rate else number
        shown = tuple("" if each is None else write(each, _) for each in values)
        found.append(Group(label, row["n"], value, low, high, shown, is_rate))
    return found


def _part(
    column: str,
    value: str | int | None,
    summary: Summary,
    players: Mapping[str, str],
    _: Translator,
) -> str | None:
    if setting := SETTINGS.get(column):
        if value is None or isinstance(value, bool):
            return f"{_(setting.about.label)}: {_('on') if value else _('off')}"
        return setting.in_words(value, _)
    if column == "group":  # No group's name ends in a space, so the two labels never clash.
        return _("No group") + " " if value is None else str(value)
    if value is None:
        return _("No label") if column in summary.value_labels and column != "role" else None
    if column in summary.value_labels:
        return _(summary.value_labels[column][str(value)])
    match column:
        case "game":
            return GAMES[str(value)].title
        case "players":
            return _.plural("{n} player", "{n} players", int(value))
        case "player":
            return players.get(str(value), str(value))
    return str(value) if column in summary.by else None

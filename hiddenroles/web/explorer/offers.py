"""The summaries that the Explorer offers, and their rows as plain text in the reader's language."""

from collections.abc import Iterable, Mapping
from math import nan
from typing import NamedTuple

import pandas as pd

from hiddenroles.analysis import summaries
from hiddenroles.engine.settings import Setting
from hiddenroles.games import GAMES
from hiddenroles.games.table_names import full_name
from hiddenroles.i18n import N_, Translator
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.summaries import Summary
from hiddenroles.web.explorer.formats import number, percent


class Offer(NamedTuple):
    """A summary, and its game. A shared summary has none."""

    summary: Summary
    game: AnyGame | None = None

    def settings(self) -> dict[str, tuple[AnyGame, Setting]]:
        """The settings that it can be grouped by, by their columns in `matches`."""
        return {
            full_name(game, name): (game, setting)
            for game in ([self.game] if self.game else GAMES.values())
            for name, setting in game.settings.items()
        }

    def groupings(self, _: Translator, chosen_game: str | None) -> dict[str, str]:
        """The columns that it can be grouped by, by their labels."""
        columns = {**self.summary.by, "group": N_("Group")}
        shared = ((_(label), column, self.game) for column, label in columns.items())
        settings = (
            (_(setting.about.label), column, game)
            for column, (game, setting) in self.settings().items()
            if self.game or chosen_game in (None, game.name)
        )
        return _by_label([*shared, *settings])


def offers() -> dict[str, Offer]:
    """The shared summaries and those of each installed game, by their full names."""
    return {name: Offer(summary) for name, summary in summaries.SUMMARIES.items()} | {
        full_name(game, name): Offer(summary, game)
        for game in GAMES.values()
        for name, summary in game.summaries.items()
    }


def offer_options(_: Translator) -> dict[str, str]:
    """The names of the `offers`, by their labels."""
    return _by_label((_(each.summary.title), name, each.game) for name, each in offers().items())


def _by_label(options: Iterable[tuple[str, str, AnyGame | None]]) -> dict[str, str]:
    """Each value by its label. A label that is already taken gets its game's title added."""
    found: dict[str, str] = {}
    for label, value, game in options:
        while game and label in found:
            label += f" ({game.title})"
        found[label] = value
    return found


class Estimate(NamedTuple):
    """A row of a summary: a value and its interval. `shown` and `span` are those as text."""

    label: str
    n: int
    value: float
    low: float
    high: float
    shown: str
    span: str
    is_rate: bool


def estimates(
    table: pd.DataFrame, offer: Offer, players: Mapping[str, str], _: Translator
) -> list[Estimate]:
    """A summary's rows. `players` has each bot's label, which marks it as one."""
    is_rate, found, settings, summary = "rate" in table, [], offer.settings(), offer.summary

    def in_words(column: str, value: str | int | None, game: AnyGame) -> str | None:
        if column in settings:
            _game, setting = settings[column]
            if value is None or isinstance(value, bool):
                return f"{_(setting.about.label)}: {_('on') if value else _('off')}"
            return setting.in_words(value, _)
        if column == "group":  # No group's name ends in a space, so the two labels never clash.
            return _("No group") + " " if value is None else str(value)
        if value is None:
            return _("No label") if column in summary.value_labels else None
        if column in summary.value_labels:
            return _(summary.value_labels[column].get(str(value), str(value)))
        match column:
            case "game":
                return game.title
            case "role":
                return _(game.roles.get(str(value), str(value)))
            case "players":
                return _.plural("{n} player", "{n} players", int(value))
            case "player":
                return players.get(str(value), str(value))
        return str(value) if column in summary.by else None

    roles = [_(label) for game in GAMES.values() for label in game.roles.values()]
    for row in table.astype(object).where(table.notna(), None).to_dict("records"):
        game = offer.game or GAMES[row["game"]]
        parts = {column: in_words(column, value, game) for column, value in row.items()}
        if roles.count(parts.get("role") or "") == 1:  # A role of one game alone names its game.
            parts.pop("game", None)
        label = " · ".join(filter(None, parts.values()))
        if row["simulated"]:
            label = _("Simulated: {group}", group=label)
        values = [row["rate" if is_rate else "median"], row["low"], row["high"]]
        value, low, high = (nan if each is None else each for each in values)
        write = percent if is_rate else number
        shown, *bounds = ("" if each is None else write(each, _) for each in values)
        span = " – ".join(filter(None, bounds))
        found.append(Estimate(label, row["n"], value, low, high, shown, span, is_rate))
    return found

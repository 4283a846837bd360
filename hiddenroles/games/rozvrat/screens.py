"""How Rozvrat shows on phones, the board and the console."""

from collections.abc import Sequence
from typing import ClassVar

from markupsafe import Markup

from hiddenroles.games.rozvrat import GAME
from hiddenroles.games.rozvrat.narration import ending, sentences
from hiddenroles.games.rozvrat.narration.own_rounds import own_rounds
from hiddenroles.games.rozvrat.rules import rules, table
from hiddenroles.games.rozvrat.rules.messages import ACTIONS, Move
from hiddenroles.games.rozvrat.rules.state import RozvratState
from hiddenroles.i18n import N_, Translator
from hiddenroles.kit.screens import HeatmapLayout, LiveHeatmap, Screens

SURE = 19
"""With this many ST, a Rozvrat cannot fail."""


def secrets_layout(
    title: str, names: Sequence[str], colours: Sequence[str], _: Translator
) -> HeatmapLayout:
    """The matrix as it is printed: columns for who holds secrets, rows for whose they are."""
    labels = title, _("Who holds them"), _("Whose secrets"), "ST"
    return HeatmapLayout(*labels, tuple(names), tuple(colours), SURE, GAME.colours)


class RozvratScreens(Screens[RozvratState, Move]):
    helpers: ClassVar = {
        "say": sentences,
        "ACTIONS": ACTIONS,
        "rules": rules,
        "table": table,
        "own_rounds": own_rounds,
        "foremost": ending.foremost,
        "counts_in_words": ending.counts_in_words,
    }

    def cost_of_leaving(self, view: RozvratState, seat: int) -> str | None:
        return N_("That counts as being out of the running match.") if seat in view.alive else None

    def carrying_on(self, view: RozvratState, _: Translator) -> str:
        return _("Whoever has not chosen plays Save.")

    def menu_depends_on(self, view: RozvratState) -> object:
        return view.alive  # The menu of actions is the same in every round, until someone is out.

    def card_lines(self, view: RozvratState, _: Translator) -> Markup:
        assert view.seat is not None
        last = view.eliminated.get(view.seat, view.round)
        return own_rounds(view, range(last, last - 6, -1), _)

    def first_panel(self, view: RozvratState) -> str:
        return "chosen" if view.seat in view.committed else "home"

    def is_time_to_look(self, view: RozvratState) -> bool:
        return view.round > 1 and not view.settings.at_table

    def has_moved(self, view: RozvratState, seat: int) -> bool:
        return seat in view.committed

    def heatmap(self, view: RozvratState, colours: Sequence[str], _: Translator) -> LiveHeatmap:
        layout = secrets_layout(_("Who holds whose secrets"), view.names, colours, _)
        lit = range(len(view.names)) if view.outcome else view.alive
        return LiveHeatmap(layout, view.held_now(), list(lit))


SCREENS = RozvratScreens()

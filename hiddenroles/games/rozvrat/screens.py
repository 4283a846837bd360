"""How Rozvrat shows on phones, the board and the console."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from markupsafe import Markup

from hiddenroles.games.rozvrat import GAME
from hiddenroles.games.rozvrat.narration import belief, numbers, pads_and_tips, sentences, staging
from hiddenroles.games.rozvrat.narration.own_rounds import own_rounds, resolved_rounds
from hiddenroles.games.rozvrat.rules import RozvratState, Settings, asides, table
from hiddenroles.games.rozvrat.rules.messages import ACTIONS, Move, RoundResolved
from hiddenroles.kit import N_, Screens, Translator
from hiddenroles.kit.screens import HeatmapLayout, LiveHeatmap


def secrets_layout(
    title: str, names: Sequence[str], colours: Sequence[str], settings: Settings, _: Translator
) -> HeatmapLayout:
    """The printed matrix's layout: columns for who holds secrets, rows for whose they are."""
    labels = title, _("Who holds them"), _("Whose secrets"), "ST"
    return HeatmapLayout(*labels, tuple(names), tuple(colours), _brightest(settings), GAME.colours)


def heat(secrets: int, settings: Settings) -> int:
    """The per cent of accent in a cell. Between 40 and 60, neither light nor dark digits read."""
    level = 19 * secrets // _brightest(settings)
    return 9 * level if level < 5 else min(100, 45 + 3 * level)


def _brightest(settings: Settings) -> int:
    return max(1, numbers.sure_from(settings))


class RozvratScreens(Screens[RozvratState, Move]):
    shows_moves_of_others = False
    helpers: ClassVar = {
        "say": sentences,
        "ACTIONS": ACTIONS,
        "table": table,
        "asides": asides,
        "numbers": numbers,
        "staging": staging,
        "belief": belief,
        "pads_and_tips": pads_and_tips,
        "heat": heat,
        "own_rounds": own_rounds,
        "resolved_rounds": resolved_rounds,
    }

    def cost_of_leaving(self, view: RozvratState, seat: int) -> str | None:
        return N_("That counts as being out of the running match.") if seat in view.alive else None

    def carrying_on(self, view: RozvratState, _: Translator) -> str:
        return _("Whoever has not chosen plays Save.")

    def menu_depends_on(self, view: RozvratState) -> object:
        # The menu of actions is the same in every round, until someone is out or misses one.
        return view.alive, view.seat in view.ghosts, sentences.missed_round(view)

    def card_lines(self, view: RozvratState, _: Translator) -> Markup | None:
        assert view.seat is not None
        if view.seat in view.ghosts:
            return None
        last = view.eliminated.get(view.seat, view.round)
        return own_rounds(view, range(last, last - 6, -1), _)

    def first_panel(self, view: RozvratState) -> str:
        return "chosen" if view.seat in view.committed else "home"

    def is_time_to_look(self, view: RozvratState) -> bool:
        return view.round > 1 and not view.settings.at_table

    def waits_for_everyone(self, view: RozvratState) -> bool:
        return not view.settings.at_table

    def suspense_seconds(self, view: RozvratState) -> float:
        seconds, timer = self.reveal_seconds(view), view.settings.round_seconds
        return min(seconds, timer / 4) if timer and not view.outcome else seconds

    def counters(self, view: RozvratState) -> Mapping[str, int]:
        return {f"{rival}-{count}": secrets for (rival, count), secrets in view.pad.items()}

    def shows_feed(self, view: RozvratState) -> bool:
        return not view.latest_news

    def reveal_seconds(self, view: RozvratState) -> float:
        if view.latest_news or not view.outcome:
            return staging.flash_seconds(len(view.latest_news))
        last = [seat for seat, out in view.eliminated.items() if out == view.round]
        return staging.flash_seconds(len(set(last) - view.left))

    def finale_seconds(self, state: RozvratState) -> float:
        show = staging.finale(state)
        return show.ends if show else 0

    def after_scene(self, state: RozvratState, scene: int) -> RozvratState:
        so_far = RozvratState(names=state.names, settings=state.settings, leaking=True)
        so_far.alive = tuple(step.seat for step in state.rounds[-1].steps)
        so_far.ledger.write(RoundResolved(1, False, state.rounds[-1].steps[: scene + 1]))
        return so_far

    def debrief_tabs(self, state: RozvratState) -> Mapping[str, str]:
        attempted = any(step.needed for resolved in state.rounds for step in resolved.steps)
        tabs = {
            "result": N_("Result"),
            "belief": state.rounds and N_("Belief and truth"),
            "pads": state.notes and N_("Notes"),
            "rounds": state.rounds and N_("Rounds"),
            "secrets": state.rounds and N_("Secrets"),
            "tactics": state.rounds and N_("Tactics"),
            "attempts": attempted and N_("Attempts"),
            "prophets": state.predictions and N_("Prophets"),
        }
        return {tab: label for tab, label in tabs.items() if isinstance(label, str)}

    def has_moved(self, view: RozvratState, seat: int) -> bool:
        return seat in view.committed

    def heatmap(self, view: RozvratState, colours: Sequence[str], _: Translator) -> LiveHeatmap:
        layout = secrets_layout(_("Who holds whose secrets"), view.names, colours, view.settings, _)
        lit = range(len(view.names)) if view.outcome else view.alive
        return LiveHeatmap(layout, view.held_now(), list(lit))


SCREENS = RozvratScreens()

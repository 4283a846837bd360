"""The lab's tab: bots play under the visitor's house rules."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Annotated

import pandas as pd
import panel as pn
from msgspec import Meta, Struct

from hiddenroles.engine.parsing import convert
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import MAX_PLAYERS
from hiddenroles.engine.settings import SettingValue, changed_settings, read_settings
from hiddenroles.games import BOT_GAME
from hiddenroles.simulation.lab import compare_rules, tournament
from hiddenroles.simulation.plan import make_plan
from hiddenroles.web.components.widgets import SettingInput, checkboxes, select
from hiddenroles.web.explorer.chart import RangesChart
from hiddenroles.web.explorer.groups import Group, number, percent
from hiddenroles.web.explorer.parts import View, box, figures, text
from hiddenroles.web.explorer.store import ExplorerStore
from hiddenroles.web.templating import render

MOST_MATCHES = 200
HouseRules = dict[str, SettingValue]


class Trial(Struct, frozen=True):
    """The size of each simulation. The limits stand here, since a browser can change a widget's."""

    players: Annotated[int, Meta(ge=1, le=MAX_PLAYERS)]
    matches: Annotated[int, Meta(ge=1, le=MOST_MATCHES)]
    bots: list[str]


class Lab(View):
    """It runs one job for each row and duel, so that it can be stopped and others get a turn."""

    def __init__(self, store: ExplorerStore) -> None:
        super().__init__(store)
        _, game = self._, BOT_GAME
        counts = list(game.rules.player_counts(game.rules.settings()))
        bots = list(game.bots.pitches)
        self._trial = {
            "players": select(_("Players"), counts, value=5),
            "matches": select(_("Matches a trial"), [10, 50, 100, MOST_MATCHES], value=50),
            "bots": checkboxes(
                bots, "chips", value=[b for b in bots if b in game.bots.demo_lineup]
            ),
        }
        limits = game.bots.simulation_settings
        self._rules = {
            name: SettingInput(setting, limits.get(name, setting.default), _)
            for name, setting in game.settings.items()
            if setting.about.affects_bots
        }
        self._run = self.button(_("Simulate"), self._start, "primary")
        self._stop = self.button(_("Stop"), self.stop)
        self._progress = text()
        self._jobs: list[Callable[[], pd.DataFrame]] = []
        invitation = text(classes="card")
        invitation.html = render("explorer/lab.html", _.language, game)
        self._results = box("stack", invitation)
        form = box(
            "stack card",
            box("fields", self._trial["players"], self._trial["matches"]),
            text("<h3>{}</h3>", _("Bots")),
            self._trial["bots"],
            text("<h3>{}</h3>", _("Your house rules")),
            *(each.widget for each in self._rules.values()),
            box("row", self._run, self._stop),
            self._progress,
        )
        self.layout = box("aside", form, self._results)
        self.stop()

    def stop(self) -> None:
        self._jobs = []
        self._run.disabled, self._stop.disabled, self._progress.html = False, True, ""

    def _start(self) -> None:
        if self._jobs:
            return
        _, own = self._, self._house_rules()
        trial = convert({name: each.value for name, each in self._trial.items()}, Trial)
        bots = sorted(set(trial.bots))
        make_plan(BOT_GAME, trial.players, bots, own, seed=0)  # It refuses what cannot be played.
        limits = BOT_GAME.bots.simulation_settings
        rules = {
            _(preset.label): {**limits, **preset.settings}
            for preset in BOT_GAME.simulated_presets.values()
        }
        if own not in rules.values():
            rules[_("Your house rules")] = own
        size = {"players": trial.players, "matches": trial.matches}
        self._jobs = [
            *(
                partial(compare_rules, {label: each}, bots=bots, **size)
                for label, each in rules.items()
            ),
            *(
                partial(tournament, [a], against=[b], settings=own, **size)
                for a, b in product(bots, bots)
            ),
        ]
        self._run.disabled, self._stop.disabled = True, False
        self._go_on(self._jobs, [], partial(self._draw, trial, own, len(rules)))

    def _house_rules(self) -> HouseRules:
        """The rules that differ from the book's. A simulation's own limits cannot be raised."""
        given = {name: each.checked() for name, each in self._rules.items()}
        rules = {
            s.name: value
            for s, value in changed_settings(read_settings(BOT_GAME.rules.settings, given))
        }
        for name, limit in BOT_GAME.bots.simulation_settings.items():
            value = rules.setdefault(name, limit)
            if isinstance(value, int) and isinstance(limit, int) and value > limit:
                label = self._(BOT_GAME.settings[name].about.label)
                raise Refusal(
                    "bad_settings",
                    "The setting “{name}” takes: {valid}.",
                    name=label,
                    valid=f"1–{limit}",
                )
        return rules

    def _go_on(
        self,
        jobs: list[Callable[[], pd.DataFrame]],
        results: list[pd.DataFrame],
        draw: Callable[[list[pd.DataFrame]], None],
    ) -> None:
        def arrived(result: Callable[[], pd.DataFrame]) -> None:
            if jobs is self._jobs:  # Or it has been stopped.
                try:
                    self._go_on(jobs, [*results, result()], draw)
                except Exception:
                    self.stop()
                    raise

        if len(results) == len(jobs):
            self.stop()
            draw(results)
            return
        self._progress.html = render(
            "explorer/progress.html", self._.language, done=len(results), total=len(jobs)
        )
        self.store.screen.after(self.store.answers.simulate(jobs[len(results)]), arrived)

    def _draw(
        self, trial: Trial, own: HouseRules, rule_sets: int, results: list[pd.DataFrame]
    ) -> None:
        self._results[:] = [
            self._lengths(trial, pd.concat(results[:rule_sets])),
            self._duels(own, pd.concat(results[rule_sets:])),
        ]

    def _lengths(self, trial: Trial, lengths: pd.DataFrame) -> pn.Column:
        _, groups, rows = self._, [], []
        for label, row in lengths.iterrows():
            median, low, high = values = row["median"], row["low"], row["high"]
            shown = tuple(number(value, _) for value in values)
            groups.append(Group(label, trial.matches, median, low, high, shown))
            endings = (percent(row[ending], _) for ending in ("won", "draw", "capped"))
            rows.append((label, shown[0], " – ".join(shown[1:]), *endings))
        headings = (
            _("Rules"),
            _("Median rounds"),
            _("Middle half"),
            _("Has a winner"),
            _("A draw"),
            _("Round limit"),
        )
        note = _(
            "Players: {players}. Bots: {bots}. Simulated matches in each row: {matches}.",
            players=trial.players,
            bots=", ".join(sorted(trial.bots)),
            matches=trial.matches,
        )
        chart = RangesChart(groups, _("Length of simulated matches"), *headings[1:3]).pane
        return box(
            "card", chart, figures(rows, headings, "22%"), text('<p class="note">{}</p>', note)
        )

    def _duels(self, own: HouseRules, duels: pd.DataFrame) -> pn.Column:
        _ = self._
        rows = [
            (
                bot,
                *(
                    f"{percent(d.win_rate, _)} ({percent(d.low, _)} – {percent(d.high, _)})"
                    for d in played.itertuples()
                ),
            )
            for bot, played in duels.groupby("bot")
        ]
        headings = ["", *(_("Rivals: {bot}", bot=rival) for rival in duels.against.unique())]
        about = _("How often the row's bot wins alone at a table of rivals, with a 95% interval.")
        rules = " · ".join(
            BOT_GAME.settings[name].in_words(value, _) for name, value in own.items()
        )
        return box(
            "card",
            text('<h3>{} <span class="tag">{}</span></h3>', _("Bot against bot"), _("simulated")),
            figures(rows, headings, "13%"),
            text('<p class="note">{} {}</p>', about, rules),
        )

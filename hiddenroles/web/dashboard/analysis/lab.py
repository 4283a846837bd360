"""The lab tab: bots play Rozvrat under the visitor's house rules."""

from collections.abc import Mapping
from itertools import product
from typing import Any, get_args

from hiddenroles.engine.parsing import convert
from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import BOT_GAME
from hiddenroles.games.rozvrat.bots import ROUND_CAP
from hiddenroles.web.dashboard.analysis import jobs, wording
from hiddenroles.web.dashboard.analysis.parts import (
    View,
    box,
    button,
    checkboxes,
    markup,
    ranges_chart,
    select,
)
from hiddenroles.web.dashboard.analysis.questions import MOST_MATCHES, Experiment, Group, Switch
from hiddenroles.web.dashboard.analysis.store import Store


class Lab(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        _ = store._
        label = {name: _(text.about.label) for name, text in BOT_GAME.settings.items()}
        leaks = {_("off"): 0} | {str(n): n for n in (1, 5, 10, 15, 20, 30, 40)}
        bots, first_bots = list(BOT_GAME.bots.pitches), ["racer", "casual", "defender"]
        self._widgets = widgets = {
            "players": select(_("Players"), list(range(3, 13)), value=5),
            "matches": select(_("Matches a trial"), [10, 50, 100, MOST_MATCHES], value=50),
            "bots": checkboxes(bots, "columns", value=first_bots),
            "leaks_from": select(label["leaks_from"], leaks),
            "round_cap": select(
                label["round_cap"], [20, 30, 40, 60, 100, ROUND_CAP], value=ROUND_CAP
            ),
            "switches": checkboxes({label[name]: name for name in get_args(Switch)}),
        }
        self._running = self._stopped = False
        self._run = button(_("Simulate"), "main", on_click=lambda event: store.start(self._try))
        self._stop = button(_("Stop"), on_click=lambda event: self.stop(), visible=False)
        self._results = box("stack", markup(self.render("lab"), "card"))
        self._progress = markup()
        form = box(
            "stack card",
            box("pair", widgets["players"], widgets["matches"]),
            markup(self.render("legend", text=_("Bots"))),
            widgets["bots"],
            markup(self.render("legend", text=_("Your house rules"))),
            box("pair", widgets["leaks_from"], widgets["round_cap"]),
            widgets["switches"],
            box("bar", self._run, self._stop),
            self._progress,
        )
        self.layout = box("aside", form, self._results)

    def stop(self) -> None:
        self._stopped = True

    async def _try(self) -> None:
        await self.store.settle()
        if self._running:
            return
        trial = convert({name: widget.value for name, widget in self._widgets.items()}, Experiment)
        if not 1 <= len(trial.bots) <= trial.players:
            raise Refusal(
                "bad_bots", "Name 1 to {most} bots: one a seat at most.", most=trial.players
            )
        self._stopped = False
        self._running = self._run.disabled = self._stop.visible = True
        try:
            await self._play(trial)
        finally:
            self._running = self._run.disabled = self._stop.visible = False
            self._progress.object = ""

    async def _play(self, trial: Experiment) -> None:
        """A job for each trial, so that it can be stopped and other visitors get their turns."""
        _, bots, own = self.store._, sorted(trial.bots), trial.house_rules()
        rules: dict[str, Any] = {
            _(preset.label): dict(preset.settings) for preset in BOT_GAME.presets.values()
        }
        if own not in ({"round_cap": ROUND_CAP} | preset for preset in [*rules.values()]):
            rules[_("Your house rules")] = own
        steps: list[tuple[Any, ...]] = [(jobs.length, trial, each) for each in rules.values()]
        steps += [(jobs.duel, trial, own, *pair) for pair in product(bots, bots)]
        results: list[dict[str, Any]] = []
        for step in steps:
            self._progress.object = self.render("progress", done=len(results), total=len(steps))
            results.append(await self.store.ask(*step))
            if self._stopped:
                return
        self._show(trial, own, dict(zip(rules, results, strict=False)), results[len(rules) :])

    def _show(
        self,
        trial: Experiment,
        own: Mapping[str, Any],
        lengths: Mapping[str, Mapping[str, float]],
        duels: list[dict[str, Any]],
    ) -> None:
        _, groups = self.store._, []
        for label, row in lengths.items():
            median, low, high = values = row["median"], row["low"], row["high"]
            shown = tuple(wording.number(value, _) for value in values)
            groups.append(Group(label, True, trial.matches, median, low, high, shown))
        title, span = _("Length of simulated matches"), _("Middle half")
        chart = ranges_chart(groups, title, _("Median rounds"), span, rates=False)
        self._results[:] = [
            box("card", chart, markup(self.render("lengths", trial=trial, lengths=lengths))),
            markup(self.render("duels", trial=trial, own=own, duels=duels), "card"),
        ]

"""One or two numbers, each over a range."""

from functools import partial
from math import prod

import pandas as pd
import panel as pn

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.settings import GameSettings
from hiddenroles.games import BOT_GAME
from hiddenroles.i18n import N_, Translator
from hiddenroles.simulation.lab.chart import SweepChart
from hiddenroles.simulation.lab.sweeping import sweep_table, sweep_trials
from hiddenroles.simulation.lab.trials import Trial
from hiddenroles.web.components.numbers import NumberField
from hiddenroles.web.components.widgets import select, widget
from hiddenroles.web.explorer.lab.question import Question, Seating, as_python, check_limits
from hiddenroles.web.explorer.lab.rules_form import NUMBERS, SETTINGS
from hiddenroles.web.explorer.lab.running import Run
from hiddenroles.web.explorer.lab.wording import HouseRules, drawn, rules_in_words
from hiddenroles.web.explorer.parts import View, box
from hiddenroles.web.explorer.store import ExplorerStore

# The rule text's own numbers come first.
RANGES = {name: each for name in (*NUMBERS, *SETTINGS) if (each := SETTINGS[name].numbers)}


class RangeFields(View):
    """A number, and its range. Choosing one fills in a range of about `usual` values."""

    def __init__(self, store: ExplorerStore, label: str, usual: int, most: int, none: str) -> None:
        super().__init__(store)
        _, self._usual, self._most = self._, usual, most
        names = {_(SETTINGS[name].about.label): name for name in RANGES}
        self._name = select(label, {none: "", **names} if none else names)
        labels = _("From"), _("To"), _("Step")
        self._ends = [NumberField(widget(pn.widgets.TextInput, label=each)) for each in labels]
        self.layout = box("fields range", self._name, *(end.widget for end in self._ends))
        self._name.param.watch(lambda event: store.screen.run(self._suggest), "value")
        self._suggest()

    def _suggest(self) -> None:
        name = self._name.value
        for field in self._ends:
            field.widget.visible = name in RANGES
        if name in RANGES:
            usual = BOT_GAME.lab.usual_ranges.get(name, RANGES[name])
            usual = usual[:: -(-len(usual) // self._usual)]
            for field, value in zip(self._ends, (usual[0], usual[-1], usual.step), strict=True):
                field.value = value

    def chosen(self) -> dict[str, range]:
        if (name := self._name.value) not in RANGES:
            return {}
        first, last, step = (field.checked() for field in self._ends)
        label, valid = self._(SETTINGS[name].about.label), RANGES[name]
        if first is None or last is None or first not in valid or last not in valid:
            bounds = {"name": label, "least": valid[0], "most": valid[-1]}
            raise Refusal("bad_settings", "“{name}” takes {least}–{most}.", **bounds)
        if step is None or step < 1:
            raise Refusal("bad_request", "The step must be a whole number from 1 up.")
        values = range(min(first, last), max(first, last) + 1, step)
        check_limits({name: values[-1]}, self._)
        if len(values) > self._most:
            raise Refusal(
                "bad_request",
                "“{name}” can take at most {most} values here. Make the step larger.",
                name=label,
                most=self._most,
            )
        return {name: values}


class Sweep(Question):
    label = N_("Sweep a number")
    heading = N_("How much does a number matter?")
    invitation = N_(
        "Bots play your house rules with each value of one number, or of two. You get the length, "
        "the matches with no winner and the mix of actions, each with its 95% interval."
    )

    def __init__(self, store: ExplorerStore) -> None:
        super().__init__(store)
        _ = self._
        self._ranges = (
            RangeFields(store, _("Number"), usual=8, most=20, none=""),
            RangeFields(store, _("Second number"), usual=3, most=6, none=_("None")),
        )
        self.fields = [each.layout for each in self._ranges]
        self._table = pd.DataFrame()

    def prepare(self, rules: HouseRules, seating: Seating) -> Run[pd.DataFrame]:
        _, (first, second) = self._, (each.chosen() for each in self._ranges)
        if first.keys() & second.keys():
            raise Refusal("bad_request", "Pick two different numbers.")
        ranges = first | second
        fixed = {name: value for name, value in rules.items() if name not in ranges}
        trials = sweep_trials(ranges, fixed, seating.players, seating.bots, seed=0)
        remarks = _remarks(ranges, trials, _)
        charts: list[SweepChart] = []

        def draw(table: pd.DataFrame) -> None:
            self._table, matches = table, int(table.matches.min())
            seats = {"players": seating.players, "bots": [*seating.bots], "matches": matches}
            self.answer.html = drawn(
                "sweep",
                _,
                seating=seating,
                matches=matches,
                rules=rules_in_words(fixed, _),
                remarks=remarks,
                python=as_python("sweep", ranges, settings=fixed, **seats),
            )
            if charts:
                for chart in charts:
                    chart.show(table)
                pn.io.push_notebook(self.layout)  # A served page needs no push, and gets none.
            else:
                charts.extend(SweepChart(table, each, _) for each in ("length", "draws", "actions"))
                self._lay_out(charts)

        return Run(trials, seating.matches, partial(sweep_table, list(ranges), trials), draw)

    def _lay_out(self, charts: list[SweepChart]) -> None:
        length, draws, actions = (
            pn.pane.Bokeh(chart.figure, sizing_mode="stretch_width", margin=0) for chart in charts
        )
        download = box("row", self.button(self._("Download the figures"), self._download))
        curves, mix = box("curves", length, draws), box("sideways", actions)
        self.layout[:] = [box("stack", curves, mix, self.answer, download)]

    def _download(self) -> None:
        content = self._table.to_csv(index=False).encode()
        self.store.screen.send_file("simulated-sweep.csv", content)


def _remarks(ranges: dict[str, range], trials: list[Trial], _: Translator) -> dict[str, str]:
    """Each remark, and where it holds. A number that makes no difference to it is not named."""
    found: dict[str, list[GameSettings]] = {}
    for trial in trials:
        for remark in BOT_GAME.lab.remarks(settings := trial.plans[0].settings, _):
            found.setdefault(remark, []).append(settings)
    places = {}
    for remark, points in found.items():
        values = {name: sorted({getattr(each, name) for each in points}) for name in ranges}
        is_block = len(points) == prod(map(len, values.values()))
        labels = {name: _(SETTINGS[name].about.label) for name in ranges}
        if is_block:
            narrowed = (name for name in ranges if len(values[name]) < len(ranges[name]))
            lists = (f"{labels[name]}: {', '.join(map(str, values[name]))}" for name in narrowed)
            places[remark] = " · ".join(lists)
        else:
            pairs = (" × ".join(str(getattr(each, name)) for name in ranges) for each in points)
            places[remark] = f"{' × '.join(labels.values())}: {', '.join(pairs)}"
    return places

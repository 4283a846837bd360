"""The question "Sweep a number": curves over the values of one or two settings."""

from functools import partial
from math import prod

import pandas as pd
import panel as pn

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.settings import GameSettings
from hiddenroles.i18n import N_
from hiddenroles.kit.game import AnyGame
from hiddenroles.simulation.lab.chart import SweepChart, topics_of
from hiddenroles.simulation.lab.experiments import sweep_table, sweep_trials
from hiddenroles.simulation.lab.trials import LabSeating, Trial
from hiddenroles.web.components.widgets import NumberField, select, widget
from hiddenroles.web.explorer.lab.base import HouseRules, LabView, Run, Runner
from hiddenroles.web.explorer.lab.questions import LabQuestion
from hiddenroles.web.explorer.parts import box
from hiddenroles.web.explorer.store import ExplorerStore


def sweepable(game: AnyGame) -> dict[str, range]:
    """The range of each number that bots play by. The advanced settings come first."""
    settings = sorted(game.settings.values(), key=lambda setting: not setting.about.advanced)
    return {s.name: s.numbers for s in settings if s.numbers and s.about.affects_bots}


class RangeFields(LabView):
    """A number, and its range. Choosing one fills in a range of about `usual` values."""

    def __init__(
        self, store: ExplorerStore, game: AnyGame, label: str, usual: int, most: int, none: str
    ) -> None:
        super().__init__(store, game)
        _, self._usual, self._most = self._, usual, most
        self._valid = sweepable(game)
        names = {self.label_of(name): name for name in self._valid}
        self._name = select(label, {none: "", **names} if none else names)
        labels = _("From"), _("To"), _("Step")
        self._ends = [NumberField(widget(pn.widgets.TextInput, label=each)) for each in labels]
        self.layout = box("fields range", self._name, *(end.widget for end in self._ends))
        self._name.param.watch(lambda event: store.screen.run(self._suggest), "value")
        self._suggest()

    def _suggest(self) -> None:
        name = self._name.value
        for field in self._ends:
            field.widget.visible = name in self._valid
        if name in self._valid:
            usual = self.game.lab.usual_ranges.get(name, self._valid[name])
            usual = usual[:: -(-len(usual) // self._usual)]
            for field, value in zip(self._ends, (usual[0], usual[-1], usual.step), strict=True):
                field.value = value

    def chosen(self) -> dict[str, range]:
        if (name := self._name.value) not in self._valid:
            return {}
        first, last, step = (field.checked() for field in self._ends)
        label, valid = self.label_of(name), self._valid[name]
        if first is None or last is None or first not in valid or last not in valid:
            bounds = {"name": label, "least": valid[0], "most": valid[-1]}
            raise Refusal("bad_settings", "“{name}” takes {least}–{most}.", **bounds)
        if step is None or step < 1:
            raise Refusal("bad_request", "The step must be a whole number from 1 up.")
        values = range(min(first, last), max(first, last) + 1, step)
        self.check_limits({name: values[-1]})
        if len(values) > self._most:
            raise Refusal(
                "bad_request",
                "“{name}” can take at most {most} values here. Make the step larger.",
                name=label,
                most=self._most,
            )
        return {name: values}


class Sweep(LabQuestion):
    label = N_("Sweep a number")
    heading = N_("How much does a number matter?")
    invitation = N_(
        "Bots play your house rules with each value of one number, or of two. You get curves of "
        "how the matches change, with 95% intervals."
    )

    def __init__(self, store: ExplorerStore, game: AnyGame) -> None:
        super().__init__(store, game)
        _ = self._
        self._ranges = (
            RangeFields(store, game, _("Number"), usual=8, most=20, none=""),
            RangeFields(store, game, _("Second number"), usual=3, most=6, none=_("None")),
        )
        self.fields = [each.layout for each in self._ranges]
        self._table = pd.DataFrame()

    def start(self, rules: HouseRules, seating: LabSeating, matches: int, runner: Runner) -> None:
        first, second = (each.chosen() for each in self._ranges)
        if first.keys() & second.keys():
            raise Refusal("bad_request", "Pick two different numbers.")
        ranges = first | second
        fixed = {name: value for name, value in rules.items() if name not in ranges}
        trials = sweep_trials(seating, ranges, fixed)
        remarks = self._remarks(ranges, trials)
        charts: list[SweepChart] = []

        def draw(table: pd.DataFrame) -> None:
            self._table, played = table, int(table.matches.min())
            seats = {"players": seating.players, "bots": seating.bots, "matches": played}
            python = self.as_python("sweep", ranges, settings=fixed, **seats)
            self.present("sweep", fixed, seating, played, remarks=remarks, python=python)
            if charts:
                for chart in charts:
                    chart.show(table)
                pn.io.push_notebook(self.layout)  # A served page needs no push, and gets none.
            else:
                charts.extend(SweepChart(self.game, table, t, self._) for t in topics_of(self.game))
                self._lay_out(charts)

        runner.start(Run(trials, matches), partial(sweep_table, list(ranges), trials), draw)

    def _lay_out(self, charts: list[SweepChart]) -> None:
        panes = [pn.pane.Bokeh(c.figure, sizing_mode="stretch_width", margin=0) for c in charts]
        download = box("row", self.button(self._("Download the figures"), self._download))
        curves, wide = box("curves", *panes[:2]), (box("sideways", each) for each in panes[2:])
        self.layout[:] = [box("stack", curves, *wide, self.answer, download)]

    def _download(self) -> None:
        content = self._table.to_csv(index=False).encode()
        self.store.screen.send_file("simulated-sweep.csv", content)

    def _remarks(self, ranges: dict[str, range], trials: list[Trial]) -> dict[str, str]:
        """Map each remark to the values at which it holds, leaving out a setting with no effect."""
        found: dict[str, list[GameSettings]] = {}
        for trial in trials:
            for remark in self.game.lab.remarks(settings := trial.plans[0].settings, self._):
                found.setdefault(remark, []).append(settings)
        places, labels = {}, {name: self.label_of(name) for name in ranges}
        for remark, points in found.items():
            values = {name: sorted({getattr(each, name) for each in points}) for name in ranges}
            if len(points) == prod(map(len, values.values())):  # It holds for all their pairs.
                narrowed = (name for name in ranges if len(values[name]) < len(ranges[name]))
                lists = (f"{labels[n]}: {', '.join(map(str, values[n]))}" for n in narrowed)
                places[remark] = " · ".join(lists)
            else:
                pairs = (" × ".join(str(getattr(each, name)) for name in ranges) for each in points)
                places[remark] = f"{' × '.join(labels.values())}: {', '.join(pairs)}"
        return places

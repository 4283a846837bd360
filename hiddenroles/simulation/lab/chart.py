"""The chart of a sweep. Each measure gets a panel, and a second setting gets colours."""

from collections import defaultdict
from collections.abc import Sequence
from math import isnan
from typing import TYPE_CHECKING

from bokeh.models import BasicTicker, FixedTicker, LinearAxis
from bokeh.plotting import figure

from hiddenroles import theme
from hiddenroles.engine.refusal import Refusal, check_language, not_among
from hiddenroles.i18n import N_, Translator, translator
from hiddenroles.kit.charts import canvas as c
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.record import marked
from hiddenroles.simulation.lab.figures import LENGTH_LABELS, Topic, all_measures
from hiddenroles.simulation.lab.trials import game_or_default

if TYPE_CHECKING:
    import pandas as pd

INK = theme.COLOURS
COLOURS = [theme.PLAYER_COLOURS[at] for at in (0, 3, 2, 1, 4, 7, 10, 6)]
"""The colours of the second setting's values, from cold to warm."""
MARGIN = 0.1
"""The share of a panel's width that stays empty on each side."""
MOST_TICKS = 24
DOTS = "x value low high colour point shown span matches"
BANDS = "xs ys round band colour"
_AXES: dict[Topic, tuple[str, str]] = {
    "length": (N_("Length"), ""),
    "draws": (N_("No winner"), N_("Matches")),
    "actions": (N_("The mix of actions"), N_("Choices")),
    "roles": (N_("Wins by role"), N_("Win rate")),
}
"""The title of each topic's chart, and what its percentages are of."""


def sweep_curves(
    table: "pd.DataFrame", show: str = "length", lang: str = "en", *, game: str | None = None
) -> figure:
    """Draw a table of `hiddenroles.sweep`, with its 95% intervals.

    `show` is `length`, `draws`, `actions` or `roles`, as far as the game has those. A table knows
    its game, so `game` is needed only for one that was read back from a file.
    """
    check_language(lang)
    played = game_or_default(game or getattr(table, "attrs", {}).get("game"))
    return SweepChart(played, table, show, translator(lang)).figure


def topics_of(game: AnyGame) -> list[Topic]:
    """The charts that a game's sweep has."""
    measured = {"length", *(measure.topic for measure in all_measures(game))}
    return [topic for topic in _AXES if topic in measured]


class SweepChart:
    """One chart of a sweep. `show` redraws it as more matches come in."""

    def __init__(self, game: AnyGame, table: "pd.DataFrame", show: str, _: Translator) -> None:
        topics, columns = topics_of(game), list(getattr(table, "columns", ()))
        if show not in topics:
            raise not_among("bad_request", "There is no chart “{name}”.", show, topics)
        swept = columns[: columns.index("measure")] if "measure" in columns else []
        names = [str(column).removeprefix(f"{game.name}.") for column in swept]
        if not names or not {*names} <= {*game.settings} or table.empty:
            raise Refusal("bad_request", "This chart needs a table from a sweep.")
        self._, self._names, self._title = _, swept[:2], _(_AXES[show][0])
        self._labels = [_(game.settings[name].about.label) for name in names[:2]]
        if show == "length":
            unit = "minutes" if (table.measure == "minutes").any() else "rounds"
            self._panels, self._y_label, self._scale = {unit: ""}, _(LENGTH_LABELS[unit]), 1
        else:
            self._panels = {m.name: _(m.label) for m in all_measures(game) if m.topic == show}
            self._y_label, self._scale = _(_AXES[show][1]) + " (%)", 100
        points = self._points(table)
        self._places = _places(list(dict.fromkeys(first for first, _second in points)))
        series = list(dict.fromkeys(second for _first, second in points))
        colours = COLOURS if len(series) > 1 else (INK["accent"],)
        self._colours = {each: colours[at % len(colours)] for at, each in enumerate(series)}
        self._dots, self._lines = c.source(DOTS, ()), c.source(BANDS, ())
        self.figure = self._canvas()
        self._draw_marks()
        self.show(table)

    def _points(self, table: "pd.DataFrame") -> list[tuple[object, object]]:
        """Each row's two settings, with None for off, and for a second one that is not swept."""
        columns = [table[n].astype(object).where(table[n].notna(), None) for n in self._names]
        return list(zip(*[*columns, [None] * len(table)][:2], strict=True))

    def _canvas(self) -> figure:
        panels, title = len(self._panels), marked(self._title, True, self._)
        plot = c.canvas(INK, title, self._labels[0], self._y_label, (0, panels), (0, 1))
        # It is read from a chair, so its type does not grow as a projector's does.
        plot.update(js_property_callbacks={}, min_border=10)
        c.heading(plot).update(text_font_size="1.3em")
        plot.axis.axis_label_text_font_size = "1em"
        plot.yaxis.ticker = plot.ygrid.ticker = BasicTicker(min_interval=1, desired_num_ticks=5)
        values = list(self._places)
        every = -(-len(values) // max(2, MOST_TICKS // (panels + 1) + 1))
        ticks = {
            panel + self._places[value]: self._written(value).replace(",", "\n")
            for panel in range(panels)
            for value in values[::every]
        }
        c.name_ticks(plot.xaxis[0], ticks)
        extra_lines = max(label.count("\n") for label in ticks.values())  # A list's, one a choice.
        plot.height = 300 + 20 * extra_lines + 40 * (len(self._names) > 1)
        between_panels = FixedTicker(ticks=[*range(1, panels)])
        plot.xgrid.update(ticker=between_panels, grid_line_color=INK["line"])
        if any(self._panels.values()):
            c.style_axis(above := LinearAxis())
            c.name_ticks(above, {at + 0.5: name for at, name in enumerate(self._panels.values())})
            plot.add_layout(above, "above")
        return plot

    def _draw_marks(self) -> None:
        _, plot, lines, dots = self._, self.figure, self._lines, self._dots
        plot.patches("round", "band", source=lines, color="colour", alpha=0.18, line_width=0)
        plot.segment("x", "low", "x", "high", source=dots, color="colour", alpha=0.45)
        plot.multi_line("xs", "ys", source=lines, color="colour", line_width=2)
        crowded = len(self._places) * len(self._panels) * len(self._colours) > 60
        marks = plot.scatter("x", "value", source=dots, color="colour", size=4 if crowded else 7)
        details = (_("95% interval"), "@span"), (_("Matches"), "@matches")
        c.hover(plot, marks, ("", "@point"), (self._y_label, "@shown"), *details)
        if len(self._names) > 1:
            labels = [self._written(each) for each in self._colours]
            c.legend(plot, labels, fill_color=[*self._colours.values()], size=[11] * len(labels))
            key = plot.legend
            key.update(glyph_width=14, glyph_height=14, title=self._labels[1], title_standoff=0)
            key.update(title_location="above", title_text_color=INK["muted"])
            key.update(title_text_font=theme.FONT, title_text_font_style="normal")

    def show(self, table: "pd.DataFrame") -> None:
        scale, panels = self._scale, list(self._panels)
        curves = defaultdict(list)
        for point, row in zip(self._points(table), table.itertuples(), strict=True):
            if row.measure in panels and not isnan(row.value):
                value, low, high = row.value * scale, row.low * scale, row.high * scale
                span = f"{self._short(low)} – {self._short(high)}"
                if isnan(low):
                    low, high, span = value, value, self._("too few")
                settings = zip(self._labels, map(self._written, point), strict=False)
                tooltip = " · ".join(map(": ".join, settings)), self._short(value), span
                x = panels.index(row.measure) + self._places[point[0]]
                dot = x, value, low, high, self._colours[point[1]], *tooltip, row.matches
                curves[row.measure, point[1]].append(dot)
        lines = []
        for curve in curves.values():
            xs, ys, lows, highs, colours, *_texts = map(list, zip(*sorted(curve), strict=True))
            lines.append((xs, ys, xs + xs[::-1], lows + highs[::-1], colours[0]))
        dots = [dot for curve in curves.values() for dot in curve]
        self._dots.data = dict(c.source(DOTS, dots).data)
        self._lines.data = dict(c.source(BANDS, lines).data)
        top = max([5, *(dot[3] for dot in dots)])
        self.figure.y_range.update(start=-0.04 * top, end=1.08 * top)

    def _written(self, value: object) -> str:
        if value is None or isinstance(value, bool):
            return self._("on") if value else self._("off")
        return str(value)

    def _short(self, number: float) -> str:
        text = f"{round(number, 1):g}"
        return text.replace(".", ",") if self._.language == "cs" else text


def _places(values: Sequence[object]) -> dict[object, float]:
    """Where each value lies in a panel, from the left. Numbers are to scale."""
    numbers = sorted(value for value in values if type(value) is int)
    spots: dict[object, int] = {value: at for at, value in enumerate(values)}
    if len(numbers) == len(values):
        spots = {number: number for number in numbers}
    least, most = min(spots.values()), max(spots.values())
    if least == most:
        return dict.fromkeys(spots, 0.5)
    return {v: MARGIN + (1 - 2 * MARGIN) * (n - least) / (most - least) for v, n in spots.items()}

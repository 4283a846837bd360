"""The chart of a sweep. Each measure gets a panel, and a second setting gets colours."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import isnan
from typing import TYPE_CHECKING, Any, NamedTuple

from bokeh.models import BasicTicker, FixedTicker, LinearAxis
from bokeh.plotting import figure

from hiddenroles import theme
from hiddenroles.engine.refusal import Refusal, check_language
from hiddenroles.games import BOT_GAME
from hiddenroles.i18n import N_, Translator, translator
from hiddenroles.kit.charts import canvas as c
from hiddenroles.kit.charts.cast import marked

if TYPE_CHECKING:
    import pandas as pd

INK = theme.COLOURS
COLOURS = [theme.PLAYER_COLOURS[at] for at in (0, 3, 2, 1, 4, 7, 10, 6)]
"""From cold to warm, as the second setting's values go."""
MARGIN = 0.1
"""The share of a panel's width that stays empty on each side."""
MOST_TICKS = 24
DOTS = "x value low high colour point shown span matches"


class Topic(NamedTuple):
    title: str
    y_label: str
    panels: Mapping[str, str]
    """The label of each measure."""
    in_percent: bool = True


def _topics(_: Translator) -> dict[str, Topic]:
    endings = {"draw": _("A draw"), "capped": _("Round limit")}
    return {
        "length": Topic(N_("Length"), _("Median rounds"), {"rounds": ""}, in_percent=False),
        "draws": Topic(N_("No winner"), _("Matches") + " (%)", endings),
        "actions": Topic(N_("The mix of actions"), _("Choices") + " (%)", BOT_GAME.lab.actions),
    }


def sweep_curves(table: "pd.DataFrame", show: str = "length", lang: str = "en") -> figure:
    """A table of `hiddenroles.sweep`, with its 95% intervals: `length`, `draws` or `actions`."""
    check_language(lang)
    return SweepChart(table, show, translator(lang)).figure


class SweepChart:
    """It can be given the same sweep again, with more matches."""

    def __init__(self, table: "pd.DataFrame", show: str, _: Translator) -> None:
        topics, columns = _topics(_), list(getattr(table, "columns", ()))
        if show not in topics:
            raise Refusal(
                "bad_request",
                "There is no chart “{name}”. Choose from: {valid}.",
                name=show,
                valid=", ".join(topics),
            )
        names = columns[: columns.index("measure")] if "measure" in columns else []
        if not names or not {*names} <= {*BOT_GAME.settings} or table.empty:
            raise Refusal("bad_request", "This chart needs a table from a sweep.")
        self._, self._topic, self._names = _, topics[show], names[:2]
        self._labels = [_(BOT_GAME.settings[name].about.label) for name in self._names]
        points = self._points(table)
        self._places = _places(list(dict.fromkeys(first for first, _second in points)))
        series = list(dict.fromkeys(second for _first, second in points))
        colours = COLOURS if len(series) > 1 else (INK["accent"],)
        self._colours = {each: colours[at % len(colours)] for at, each in enumerate(series)}
        self._dots, self._lines = c.source(DOTS, ()), c.source("xs ys round band colour", ())
        self.figure = self._canvas()
        self._draw_marks()
        self.show(table)

    def _points(self, table: "pd.DataFrame") -> list[tuple[Any, Any]]:
        """Each row's two settings, with None for off, and for a second one that is not swept."""
        columns = [table[n].astype(object).where(table[n].notna(), None) for n in self._names]
        return list(zip(*[*columns, [None] * len(table)][:2], strict=True))

    def _canvas(self) -> figure:
        _, topic, panels = self._, self._topic, len(self._topic.panels)
        title = marked(_(topic.title), True, _)
        plot = c.canvas(INK, title, self._labels[0], topic.y_label, (0, panels), (0, 1))
        # It is read from a chair, so its type does not grow as a projector's does.
        plot.update(js_property_callbacks={}, height=300, min_border=10)
        c.heading(plot).update(text_font_size="1.3em")
        plot.axis.axis_label_text_font_size = "1em"
        plot.yaxis.ticker = plot.ygrid.ticker = BasicTicker(min_interval=1, desired_num_ticks=5)
        values = list(self._places)
        every = -(-len(values) // max(2, MOST_TICKS // (panels + 1) + 1))
        ticks = {
            panel + self._places[value]: self._written(value)
            for panel in range(panels)
            for value in values[::every]
        }
        c.name_ticks(plot.xaxis[0], ticks)
        plot.xgrid.update(
            ticker=FixedTicker(ticks=[*range(1, panels)]), grid_line_color=INK["line"]
        )
        if panels > 1:
            c.style_axis(above := LinearAxis())
            c.name_ticks(above, {at + 0.5: name for at, name in enumerate(topic.panels.values())})
            plot.add_layout(above, "above")
        return plot

    def _draw_marks(self) -> None:
        _, plot, lines, dots = self._, self.figure, self._lines, self._dots
        plot.patches("round", "band", source=lines, color="colour", alpha=0.18, line_width=0)
        plot.segment("x", "low", "x", "high", source=dots, color="colour", alpha=0.45)
        plot.multi_line("xs", "ys", source=lines, color="colour", line_width=2)
        crowded = len(self._places) * len(self._topic.panels) * len(self._colours) > 60
        marks = plot.scatter("x", "value", source=dots, color="colour", size=4 if crowded else 7)
        details = (_("95% interval"), "@span"), (_("Matches"), "@matches")
        c.hover(plot, marks, ("", "@point"), (self._topic.y_label, "@shown"), *details)
        if len(self._names) > 1:
            labels = [self._written(each) for each in self._colours]
            c.legend(plot, labels, fill_color=[*self._colours.values()], size=[11] * len(labels))
            plot.legend.update(glyph_width=14, glyph_height=14, title=self._labels[1])
            plot.legend.update(
                title_location="above",
                title_standoff=0,
                title_text_color=INK["muted"],
                title_text_font=theme.FONT,
                title_text_font_style="normal",
            )
            plot.height = 340

    def show(self, table: "pd.DataFrame") -> None:
        scale, panels = 100 if self._topic.in_percent else 1, list(self._topic.panels)
        curves = defaultdict(list)
        for point, row in zip(self._points(table), table.itertuples(), strict=True):
            if row.measure in panels and not isnan(row.value):
                value, low, high = row.value * scale, row.low * scale, row.high * scale
                settings = zip(self._labels, map(self._written, point), strict=False)
                span = (
                    self._("too few") if isnan(low) else f"{self._short(low)} – {self._short(high)}"
                )
                curves[row.measure, point[1]].append(
                    (
                        panels.index(row.measure) + self._places[point[0]],
                        value,
                        *((value, value) if isnan(low) else (low, high)),
                        self._colours[point[1]],
                        " · ".join(map(": ".join, settings)),
                        self._short(value),
                        span,
                        row.matches,
                    )
                )
        lines = []
        for curve in curves.values():
            xs, ys, lows, highs, colours, *_texts = map(list, zip(*sorted(curve), strict=True))
            lines.append((xs, ys, xs + xs[::-1], lows + highs[::-1], colours[0]))
        dots = [dot for curve in curves.values() for dot in curve]
        self._dots.data = dict(c.source(DOTS, dots).data)
        self._lines.data = dict(c.source("xs ys round band colour", lines).data)
        top = max([5, *(dot[3] for dot in dots)])
        self.figure.y_range.update(start=-0.04 * top, end=1.08 * top)

    def _written(self, value: object) -> str:
        if value is None or isinstance(value, bool):
            return self._("on") if value else self._("off")
        return str(value)

    def _short(self, number: float) -> str:
        text = f"{round(number, 1):g}"
        return text.replace(".", ",") if self._.language == "cs" else text


def _places(values: Sequence[Any]) -> dict[object, float]:
    """Where each value lies in a panel, from the left. Numbers are to scale."""
    in_scale = all(type(value) is int for value in values)
    spots = {v: v for v in sorted(values)} if in_scale else {v: n for n, v in enumerate(values)}
    least, most = min(spots.values()), max(spots.values())
    if least == most:
        return dict.fromkeys(spots, 0.5)
    return {v: MARGIN + (1 - 2 * MARGIN) * (n - least) / (most - least) for v, n in spots.items()}

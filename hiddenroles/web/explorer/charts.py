"""The Explorer's charts. They change in place, since a browser is slow to build a new figure."""

from collections.abc import Sequence

import panel as pn
from bokeh.models import NoOverlap
from bokeh.plotting import figure

from hiddenroles import theme
from hiddenroles.club.ratings import FIRST_RATING, RatingPoint
from hiddenroles.i18n import Translator
from hiddenroles.kit.charts import canvas as c
from hiddenroles.web.explorer import formats
from hiddenroles.web.explorer.offers import Estimate

ROW_PIXELS = 42
LONGEST_LABEL = 42
MOST_DAYS_NAMED = 4
MOST_DOTS = 60
_RANGE_COLUMNS = "row label clipped value low high shown span"
_RATING_COLUMNS = "number rating low high day shown span fill"


def _canvas(title: str = "", x_label: str = "") -> figure:
    plot = c.canvas(theme.COLOURS, title, x_label, "", (0, 1), (1, 0))
    # The page is read from a chair, so its type does not grow as a projector's does.
    plot.update(js_property_callbacks={}, styles={}, min_border_top=4)
    return plot


class RangesChart:
    """A dot for each group's value, on a bar from its low to its high.

    Each label is above its bar, since beside it a long one would leave a phone no room for the bar.
    """

    def __init__(self, groups: Sequence[Estimate], title: str, x_label: str, span: str) -> None:
        rates = groups[0].is_rate
        plot = _canvas(title, x_label + " (%)" * rates)
        plot.update(background_fill_color=None, border_fill_color=None)
        plot.xgrid.grid_line_color, plot.ygrid.visible = theme.COLOURS["raised"], False
        c.heading(plot).update(text_font_size="1.4em")
        plot.yaxis.visible, plot.min_border_left, plot.min_border_right = False, 0, 0
        plot.xaxis.axis_label_text_font_size = "1em"
        if rates:
            c.name_ticks(plot.xaxis[0], {n / 4: f"{25 * n}" for n in range(5)})
        data, ink = c.source(_RANGE_COLUMNS, ()), theme.COLOURS["accent"]
        plot.hspan("row", source=data, color=theme.COLOURS["raised"], line_width=2)
        plot.segment("low", "row", "high", "row", source=data, color=ink, line_width=8, alpha=0.35)
        plot.text(
            0, "row", "clipped", source=data, x_offset=-7, y_offset=-8, text_font_size="13px",
            text_color=theme.COLOURS["text"], text_font={"value": theme.FONT},
        )  # fmt: skip
        dots = plot.scatter("value", "row", source=data, size=14, color=ink)
        c.hover(plot, dots, ("", "@label"), (x_label, "@shown"), (span, "@span"))
        self._plot, self._data = plot, data
        self.show(groups)
        self.pane = pn.pane.Bokeh(plot, sizing_mode="stretch_width", margin=0)

    def show(self, groups: Sequence[Estimate]) -> None:
        plot = self._plot
        most = 1 if groups[0].is_rate else max(1, *(max(g.value, g.high) for g in groups))
        plot.x_range.update(start=-0.05 * most, end=1.05 * most)
        plot.y_range.update(start=len(groups) - 0.6, end=-0.8)
        plot.height = 110 + ROW_PIXELS * len(groups)
        rows = (
            (at, g.label, _clipped(g.label), g.value, g.low, g.high, g.shown, g.span)
            for at, g in enumerate(groups)
        )
        self._data.data = dict(c.source(_RANGE_COLUMNS, rows).data)


class RatingChart:
    """A person's rating by match, not by date: a club plays many at once, then none for a week."""

    def __init__(self, _: Translator) -> None:
        ink, self._ = theme.COLOURS, _
        plot = _canvas()
        plot.height = 260
        plot.xaxis.major_label_policy, plot.min_border_right = NoOverlap(), 40
        data, colour = c.source(_RATING_COLUMNS, ()), ink["accent"]
        plot.varea("number", "low", "high", source=data, color=colour, alpha=0.2)
        plot.hspan(y=[FIRST_RATING], color=ink["muted"], line_dash="dotted")
        line = plot.line("number", "rating", source=data, color=colour, line_width=3)
        self._dots = plot.scatter(
            "number", "rating", source=data, size=8, line_color=colour, fill_color="fill"
        )
        c.hover(plot, line, ("", "@day"), (_("Rating"), "@shown"), (_("95% interval"), "@span"))
        self._plot, self._data = plot, data
        self.pane = pn.pane.Bokeh(plot, sizing_mode="stretch_width", margin=0)

    def show(self, history: Sequence[RatingPoint], zone: str) -> None:
        plot, ink = self._plot, theme.COLOURS
        dates = [formats.day_at(p.started_at, zone, self._) for p in history]
        named: dict[float, str] = {0: dates[0]}
        for number, day in enumerate(dates):
            if day != dates[number - 1] and number - max(named) >= len(dates) / MOST_DAYS_NAMED:
                named[number] = day
        c.name_ticks(plot.xaxis[0], named)
        margin = 0.02 * len(history)
        plot.x_range.update(start=-margin, end=len(history) - 1 + margin)
        lowest, highest = min(p.low for p in history), max(p.high for p in history)
        plot.y_range.update(start=lowest - 20, end=highest + 20)
        self._dots.visible = len(history) <= MOST_DOTS
        rows = []
        for number, p in enumerate(history):
            shown = dates[number], f"{p.rating:.0f}", f"{p.low:.0f} – {p.high:.0f}"
            fill = ink["accent" if p.won else "surface"]
            rows.append((number, p.rating, p.low, p.high, *shown, fill))
        self._data.data = dict(c.source(_RATING_COLUMNS, rows).data)


def _clipped(label: str) -> str:
    """Shorten a label in the middle, since its end often tells two classes or namesakes apart."""
    head, tail = label[: LONGEST_LABEL - 11], label[-10:]
    return label if len(label) <= LONGEST_LABEL else f"{head}…{tail}"

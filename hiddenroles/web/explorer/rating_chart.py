"""A person's rating over time."""

from collections.abc import Sequence

import panel as pn
from bokeh.models import NoOverlap

from hiddenroles import theme
from hiddenroles.club.ratings import FIRST_RATING, RatingPoint
from hiddenroles.i18n import Translator
from hiddenroles.kit.charts import canvas as c
from hiddenroles.web.explorer import days, groups

COLUMNS = "number rating low high day shown span fill"
MOST_DAYS_NAMED = 4
MOST_DOTS = 60


class RatingChart:
    """A step for each match, since a club plays many in one evening and none for a week."""

    def __init__(self, _: Translator) -> None:
        ink, self._ = theme.COLOURS, _
        plot = c.canvas(ink, "", "", "", (0, 1), (0, 1))
        # The page is read from a chair, so its type does not grow as a projector's does.
        plot.update(js_property_callbacks={}, styles={}, height=260, min_border_top=4)
        plot.xaxis.major_label_policy, plot.min_border_right = NoOverlap(), 40
        data, colour = c.source(COLUMNS, ()), ink["accent"]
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
        """In place: a browser is slow to build a new figure."""
        plot, ink = self._plot, theme.COLOURS
        dates = [groups.day(days.local(p.started_at, zone).date(), self._) for p in history]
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
        rows = (
            (
                *(number, p.rating, p.low, p.high, dates[number]),
                *(f"{p.rating:.0f}", f"{p.low:.0f} – {p.high:.0f}"),
                ink["accent" if p.won else "surface"],
            )
            for number, p in enumerate(history)
        )
        self._data.data = dict(c.source(COLUMNS, rows).data)

"""The Explorer's one kind of chart."""

from collections.abc import Sequence

import panel as pn

from hiddenroles import theme
from hiddenroles.kit.charts import canvas as c
from hiddenroles.web.explorer.groups import Group

ROW_PIXELS = 42
LONGEST_LABEL = 42
COLUMNS = "row label clipped value low high shown span"


class RangesChart:
    """A dot for each group's value, on a bar from its low to its high.

    Each label is above its bar, since beside it a long one would leave a phone no room for the bar.
    """

    def __init__(self, groups: Sequence[Group], title: str, x_label: str, span: str) -> None:
        rates = groups[0].is_rate
        plot = c.canvas(theme.COLOURS, title, x_label + " (%)" * rates, "", (0, 1), (1, 0))
        # The page is read from a chair, so its type does not grow as a projector's does.
        plot.update(js_property_callbacks={}, styles={})
        plot.update(background_fill_color=None, border_fill_color=None, min_border_top=4)
        plot.xgrid.grid_line_color, plot.ygrid.visible = theme.COLOURS["raised"], False
        c.heading(plot).update(text_font_size="1.4em")
        plot.yaxis.visible, plot.min_border_left, plot.min_border_right = False, 0, 0
        plot.xaxis.axis_label_text_font_size = "1em"
        if rates:
            c.name_ticks(plot.xaxis[0], {n / 4: f"{25 * n}" for n in range(5)})
        data, colour = c.source(COLUMNS, ()), theme.COLOURS["accent"]
        plot.hspan("row", source=data, color=theme.COLOURS["raised"], line_width=2)
        plot.segment(
            "low", "row", "high", "row", source=data, color=colour, line_width=8, alpha=0.35
        )
        plot.text(
            0, "row", "clipped", source=data, x_offset=-7, y_offset=-8, text_font_size="13px",
            text_color=theme.COLOURS["text"], text_font={"value": theme.FONT},
        )  # fmt: skip
        dots = plot.scatter("value", "row", source=data, size=14, color=colour)
        c.hover(plot, dots, ("", "@label"), (x_label, "@shown"), (span, "@span"))
        self._plot, self._data = plot, data
        self.show(groups)
        self.pane = pn.pane.Bokeh(plot, sizing_mode="stretch_width", margin=0)

    def show(self, groups: Sequence[Group]) -> None:
        """Other groups of the same measure, in place: a browser is slow to build a new figure."""
        plot = self._plot
        most = 1 if groups[0].is_rate else max(1, *(max(g.value, g.high) for g in groups))
        plot.x_range.update(start=-0.05 * most, end=1.05 * most)
        plot.y_range.update(start=len(groups) - 0.6, end=-0.8)
        plot.height = 110 + ROW_PIXELS * len(groups)
        rows = (
            (
                *(at, g.label, _clipped(g.label), g.value, g.low, g.high),
                *(g.shown[0], " – ".join(filter(None, g.shown[1:]))),
            )
            for at, g in enumerate(groups)
        )
        self._data.data = dict(c.source(COLUMNS, rows).data)


def _clipped(label: str) -> str:
    """In the middle, since it is often the end that tells two classes or namesakes apart."""
    head, tail = label[: LONGEST_LABEL - 11], label[-10:]
    return label if len(label) <= LONGEST_LABEL else f"{head}…{tail}"

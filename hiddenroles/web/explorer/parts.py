"""What the Explorer's views are made of: their base, a table and the one kind of chart."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
import panel as pn
from bokeh.plotting import figure

from hiddenroles import theme
from hiddenroles.kit.charts import canvas as c
from hiddenroles.web.components import widgets
from hiddenroles.web.components.markup import Markup, escaped, markup
from hiddenroles.web.explorer.groups import Group
from hiddenroles.web.explorer.store import ExplorerStore

SHEETS = ("explorer.css",)
box = partial(widgets.box, sheets=SHEETS)


class View(pn.viewable.Viewer):
    """A small view of the store. Subclasses set `layout`."""

    layout: pn.Column

    def __init__(self, store: ExplorerStore) -> None:
        super().__init__()
        self.store, self._ = store, store._

    def __panel__(self) -> pn.Column:
        return self.layout

    def follow(self, draw: Callable[[], None], *names: str) -> None:
        """Draw now, and again whenever one of these parameters changes."""
        draw()
        self.store.param.watch(lambda *events: draw(), list(names))

    def button(self, label: str, act: Callable[[], object], classes: str = "") -> pn.widgets.Button:
        return widgets.button(label, partial(self.store.screen.run, act), classes)


def text(html: str = "", *values: object, classes: str = "") -> Markup:
    """A line of HTML, in which each `{}` is a value as plain text."""
    return markup(escaped(html, *values), classes, sheet="explorer.css")


def table(rows: pd.DataFrame, **params: object) -> pn.widgets.Tabulator:
    """Its cells stay text. Its headings do not, so they must never hold what users typed."""
    look = {"theme": "simple", "layout": "fit_columns", "sizing_mode": "stretch_width"}
    read_only = {"disabled": True, "selectable": False, "show_index": False}
    return widgets.widget(
        pn.widgets.Tabulator, "", SHEETS, value=rows, **look, **read_only, **params
    )


def figures(
    rows: Sequence[Sequence[object]], headings: Sequence[str], label_width: str = "40%"
) -> pn.widgets.Tabulator:
    """A small table of a label and some numbers, all already written out."""
    frame = pd.DataFrame(rows, columns=[f"c{n}" for n in range(len(headings))], dtype=object)
    right = dict.fromkeys(frame.columns[1:], "right")
    return table(
        frame,
        titles=dict(zip(frame.columns, headings, strict=True)),
        widths={"c0": label_width},
        formatters={"c0": {"type": "textarea"}},
        text_align=right,
        header_align=right,
        sortable=False,
        pagination=None,
    )


ROW_PIXELS = 34


LONGEST_LABEL = 44


def ranges_chart(groups: Sequence[Group], title: str, x_label: str, span: str) -> pn.pane.Bokeh:
    """A dot for each group's value, on a bar from its low to its high."""
    rates = groups[0].is_rate
    most = 1 if rates else max(1, *(max(group.value, group.high) for group in groups))
    plot: figure = c.canvas(
        theme.COLOURS,
        title,
        x_label + " (%)" * rates,
        "",
        (-0.05 * most, 1.05 * most),
        (len(groups) - 0.4, -0.6),
    )
    # The page is read from a chair, so its type does not grow with the chart as a projector's does.
    plot.update(js_property_callbacks={}, styles={}, height=110 + ROW_PIXELS * len(groups))
    plot.update(background_fill_color=None, border_fill_color=None, min_border_top=4)
    plot.xgrid.grid_line_color, plot.ygrid.visible = theme.COLOURS["raised"], False
    c.heading(plot).update(text_font_size="1.4em")
    plot.yaxis.major_label_text_font_size = "1.08em"
    plot.xaxis.axis_label_text_font_size = "1em"
    c.name_ticks(plot.yaxis[0], {at: _clipped(group.label) for at, group in enumerate(groups)})
    if rates:
        c.name_ticks(plot.xaxis[0], {n / 4: f"{25 * n}" for n in range(5)})
    data = c.source(
        "row label value low high shown span",
        (
            (at, g.label, g.value, g.low, g.high, g.shown[0], " – ".join(filter(None, g.shown[1:])))
            for at, g in enumerate(groups)
        ),
    )
    colour = theme.COLOURS["accent"]
    plot.segment("low", "row", "high", "row", source=data, color=colour, line_width=8, alpha=0.35)
    dots = plot.scatter("value", "row", source=data, size=14, color=colour)
    c.hover(plot, dots, ("", "@label"), (x_label, "@shown"), (span, "@span"))
    return pn.pane.Bokeh(plot, sizing_mode="stretch_width", margin=0)


def _clipped(label: str) -> str:
    return label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 1] + "…"

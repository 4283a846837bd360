"""What the views are made of: styled Panel components, and the one kind of chart."""

from collections.abc import Sequence
from typing import Any

import panel as pn
from bokeh.plotting import figure

from hiddenroles import theme
from hiddenroles.kit.charts.canvas import canvas, hover, name_ticks, source
from hiddenroles.web.assets import bundle
from hiddenroles.web.dashboard.analysis import wording
from hiddenroles.web.dashboard.analysis.questions import Group
from hiddenroles.web.dashboard.analysis.store import Store
from hiddenroles.web.templating import render

ROW_PIXELS = 34
LONGEST_LABEL = 44


class View(pn.viewable.Viewer):
    layout: Any

    def __init__(self, store: Store) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.store = store

    def __panel__(self) -> Any:
        return self.layout

    def render(self, template: str, **context: Any) -> str:
        language = self.store.visit.language
        return render(f"analysis/{template}.html", language, wording=wording, **context)


def styled(kind: Any, *children: Any, classes: str = "", **params: Any) -> Any:
    """Each component has a shadow root, which the page's own styles do not reach."""
    sheet = bundle("analysis.css")
    return kind(*children, stylesheets=[sheet], css_classes=classes.split(), margin=0, **params)


def box(classes: str, *children: Any, **params: Any) -> Any:
    """`analysis.css` lays it out."""
    return styled(pn.Column, *children, classes=classes, sizing_mode="stretch_width", **params)


def select(label: str, options: Any, **params: Any) -> Any:
    return styled(
        pn.widgets.Select, label=label, options=options, sizing_mode="stretch_width", **params
    )


def button(label: str, classes: str = "", **params: Any) -> Any:
    return styled(pn.widgets.Button, label=label, classes=classes, **params)


def checkboxes(options: Any, classes: str = "", **params: Any) -> Any:
    """Even for one, since a lone Checkbox's text is no label that can be clicked or read aloud."""
    return styled(pn.widgets.CheckBoxGroup, options=options, classes=classes, **params)


def markup(html: str = "", classes: str = "") -> Any:
    """For what Jinja has escaped, and nothing else."""
    return styled(
        pn.pane.HTML, html, classes=classes, disable_math=True, sizing_mode="stretch_width"
    )


def ranges_chart(groups: Sequence[Group], title: str, x_label: str, span: str, rates: bool) -> Any:
    """A dot for each group's value, on a bar from its low to its high."""
    most = 1 if rates else max(1, *(max(group.value, group.high) for group in groups))
    plot: figure = canvas(
        theme.COLOURS, title, x_label, "", (-0.05 * most, 1.05 * most), (len(groups) - 0.4, -0.6)
    )
    # The page is read from a chair, so its type does not grow with the chart as a projector's does.
    plot.update(js_property_callbacks={}, styles={}, height=110 + ROW_PIXELS * len(groups))
    plot.update(background_fill_color=None, border_fill_color=None, min_border_top=4)
    plot.xgrid.grid_line_color, plot.ygrid.visible = theme.COLOURS["raised"], False
    heading: Any = plot.title
    heading.update(text_font_size="1.4em")
    plot.yaxis.major_label_text_font_size = "1.08em"
    plot.xaxis.axis_label_text_font_size = "1em"
    name_ticks(plot.yaxis[0], {at: _clipped(group.label) for at, group in enumerate(groups)})
    if rates:
        name_ticks(plot.xaxis[0], {n / 4: f"{25 * n}" for n in range(5)})
    data = source(
        "row label value low high shown span",
        (
            (at, g.label, g.value, g.low, g.high, g.shown[0], " – ".join(filter(None, g.shown[1:])))
            for at, g in enumerate(groups)
        ),
    )
    colour = theme.COLOURS["accent"]
    plot.segment("low", "row", "high", "row", source=data, color=colour, line_width=8, alpha=0.35)
    dots = plot.scatter("value", "row", source=data, size=14, color=colour)
    hover(plot, dots, ("", "@label"), (x_label, "@shown"), (span, "@span"))
    return pn.pane.Bokeh(plot, sizing_mode="stretch_width", margin=0)


def _clipped(label: str) -> str:
    return label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 1] + "…"

"""What all charts share: the dark card, the type, and axes that carry names."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from html import escape
from importlib.resources import files
from math import pi

from bokeh import models
from bokeh.models.annotations.labels import Title
from bokeh.models.annotations.legends import Legend, LegendItem
from bokeh.models.renderers.glyph_renderer import GlyphRenderer
from bokeh.models.renderers.renderer import DataRenderer
from bokeh.plotting import figure

from hiddenroles import theme

Span = tuple[float, float]
Ink = Mapping[str, str]
"""The theme's colours, with those that one game replaces."""
CLEAR = "#00000000"
CORNER = 4
ROWS, KEYS = "rows", "keys"
"""The names of the marks that are no data: the dots beside the rows, and the legend's keys."""
MOST_ROWS = 12
"""How many named rows a chart of the usual height holds."""
HEIGHT, HEIGHT_IN_EM, ROW_IN_EM = 480, 28, 1.6
FIT = (files(__package__) / "fit.js").read_text("utf-8")


def canvas(ink: Ink, title: str, x_label: str, y_label: str, x: Span, y: Span) -> figure:
    """An empty figure. It brings its own background, so it reads in a light notebook too.

    Size all type in em, and marks in pixels as for an em of 18: `fit.js` scales both.
    """
    plot = figure(
        title=title,
        x_axis_label=x_label,
        y_axis_label=y_label,
        x_range=models.Range1d(start=x[0], end=x[1]),
        y_range=models.Range1d(start=y[0], end=y[1]),
        tools="",
        toolbar_location=None,
        sizing_mode="stretch_width",
        height=HEIGHT,
        min_border=16,
        background_fill_color=ink["surface"],
        border_fill_color=ink["surface"],
        outline_line_color=None,
        styles={"background": ink["surface"]},  # Or a light page shows through round the frame.
    )
    fit = models.CustomJS(code=FIT, module=False, args={"heightInEm": HEIGHT_IN_EM})
    plot.js_on_change("outer_width", fit)
    plot.js_on_change("outer_height", fit)
    top = heading(plot)
    top.update(text_color=ink["text"], text_font=theme.DISPLAY_FONT, text_font_size="1.2em")
    for axis in plot.axis:
        style_axis(axis)
    plot.grid.grid_line_color = ink["raised"]
    return plot


def set_height(plot: figure, ems: float) -> None:
    """Make a figure taller or lower than usual, with type of the usual size."""
    plot.height = round(HEIGHT * ems / HEIGHT_IN_EM)
    for fit in plot.select(models.CustomJS):
        fit.update(args={"heightInEm": ems})


def heading(plot: figure) -> Title:
    assert isinstance(plot.title, Title)
    return plot.title


def style_axis(axis: models.Axis) -> None:
    axis.update(
        axis_line_color=None,
        major_tick_line_color=None,
        minor_tick_line_color=None,
        major_tick_out=0,
        major_label_standoff=8,
        major_label_text_color=theme.COLOURS["text"],
        major_label_text_font=theme.FONT,
        major_label_text_font_size="1em",
        axis_label_text_color=theme.COLOURS["muted"],
        axis_label_text_font=theme.FONT,
        axis_label_text_font_size="0.9em",
        axis_label_text_font_style="normal",
    )


def blend_in(plot: figure, titled: bool = False) -> None:
    """Fill a page's box and take its background. Unless `titled`, the page shows the title."""
    heading(plot).visible = titled
    for marks in plot.renderers:  # Nothing is selected here, and each model costs time.
        marks.update(selection_glyph=None, nonselection_glyph=None, muted_glyph=None)
    plot.update(
        sizing_mode="stretch_both",
        height=None,
        min_border=6,
        background_fill_color=None,
        border_fill_color=None,
        styles={},
    )


def name_ticks(axis: models.Axis, labels: Mapping[float, str]) -> None:
    """Label an axis. Factors would have to be unique, and in bare strings `$$` starts TeX."""
    axis.ticker = models.FixedTicker(ticks=list(labels))
    axis.major_label_overrides = {at: models.PlainText(text=text) for at, text in labels.items()}


def row_canvas(
    ink: Ink, labels: tuple[str, str, str], rows: Sequence[tuple[str, str]], longest: float
) -> figure:
    """A figure with a row for each name and colour. `labels` are its title, and x's and y's."""
    longest = max(longest, 1)
    padding = 0.6 + max(0, 4 - len(rows)) / 2  # Or a few rows would each become a slab.
    x, y = (-0.06 * longest, 1.03 * longest), (len(rows) - 1 + padding, -padding)
    plot = canvas(ink, *labels, x, y)
    set_height(plot, HEIGHT_IN_EM + ROW_IN_EM * max(0, len(rows) - MOST_ROWS))
    whole_numbers(plot.xaxis[0])
    plot.xaxis.bounds = plot.xgrid.bounds = 0, x[1]
    name_ticks(plot.yaxis[0], {row: name for row, (name, _colour) in enumerate(rows)})
    plot.yaxis[0].major_label_text_font_size = type_size([name for name, _colour in rows])
    plot.ygrid.visible = False
    dots = source("row colour", ((row, colour) for row, (_name, colour) in enumerate(rows)))
    plot.scatter(-0.035 * longest, "row", source=dots, size=14, color="colour", name=ROWS)
    return plot


def note_rows(plot: figure, notes: Mapping[float, str]) -> None:
    """Write a note beside each row, in a right margin that grows to fit."""
    axis = models.LinearAxis()
    style_axis(axis)
    name_ticks(axis, notes)
    axis.major_label_text_font_size = type_size(notes.values())
    plot.add_layout(axis, "right")


def type_size(labels: Collection[str]) -> str:
    """The font size for an axis's labels: larger when they are few and short."""
    longest = max(map(len, labels), default=0)
    size = min(1.48 - 0.04 * min(len(labels), MOST_ROWS), max(0.85, 20 / max(longest, 1)))
    return f"{size:.2f}em"


def slant(axis: models.Axis, columns: int) -> None:
    """Slant long names above the columns, into the corner over the rows' names."""
    axis.update(major_label_orientation=-pi / (4.4 if columns > 5 else 7), major_label_standoff=16)


def whole_numbers(axis: models.Axis) -> None:
    axis.ticker = models.BasicTicker(min_interval=1)


def source(columns: str, rows: Iterable[Sequence[object]]) -> models.ColumnDataSource:
    """A data source of rows, under column names that spaces separate."""
    table = list(rows)
    return models.ColumnDataSource(
        {name: [row[at] for row in table] for at, name in enumerate(columns.split())}
    )


def hover(plot: figure, marks: DataRenderer, *details: tuple[str, str]) -> None:
    """Add a tooltip. Each detail is a label and a `@column`, whose values show as text."""
    # Bokeh's own table has pale blue labels, which are hard to read.
    rows = (f"<div>{escape(label)} <b>{column}</b></div>" for label, column in details)
    tool = models.HoverTool(renderers=[marks], tooltips="".join(rows), line_policy="nearest")
    tool.tags = [list(detail) for detail in details]  # For the compact form.
    plot.add_tools(tool)


def bars(plot: figure, data: models.ColumnDataSource, length: str, colour: str) -> DataRenderer:
    """Draw a rounded bar in each row of a `row_canvas`. `colour` is a colour, or a column."""
    marks = plot.hbar("row", 0.62, length, source=data, fill_color=colour, line_color=None)
    marks.glyph.update(border_radius=CORNER)
    return marks


def letter(marks: "GlyphRenderer[models.Text]", colour: object, size: str) -> None:
    """Set the type of the numbers that stand on a chart's marks."""
    marks.glyph.update(text_color=colour, text_font={"value": theme.FONT}, text_font_size=size)
    marks.glyph.update(text_font_style="bold", text_align="center", text_baseline="middle")


def legend(plot: figure, labels: Sequence[str], **looks: Sequence[object]) -> None:
    """Add a legend above the chart. Each of `looks` is a glyph property, with a value a key."""
    text = theme.COLOURS["text"]
    data = models.ColumnDataSource({"nowhere": [-1e6] * len(labels), "label": labels, **looks})
    keys = plot.scatter("nowhere", "nowhere", source=data, name=KEYS, size=20, line_color=text)
    keys.glyph.update(hatch_color=text, hatch_scale=9, **{look: look for look in looks})
    items = [LegendItem(label={"value": label}, index=at) for at, label in enumerate(labels)]
    for item in items:
        item.update(renderers=[keys])
    row = Legend(
        items=items,
        orientation="horizontal",
        location="top_right",
        background_fill_alpha=0,
        border_line_color=None,
        label_text_color=text,
        label_text_font=theme.FONT,
        label_text_font_size="1em",
        glyph_width=30,
        glyph_height=30,
        spacing=10,
        margin=0,
    )
    row.update(padding=2)
    plot.add_layout(row, "above")

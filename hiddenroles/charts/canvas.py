"""What all charts share: the dark card, the type, and axes that carry names."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from bokeh.models import (
    ColumnDataSource,
    FixedTicker,
    HoverTool,
    Legend,
    LegendItem,
    LinearAxis,
    PlainText,
    Range1d,
)
from bokeh.plotting import figure

from hiddenroles import theme

Span = tuple[float, float]
CLEAR = "#00000000"


def canvas(game: str, title: str, x_label: str, y_label: str, x: Span, y: Span) -> figure:
    """It brings its own background, so it reads in a light notebook too.

    All type is sized in em, and a page scales it with the CSS variable `--chart-font`.
    """
    ink = theme.colours(game)
    plot = figure(
        title=title,
        x_axis_label=x_label,
        y_axis_label=y_label,
        x_range=Range1d(*x),
        y_range=Range1d(*y),
        tools="",
        toolbar_location=None,
        sizing_mode="stretch_width",
        height=520,
        min_border=16,
        background_fill_color=ink["surface"],
        border_fill_color=ink["surface"],
        outline_line_color=None,
        styles={"font-size": "var(--chart-font, 14px)"},
    )
    heading: Any = plot.title
    heading.update(text_color=ink["text"], text_font=theme.DISPLAY_FONT, text_font_size="1.3em")
    for axis in plot.axis:
        style_axis(axis)
    plot.grid.grid_line_color = ink["raised"]
    return plot


def style_axis(axis: Any) -> None:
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
        axis_label_text_font_size="0.95em",
        axis_label_text_font_style="normal",
    )


def blend_in(plot: figure) -> None:
    """Fill a page's box and take its background. The page shows the title."""
    heading: Any = plot.title
    heading.visible = False
    plot.update(
        sizing_mode="stretch_both",
        height=None,
        min_border=6,
        background_fill_color=None,
        border_fill_color=None,
    )


def name_ticks(axis: Any, labels: Mapping[float, str]) -> None:
    """Not factors, which must be unique, and not bare strings, in which `$$` starts TeX."""
    axis.ticker = FixedTicker(ticks=list(labels))
    axis.major_label_overrides = {at: PlainText(text) for at, text in labels.items()}


def row_canvas(
    game: str,
    labels: tuple[str, str, str],
    rows: Sequence[tuple[str, str]],
    longest: float,
) -> figure:
    """A row for each name and colour, from the top. `labels` name the chart, x and y."""
    longest = max(longest, 1)
    padding = 0.6 + max(0, 5 - len(rows)) / 2  # Or a few rows would each become a slab.
    x, y = (-0.06 * longest, 1.03 * longest), (len(rows) - 1 + padding, -padding)
    plot = canvas(game, *labels, x, y)
    whole_numbers(plot.xaxis[0])
    plot.xaxis.bounds = plot.xgrid.bounds = 0, x[1]
    name_ticks(plot.yaxis[0], {row: name for row, (name, _colour) in enumerate(rows)})
    plot.yaxis[0].major_label_text_font_size = type_size(len(rows))
    plot.ygrid.visible = False
    dots = source("row colour", ((row, colour) for row, (_name, colour) in enumerate(rows)))
    plot.scatter(-0.035 * longest, "row", source=dots, size=14, color="colour")
    return plot


def note_rows(plot: figure, notes: Mapping[float, str]) -> None:
    """Text in the right margin, which grows to fit it."""
    axis = LinearAxis()
    style_axis(axis)
    name_ticks(axis, notes)
    axis.major_label_text_font_size = type_size(len(notes))
    plot.add_layout(axis, "right")


def type_size(rows: int) -> str:
    return f"{min(1.2, 12 / max(rows, 1), 1.35 - 0.03 * min(rows, 12)):.2f}em"


def whole_numbers(axis: Any) -> None:
    axis.ticker.min_interval = 1


def source(columns: str, rows: Iterable[Sequence[Any]]) -> ColumnDataSource:
    """Rows under space-separated column names. No rows still give every column."""
    table = list(rows)
    return ColumnDataSource(
        {name: [row[at] for row in table] for at, name in enumerate(columns.split())}
    )


def hover(plot: figure, marks: Any, *details: tuple[str, str]) -> None:
    """Each detail is a label and a `@column`, whose values Bokeh shows as text."""
    plot.add_tools(HoverTool(renderers=[marks], tooltips=list(details)))


def lettering(colour: Any, size: str = "1em") -> dict[str, Any]:
    return {
        "text_color": colour,
        "text_font": {"value": theme.FONT},
        "text_font_size": size,
        "text_font_style": "bold",
        "text_align": "center",
        "text_baseline": "middle",
    }


def legend(plot: figure, labels: Sequence[str], **looks: Sequence[Any]) -> None:
    """A row of keys above the chart. Each look has a value for each key."""
    text = theme.COLOURS["text"]
    keys = plot.scatter(
        "nowhere",
        "nowhere",
        source=ColumnDataSource({"nowhere": [-1e6] * len(labels), **looks}),
        **{"size": 20, "line_color": text, "hatch_color": text, "hatch_scale": 8}
        | {look: look for look in looks},
    )
    row = Legend(
        items=[
            LegendItem(label={"value": label}, renderers=[keys], index=at)
            for at, label in enumerate(labels)
        ],
        orientation="horizontal",
        location="top_right",
        background_fill_alpha=0,
        border_line_color=None,
        label_text_color=text,
        label_text_font=theme.FONT,
        label_text_font_size="1em",
        glyph_width=26,
        glyph_height=26,
        spacing=10,
        margin=0,
        padding=2,
    )
    plot.add_layout(row, "above")

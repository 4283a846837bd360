"""A chart's compact form: rows of plain HTML, for a small screen and a finger.

It is read from the chart's Bokeh figure, so the two forms show the same numbers.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from bokeh.core.property.vectorization import Field, Value
from bokeh.models import Axis, ColumnDataSource, FixedTicker, HBar, HoverTool, PlainText, Scatter
from bokeh.models.glyph import Glyph
from bokeh.models.renderers.glyph_renderer import GlyphRenderer
from bokeh.plotting import figure

from hiddenroles.kit.charts import canvas as c

MOST_TICKS = 6
Datum = dict[str, Any]
"""One row of a figure's data source."""
Details = list[tuple[str, str]]
"""What a hover tells of one mark, as labels and values."""


class Mark(NamedTuple):
    """A bar from `start` to `end`, or a Bokeh marker at `start`."""

    shape: str
    colour: str
    start: float = 0
    end: float = 0
    hatch: str = ""


class Column(NamedTuple):
    label: str
    colour: str = ""


class Cell(NamedTuple):
    """A number in a column, on a fill that covers a share of its width."""

    text: object
    fill: str
    ink: str
    share: float = 1


@dataclass
class ChartRow:
    """One row: a name over its marks, its cells or its line. A tap opens its details."""

    label: str
    colour: str = c.CLEAR
    note: str = ""
    group: str = ""
    """A heading that it shares with its neighbours."""
    tag: str = ""
    """The short name that heads this player's column."""
    marks: list[Mark] = field(default_factory=list)
    cells: list[Cell | None] = field(default_factory=list)
    line: Sequence[float] = ()
    people: list[tuple[str, str]] = field(default_factory=list)
    """Names and colours to list under the marks."""
    details: list[Details] = field(default_factory=list)

    def told(self) -> list[Details]:
        """The details, with what all the marks share said once. A cell keeps its own."""
        first, *others = self.details
        shared = [pair for pair in first if all(pair in other for other in others)]
        if self.cells or len(shared) == len(first):
            return self.details
        lines = [shared, *([pair for pair in each if pair not in shared] for each in self.details)]
        return [line for line in lines if line]


class Chart(NamedTuple):
    """Rows under one scale, which runs from 0 to `end`, or under columns."""

    across: str
    rows: Sequence[ChartRow]
    end: float = 1
    ticks: Sequence[tuple[float, str]] = ()
    columns: Sequence[Column] = ()
    keys: Sequence[tuple[str, Mark]] = ()
    down: str = ""

    def percent(self, value: float) -> str:
        return f"{100 * value / self.end:.4g}%"

    def highest(self) -> float:
        """The top of the scale that the rows' lines share."""
        return max([1, *(value for row in self.rows for value in row.line)])


def from_rows(plot: figure) -> Chart | None:
    """The compact form of a `row_canvas` with bars and markers, or None for another figure."""
    drawn = _drawn(plot)
    if not drawn or drawn[0].name != c.ROWS:
        return None
    rows = named_rows(plot)
    for marks in drawn[1:]:
        if marks.name != c.KEYS and isinstance(marks.glyph, HBar | Scatter):
            for datum in _data(marks):
                rows[_read(marks.glyph, datum, "y")].marks.append(_mark(marks.glyph, datum))
    for datum, details in hovered(plot):
        row = rows[datum["row"]]
        row.details.append(without(row.label, details))
    end = max([1, *(max(mark.start, mark.end) for row in rows for mark in row.marks)])
    axis = plot.xaxis[0]
    ticks = round_ticks(end)
    if isinstance(axis.ticker, FixedTicker):
        named = list(_labels(axis).items())
        ticks, end = named[:: -(-len(named) // MOST_TICKS)], max(end, named[-1][0])
    return Chart(across(plot), rows, end, ticks, keys=keys(plot))


def named_rows(plot: figure) -> list[ChartRow]:
    """The rows of a `row_canvas`, with their colours and notes but no marks."""
    names, *margin = map(_labels, plot.yaxis)
    notes = margin[0] if margin else {}
    return [
        ChartRow(names[dot["row"]], dot["colour"], notes.get(dot["row"], ""))
        for dot in _data(plot.renderers[0])
    ]


def across(plot: figure) -> str:
    return str(plot.xaxis[0].axis_label)


def hovered(plot: figure) -> list[tuple[Datum, Details]]:
    """Each mark that has hover details, with those details."""
    tools = [tool for tool in plot.tools if isinstance(tool, HoverTool)]
    return [
        (datum, [(label, _filled(text, datum)) for label, text in tool.tags])
        for tool in tools
        for datum in _data(tool.renderers[0])
    ]


def without(name: str, details: Details) -> Details:
    """The details without the row's own name, and without empty values."""
    rest = details[1:] if details[0][1] == name else details
    return [(label, value) for label, value in rest if value != "–"]


def keys(plot: figure) -> list[tuple[str, Mark]]:
    """The legend's labels and marks."""
    drawn = (each for each in _drawn(plot) if each.name == c.KEYS)
    return [(key["label"], _mark(marks.glyph, key)) for marks in drawn for key in _data(marks)]


def round_ticks(end: float) -> list[tuple[float, str]]:
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if end < MOST_TICKS * step)
    return [(at, str(at)) for at in range(0, int(end) + 1, step)]


def _mark(glyph: object, datum: Datum) -> Mark:
    read = partial(_read, glyph, datum)
    hatch = (read("hatch_pattern") or "").strip()
    colour = read("hatch_color" if hatch else "fill_color")
    if isinstance(glyph, HBar):
        return Mark("bar", colour, read("left"), read("right"), hatch)
    return Mark(read("marker"), colour, read("x"), hatch=hatch)


def _read(model: object, datum: Datum, name: str) -> Any:
    """A glyph's property for one datum. The property is a value, or the name of a column."""
    spec = getattr(model, name)
    if isinstance(spec, Field):
        return datum[spec.field]
    return spec.value if isinstance(spec, Value) else datum.get(spec, spec)


def _drawn(plot: figure) -> "list[GlyphRenderer[Glyph]]":
    return [each for each in plot.renderers if isinstance(each, GlyphRenderer)]


def _data(marks: object) -> list[Datum]:
    assert isinstance(marks, GlyphRenderer)
    assert isinstance(marks.data_source, ColumnDataSource)
    columns = marks.data_source.data
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _labels(axis: Axis) -> Mapping[float, str]:
    labels = axis.major_label_overrides.items()
    return {float(at): label.text for at, label in labels if isinstance(label, PlainText)}


def _filled(text: str, datum: Datum) -> str:
    return re.sub(r"@(\w+)", lambda column: str(datum[column[1]]), text)

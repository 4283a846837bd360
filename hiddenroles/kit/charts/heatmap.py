"""Heatmaps with a row and a column for each player."""

from collections.abc import Collection, Sequence
from itertools import chain, permutations

from bokeh.colors import RGB
from bokeh.plotting import figure
from bokeh.transform import linear_cmap

from hiddenroles.kit.charts import canvas as c
from hiddenroles.kit.charts import compact
from hiddenroles.kit.screens import HeatmapLayout

DIMMED = 0.5

# How much accent each level has. On the shades in the gap neither light nor dark digits read.
_DARK_SHADES = (0, 0.12, 0.22, 0.31, 0.39)
_LIGHT_SHADES = tuple(0.58 + 0.03 * level for level in range(15))


class Heatmap:
    """A figure with a cell for each pair of players. `show` changes nothing but its data."""

    def __init__(self, layout: HeatmapLayout) -> None:
        names, colours, ink = layout.names, layout.colours, layout.ink
        title, across, down, number = layout.title, layout.across, layout.down, layout.unit
        count = len(names)
        self._layout = layout
        start = -0.5 - (0.03 * count if colours else 0)
        self._pairs = list(permutations(range(count), 2))
        self.source = c.source(
            "x y across down number shade alpha",
            ((x, y, names[x], names[y], 0, 0, 1) for x, y in self._pairs),
        )
        plot = c.canvas(ink, title, across, down, (start, count - 0.5), (count - 0.5, start))
        self.figure: figure = plot
        plot.above, plot.below = [plot.xaxis[0]], []
        plot.grid.visible = False
        c.heading(plot).text_font_size = "1.5em"
        for axis in plot.axis:
            c.name_ticks(axis, dict(enumerate(names)))
            axis.major_label_text_font_size = c.type_size(names)
            axis.axis_label_text_font_size = "1.3em"
        if count * max(map(len, names)) > 32:
            c.slant(plot.xaxis[0], count)

        fills = [_shade(ink, share) for share in _DARK_SHADES + _LIGHT_SHADES]
        letters = [ink["text"]] * len(_DARK_SHADES) + [ink["night"]] * len(_LIGHT_SHADES)
        self._palette = list(zip(fills, letters, strict=True))
        fill, digits = (linear_cmap("shade", p, 0, layout.brightest + 1) for p in (fills, letters))
        cells = plot.rect(
            "x", "y", 0.94, 0.92, source=self.source, fill_color=fill, fill_alpha="alpha",
            line_color=None,
        )  # fmt: skip
        cells.glyph.update(border_radius=c.CORNER)
        numbers = plot.text("x", "y", "number", source=self.source, text_alpha="alpha")
        c.letter(numbers, digits, f"{0.45 + 6.5 / count:.2f}em")
        c.hover(plot, cells, (across, "@across"), (down, "@down"), (number, "@number"))
        if colours:
            self._add_colours(colours, start)

    def _add_colours(self, colours: Sequence[str], start: float) -> None:
        thick = (-0.5 - start) * 0.6
        edge = start + thick / 2
        across = ((seat, edge, 0.94, thick, colour) for seat, colour in enumerate(colours))
        down = ((edge, seat, thick, 0.92, colour) for seat, colour in enumerate(colours))
        data = c.source("x y width height colour", chain(across, down))
        self.figure.rect("x", "y", "width", "height", source=data, color="colour", line_color=None)

    def cells(
        self, numbers: Sequence[Sequence[int]], alive: Collection[int]
    ) -> dict[str, list[float]]:
        """The columns of the data source that change. `numbers[x][y]` is column x, row y."""
        cells = [(numbers[x][y], x in alive and y in alive) for x, y in self._pairs]
        return {
            "number": [number for number, _in_play in cells],
            "shade": [number if in_play else 0 for number, in_play in cells],
            "alpha": [1 if in_play else DIMMED for _number, in_play in cells],
        }

    def show(self, numbers: Sequence[Sequence[int]], alive: Collection[int]) -> None:
        self.source.data.update(self.cells(numbers, alive))

    def shades(self) -> list[tuple[str, str]]:
        """The fill and the digits' colour for each number. Higher numbers take the last."""
        top, levels = self._layout.brightest + 1, len(self._palette)
        return [self._palette[min(n * levels // top, levels - 1)] for n in range(top + 1)]

    def compact_form(self) -> compact.Chart:
        """Each row's name stands over its cells, and a tag of that name heads its column."""
        layout, shades = self._layout, self.shades()
        columns = list(map(compact.Column, _tags(layout.names), layout.colours))
        rows = [
            compact.ChartRow(name, column.colour, tag=column.label, cells=[None] * len(columns))
            for name, column in zip(layout.names, columns, strict=True)
        ]
        for cell, (across, _down, number) in compact.hovered(self.figure):
            row, shade = rows[cell["y"]], shades[min(cell["shade"], len(shades) - 1)]
            row.cells[cell["x"]] = compact.Cell(cell["number"], *shade)
            row.details.append([across, number])
        return compact.Chart(layout.across, rows, columns=columns, down=layout.down)


def _tags(names: Sequence[str]) -> list[str]:
    """The names' first letters, if one or two tell them all apart. Otherwise numbers."""
    for length in (1, 2):
        tags = [name[:length] for name in names]
        if len(set(tags)) == len(names) and all(tag.isalpha() for tag in tags):
            return tags
    return [str(number) for number in range(1, len(names) + 1)]


def _shade(ink: c.Ink, share: float) -> str:
    low, high = (RGB.from_hex_string(ink[name]) for name in ("raised", "accent"))
    pairs = (low.r, high.r), (low.g, high.g), (low.b, high.b)
    return RGB(*(round(a + (b - a) * share) for a, b in pairs)).to_hex()

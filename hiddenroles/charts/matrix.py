"""Heatmaps with a row and a column for each player."""

from collections.abc import Collection, Sequence
from itertools import chain, permutations

from bokeh.colors import RGB
from bokeh.plotting import figure
from bokeh.transform import linear_cmap

from hiddenroles import theme
from hiddenroles.charts import canvas as c
from hiddenroles.i18n import Translator

INK = theme.colours("rozvrat")
DIMMED = 0.5
SURE = 19
"""With this many ST, a Rozvrat cannot fail."""

# How much accent each level has. On the shades in the gap neither light nor dark digits read.
_DARK_SHADES = (0, 0.12, 0.22, 0.31, 0.39)
_LIGHT_SHADES = tuple(0.58 + 0.03 * level for level in range(15))


def _shade(share: float) -> str:
    low, high = (RGB.from_hex_string(INK[name]) for name in ("raised", "accent"))
    pairs = (low.r, high.r), (low.g, high.g), (low.b, high.b)
    return RGB(*(round(a + (b - a) * share) for a, b in pairs)).to_hex()


_FILLS = [_shade(share) for share in _DARK_SHADES + _LIGHT_SHADES]
_DIGITS = [INK["text"]] * len(_DARK_SHADES) + [INK["night"]] * len(_LIGHT_SHADES)


class Grid:
    """`labels` name the chart, its columns, its rows and the number in a cell."""

    def __init__(
        self,
        names: Sequence[str],
        colours: Sequence[str],
        labels: tuple[str, str, str, str],
        brightest: int,
    ) -> None:
        title, across, down, number = labels
        count = len(names)
        start = -0.5 - (0.03 * count if colours else 0)
        self._pairs = list(permutations(range(count), 2))
        self.source = c.source(
            "x y across down number shade alpha",
            ((x, y, names[x], names[y], 0, 0, 1) for x, y in self._pairs),
        )
        plot = c.canvas("rozvrat", title, across, down, (start, count - 0.5), (count - 0.5, start))
        self.figure: figure = plot
        plot.above, plot.below = [plot.xaxis[0]], []
        plot.grid.visible = False
        for axis in plot.axis:
            c.name_ticks(axis, dict(enumerate(names)))
            axis.major_label_text_font_size = c.type_size(names)
        if count * max(map(len, names)) > 32:
            c.slant(plot.xaxis[0], count)

        fill, digits = (linear_cmap("shade", p, 0, brightest + 1) for p in (_FILLS, _DIGITS))
        cells = plot.rect(
            "x", "y", 0.94, 0.92, source=self.source, fill_color=fill, fill_alpha="alpha",
            line_color=None, **c.ROUNDED,
        )  # fmt: skip
        style = c.lettering(digits, f"{0.45 + 6.5 / count:.2f}em")
        plot.text("x", "y", "number", source=self.source, text_alpha="alpha", **style)
        c.hover(plot, cells, (across, "@across"), (down, "@down"), (number, "@number"))
        if colours:
            self._add_colours(colours, start)

    def _add_colours(self, colours: Sequence[str], start: float) -> None:
        thick = (-0.5 - start) * 0.6
        edge = start + thick / 2
        across = ((seat, edge, 0.94, thick, colour) for seat, colour in enumerate(colours))
        down = ((edge, seat, thick, 0.92, colour) for seat, colour in enumerate(colours))
        data = c.source("x y width height colour", chain(across, down))
        self.figure.rect(
            "x", "y", "width", "height", source=data, fill_color="colour", line_color=None
        )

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

    def show(self, held: Sequence[Sequence[int]], alive: Collection[int]) -> None:
        self.source.data.update(self.cells(held, alive))


def secrets_grid(names: Sequence[str], colours: Sequence[str], title: str, _: Translator) -> Grid:
    return Grid(names, colours, _secrets_labels(title, _), SURE)


def _secrets_labels(title: str, _: Translator) -> tuple[str, str, str, str]:
    """As the printed table is drawn: columns for who holds secrets, rows for whose they are."""
    return title, _("Who holds them"), _("Whose secrets"), "ST"


class Matrix(Grid):
    """The live heatmap. `show(held, alive)` changes nothing but its data source."""

    def __init__(self, names: Sequence[str], _: Translator, colours: Sequence[str] = ()) -> None:
        super().__init__(names, colours, _secrets_labels(_("Who holds whose secrets"), _), SURE)
        c.blend_in(self.figure, titled=True)

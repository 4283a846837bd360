"""The compact forms of Rozvrat's charts that are not plain rows of bars."""

from bokeh.plotting import figure

from hiddenroles.games.rozvrat import GAME
from hiddenroles.games.rozvrat.narration.sentences import ACTION_NAMES
from hiddenroles.games.rozvrat.rules import RozvratState
from hiddenroles.kit import Cast
from hiddenroles.kit.charts import compact
from hiddenroles.kit.charts.compact import Cell, Chart, ChartRow, Column, Mark

INK = GAME.colours


def action_mix(plot: figure) -> Chart:
    rows = compact.named_rows(plot)
    for datum, details in compact.hovered(plot):
        row = rows[datum["row"]]
        share = (datum["filled"] - datum["left"]) / (datum["right"] - datum["left"])
        row.cells.append(Cell(datum["times"], f"{row.colour}66", INK["text"], share))
        row.details.append(compact.without(row.label, details))
    return Chart(compact.across(plot), rows, columns=[*map(Column, ACTION_NAMES.values())])


def attempts(plot: figure, cast: Cast[RozvratState]) -> Chart:
    """A row for each attacker, along the chance: in one row, the attempts would be a blur."""
    rows = [ChartRow(*row) for row in cast.rows(cast.seats)]
    keys = compact.keys(plot)
    (_label, success), (_label, failure) = keys
    tried = sorted(compact.hovered(plot), key=lambda pair: pair[0]["at"])
    for datum, details in tried:
        row, look = rows[datum["seat"]], success if datum["success"] else failure
        row.marks.append(Mark(look.shape, look.colour, datum["odds"]))
        row.details.append(compact.without(row.label, details))
    for row in rows:
        row.note = f"{sum(mark.shape == success.shape for mark in row.marks)} / {len(row.marks)}"
    end = max([10, *(datum["odds"] for datum, _details in tried)])
    across, ticks = str(plot.yaxis[0].axis_label), compact.round_ticks(end)
    return Chart(across, [row for row in rows if row.marks], end, ticks, keys=keys)


def secrets_over_time(plot: figure) -> Chart:
    """A small line for each player, all on one scale, with the most secrets first."""
    rows = [
        ChartRow(datum["name"], datum["colour"], f"{datum['totals'][-1]} ST", line=datum["totals"])
        for datum, _details in compact.hovered(plot)
    ]
    rows.sort(key=lambda row: -row.line[-1])
    end = max(1, *(len(row.line) - 1 for row in rows))
    down = str(plot.yaxis[0].axis_label)
    return Chart(compact.across(plot), rows, end, compact.round_ticks(end), down=down)

"""Charts of who held what, and who believed what."""

from math import inf

from bokeh.plotting import figure

from hiddenroles.games.rozvrat import GAME
from hiddenroles.games.rozvrat.narration import belief
from hiddenroles.games.rozvrat.rules import RozvratState
from hiddenroles.games.rozvrat.screens import secrets_layout
from hiddenroles.kit import Cast, Record, Refusal
from hiddenroles.kit.charts import canvas as c
from hiddenroles.kit.charts import compact
from hiddenroles.kit.charts.compact import Chart, ChartRow
from hiddenroles.kit.charts.heatmap import Heatmap

INK = GAME.colours
PATTERNS = {"save": "/", "steal": "x", "block": "."}
"""The hatching of each cause of a miscount, since colour is the players'."""


def heatmap(cast: Cast[RozvratState], title: str) -> Heatmap:
    settings = cast.state.settings
    return Heatmap(secrets_layout(cast.title(title), cast.labels, cast.colours, settings, cast._))


def secrets_heatmap(match: Record, lang: str = "en", *, after_round: int | None = None) -> figure:
    """Who held whose secrets after a round, by default the last one."""
    cast = Cast(match, lang, GAME)
    _, state = cast._, cast.state
    last = len(state.rounds)
    number = last if after_round is None else after_round
    if not 0 <= number <= last:
        raise Refusal("bad_round", "Choose a round from 0 to {last}.", last=last)
    history = [state.first_ledger().held, *(held for _resolved, held in state.matrices())]
    grid = heatmap(cast, _("Who holds whose secrets after round {round}", round=int(number)))
    grid.show(history[number], [s for s in cast.seats if state.eliminated.get(s, inf) > number])
    return grid.figure


def secrets_over_time(match: Record, lang: str = "en") -> figure:
    """All the secrets that each player held, round by round, until they went out."""
    cast = Cast(match, lang, GAME)
    _ = cast._
    totals = [[sum(row)] for row in cast.state.first_ledger().held]
    for resolved, matrix in cast.state.matrices():
        for step in resolved.steps:
            totals[step.seat].append(sum(matrix[step.seat]))
    last, top = max(1, len(cast.state.rounds)), max(1, *map(max, totals))
    edge = last * 1.07
    title = cast.title(_("Secrets held over time"))
    x, y = (-0.01 * last, edge * 1.012), (-0.04 * top, 1.05 * top)
    plot = c.canvas(INK, title, _("Round"), _("ST held in all"), x, y)
    plot.xaxis.bounds = plot.xgrid.bounds = 0, last
    for axis in plot.axis:
        c.whole_numbers(axis)

    # Names go down the margin in the order of the lines' ends, evenly, so that none collide.
    ranked = sorted(cast.seats, key=lambda seat: totals[seat][-1])
    places = {seat: top * (rank + 0.5) / len(ranked) for rank, seat in enumerate(ranked)}
    c.note_rows(plot, {places[seat]: cast.labels[seat] for seat in ranked})
    rows = []
    for seat, held in enumerate(totals):
        lead = [len(held) - 1, last, edge], [held[-1], held[-1], places[seat]]
        margin = places[seat], cast.colours[seat], cast.labels[seat]
        rows.append((list(range(len(held))), held, *lead, *margin))
    lines = c.source("rounds totals lead_x lead_y place colour name", rows)
    plot.multi_line("lead_x", "lead_y", source=lines, line_color="colour", line_dash="2 5")
    curves = plot.multi_line(
        "rounds", "totals", source=lines, line_color="colour", line_width=3.5, line_join="round"
    )
    plot.scatter(edge, "place", source=lines, size=16, color="colour")
    ends = [(len(totals[s]) - 1, totals[s][-1], cast.colours[s]) for s in cast.state.eliminated]
    out = c.source("round total colour", ends)
    plot.scatter("round", "total", source=out, marker="x", size=18, color="colour", line_width=4)
    c.hover(plot, curves, (_("Player"), "@name"), (_("Round"), "$snap_x{0}"), ("ST", "$snap_y{0}"))
    return plot


def compact_secrets_over_time(plot: figure) -> Chart:
    """A small line for each player, all on one scale, with the most secrets first."""
    rows = [
        ChartRow(datum["name"], datum["colour"], f"{datum['totals'][-1]} ST", line=datum["totals"])
        for datum, _details in compact.hovered(plot)
    ]
    rows.sort(key=lambda row: -row.line[-1])
    end = max(1, *(len(row.line) - 1 for row in rows))
    down = str(plot.yaxis[0].axis_label)
    return Chart(compact.across(plot), rows, end, compact.round_ticks(end), down=down)


def belief_against_truth(match: Record, lang: str = "en") -> figure:
    """Each player's count of one opponent's secrets at its worst, and what caused the gap."""
    cast = Cast(match, lang, GAME)
    _ = cast._
    gaps = belief.worst_counts(cast.state)
    idle = [seat for seat in cast.seats if seat not in {gap.holder for gap in gaps}]
    labels = cast.title(_("Each player's worst count, against the truth")), _("ST of one opponent")
    rows = cast.rows([gap.holder for gap in gaps] + idle)
    longest = max((gap.counted for gap in gaps), default=0)
    plot = c.row_canvas(INK, (*labels, _("Player")), rows, longest)
    notes = [_("counts {counted}, holds {held}", counted=g.counted, held=g.held) for g in gaps]
    c.note_rows(plot, dict(enumerate(notes + [_("counts nothing")] * len(idle))))

    parts = []
    for row, gap in enumerate(gaps):
        about = row, cast.labels[gap.holder], cast.labels[gap.subject], gap.round
        colour = cast.colours[gap.holder]
        parts.append((*about, 0, gap.held, gap.held, _("Really held"), "–", colour, colour, " "))
        start = gap.held
        for cause, label in belief.CAUSES.items():
            if rounds := [str(slip.round) for slip in gap.slips if slip.cause == cause]:
                span = start, start + len(rounds), len(rounds)
                looks = c.CLEAR, colour, PATTERNS[cause]
                parts.append((*about, *span, _(label), ", ".join(dict.fromkeys(rounds)), *looks))
                start += len(rounds)
    columns = "row name subject round left right number part rounds fill line pattern"
    bars = plot.hbar(
        "row", 0.72, "right", "left", source=c.source(columns, parts), fill_color="fill",
        line_color="line", line_width=2, hatch_pattern="pattern", hatch_color="line",
        hatch_scale=11, hatch_weight=1.5,
    )  # fmt: skip
    count = (_("Player"), "@name"), (_("Whose secrets"), "@subject"), (_("Round"), "@round")
    c.hover(plot, bars, *count, ("ST", "@number · @part"), (_("Lost in rounds"), "@rounds"))
    keys = {_("Really held"): " "} | {_(belief.CAUSES[k]): PATTERNS[k] for k in belief.CAUSES}
    squares, fills = ["square"] * len(keys), [INK["text"]] + [c.CLEAR] * len(PATTERNS)
    c.legend(plot, list(keys), marker=squares, hatch_pattern=list(keys.values()), fill_color=fills)
    return plot

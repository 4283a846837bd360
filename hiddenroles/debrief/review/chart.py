"""The review's chart: each player's chance to win, round by round."""

from bokeh.models.annotations.geometry import BoxAnnotation
from bokeh.plotting import figure

from hiddenroles.debrief.review.chances import Chances, Swing
from hiddenroles.engine.rules import State
from hiddenroles.kit.charts import canvas as c
from hiddenroles.kit.charts import compact
from hiddenroles.kit.record import Cast


def chances_over_time(cast: Cast[State], chances: Chances, turn: Swing | None) -> figure:
    _, ink, last = cast._, cast.header.game.colours, chances.rounds[-1]
    title = cast.title(_("The chance to win, as bots estimate it"))
    edge = last * 1.035
    across = -0.01 * last, edge * 1.015
    plot = c.canvas(ink, title, _("Round"), _("Chance to win"), across, (-0.04, 1.04))
    plot.xaxis.bounds = plot.xgrid.bounds = 0, last
    c.whole_numbers(plot.xaxis[0])
    c.name_ticks(plot.yaxis[0], {at / 5: _.percent(at / 5) for at in range(6)})

    lines = {seat: _line(cast, chances, seat) for seat in _ranked(cast, chances)}
    places = {seat: 1 - (rank + 0.5) / len(lines) for rank, seat in enumerate(lines)}
    c.note_rows(plot, {place: cast.labels[seat] for seat, place in places.items()})
    curve_rows, point_rows = [], []
    for seat, line in lines.items():
        rounds, width = chances.rounds[: len(line)], 5 if seat in cast.outcome.winners else 2.5
        curve_rows.append((rounds, line, places[seat], cast.colours[seat], width))
        for number, chance in zip(rounds, line, strict=True):
            point_rows.append((number, chance, cast.labels[seat], _.percent(chance)))
    curves = c.source("rounds chances place colour width", curve_rows[::-1])  # The winner's on top.
    strokes = plot.multi_line("rounds", "chances", source=curves, line_color="colour")
    strokes.glyph.update(line_width="width", line_join="round")
    plot.scatter(edge, "place", source=curves, size=16, color="colour")
    points = c.source("round chance name told", point_rows)
    spots = plot.scatter("round", "chance", source=points, size=12, color=c.CLEAR)
    c.hover(plot, spots, (_("Player"), "@name"), (_("Round"), "@round"), (_("Chance"), "@told"))
    if turn:
        ends, colour = [turn.rounds[0] - 1, turn.rounds[-1]], cast.colours[turn.seat]
        band = BoxAnnotation(left=ends[0], right=ends[1], level="underlay", line_color=None)
        band.update(fill_color=ink["text"], fill_alpha=0.16)
        plot.add_layout(band)
        plot.scatter(ends, [turn.before, turn.after], size=16, color=colour, line_color=ink["text"])
    return plot


def compact_chances(cast: Cast[State], chances: Chances, turn: Swing | None) -> compact.Chart:
    """The chart for a phone: a small line a player, with their change at the turning point."""
    _, rounds, rows = cast._, chances.rounds, []
    told = [rounds.index(n) for n in (turn.rounds[0] - 1, turn.rounds[-1])] if turn else [-1]
    for seat in _ranked(cast, chances):
        note = " → ".join(_.percent(chances.by_round[at][seat]) for at in told)
        if (out := cast.state.round_eliminated(seat)) and out <= rounds[told[0]]:
            note = _("out in round {round}", round=out)
        line = [round(100 * chance) for chance in _line(cast, chances, seat)]
        rows.append(compact.ChartRow(cast.labels[seat], cast.colours[seat], note, line=line))
    ticks = [(at / rounds[1], label) for at, label in compact.round_ticks(rounds[-1])]
    return compact.Chart(_("Round"), rows, len(rounds) - 1, ticks, down=_("Chance to win"))


def _line(cast: Cast[State], chances: Chances, seat: int) -> list[float]:
    """A player's chances, up to the round in which they went out."""
    out = cast.state.round_eliminated(seat) or chances.rounds[-1]
    length = 1 + sum(number < out for number in chances.rounds)
    return [round(by_seat[seat], 3) for by_seat in chances.by_round[:length]]


def _ranked(cast: Cast[State], chances: Chances) -> list[int]:
    """The seats, with the winner first and then those who lasted longest."""

    def standing(seat: int) -> tuple[int, list[float]]:
        line = _line(cast, chances, seat)
        return len(line), line[::-1]

    return sorted(cast.seats, key=standing, reverse=True)

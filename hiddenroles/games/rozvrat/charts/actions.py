"""Charts of what the players did, to whom, and what came of it."""

from collections import Counter

from bokeh.models import NoOverlap
from bokeh.plotting import figure

from hiddenroles.games.rozvrat import GAME
from hiddenroles.games.rozvrat.charts import spacing
from hiddenroles.games.rozvrat.narration import belief
from hiddenroles.games.rozvrat.narration.hindsight import eliminated_by
from hiddenroles.games.rozvrat.narration.sentences import ACTION_NAMES, effect_in_words
from hiddenroles.games.rozvrat.rules import RozvratState
from hiddenroles.kit import Cast, Record
from hiddenroles.kit.charts import canvas as c
from hiddenroles.kit.charts import compact
from hiddenroles.kit.charts.compact import Cell, Chart, ChartRow, Column, Mark
from hiddenroles.kit.charts.heatmap import Heatmap
from hiddenroles.kit.screens import HeatmapLayout

INK = GAME.colours
LEGIBLE_ROLLS = 30
"""The most attempts at which failures have room for their number too."""
DIAMOND, CIRCLE = (2.0, 2.2), (1.5, 1.4)
"""The width and height in em that keep a neighbour off a mark's number."""
SHORT_NAME = 10
"""The longest name that leaves the columns wide enough for level headings."""


def targets(match: Record, lang: str = "en") -> figure:
    """How many actions each player aimed at each other, blocked ones included."""
    return targets_heatmap(Cast(match, lang, GAME)).figure


def targets_heatmap(cast: Cast[RozvratState]) -> Heatmap:
    _ = cast._
    aimed = Counter((s.seat, s.choice.target) for r in cast.state.rounds for s in r.steps)
    counts = [[aimed[actor, target] for target in cast.seats] for actor in cast.seats]
    labels = cast.title(_("Who targets whom")), _("Who acts"), _("Target"), _("Actions")
    most = max(1, *map(max, counts))
    grid = Heatmap(HeatmapLayout(*labels, tuple(cast.labels), tuple(cast.colours), most, INK))
    grid.show(counts, cast.seats)
    return grid


def action_mix(match: Record, lang: str = "en") -> figure:
    """How often each player chose each action. A bar's length is its share of their rounds."""
    cast = Cast(match, lang, GAME)
    _ = cast._
    chosen = Counter((s.seat, s.choice.type) for r in cast.state.rounds for s in r.steps)
    labels = cast.title(_("Each player's mix of actions")), _("Times chosen"), _("Player")
    plot = c.row_canvas(INK, labels, cast.rows(cast.seats), len(ACTION_NAMES))
    c.name_ticks(plot.xaxis[0], {at + 0.45: name for at, name in enumerate(ACTION_NAMES.values())})
    plot.above, plot.below = [plot.xaxis[0]], []
    plot.xaxis.major_label_text_font_size = "0.85em"
    if max(map(len, cast.labels)) > SHORT_NAME:
        c.slant(plot.xaxis[0], len(ACTION_NAMES))
    plot.xgrid.visible = False
    cells = []
    for seat in cast.seats:
        played = max(1, sum(chosen[seat, action] for action in ACTION_NAMES))
        for at, (action, name) in enumerate(ACTION_NAMES.items()):
            times = chosen[seat, action]
            share = times / played
            about = cast.labels[seat], cast.colours[seat], name, belief.percent(share, _)
            cells.append((seat, at, at + 0.94 * share, at + 0.94, at + 0.47, times or "", *about))
    data = c.source("row left filled right middle times name colour action share", cells)
    tracks = plot.hbar("row", 0.86, "right", "left", source=data, color=INK["raised"])
    filled = plot.hbar("row", 0.86, "filled", "left", source=data, fill_color="colour")
    filled.glyph.update(fill_alpha=0.45, line_color=None)
    c.letter(plot.text("middle", "row", "times", source=data), INK["text"], "1.2em")
    c.hover(plot, tracks, (_("Player"), "@name"), (_("Action"), "@action"), (_("Share"), "@share"))
    return plot


def compact_action_mix(plot: figure) -> Chart:
    rows = compact.named_rows(plot)
    for datum, details in compact.hovered(plot):
        row = rows[datum["row"]]
        share = (datum["filled"] - datum["left"]) / (datum["right"] - datum["left"])
        row.cells.append(Cell(datum["times"], f"{row.colour}66", INK["text"], share))
        row.details.append(compact.without(row.label, details))
    return Chart(compact.across(plot), rows, columns=[*map(Column, ACTION_NAMES.values())])


def attempts(match: Record, lang: str = "en") -> figure:
    """Every Rozvrat that was rolled, at its true chance, marked with its lowest die."""
    cast = Cast(match, lang, GAME)
    _ = cast._
    tried = belief.attempts(cast.state)
    last = max(1, len(tried))
    top = max([10, *(100 * attempt.chance for attempt in tried)])
    title = cast.title(_("Every Rozvrat attempt, with its lowest die"))
    x, y = (0.5 - 0.03 * last, 0.5 + 1.03 * last), (-0.07 * top, 1.1 * top)
    plot = c.canvas(INK, title, _("Attempts in order"), _("True chance (%)"), x, y)
    places, scale, all_numbered = _layout(tried, y[1] - y[0])
    ticks = (int(at) for at, _label in compact.round_ticks(last) if 1 <= at <= len(tried))
    c.name_ticks(plot.xaxis[0], {places[at - 1]: str(at) for at in ticks})
    plot.xaxis.major_label_policy = NoOverlap()
    plot.yaxis.bounds = 0, 100
    plot.xgrid.visible = False
    for success in (False, True):  # In this order, so that no failure covers a success.
        placed = [(at, a) for at, a in zip(places, tried, strict=True) if a.step.success is success]
        _draw_attempts(plot, cast, placed, success, scale if success or all_numbered else None)
    keys = [_("Success"), _("Failure")]
    c.legend(plot, keys, marker=["diamond", "circle"], fill_color=[INK["accent"], INK["muted"]])
    return plot


def compact_attempts(plot: figure, cast: Cast[RozvratState]) -> Chart:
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


def _layout(tried: list[belief.Belief], y_span: float) -> tuple[list[float], float, bool]:
    """The attempts' places, the scale of their marks, and whether failures get a number too."""

    def footprints(failure: tuple[float, float]) -> list[spacing.Footprint]:
        heights = ((spacing.HEIGHT * 100 * a.chance / y_span, a.step.success) for a in tried)
        return [spacing.Footprint(y, *(DIAMOND if is_hit else failure)) for y, is_hit in heights]

    if len(tried) <= LEGIBLE_ROLLS and (places := spacing.spread(footprints(CIRCLE))):
        return places, 1, True
    scale = 1.0
    while (places := spacing.spread(footprints((0, 0)), scale)) is None:
        scale *= 0.9
    return places, scale, False


def _draw_attempts(
    plot: figure,
    cast: Cast[RozvratState],
    tried: list[tuple[float, belief.Belief]],
    success: bool,
    scale: float | None,
) -> None:
    """Draw attempts as numbered marks at this scale, or with None as small dots."""
    _, labels = cast._, cast.labels
    data = c.source(
        "at odds roll name target round chance result seat success",
        (
            (at, 100 * a.chance, a.roll, labels[a.holder], labels[a.subject], a.round,
             belief.percent(a.chance, _), effect_in_words(a.step, _), a.holder, success)
            for at, a in tried
        ),
    )  # fmt: skip
    if scale:
        plot.segment("at", 0, "at", "odds", source=data, color=INK["line"], level="underlay")
    marker, ink, size = ("diamond", "accent", 56) if success else ("circle", "muted", 30)
    marks = plot.scatter("at", "odds", source=data, marker=marker, fill_color=INK[ink])
    marks.glyph.update(size=size * scale if scale else 10, line_color=INK["night"])
    if scale:
        c.letter(plot.text("at", "odds", "roll", source=data), INK["night"], f"{scale:.2f}em")
    who = (_("Attacker"), "@name"), (_("Target"), "@target"), (_("Round"), "@round")
    c.hover(plot, marks, *who, (_("Chance"), "@chance"), (_("Result"), "@result"))


def eliminations(match: Record, lang: str = "en") -> figure:
    """How long each player lasted, and who put them out."""
    cast = Cast(match, lang, GAME)
    _, state = cast._, cast.state
    last = max([len(state.rounds), *state.eliminated.values()])
    standing = sorted(state.alive, key=lambda seat: seat not in cast.outcome.winners)
    order = [*standing, *reversed(state.eliminated)]
    labels = cast.title(_("The order of elimination")), _("Round"), _("Player")
    plot = c.row_canvas(INK, labels, cast.rows(order), last)
    rows = []
    for row, seat in enumerate(order):
        until, by = state.eliminated.get(seat, last), "–"
        if seat in state.left:
            fate = _("leaves in round {round}", round=until)
        elif seat in state.eliminated:
            fate = _("out in round {round}", round=until)
            by = ", ".join(cast.labels[attacker] for attacker in eliminated_by(state, seat))
        else:
            fate = _("wins") if seat in cast.outcome.winners else _("still standing")
        rows.append((row, until, cast.colours[seat], cast.labels[seat], fate, by))
    data = c.source("row until colour name fate by", rows)
    bars = c.bars(plot, data, "until", "colour")
    c.note_rows(plot, dict(enumerate(data.data["fate"])))
    c.hover(plot, bars, (_("Player"), "@name"), (_("Result"), "@fate"), (_("Attacker"), "@by"))
    return plot

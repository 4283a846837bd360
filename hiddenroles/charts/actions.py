"""Rozvrat: what the players did, to whom, and what came of it."""

from collections import Counter

from bokeh.plotting import figure

from hiddenroles import theme
from hiddenroles.charts import canvas as c
from hiddenroles.charts.cast import Cast
from hiddenroles.charts.matrix import Grid
from hiddenroles.narration import belief
from hiddenroles.narration.summary import eliminated_by
from hiddenroles.narration.terms import ACTIONS
from hiddenroles.store.records import Record

INK = theme.colours("rozvrat")
LEGIBLE_ROLLS = 40
"""With more attempts than this, only the successes have room for their number."""


def targets(match: Record, lang: str = "en") -> figure:
    """How many actions each player aimed at each other, blocked ones included."""
    cast = Cast(match, lang, "rozvrat")
    _ = cast._
    aimed = Counter((s.seat, s.choice.target) for r in cast.state.rounds for s in r.steps)
    counts = [[aimed[actor, target] for target in cast.seats] for actor in cast.seats]
    labels = cast.title(_("Who targets whom")), _("Who acts"), _("Target"), _("Actions")
    grid = Grid(cast.labels, cast.colours, labels, max(1, *map(max, counts)))
    grid.show(counts, cast.seats)
    return grid.figure


def action_mix(match: Record, lang: str = "en") -> figure:
    """How often each player chose each action. A bar's length is its share of their rounds."""
    cast = Cast(match, lang, "rozvrat")
    _ = cast._
    chosen = Counter((s.seat, s.choice.type) for r in cast.state.rounds for s in r.steps)
    labels = cast.title(_("Each player's mix of actions")), _("Times chosen"), _("Player")
    plot = c.row_canvas("rozvrat", labels, cast.rows(cast.seats), len(ACTIONS))
    c.name_ticks(plot.xaxis[0], {at + 0.45: name for at, name in enumerate(ACTIONS.values())})
    plot.above, plot.below = [plot.xaxis[0]], []
    plot.xgrid.visible = False
    cells = []
    for seat in cast.seats:
        played = max(1, sum(chosen[seat, action] for action in ACTIONS))
        for at, (action, name) in enumerate(ACTIONS.items()):
            times = chosen[seat, action]
            share = times / played
            about = cast.labels[seat], cast.colours[seat], name, belief.percent(share, _)
            cells.append((seat, at, at + 0.94 * share, at + 0.94, at + 0.47, times or "", *about))
    data = c.source("row left filled right middle times name colour action share", cells)
    tracks = plot.hbar("row", 0.86, "right", "left", source=data, color=INK["raised"])
    plot.hbar(
        "row",
        0.86,
        "filled",
        "left",
        source=data,
        fill_color="colour",
        fill_alpha=0.45,
        line_color=None,
    )
    plot.text("middle", "row", "times", source=data, **c.lettering(INK["text"], "1.1em"))
    c.hover(plot, tracks, (_("Player"), "@name"), (_("Action"), "@action"), (_("Share"), "@share"))
    return plot


def attempts(match: Record, lang: str = "en") -> figure:
    """Every Rozvrat that was rolled, at its true chance, marked with its lowest die."""
    cast = Cast(match, lang, "rozvrat")
    _ = cast._
    tried = sorted(belief.attempts(cast.state), key=lambda attempt: bool(attempt.step.success))
    last = max(1, len(cast.state.rounds))
    top = max([10, *(100 * attempt.chance for attempt in tried)])
    title = cast.title(_("Every Rozvrat attempt, with its lowest die"))
    x, y = (0.5 - 0.03 * last, 0.5 + 1.03 * last), (-0.07 * top, 1.1 * top)
    plot = c.canvas("rozvrat", title, _("Round"), _("True chance (%)"), x, y)
    c.whole_numbers(plot.xaxis[0])
    plot.xaxis.bounds, plot.yaxis.bounds = (1, last + 0.5), (0, 100)
    rows = []
    for attempt in tried:
        moment, success = attempt.belief, attempt.step.success
        numbered = success or len(tried) <= LEGIBLE_ROLLS
        rows.append(
            (
                *(moment.round, 100 * attempt.chance, attempt.roll if numbered else ""),
                *(
                    ("diamond", 58, INK["accent"])
                    if success
                    else ("circle", 34 if numbered else 10, INK["muted"])
                ),
                *(cast.labels[moment.holder], cast.labels[moment.subject], attempt.needed),
                *(", ".join(map(str, attempt.step.dice)), belief.percent(attempt.chance, _)),
            )
        )
    data = c.source("round odds roll mark size colour name target needed dice chance", rows)
    marks = plot.scatter(
        "round", "odds", source=data, marker="mark", size="size", fill_color="colour",
        line_color=INK["night"],
    )  # fmt: skip
    plot.text("round", "odds", "roll", source=data, **c.lettering(INK["night"], "17px"))
    c.hover(
        plot,
        marks,
        (_("Attacker"), "@name"),
        (_("Target"), "@target"),
        (_("Chance"), "@chance"),
        (_("Needed"), "@needed"),
        (_("Roll"), "@dice"),
    )
    keys = [_("Success"), _("Failure")]
    c.legend(plot, keys, marker=["diamond", "circle"], fill_color=[INK["accent"], INK["muted"]])
    return plot


def eliminations(match: Record, lang: str = "en") -> figure:
    """How long each player lasted, and who put them out."""
    cast = Cast(match, lang, "rozvrat")
    _, state = cast._, cast.state
    last = max([len(state.rounds), *state.eliminated.values()])
    standing = sorted(state.alive, key=lambda seat: seat not in state.outcome.winners)
    order = [*standing, *reversed(state.eliminated)]
    labels = cast.title(_("The order of elimination")), _("Round"), _("Player")
    plot = c.row_canvas("rozvrat", labels, cast.rows(order), last)
    rows = []
    for row, seat in enumerate(order):
        until, by = state.eliminated.get(seat, last), "–"
        if seat in state.left:
            fate = _("leaves in round {round}", round=until)
        elif seat in state.eliminated:
            fate = _("out in round {round}", round=until)
            by = ", ".join(cast.labels[attacker] for attacker in eliminated_by(state, seat))
        else:
            fate = _("wins") if seat in state.outcome.winners else _("still standing")
        rows.append((row, until, cast.colours[seat], cast.labels[seat], fate, by))
    data = c.source("row until colour name fate by", rows)
    bars = plot.hbar("row", 0.62, "until", source=data, color="colour", border_radius=4)
    c.note_rows(plot, dict(enumerate(data.data["fate"])))
    c.hover(plot, bars, (_("Player"), "@name"), (_("Result"), "@fate"), (_("Attacker"), "@by"))
    return plot

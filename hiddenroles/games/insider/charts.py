"""Zasvěcenec: how the time went, what was answered, and who voted for whom."""

from collections import Counter
from itertools import pairwise

from bokeh.plotting import figure

from hiddenroles.games.insider import GAME, steering_charts
from hiddenroles.games.insider.narration import sentences as say
from hiddenroles.games.insider.narration import who_steered
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.kit import Cast, Event, Record
from hiddenroles.kit.charts import canvas as c
from hiddenroles.kit.charts import compact

INK = GAME.colours
MARKS = {"yes": "circle", "no": "inverted_triangle", "dont_know": "square"}
REPLY_COLOURS = {"yes": INK["good"], "no": INK["danger"], "dont_know": INK["muted"]}

VERDICT_EVENTS = (
    m.WordMissed, m.TraitorAnnounced, m.HandsCounted, m.CardTurned, m.Tied, m.Accused,
    m.TraitorMissed,
)  # fmt: skip
ENTRIES = {
    "guesser": m.WordGuessed,
    "hands": m.HandsCounted,
    "accused": m.Accused | m.TraitorMissed,
}


def standing_events(match: Record) -> list[Event]:
    """The events without each entry that was taken back, and without all that followed it."""
    kept: list[Event] = []
    for event in (entry.event for entry in match.entries):
        if isinstance(event, m.EntryUndone):
            while not isinstance(kept.pop(), ENTRIES[event.entry]):
                pass
        else:
            kept.append(event)
    return kept


def for_debrief(cast: Cast[InsiderState]) -> dict[str, object]:
    events = (e for e in standing_events(cast.record) if isinstance(e, VERDICT_EVENTS))
    return {
        "charts": {chart.__name__: chart for chart in (timeline, answers, votes)},
        **steering_charts.for_debrief(cast),
        "gain_in_words": who_steered.gain_in_words,
        "compact_votes": compact_votes,
        "winning_side": say.winners_in_words(cast.state, cast._),
        "verdict": [say.event_in_words(event, cast.names, cast._) for event in events],
    }


def timeline(match: Record, lang: str = "en") -> figure:
    """The phases by the clock, pauses included, with the typed questions and the guess."""
    cast = Cast(match, lang, GAME)
    _ = cast._
    times = [entry.at - match.entries[0].at for entry in match.entries]
    events = [(at, entry.event) for at, entry in zip(times, match.entries, strict=True)]
    began = [(at, say.phase_in_words(e, _)) for at, e in events if isinstance(e, m.PhaseBegan)]
    phases = list(dict.fromkeys(name for _at, name in began))
    spans = [
        (phases.index(name), start, end, name, say.minutes(end - start))
        for (start, name), (end, _next) in pairwise([*began, (times[-1], "")])
    ]
    labels = cast.title(_("The phases of the match")), _("Time since the deal"), _("Phase")
    plot = c.row_canvas(INK, labels, [(name, c.CLEAR) for name in phases], times[-1])
    _clock_ticks(plot, times[-1])
    data = c.source("row start end phase length", spans)
    bars = plot.hbar("row", 0.55, "end", "start", source=data, color=INK["accent"], line_width=3)
    c.hover(plot, bars, (_("Phase"), "@phase"), (_("Length"), "@length"))
    lengths = [sum(end - start for _row, start, end, n, _s in spans if n == p) for p in phases]
    c.note_rows(plot, dict(enumerate(map(say.minutes, lengths))))
    keys = []
    standing = cast.state.questions
    if asked := [at for at, e in events if isinstance(e, m.Asked) and e.number in standing]:
        row = phases.index(_(say.PHASES["questions"]))
        plot.scatter(asked, [row] * len(asked), size=10, color=INK["night"])
        keys.append((_("A question"), "circle", INK["night"]))
    if guess := cast.state.guess:
        guessed_at = next(at for at, event in events if isinstance(event, m.WordGuessed))
        _star(plot, guessed_at, phases.index(_(say.PHASES["questions"])))
        name, time = cast.labels[guess.seat], say.minutes(guess.seconds)
        key = _("The guess: {name}, at {time} of the questions", name=name, time=time)
        keys.append((key, "star", INK["text"]))
    if keys:
        _legend(plot, keys)
    return plot


def answers(match: Record, lang: str = "en") -> figure:
    """The Leader's answers, by who asked and when."""
    cast = Cast(match, lang, GAME)
    _, state = cast._, cast.state
    askers: list[int | None] = [seat for seat in cast.seats if seat != state.leader]
    rows = cast.rows(seat for seat in askers if seat is not None)
    if any(answer.asker is None for answer in state.answers):
        askers.append(None)
        rows.append((_("Asker not noted"), c.CLEAR))
    moments: list[m.Answered | m.WordGuessed] = [*state.answers, *filter(None, [state.guess])]
    longest = max([state.ran_out_at or 0, *(moment.seconds for moment in moments)])
    labels = cast.title(_("The Leader's answers")), _("Time on the hourglass"), _("Who asks")
    plot = c.row_canvas(INK, labels, rows, longest)
    _clock_ticks(plot, longest)
    points = []
    for answer in state.answers:
        row, reply, at = askers.index(answer.asker), answer.answer, answer.seconds
        about = rows[row][0], _(say.REPLIES[reply]), say.minutes(at)
        asked = state.questions.get(answer.number or 0)
        text = say.question_in_words(asked, _) if asked else ""
        points.append((at, row, MARKS[reply], REPLY_COLOURS[reply], *about, text))
    data = c.source("seconds row mark colour name answer time text", points)
    marks = plot.scatter(
        "seconds", "row", source=data, marker="mark", size=22, fill_color="colour",
        line_color=INK["night"],
    )  # fmt: skip
    typed = [(_("Question"), "@text")] if state.is_typed else []
    details = (_("Who asks"), "@name"), *typed, (_("Answer"), "@answer"), (_("Time"), "@time")
    c.hover(plot, marks, *details)
    keys = [(_(say.REPLIES[reply]), MARKS[reply], REPLY_COLOURS[reply]) for reply in MARKS]
    if state.guess:
        _star(plot, state.guess.seconds, askers.index(state.guesser))
        keys.append((_("The guess"), "star", INK["text"]))
    _legend(plot, keys)
    return plot


def votes(match: Record, lang: str = "en") -> figure:
    """Each ballot cast on a phone: a row for the voter, a column for the choice."""
    cast = Cast(match, lang, GAME)
    _ = cast._
    ballots: list[m.Ballot] = cast.state.ballots
    tally = Counter((ballot.poll, ballot.raised, ballot.player) for ballot in ballots)
    columns = sorted(tally, key=lambda key: (key[0] != "hands", key[1] is False, -tally[key]))
    rows = [
        (f"{name} · {_(say.ROLES[cast.state.roles[seat]])}", colour)
        for seat, (name, colour) in enumerate(cast.rows(cast.seats))
    ]
    labels = cast.title(_("Who votes for whom")), _("Choice, and its votes"), _("Voter")
    plot = c.row_canvas(INK, labels, rows, len(columns))
    plot.ygrid.update(visible=True, ticker=plot.yaxis[0].ticker)
    cells, heads = [], {}
    for ballot in ballots:
        key = ballot.poll, ballot.raised, ballot.player
        at, choice = columns.index(key) + 0.5, say.ballot_in_words(ballot, cast.labels, _)
        heads[at] = f"{choice} ({tally[key]})"
        about = cast.labels[ballot.seat], _(say.PHASES[f"{ballot.poll}_vote"]), choice
        colour = INK["muted"] if ballot.player is None else cast.colours[ballot.player]
        mark = "square" if ballot.poll == "hands" else "circle"
        cells.append((at, ballot.seat, mark, colour, *about))
    c.name_ticks(plot.xaxis[0], heads)
    plot.xgrid[0].update(ticker=plot.xaxis[0].ticker)
    plot.above, plot.below = [plot.xaxis[0]], []
    if len(heads) * max(map(len, heads.values()), default=0) > 44:
        c.slant(plot.xaxis[0], len(heads))
        plot.xaxis.major_label_text_font_size = "0.8em"
    data = c.source("at row mark colour name poll choice", cells)
    size = min(40, 240 // len(rows))
    marks = plot.scatter("at", "row", source=data, marker="mark", size=size, color="colour")
    c.hover(plot, marks, (_("Voter"), "@name"), (_("Vote"), "@poll"), (_("Choice"), "@choice"))
    return plot


def compact_votes(plot: figure) -> compact.Chart:
    """The figure of `votes` as a bar for each choice, over the names of its voters."""
    voters = compact.named_rows(plot)
    rows: dict[float, compact.ChartRow] = {}
    for ballot, _details in sorted(compact.hovered(plot), key=lambda pair: pair[0]["at"]):
        blank = compact.ChartRow(ballot["choice"], group=ballot["poll"])
        row = rows.setdefault(ballot["at"], blank)
        voter = voters[ballot["row"]]
        row.people.append((voter.label, voter.colour))
        row.note = str(len(row.people))
        row.marks = [compact.Mark("bar", ballot["colour"], 0, len(row.people))]
    most = max(len(row.people) for row in rows.values())
    return compact.Chart(compact.across(plot), [*rows.values()], most, compact.round_ticks(most))


def _legend(plot: figure, keys: list[tuple[str, str, str]]) -> None:
    names, shapes, fills = zip(*keys, strict=True)
    c.legend(plot, names, marker=shapes, fill_color=fills)


def _star(plot: figure, seconds: float, row: int) -> None:
    plot.scatter(
        [seconds], [row], marker="star", size=48, fill_color=INK["text"], line_color=INK["night"]
    )


def _clock_ticks(plot: figure, seconds: float) -> None:
    steps = (1, 5, 15, 30, 60, 120, 300, 600, 1800)
    step = next((step for step in steps if seconds <= 7 * step), 3600 * int(seconds / 25_000 + 1))
    c.name_ticks(plot.xaxis[0], {at: say.minutes(at) for at in range(0, int(seconds) + 1, step)})
    plot.xgrid[0].update(ticker=plot.xaxis[0].ticker)

"""Who steered: the words that still fit, and each player's chance of being the Insider."""

from math import log10

from bokeh.plotting import figure

from hiddenroles.games.insider import GAME
from hiddenroles.games.insider.narration import sentences as say
from hiddenroles.games.insider.narration.who_steered import Gain, gains
from hiddenroles.games.insider.reasoning.steering import Steering, steering
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.kit import Cast, Record, Refusal
from hiddenroles.kit.charts import canvas as c
from hiddenroles.kit.charts import compact

INK = GAME.colours
STACKED_HEIGHT_IN_EM = 15
"""The debrief shows the two charts one above the other."""


def words_left(match: Record, lang: str = "en") -> figure:
    """The words that still fit after each typed question, on a log scale. It is an estimate."""
    return _words_left(*_estimated(match, lang))


def suspicion(match: Record, lang: str = "en") -> figure:
    """Each player's estimated chance of being the Insider, after each typed question."""
    return _suspicion(*_estimated(match, lang))


def for_debrief(cast: Cast[InsiderState]) -> dict[str, object]:
    """Each question's gain, and each chart with its compact form. With no figures, neither."""
    if not (figures := steering(cast.state)):
        return {"gains": {}, "steering_charts": []}
    charts = [
        (_words_left(cast, figures), _compact_words_left(cast, figures)),
        (_suspicion(cast, figures), _compact_suspicion(cast, figures)),
    ]
    for plot, _compact in charts:
        c.set_height(plot, STACKED_HEIGHT_IN_EM)
    return {
        "gains": {gain.step.question.number: gain for gain in gains(figures)},
        "steering_charts": charts,
    }


def _estimated(match: Record, lang: str) -> tuple[Cast[InsiderState], Steering]:
    cast = Cast(match, lang, GAME)
    if not (figures := steering(cast.state)):
        raise Refusal(
            "bad_request", "This chart needs typed questions and a word that the bots know."
        )
    return cast, figures


def _words_left(cast: Cast[InsiderState], figures: Steering) -> figure:
    _, top = cast._, max(1.0, log10(figures.words))
    title = _("Words that still fit, by an estimate")
    plot = _canvas(cast, figures, title, _("Words"), top)
    c.name_ticks(plot.yaxis[0], {power: str(10**power) for power in range(int(top) + 1)})
    falls, hopes = [], []
    for start, gain in zip(_numbers(figures), gains(figures), strict=False):
        asked, after = gain.step.question, log10(gain.step.words_left)
        colour, told = cast.colours[asked.asker], [text for _label, text in _details(cast, gain)]
        falls.append(
            (
                start,
                log10(gain.before),
                asked.number,
                after,
                colour,
                cast.labels[asked.asker],
                *told,
            )
        )
        if gain.expected and gain.expected != gain.step.words_left:
            hopes.append((asked.number, log10(gain.expected), after))
    size = 15 if len(falls) <= 30 else 9
    expected = c.source("number expected after", hopes)
    plot.segment(
        "number", "expected", "number", "after", source=expected, color=INK["line"], line_width=2
    )
    plot.scatter(
        "number",
        "expected",
        source=expected,
        size=size * 0.8,
        fill_color=INK["surface"],
        line_color=INK["text"],
    )
    data = c.source("start before number after colour name text answer left expected", falls)
    plot.segment(
        "start",
        "before",
        "number",
        "after",
        source=data,
        color="colour",
        line_width=5,
        line_cap="round",
    )
    marks = plot.scatter("number", "after", source=data, size=size, color="colour")
    labels = [label for label, _text in _details(cast, next(gains(figures)))]
    columns = zip(labels, ("@text", "@answer", "@left", "@expected"), strict=True)
    c.hover(plot, marks, (_("Who asks"), "@name"), *columns)
    c.legend(plot, [_("A Civilian could expect")], fill_color=[INK["surface"]])
    return plot


def _suspicion(cast: Cast[InsiderState], figures: Steering) -> figure:
    _, numbers = cast._, _numbers(figures)
    title = _("Estimated chance of being the Insider")
    top = 0.5 if all(max(_chances(figures, seat)) < 0.5 for seat in cast.seats) else 1
    plot = _canvas(cast, figures, title, _("Chance"), top)
    c.name_ticks(plot.yaxis[0], {at: _.percent(at) for at in (0, top / 2, top)})
    insider, curves, points = cast.state.holder("insider"), [], []
    for seat in sorted(cast.state.askers, key=lambda seat: seat == insider):  # Theirs is on top.
        line = _chances(figures, seat)
        curves.append((numbers, line, cast.colours[seat], 5 if seat == insider else 2.5))
        for number, chance in zip(numbers, line, strict=True):
            points.append((number, chance, cast.labels[seat], _.percent(chance)))
    data = c.source("numbers chances colour width", curves)
    plot.multi_line(
        "numbers",
        "chances",
        source=data,
        line_color="colour",
        line_width="width",
        line_join="round",
    )
    spots = plot.scatter(
        "number",
        "chance",
        source=c.source("number chance name told", points),
        size=10,
        color=c.CLEAR,
    )
    c.hover(plot, spots, (_("Player"), "@name"), (_("Question"), "@number"), (_("Chance"), "@told"))
    if insider is not None:
        key = f"{_(say.ROLES['insider'])}: {cast.labels[insider]}"
        c.legend(plot, [key], fill_color=[cast.colours[insider]])
    return plot


def _canvas(
    cast: Cast[InsiderState], figures: Steering, title: str, y_label: str, top: float
) -> figure:
    """A figure across the questions, with the askers' names and colours down its right margin."""
    last = _numbers(figures)[-1]
    x, y = (-0.02 * last, 1.09 * last), (-0.06 * top, 1.06 * top)
    plot = c.canvas(INK, cast.title(title), cast._("Question"), y_label, x, y)
    c.whole_numbers(plot.xaxis[0])
    plot.xaxis.bounds = plot.xgrid.bounds = 0, last
    seats = _ranked(cast, figures)
    places = {seat: y[1] - (y[1] - y[0]) * (at + 0.5) / len(seats) for at, seat in enumerate(seats)}
    c.note_rows(plot, {place: cast.labels[seat] for seat, place in places.items()})
    plot.yaxis[1].major_label_text_font_size = f"{min(1, 7.2 / len(seats)):.2f}em"
    plot.ygrid.update(cross_bounds=(0, last))
    dots = c.source("place colour", ((place, cast.colours[s]) for s, place in places.items()))
    plot.scatter(1.075 * last, "place", source=dots, size=12, color="colour")
    return plot


def _compact_words_left(cast: Cast[InsiderState], figures: Steering) -> compact.Chart:
    """A row an asker, with a bar for each stretch of the way from all the words to one."""
    rows = {
        seat: compact.ChartRow(cast.labels[seat], cast.colours[seat])
        for seat in _ranked(cast, figures)
    }
    for gain in gains(figures):
        row = rows[gain.step.question.asker]
        row.details.append(_details(cast, gain))
        if gain.step.words_left < gain.before:
            start, end = (log10(figures.words / n) for n in (gain.before, gain.step.words_left))
            row.marks.append(compact.Mark("bar", row.colour, start, end))
    end = log10(max(figures.words, 2))
    ticks = [(end * third / 3, str(round(figures.words ** (1 - third / 3)))) for third in range(4)]
    return compact.Chart(cast._("Words left"), [*rows.values()], end, ticks)


def _compact_suspicion(cast: Cast[InsiderState], figures: Steering) -> compact.Chart:
    _, rows = cast._, []
    for seat in _ranked(cast, figures):
        line = _chances(figures, seat)
        note = f"{_(say.ROLES[cast.state.roles[seat]])} · {_.percent(line[-1])}"
        percents = [round(100 * chance) for chance in line]
        rows.append(compact.ChartRow(cast.labels[seat], cast.colours[seat], note, line=percents))
    numbers = _numbers(figures)
    ticks = [(at, str(numbers[int(at)])) for at, _label in compact.round_ticks(len(figures.steps))]
    return compact.Chart(_("Question"), rows, len(figures.steps), ticks, down=_("Chance"))


def _details(cast: Cast[InsiderState], gain: Gain) -> compact.Details:
    _, asked = cast._, gain.step.question
    return [
        (_("Question"), say.question_in_words(asked, _)),
        (_("Answer"), _(say.REPLIES[asked.answer or "dont_know"])),
        (_("Words left"), gain.fall),
        (_("A Civilian could expect"), str(gain.expected or "–")),
    ]


def _numbers(figures: Steering) -> list[int]:
    """The questions' numbers, after 0 for the start."""
    return [0, *(step.question.number for step in figures.steps)]


def _chances(figures: Steering, seat: int) -> list[float]:
    return [round(each[seat], 3) for each in (figures.prior, *(s.chances for s in figures.steps))]


def _ranked(cast: Cast[InsiderState], figures: Steering) -> list[int]:
    """The askers, with the first suspect first."""
    return sorted(cast.state.askers, key=lambda seat: -figures.steps[-1].chances[seat])

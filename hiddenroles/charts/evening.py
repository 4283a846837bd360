"""Wins over several matches. An abandoned, void or unrecorded match counts for nobody."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bokeh.plotting import figure

from hiddenroles import theme
from hiddenroles.games import GAMES
from hiddenroles.i18n import Translator, translator
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.kit.charts import canvas as c
from hiddenroles.kit.charts.cast import colour_of, label_of, marked
from hiddenroles.kit.record import Participant, Record


class SeatResult(NamedTuple):
    player: Participant
    name: str
    role: str | None
    won: bool


class Score(NamedTuple):
    label: str
    colour: str
    wins: int
    played: int


def seat_results(evening: Sequence[Record]) -> Iterator[SeatResult]:
    """One for each seat of each match that counts. It folds few events: an evening can be long."""
    for match in evening:
        header, game = match.header, match.header.game
        needed = {*game.tables.seat_events, "renamed", "abandoned", "ended"}
        state = header.blank_state()
        for entry in match.entries:
            if entry.event.type in needed:
                game.rules.evolve(state, entry.event)
        if state.outcome and state.counts and not match.abandoned:
            for seat, player in enumerate(header.players):
                won = seat in state.outcome.winners
                yield SeatResult(player, state.names[seat], state.role_of(seat), won)


def wins_by_player(evening: Sequence[Record], lang: str = "en") -> figure:
    """Each person's wins and matches, under their latest name."""
    _ = translator(lang)
    return _bars(evening, _("Wins by player"), _("Player"), player_scores(evening, _), _)


def player_scores(evening: Sequence[Record], _: Translator) -> list[Score]:
    """The best first."""
    seats = list(seat_results(evening))
    persons = {key: name for match in evening for key, name in match.persons.items()}
    nicknames = {seat.player.player_id: seat.name for seat in seats}

    def who(player: Participant) -> tuple[str, str | None]:
        return persons.get(player.player_id) or nicknames[player.player_id], player.bot

    played = Counter(who(seat.player) for seat in seats)
    wins = Counter(who(seat.player) for seat in seats if seat.won)
    scores = [
        Score(label_of(key[0], player, _), colour_of(player), wins[key], played[key])
        for key, player in {who(seat.player): seat.player for seat in seats}.items()
    ]
    return sorted(scores, key=lambda score: (-score.wins, score.played, alphabetical(score.label)))


def wins_by_role(evening: Sequence[Record], lang: str = "en") -> figure:
    """The matches that each role won, out of those in which it was in play."""
    _ = translator(lang)
    return _bars(evening, _("Wins by role"), _("Role"), role_scores(evening, _), _)


def role_scores(evening: Sequence[Record], _: Translator) -> list[Score]:
    # Players of one role win together, so three Civilians make one match, not three.
    sides = Counter(
        side
        for match in evening
        for side in {(seat.role, seat.won) for seat in seat_results([match])}
    )
    return [
        Score(_(label), game.colours["accent"], sides[role, True], played)
        for game in GAMES.values()
        for role, label in game.roles.items()
        if (played := sides[role, True] + sides[role, False])
    ]


def evening_title(title: str, evening: Sequence[Record], _: Translator) -> str:
    return marked(title, any(match.header.simulated for match in evening), _)


def _bars(
    evening: Sequence[Record], title: str, who: str, scores: list[Score], _: Translator
) -> figure:
    ink = evening[-1].header.game.colours if evening else theme.COLOURS
    title = evening_title(title, evening, _)
    most = max((score.played for score in scores), default=0)
    rows = [(score.label, score.colour) for score in scores]
    plot = c.row_canvas(ink, (title, _("Matches won, of those played"), who), rows, most)
    data = c.source("row label colour wins played", ((n, *score) for n, score in enumerate(scores)))
    tracks = plot.hbar("row", 0.62, "played", source=data, color=ink["raised"], **c.ROUNDED)
    plot.hbar("row", 0.62, "wins", source=data, fill_color="colour", line_color=None, **c.ROUNDED)
    c.note_rows(plot, {row: f"{score.wins} / {score.played}" for row, score in enumerate(scores)})
    c.hover(plot, tracks, (who, "@label"), (_("Wins"), "@wins"), (_("Matches"), "@played"))
    return plot

"""Wins over several matches. A void or unrecorded match counts for nobody."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bokeh.plotting import figure

from hiddenroles import theme
from hiddenroles.charts import canvas as c
from hiddenroles.charts.cast import colour_of, label_of, marked
from hiddenroles.engine.messages import Ended, Renamed
from hiddenroles.games.insider.messages import Revealed
from hiddenroles.i18n import Translator, translator
from hiddenroles.narration.terms import ROLES
from hiddenroles.store.records import Participant, Record


class Result(NamedTuple):
    player: Participant
    name: str
    role: str | None
    won: bool


class Score(NamedTuple):
    label: str
    colour: str
    wins: int
    played: int


def results(evening: Sequence[Record]) -> Iterator[Result]:
    """One for each seat of each match that counts. It folds no state: an evening can be long."""
    for match in evening:
        players = match.header.players
        names = [player.name for player in players]
        roles: Sequence[str | None] = [None] * len(players)
        for entry in match.entries:
            event = entry.event
            if isinstance(event, Renamed):
                names[event.seat] = event.name
            elif isinstance(event, Revealed):
                roles = event.roles
            elif isinstance(event, Ended) and event.ending not in ("void", "unrecorded"):
                for seat, player in enumerate(players):
                    yield Result(player, names[seat], roles[seat], seat in event.winners)


def wins_by_player(evening: Sequence[Record], lang: str = "en") -> figure:
    """Each person's wins and matches, under their latest nickname."""
    _ = translator(lang)
    seats = list(results(evening))
    played = Counter(seat.player.player_id for seat in seats)
    wins = Counter(seat.player.player_id for seat in seats if seat.won)
    latest = {seat.player.player_id: seat for seat in seats}
    scores = [
        Score(label_of(seat.name, seat.player, _), colour_of(seat.player), wins[key], played[key])
        for key, seat in latest.items()
    ]
    scores.sort(key=lambda score: (-score.wins, score.played))
    return _bars(evening, _("Wins by player"), _("Player"), scores, _)


def wins_by_role(evening: Sequence[Record], lang: str = "en") -> figure:
    """The matches of Zasvěcenec that each role won, out of those in which it was in play."""
    _ = translator(lang)
    # Players of one role win together, so three Civilians make one match, not three.
    sides = Counter(
        side for match in evening for side in {(seat.role, seat.won) for seat in results([match])}
    )
    accent = theme.colours("insider")["accent"]
    scores = [
        Score(_(label), accent, sides[role, True], played)
        for role, label in ROLES.items()
        if (played := sides[role, True] + sides[role, False])
    ]
    return _bars(evening, _("Wins by role"), _("Role"), scores, _)


def _bars(
    evening: Sequence[Record], title: str, who: str, scores: list[Score], _: Translator
) -> figure:
    game = evening[-1].header.game if evening else "insider"
    title = marked(title, any(match.header.simulated for match in evening), _)
    most = max((score.played for score in scores), default=0)
    rows = [(score.label, score.colour) for score in scores]
    plot = c.row_canvas(game, (title, _("Matches won, of those played"), who), rows, most)
    data = c.source("row label colour wins played", ((n, *score) for n, score in enumerate(scores)))
    raised = theme.colours(game)["raised"]
    tracks = plot.hbar("row", 0.62, "played", source=data, color=raised, **c.ROUNDED)
    plot.hbar("row", 0.62, "wins", source=data, fill_color="colour", line_color=None, **c.ROUNDED)
    c.note_rows(plot, {row: f"{score.wins} / {score.played}" for row, score in enumerate(scores)})
    c.hover(plot, tracks, (who, "@label"), (_("Wins"), "@wins"), (_("Matches"), "@played"))
    return plot

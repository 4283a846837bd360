"""Charts of the wins over several matches. Only those that count for scores are in them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bokeh.plotting import figure

from hiddenroles import theme
from hiddenroles.engine.rules import State
from hiddenroles.i18n import Translator, translator
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.kit.charts import canvas as c
from hiddenroles.kit.record import Record, colour_of, label_of, marked
from hiddenroles.store.places import unused_name


class WinBar(NamedTuple):
    """One bar of a chart: a player's or a role's."""

    label: str
    colour: str
    wins: int
    played: int


def _last_state(match: Record) -> State:
    """Fold only the events that give the names, roles and ending, since an evening can be long."""
    game, state = match.header.game, match.header.blank_state()
    own = game.tables.seat_events
    needed = None if own is None else {*own, "renamed", "abandoned", "ended"}
    for entry in match.entries:
        if needed is None or entry.event.type in needed:
            game.rules.fold(state, entry.event)
    state.abandoned |= match.abandoned
    return state


def wins_by_player(evening: Sequence[Record], lang: str = "en") -> figure:
    """Each person's wins and matches, under their nickname in their last one."""
    _ = translator(lang)
    return _bars(evening, _("Wins by player"), _("Player"), player_scores(evening, _), _)


def player_scores(evening: Sequence[Record], _: Translator) -> list[WinBar]:
    """Each person's wins, the best first. Of two with one nickname, the earlier gets a number."""
    scores: dict[tuple[str, str | None], WinBar] = {}
    for match in reversed(evening):
        state = _last_state(match)
        winners = state.outcome.winners if state.outcome and state.counts else None
        for seat, (player, name) in enumerate(zip(match.header.players, state.names, strict=True)):
            person_id = match.persons.get(player.player_id, player.player_id)
            who = name if player.bot else person_id, player.bot
            if who not in scores:
                label = unused_name(label_of(name, player, _), (s.label for s in scores.values()))
                scores[who] = WinBar(label, colour_of(player), 0, 0)
            if winners is not None:
                label, colour, wins, played = scores[who]
                scores[who] = WinBar(label, colour, wins + (seat in winners), played + 1)
    listed = (score for score in scores.values() if score.played)
    return sorted(listed, key=lambda score: (-score.wins, score.played, alphabetical(score.label)))


def wins_by_role(evening: Sequence[Record], lang: str = "en") -> figure:
    """The matches that each role won, out of those in which it was in play."""
    _ = translator(lang)
    return _bars(evening, _("Wins by role"), _("Role"), role_scores(evening, _), _)


def role_scores(evening: Sequence[Record], _: Translator) -> list[WinBar]:
    """Each role's wins and matches. Three Civilians who win together make one win, not three."""
    results: dict[tuple[str, str | None], dict[int, list[bool]]] = defaultdict(dict)
    for number, match in enumerate(evening):
        state = _last_state(match)
        if state.outcome and state.counts:
            for seat in range(len(state.names)):
                by_match = results[match.header.game.name, state.role_of(seat)]
                by_match.setdefault(number, []).append(seat in state.outcome.winners)
    bars = []
    for game in dict.fromkeys(match.header.game for match in evening):
        in_game = translator(_.language, game.package)
        for role, label in game.roles.items():
            # A role counts once a match if its seats always won together, and else once a seat.
            matches = results[game.name, role].values()
            is_team = all(len(set(seats)) == 1 for seats in matches)
            if won := [each for seats in matches for each in (seats[:1] if is_team else seats)]:
                bars.append(WinBar(in_game(label), game.colours["accent"], sum(won), len(won)))
    return bars


def evening_title(title: str, evening: Sequence[Record], _: Translator) -> str:
    return marked(title, any(match.header.simulated for match in evening), _)


def _bars(
    evening: Sequence[Record], title: str, who: str, scores: list[WinBar], _: Translator
) -> figure:
    ink = evening[-1].header.game.colours if evening else theme.COLOURS
    title = evening_title(title, evening, _)
    most = max((score.played for score in scores), default=0)
    rows = [(score.label, score.colour) for score in scores]
    plot = c.row_canvas(ink, (title, _("Matches won, of those played"), who), rows, most)
    data = c.source("row label colour wins played", ((n, *score) for n, score in enumerate(scores)))
    tracks = c.bars(plot, data, "played", ink["raised"])
    c.bars(plot, data, "wins", "colour")
    c.note_rows(plot, {row: f"{score.wins} / {score.played}" for row, score in enumerate(scores)})
    c.hover(plot, tracks, (who, "@label"), (_("Wins"), "@wins"), (_("Matches"), "@played"))
    return plot

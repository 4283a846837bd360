"""The matches that count for ratings, as who sat where and how they fared."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from hiddenroles.club.people import People
from hiddenroles.engine.rules import State
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.tables import Excerpt
from hiddenroles.store.sources import Source, from_excerpts


class SeatResult(Struct, frozen=True, gc=False):
    person_id: str | None
    bot: str | None
    role: str | None
    won: bool
    eliminated_round: int | None


class MatchResult(NamedTuple):
    match_id: str
    evening_id: str
    home: str
    started_at: float
    game: AnyGame
    seats: tuple[SeatResult, ...]


def read_results(sources: Iterable[Source], people: People) -> list[MatchResult]:
    """Those with a person at the table, but for the abandoned, the void and the unrecorded."""

    def result(match: Excerpt[State]) -> Iterator[MatchResult]:
        header, state, winners = match.header, match.state, match.outcome.winners
        if state.counts:
            seats = tuple(
                SeatResult(
                    getattr(people.seated(header.match_id, player.player_id), "person_id", None),
                    player.bot,
                    state.role_of(seat),
                    seat in winners,
                    state.round_eliminated(seat),
                )
                for seat, player in enumerate(header.players)
            )
            deal = people.deal(header)
            yield MatchResult(
                deal.match_id, deal.evening_id, deal.home, header.started_at, header.game, seats
            )

    with_people = (each for each in sources if not all(p.bot for p in each.header.players))
    return list(from_excerpts(with_people, result, lambda game: game.tables.seat_events))

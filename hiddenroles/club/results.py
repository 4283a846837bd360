"""The results that ratings are made from: who sat where, and how they fared."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from hiddenroles.club.people import People
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.record import Header
from hiddenroles.store.club import Deal, lookup
from hiddenroles.store.damage import UNREADABLE
from hiddenroles.store.reader import reading
from hiddenroles.store.rows import EventRow, ended_at_home, header_at, is_abandoned, person_ids_in
from hiddenroles.store.sources import SkippedMatches, Source, excerpt, read_matches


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
    """The results of matches with a person in them, unless abandoned, void or unrecorded."""
    return _read(sources, lambda header: (people.deal(header), person_ids(people, header)))


def person_ids(people: People, header: Header) -> dict[str, str]:
    """The `person_id` behind each `player_id` of a match."""
    seated = {p.player_id: people.seated(header.match_id, p.player_id) for p in header.players}
    return {player_id: person.person_id for player_id, person in seated.items() if person}


class HomeResults:
    """The results of one home. Each `read` decodes only the matches that are new or corrected."""

    def __init__(self, folder: Path, home: str) -> None:
        self._folder, self._home = folder, home
        self._results: dict[tuple[object, ...], MatchResult | None] = {}
        """By each match's mark from `ended_at_home`. None for a match that does not count."""

    def read(self) -> list[MatchResult]:
        """The home's current results, oldest first, without simulated matches."""
        unread, who_played = {}, {}
        with reading(self._folder) as db:
            db.execute("BEGIN")  # An edit comes before all of its rows, or after.
            results = {mark: self._results.get(mark) for mark in ended_at_home(db, self._home)}
            for mark in (mark for mark in results if mark not in self._results):
                with suppress(*UNREADABLE):
                    header = header_at(db, mark[0])
                    if deal := lookup(db, Deal, header.match_id):
                        who_played[deal.match_id] = deal, person_ids_in(db, deal.match_id)
                        source = Source(self._folder, header, is_abandoned(db, deal.match_id))
                        unread[deal.match_id] = mark, source
        # The Explorer tells of damaged matches.
        with warnings.catch_warnings(action="ignore", category=SkippedMatches):
            sources = (source for _mark, source in unread.values())
            for result in _read(sources, lambda header: who_played[header.match_id]):
                results[unread[result.match_id][0]] = result
        self._results = results
        return sorted(filter(None, results.values()), key=lambda result: result.started_at)


def _read(
    sources: Iterable[Source], who_played: Callable[[Header], tuple[Deal, Mapping[str, str]]]
) -> list[MatchResult]:
    """`who_played` gives a match's deal, and the `person_id` behind each `player_id`."""

    def result(source: Source, rows: list[EventRow]) -> Iterator[MatchResult]:
        match = excerpt(source, rows)
        header, state, winners = match.header, match.state, match.outcome.winners
        if state.counts:
            deal, seated = who_played(header)
            seats = []
            for seat, player in enumerate(header.players):
                fate = state.role_of(seat), seat in winners, state.round_eliminated(seat)
                seats.append(SeatResult(seated.get(player.player_id), player.bot, *fate))
            where = deal.match_id, deal.evening_id, deal.home
            yield MatchResult(*where, header.started_at, header.game, tuple(seats))

    with_people = (each for each in sources if each.header.has_person)
    return list(read_matches(with_people, result, lambda game: game.tables.seat_events))

"""Where each ended match lies, and reading just the events that a table needs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import groupby
from pathlib import Path

import msgspec

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import State
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.record import Header
from hiddenroles.kit.tables import Excerpt
from hiddenroles.store import schema
from hiddenroles.store.reader import EventRow, ended_headers, event_rows, reading
from hiddenroles.store.rows import event_decoder

ALWAYS_READ = ("renamed", "ended")
EventTypes = Callable[[AnyGame], Sequence[str]]
"""Gives the types of event that a table needs from a game."""


@dataclass(frozen=True)
class Source:
    """One ended match, and the database that holds it."""

    path: Path
    header: Header
    anonymous: bool = False

    def anonymised(self) -> "Source":
        players = tuple(
            msgspec.structs.replace(player, name=pseudonym(player.player_id))
            for player in self.header.players
        )
        return Source(self.path, replace(self.header, players=players), anonymous=True)


def pseudonym(player_id: str) -> str:
    """A name for an export. It owes nothing to the nickname, so no guess at that undoes it."""
    return f"player-{sha256(player_id.encode()).hexdigest()[:10]}"


def find(paths: Iterable[Path]) -> list[Source]:
    """Every ended match once, oldest first."""
    found: dict[str, Source] = {}
    for path in paths:
        with reading(path) as db:
            absolute = path.resolve()  # Tables are read later, perhaps from another directory.
            for header in ended_headers(db):
                found.setdefault(header.match_id, Source(absolute, header))
    return sorted(found.values(), key=lambda source: source.header.started_at)


def stored_rows(
    sources: Iterable[Source],
    types: EventTypes | None = None,
    flagged: tuple[str, str] | None = None,
) -> Iterator[tuple[Source, list[EventRow]]]:
    """Each match's rows of `event_rows`. Given `types`, the renames and the end come too."""
    for path, neighbours in groupby(sources, key=lambda source: source.path):
        with reading(path) as db:
            for source in neighbours:
                wanted = (*types(source.header.game), *ALWAYS_READ) if types else ()
                rows = event_rows(db, source.header.match_id, wanted, flagged)
                if not any(row[4] == "ended" for row in reversed(rows)):
                    raise gone(source)
                yield source, rows


def excerpts(
    sources: Iterable[Source],
    types: EventTypes = lambda game: (),
    flagged: tuple[str, str] | None = None,
) -> Iterator[Excerpt[State]]:
    for source, rows in stored_rows(sources, types, flagged):
        yield excerpt(source, rows)


def excerpt(source: Source, rows: list[EventRow]) -> Excerpt[State]:
    header = source.header
    decode, evolve = event_decoder(header.game).decode, header.game.rules.evolve
    state = header.blank_state()
    try:
        events = [decode(row[5]) for row in rows]
    except msgspec.DecodeError as error:
        raise schema.unreadable(source.path, error) from error
    for event in events:
        evolve(state, event)
    assert state.outcome
    names = [player.name for player in header.players] if source.anonymous else state.names
    ended_at = next(row[1] for row in reversed(rows) if row[4] == "ended")
    return Excerpt(header, events, state, names, state.outcome, ended_at)


def gone(source: Source) -> Refusal:
    return Refusal(
        "damaged_database",
        "{path} is damaged, or was replaced after loading: match {match_id} is not whole in it.",
        path=source.path,
        match_id=source.header.match_id,
    )

"""Where each ended match lies, and reading just the events that a table needs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from hiddenroles.analysis.columns import Row
from hiddenroles.engine.messages import Event
from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import GAMES
from hiddenroles.store import schema
from hiddenroles.store.reader import ended_headers, event_rows, reading
from hiddenroles.store.records import Header, event_decoder


@dataclass(frozen=True)
class Source:
    path: Path
    header: Header
    anonymous: bool = False

    def anonymised(self) -> "Source":
        players = tuple(
            msgspec.structs.replace(player, name=pseudonym(player.player_id))
            for player in self.header.players
        )
        return Source(self.path, replace(self.header, players=players), anonymous=True)


class Excerpt(NamedTuple):
    """Some of a match's events, and what the referee would know from those alone."""

    header: Header
    events: list[Event]
    state: Any
    names: list[str]
    ended_at: float


def pseudonym(player_id: str) -> str:
    """It owes nothing to the nickname, so guessing nicknames cannot undo it."""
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
    sources: Iterable[Source], types: Sequence[str] = (), defaults: bool = False
) -> Iterator[tuple[Source, list[Row]]]:
    """Each match's rows of `event_rows`. Given `types`, the renames and the end come too."""
    types = (*types, "renamed", "ended") if types else ()
    for path, neighbours in groupby(sources, key=lambda source: source.path):
        with reading(path) as db:
            for source in neighbours:
                rows = event_rows(db, source.header.match_id, types, defaults)
                if not any(row[4] == "ended" for row in reversed(rows)):
                    raise gone(source)
                yield source, rows


def excerpts(
    sources: Iterable[Source], *types: str, game: str | None = None, defaults: bool = False
) -> Iterator[Excerpt]:
    chosen = (source for source in sources if game in (None, source.header.game))
    for source, rows in stored_rows(chosen, types, defaults):
        yield excerpt(source, rows)


def excerpt(source: Source, rows: list[Row]) -> Excerpt:
    header, game = source.header, GAMES[source.header.game]
    decode = event_decoder(header.game).decode
    first_names = [player.name for player in header.players]
    state = game.new_state(names=first_names[:], settings=header.settings)
    try:
        events = [decode(row[5]) for row in rows]
    except msgspec.DecodeError as error:
        raise schema.unreadable(source.path, error) from error
    for event in events:
        game.evolve(state, event)
    names = first_names if source.anonymous else state.names
    ended_at = next(row[1] for row in reversed(rows) if row[4] == "ended")
    return Excerpt(header, events, state, names, ended_at)


def gone(source: Source) -> Refusal:
    return Refusal(
        "damaged_database",
        "{path} is damaged, or was replaced after loading: match {match_id} is not whole in it.",
        path=source.path,
        match_id=source.header.match_id,
    )

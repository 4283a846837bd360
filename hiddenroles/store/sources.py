"""Finding the ended matches, and reading just the events that a table needs."""

import sqlite3
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from hiddenroles.engine.messages import GAME_MASTER, HOST
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import State
from hiddenroles.games import BUILT_IN, GAMES
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.record import Header
from hiddenroles.kit.tables import Excerpt
from hiddenroles.progress import progress_bar
from hiddenroles.store import rows
from hiddenroles.store.damage import DAMAGE, Damaged, as_text, broken_structure, replaying
from hiddenroles.store.reader import reading
from hiddenroles.store.rows import EventRow, check_time

T = TypeVar("T")
LISTED_IDS = 10
ALWAYS_READ = ("renamed", "ended")
EventTypes = Callable[[AnyGame], Sequence[str] | None]
"""Gives the types of event that a table needs from a game, or None for all."""


@dataclass(frozen=True)
class Source:
    """One ended match, and the database that holds it."""

    path: Path
    header: Header
    abandoned: bool
    title: str | None = None
    """The title of its room."""


class SkippedMatches(UserWarning):
    """Matches that are damaged, or whose game is not installed, were left out."""


def warn_of_skipped(path: Path, match_ids: Sequence[str], games: Iterable[str] = ()) -> None:
    """`games` are those of the matches. A game of one's own may just have been edited."""
    if match_ids:
        listed = ", ".join(match_ids[:LISTED_IDS]) + ", …" * (len(match_ids) > LISTED_IDS)
        what = "1 damaged match" if len(match_ids) == 1 else f"{len(match_ids)} damaged matches"
        if own := ", ".join(sorted({*games} - {*BUILT_IN})):
            listed += f". If the events or settings of {own} have changed, undo it."
            listed += " A setting can only be widened, and a new field needs a default."
        warnings.warn(f"Skipped {what} in {path}: {listed}", SkippedMatches, stacklevel=2)


def find(paths: Iterable[Path]) -> tuple[list[Source], int, Counter[str]]:
    """Every ended match once, oldest first. Also counts the damaged, and those of missing games."""
    GAMES.refresh()
    found: dict[str, Source] = {}
    damaged: dict[Path, list[str]] = {}
    missing: dict[str, str] = {}
    games: set[str] = set()
    for path in paths:
        with reading(path) as db:
            (stored, lost), titles = rows.match_rows(db), rows.read_titles(db)
        absolute = path.resolve()  # Tables are read later, perhaps from another directory.
        ended, damaged[path] = [row for row in stored if row.has_ended], ["?"] * lost
        with progress_bar("Loading", len(ended), "matches") as bar:
            for row in bar.over(ended):
                if header := row.header:
                    title = titles.get(header.session_id) or None
                    found.setdefault(row.match_id, Source(absolute, header, row.abandoned, title))
                elif readable := row.header_row():
                    missing[row.match_id] = readable.game
                else:
                    damaged[path].append(row.match_id.encode(errors="replace").decode() or "?")
                    games |= {as_text(row.columns[3])} & {*GAMES}
    skipped = {path: [i for i in ids if i not in found] for path, ids in damaged.items()}
    for path, match_ids in skipped.items():
        warn_of_skipped(path, match_ids, games)
    missing_games = Counter(game for match_id, game in missing.items() if match_id not in found)
    for game, count in missing_games.items():
        text = f"{GAMES.why_missing(game)} Its matches ({count}) are skipped, and stay stored."
        warnings.warn(text, SkippedMatches, stacklevel=2)
    sources = sorted(found.values(), key=lambda source: source.header.started_at)
    return sources, sum(map(len, skipped.values())), missing_games


def read_matches(
    sources: Iterable[Source],
    read: Callable[[Source, list[EventRow]], Iterable[T]],
    types: EventTypes | None = None,
) -> Iterator[T]:
    """What `read` makes of each match's `event_rows`. A damaged match is skipped with a warning.

    An error in a sound match is a bug, and is raised. `types` always includes `ALWAYS_READ`.
    """
    for path, neighbours in groupby(sources, key=lambda source: source.path):
        skipped: dict[str, str] = {}
        with reading(path) as db:
            for source in neighbours:
                match_id = source.header.match_id
                needed = types(source.header.game) if types else None
                wanted = () if needed is None else (*needed, *ALWAYS_READ)
                try:
                    made = list(read(source, rows.event_rows(db, match_id, wanted)))
                except Exception as error:
                    if _is_sound(db, source):
                        error.add_note(f"It arose in the match {match_id}, which shows no damage.")
                        raise
                    with suppress(sqlite3.DatabaseError):
                        if not rows.has_match(db, match_id) and not broken_structure(db):
                            raise gone(source) from error
                    skipped[match_id] = source.header.game.name
                else:
                    yield from made
        warn_of_skipped(path, [*skipped], skipped.values())


def excerpts(sources: Iterable[Source]) -> Iterator[Excerpt[State]]:
    """An excerpt of each match, with only its names and its end."""
    return read_matches(sources, lambda source, stored: [excerpt(source, stored)], lambda game: ())


def whole_excerpt(source: Source, stored: list[EventRow]) -> Excerpt[State]:
    """The excerpt of all a match's events, each of which is checked for damage."""
    match = excerpt(source, stored)
    actors = {None, HOST, GAME_MASTER, *range(len(source.header.players))}
    for number, (row, event) in enumerate(zip(stored, match.events, strict=True)):
        if (row[0], row[4]) != (number, event.type) or row[2] not in actors:
            raise Damaged("An event is missing, or is not as it was written.")
        check_time(row[1])
    return match


def excerpt(source: Source, stored: list[EventRow]) -> Excerpt[State]:
    header = source.header
    decode, evolve = rows.event_decoder(header.game).decode, header.game.rules.fold
    state = header.blank_state()
    events = [decode(row[5]) for row in stored]
    for event in events:
        evolve(state, event)
    if not state.outcome or max(state.outcome.winners, default=0) >= len(header.players):
        raise Damaged("Its end is missing or damaged.")
    state.abandoned = source.abandoned
    times = [row[1] for row in stored]
    ended_at = max(row[1] for row in stored if row[4] == "ended")
    return Excerpt(header, events, times, state, state.names, state.outcome, check_time(ended_at))


def _is_sound(db: sqlite3.Connection, source: Source) -> bool:
    with suppress(*DAMAGE), replaying():
        stored = rows.event_rows(db, source.header.match_id)
        rows.read_entries(source.header.game, stored)
        whole_excerpt(source, stored)
        return True
    return False


def gone(source: Source) -> Refusal:
    return Refusal(
        "damaged_database",
        "{path} is damaged, or was replaced after loading: match {match_id} is not whole in it.",
        path=source.path,
        match_id=source.header.match_id,
    )

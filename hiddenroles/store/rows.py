"""How the parts of a record are written as rows of the database, and read back."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

import msgspec

from hiddenroles.engine.messages import (
    COMMON_EVENTS,
    EVERYONE,
    REFEREE,
    Abandoned,
    Audience,
    Ended,
    Event,
)
from hiddenroles.games import GAMES
from hiddenroles.kit.declaration import GAME_NAME
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.record import Entry, Header, Participant
from hiddenroles.store.damage import (
    DAMAGE,
    UNREADABLE,
    Damaged,
    MissingGame,
    as_text,
    decoded_row,
    from_json,
    readable_rows,
)

HEADER_COLUMNS = "match_id, session_id, room, game, settings, players, simulated, started_at"
ROOM_PARTS = ("lobby", "secrets", "clock", "words")
LAST_TIME = 32_000_000_000  # In the year 2984. A later one is damage, and no date can show it.
EventRow = tuple[int, float, int | None, str, str, str]
"""`seq`, `at`, `actor`, `audience`, `type` and `data`."""


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class HeaderRow(NamedTuple):
    """A match's header as it is stored. It can be read without the match's game."""

    match_id: str
    session_id: str
    room: str
    game: str
    settings: str
    players_json: str
    simulated: int
    started_at: float

    @classmethod
    def of(cls, h: Header) -> "HeaderRow":
        texts = h.game.name, to_json(h.settings), to_json(h.players)
        return cls(h.match_id, h.session_id, h.room, *texts, h.simulated, h.started_at)

    @classmethod
    def read(cls, row: Sequence[object]) -> "HeaderRow":
        read = decoded_row(row, cls)
        check_time(read.started_at)
        return read

    @property
    def players(self) -> tuple[Participant, ...]:
        return from_json(self.players_json, tuple[Participant, ...])


def read_header(row: Sequence[object]) -> Header:
    """The header in a row of `HEADER_COLUMNS`. Raises one of `UNREADABLE`."""
    stored = HeaderRow.read(row)
    game = stored_game(stored.game)
    return Header(
        stored.match_id, stored.session_id, stored.room, game,
        from_json(stored.settings, game.rules.settings), stored.players, bool(stored.simulated),
        stored.started_at,
    )  # fmt: skip


class MatchRow(NamedTuple):
    """A row of `matches`, which may be damaged, or of a game that is not installed."""

    key: int
    ended_at: object
    abandoned: bool
    match_id: str
    session_id: str
    columns: Sequence[object]

    @property
    def has_ended(self) -> bool:
        return self.ended_at is not None

    def header(self) -> Header | None:
        with suppress(*UNREADABLE):
            return read_header(self.columns)
        return None

    def header_row(self) -> HeaderRow | None:
        """What can be read of it without its game, or None if it is damaged."""
        with suppress(*DAMAGE):
            with suppress(MissingGame):
                read_header(self.columns)
            return row if (row := HeaderRow.read(self.columns)).players else None
        return None


def match_rows(db: sqlite3.Connection) -> tuple[list[MatchRow], int]:
    """The matches in the order of their deals, and how many more are on broken pages."""
    rows, lost = readable_rows(db, "matches", f"ended_at, abandoned = 1, {HEADER_COLUMNS}")
    return [
        MatchRow(key, ended_at, bool(abandoned), as_text(row[0]), as_text(row[1]), row)
        for key, ended_at, abandoned, *row in rows
    ], lost


def stored_game(name: str) -> AnyGame:
    if game := GAMES.get(name):
        return game
    raise MissingGame(name) if GAME_NAME.fullmatch(name) else Damaged("No game has such a name.")


def check_time(seconds: object) -> float:
    if not (isinstance(seconds, float) and 0 <= seconds <= LAST_TIME):
        raise Damaged("A time is out of range.")
    return seconds


def _write_audience(audience: Audience) -> str:
    return audience if isinstance(audience, str) else " ".join(map(str, audience))


@cache
def _read_audience(text: str) -> Audience:
    if text == EVERYONE:
        return EVERYONE
    return (
        REFEREE if text == REFEREE else msgspec.convert(text.split(), tuple[int, ...], strict=False)
    )


@cache
def event_decoder(game: AnyGame) -> msgspec.json.Decoder[Event]:
    return msgspec.json.Decoder(reduce(or_, (*COMMON_EVENTS, *game.rules.events)))


def read_entries(game: AnyGame, rows: Sequence[EventRow]) -> list[Entry]:
    """All of a match's events. Raises one of `DAMAGE` if any is missing or cannot be read."""
    if not rows or [row[0] for row in rows] != list(range(len(rows))):
        raise Damaged("Some of its events are missing.")
    decode = event_decoder(game).decode
    return [
        Entry(at, actor, _read_audience(to), decode(data))
        for _seq, at, actor, to, _type, data in msgspec.convert(rows, list[EventRow])
    ]


def write_entries(
    db: sqlite3.Connection, match_key: int, first_seq: int, entries: Sequence[Entry]
) -> None:
    """Add events to a match, and note in its row how they end it."""
    db.executemany(
        "INSERT INTO events VALUES (?,?,?,?,?,?,?)",
        [
            (match_key, seq, at, actor, _write_audience(to), event.type, to_json(event))
            for seq, (at, actor, to, event) in enumerate(entries, first_seq)
        ],
    )
    if isinstance(entries[-1].event, Ended):
        abandoned = any(isinstance(entry.event, Abandoned) for entry in entries)
        db.execute(
            "UPDATE matches SET ended_at = ?, abandoned = ? WHERE id = ?",
            [entries[-1].at, abandoned, match_key],
        )

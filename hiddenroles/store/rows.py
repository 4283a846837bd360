"""How the parts of a record are written as rows of the database, and read back."""

import sqlite3
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from operator import or_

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
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.record import Entry, Header, Participant

HEADER_COLUMNS = "match_id, session_id, room, game, settings, players, simulated, started_at"
ENTRY_COLUMNS = "at, actor, audience, data"
ROOM_PARTS = ("lobby", "secrets", "clock", "words")
LAST_TIME = 32_000_000_000  # In the year 2984. A later one is damage, and no date can show it.


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def header_row(h: Header) -> tuple[object, ...]:
    settings, players = to_json(h.settings), to_json(h.players)
    return (
        h.match_id,
        h.session_id,
        h.room,
        h.game.name,
        settings,
        players,
        h.simulated,
        h.started_at,
    )


def check_time(seconds: float) -> float:
    if not 0 <= seconds <= LAST_TIME:
        raise ValueError("A time is out of range.")
    return seconds


def read_header(row: Sequence[object]) -> Header:
    """Text may come as bytes. A damaged row raises, since SQLite keeps any value in any column."""
    values = [value.decode() if isinstance(value, bytes) else value for value in row]
    match_id, session_id, room, game, settings, players, simulated, started_at = msgspec.convert(
        values, tuple[str, str, str, str, str, str, int, float]
    )
    return Header(
        match_id,
        session_id,
        room,
        GAMES[game],
        msgspec.json.decode(settings, type=GAMES[game].rules.settings),
        msgspec.json.decode(players, type=tuple[Participant, ...]),
        bool(simulated),
        check_time(started_at),
    )


def write_audience(audience: Audience) -> str:
    return audience if isinstance(audience, str) else " ".join(map(str, audience))


@cache
def read_audience(text: str) -> Audience:
    if text == EVERYONE:
        return EVERYONE
    return REFEREE if text == REFEREE else tuple(map(int, text.split()))


@cache
def event_decoder(game: AnyGame) -> msgspec.json.Decoder[Event]:
    return msgspec.json.Decoder(reduce(or_, (*COMMON_EVENTS, *game.rules.events)))


def read_entries(game: AnyGame, rows: Iterable[tuple[float, int | None, str, str]]) -> list[Entry]:
    decode = event_decoder(game).decode
    return [Entry(at, actor, read_audience(to), decode(data)) for at, actor, to, data in rows]


def write_entries(
    db: sqlite3.Connection, match_key: int, first_seq: int, entries: Sequence[Entry]
) -> None:
    """Add events to a match, and note in its row how they end it."""
    db.executemany(
        "INSERT INTO events VALUES (?,?,?,?,?,?,?)",
        [
            (match_key, seq, at, actor, write_audience(to), event.type, to_json(event))
            for seq, (at, actor, to, event) in enumerate(entries, first_seq)
        ],
    )
    if isinstance(entries[-1].event, Ended):
        abandoned = any(isinstance(entry.event, Abandoned) for entry in entries)
        db.execute(
            "UPDATE matches SET ended_at = ?, abandoned = ? WHERE id = ?",
            [entries[-1].at, abandoned, match_key],
        )

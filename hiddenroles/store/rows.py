"""How a match is written as rows of the database, and the queries that read it back."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from operator import or_
from typing import NamedTuple

import msgspec

from hiddenroles.engine import messages as m
from hiddenroles.engine.rules import State
from hiddenroles.engine.settings import GameSettings
from hiddenroles.games import GAMES
from hiddenroles.kit.declaration import GAME_NAME
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.record import Entry, Header, Participant, Record
from hiddenroles.store import damage
from hiddenroles.store.club import Seating, select
from hiddenroles.store.damage import DAMAGE, UNREADABLE, Damaged, MissingGame, as_text, from_json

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
        read = damage.decoded_row(row, cls)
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


@dataclass(frozen=True)
class MatchRow:
    """A row of `matches`, which may be damaged, or of a game that is not installed."""

    key: int
    ended_at: object
    has_ended: bool
    abandoned: bool
    match_id: str
    session_id: str
    columns: Sequence[object]

    @cached_property
    def header(self) -> Header | None:
        with suppress(*UNREADABLE):
            return read_header(self.columns)
        return None

    def header_row(self) -> HeaderRow | None:
        """What can be read of it without its game, or None if it is damaged."""
        with suppress(*DAMAGE):
            if not self.header:
                with suppress(MissingGame):  # Any other reason is damage.
                    read_header(self.columns)
            return row if (row := HeaderRow.read(self.columns)).players else None
        return None


def match_rows(db: sqlite3.Connection) -> tuple[list[MatchRow], int]:
    """The matches in the order of their deals, and how many more are on broken pages."""
    rows, lost = damage.readable_rows(db, "matches", f"ended_at, abandoned = 1, {HEADER_COLUMNS}")
    return [
        MatchRow(key, at, at is not None, bool(abandoned), as_text(row[0]), as_text(row[1]), row)
        for key, at, abandoned, *row in rows
    ], lost


def stored_game(name: str) -> AnyGame:
    if game := GAMES.get(name):
        return game
    raise MissingGame(name) if GAME_NAME.fullmatch(name) else Damaged("No game has such a name.")


def check_time(seconds: object) -> float:
    if not (isinstance(seconds, float) and 0 <= seconds <= LAST_TIME):
        raise Damaged("A time is out of range.")
    return seconds


@cache
def _read_audience(text: str) -> m.Audience:
    if text == m.EVERYONE:
        return m.EVERYONE
    if text == m.REFEREE:
        return m.REFEREE
    return msgspec.convert(text.split(), tuple[int, ...], strict=False)


@cache
def event_decoder(game: AnyGame) -> msgspec.json.Decoder[m.Event]:
    return msgspec.json.Decoder(reduce(or_, (*m.COMMON_EVENTS, *game.rules.events)))


def read_entries(game: AnyGame, rows: Sequence[EventRow]) -> list[Entry]:
    """All of a match's events. Raises one of `DAMAGE` if any is missing or cannot be read."""
    if not rows or [row[0] for row in rows] != list(range(len(rows))):
        raise Damaged("Some of its events are missing.")
    decode = event_decoder(game).decode
    return [
        Entry(at, actor, _read_audience(to), decode(data))
        for _seq, at, actor, to, _type, data in msgspec.convert(rows, list[EventRow])
    ]


def write_entries(db: sqlite3.Connection, key: int, first: int, entries: Sequence[Entry]) -> None:
    """Add events to a match from the `seq` `first` on, and note in its row how they end it."""
    rows = []
    for seq, (at, actor, to, event) in enumerate(entries, first):
        audience = to if isinstance(to, str) else " ".join(map(str, to))
        rows.append((key, seq, at, actor, audience, event.type, to_json(event)))
    db.executemany("INSERT INTO events VALUES (?,?,?,?,?,?,?)", rows)
    if isinstance(entries[-1].event, m.Ended):
        abandoned = any(isinstance(entry.event, m.Abandoned) for entry in entries)
        query = "UPDATE matches SET ended_at = ?, abandoned = ? WHERE id = ?"
        db.execute(query, [entries[-1].at, abandoned, key])


def read_record(db: sqlite3.Connection, match_id: str) -> Record:
    """A stored match, ended or not. Raises one of `UNREADABLE`."""
    row = db.execute(f"SELECT {HEADER_COLUMNS} FROM matches WHERE match_id = ?", [match_id])
    header = read_header(row.fetchone() or ())
    entries = read_entries(header.game, event_rows(db, match_id))
    return Record(header, entries, abandoned=is_abandoned(db, match_id))


def is_abandoned(db: sqlite3.Connection, match_id: str) -> bool:
    """Whether the host ended the match, or closed its room."""
    query = "SELECT 1 FROM matches WHERE match_id = ? AND abandoned = 1"
    return bool(db.execute(query, [match_id]).fetchone())


def whole_record(db: sqlite3.Connection, match_id: str) -> Record | None:
    """An ended match, or None if it is damaged or its game is not installed."""
    with suppress(*UNREADABLE):
        record = read_record(db, match_id)
        with damage.replaying():
            return record if record.match.public.outcome else None
    return None


def who_won(db: sqlite3.Connection, match_id: str) -> dict[str, bool]:
    """Whether each `player_id` won a match. It is empty unless the match counts for scores."""
    query = (
        "SELECT players, data FROM matches JOIN events ON match = id"
        " WHERE match_id = ? AND type = 'ended'"
    )
    with suppress(*DAMAGE):
        for stored, data in db.execute(query, [match_id]).fetchall():
            end, players = from_json(data, m.Ended), from_json(stored, tuple[Participant, ...])
            state = State(names=[], settings=GameSettings(), outcome=end)
            state.abandoned = is_abandoned(db, match_id)
            return {p.player_id: n in end.winners for n, p in enumerate(players) if state.counts}
    return {}


def has_match(db: sqlite3.Connection, match_id: str) -> bool:
    """Whether a match is stored, even if damage has changed the type of its id."""
    query = "SELECT 1 FROM matches WHERE match_id IN (:id, CAST(:id AS BLOB))"
    return bool(db.execute(query, {"id": match_id}).fetchone())


def event_rows(db: sqlite3.Connection, match_id: str, types: Sequence[str] = ()) -> list[EventRow]:
    """A match's events of some types, or of all."""
    wanted = f"type IN ({', '.join('?' * len(types))})" if types else "TRUE"
    return db.execute(
        "SELECT seq, at, actor, audience, type, data FROM events"
        f" WHERE match = (SELECT id FROM matches WHERE match_id = ?) AND {wanted} ORDER BY seq",
        [match_id, *types],
    ).fetchall()


def read_titles(db: sqlite3.Connection) -> dict[str, str]:
    """The rooms' titles by `session_id`, without damaged ones."""
    return damage.read_pairs(db, "titles", "session_id, title")


def evening_up_to(db: sqlite3.Connection, session_id: str, number: int) -> list[str]:
    """The ids of an evening's ended matches. The last is the room's `number`th, counted from 1."""
    rows = db.execute(
        "SELECT CAST(match_id AS BLOB), CAST(evening_id AS BLOB)"
        " FROM matches LEFT JOIN deals USING (match_id)"
        " WHERE session_id = ? AND ended_at NOT NULL ORDER BY id LIMIT ?",
        [session_id, number],
    ).fetchall()
    return [key.decode(errors="replace") for key, evening in rows if evening == rows[-1][1]]


def person_ids_in(db: sqlite3.Connection, match_id: str) -> dict[str, str]:
    """The `person_id` behind each `player_id` of a match."""
    return {s.player_id: s.person_id for s in select(db, Seating, "match_id = ?", match_id)}


def ended_at_home(db: sqlite3.Connection, home: str) -> list[tuple[object, ...]]:
    """A mark for each real match, its rowid first. It changes when the match is corrected."""
    own = "WHERE match_id = matches.match_id"
    marks = (
        f"match_id, (SELECT evening_id FROM deals {own}),"
        f" (SELECT group_concat(player_id || ' ' || person_id) FROM seatings {own})"
    )
    where = (
        "match_id IN (SELECT match_id FROM deals WHERE home = ?)"
        " AND ended_at NOT NULL AND NOT simulated"
    )
    return damage.readable_rows(db, "matches", marks, where, [home])[0]


def header_at(db: sqlite3.Connection, rowid: object) -> Header:
    """A match's header. Raises one of `UNREADABLE`."""
    query = f"SELECT {HEADER_COLUMNS} FROM matches WHERE id = ?"
    return read_header(db.execute(query, [rowid]).fetchone() or ())


def corrections_mark(db: sqlite3.Connection) -> tuple[object, ...]:
    """A value that is new after each of the host's edits and undos, by whichever program."""
    query = "SELECT (SELECT seq FROM sqlite_sequence WHERE name = 'edits'), count(*) FROM edits"
    return tuple(db.execute(query).fetchone())

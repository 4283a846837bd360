"""Disguising matches for an anonymous export. `docs/analysis/privacy.md` says what stays, and why.

The tables are read from a disguised copy of the matches, so that no game's table can hold a name,
an id or a typed text. Times are made coarse afterwards, since some are worked out from others.
"""

import re
from collections.abc import Callable, Hashable, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from itertools import groupby
from pathlib import Path
from random import SystemRandom
from secrets import token_hex
from uuid import UUID

import msgspec
import pandas as pd
import pyarrow as pa

from hiddenroles.analysis.columns import NUMBER, TEXT, TIME, Columns, as_frame
from hiddenroles.analysis.match_set import MatchSet, load_matches
from hiddenroles.club.people import People
from hiddenroles.engine.messages import Event, Renamed, Signed
from hiddenroles.games.table_names import RELEASED
from hiddenroles.kit.record import Header, Participant, Record
from hiddenroles.progress import ShareDone, part_of, reporting
from hiddenroles.store.club import Person
from hiddenroles.store.event_values import with_open_values
from hiddenroles.store.reader import read_record, reading
from hiddenroles.store.sources import Source, undamaged
from hiddenroles.store.writer import Database

STEP_SECONDS = 5
MATCH_ID = re.compile(r"match-[0-9a-f]{16}")
"""A fresh `match_id`. No real or simulated one looks like it."""
_STAND_IN = re.compile(r"\[text \d+\]")
_BLANKS: dict[type, object] = {
    bytes: b"", bytearray: b"", UUID: UUID(int=0),
    datetime: datetime.min, date: date.min, time: time.min, timedelta: timedelta(),
}  # fmt: skip


class Disguise:
    """One export's pseudonyms and ids. They are random, and are not kept.

    Each evening has its own, unless `link_people`.
    """

    def __init__(self, people: People, link_people: bool) -> None:
        self._people, self._link_people = people, link_people
        self._fresh: dict[tuple[str, Hashable], str] = {}
        self._last_seated: dict[str, Person] = {}
        self._groups: dict[str, str] = {}
        self._person_ids: dict[str, str] = {}
        self._starts: dict[str, int] = {}
        self._ends: dict[str, int] = {}

    def copy(self, sources: Sequence[Source], folder: Path, progress: ShareDone) -> MatchSet:
        """Store the matches in an empty folder, disguised and shuffled, and load them."""
        sources = undamaged(reporting(sources, part_of(progress, 0, 0.2)))
        for header in (source.header for source in sources):
            for player in header.players:
                if person := self._people.seated(header.match_id, player.player_id):
                    self._last_seated[player.player_id] = person
        shuffled = reporting(
            SystemRandom().sample(sources, len(sources)), part_of(progress, 0.2, 1)
        )
        with closing(Database(folder)) as copy, copy.transaction():
            for path, neighbours in groupby(shuffled, key=lambda source: source.path):
                with reading(path) as db:
                    for source in neighbours:
                        record = self._record(read_record(db, source.header.match_id))
                        evening_id = self._people.deal(source.header).evening_id
                        copy.complete_match(record, self._id("evening", evening_id))
        return load_matches([folder])

    def finish(self, name: str, columns: Columns, rows: pa.Table) -> pa.Table:
        """Rows of the copy's table, as they are exported."""
        if not rows:
            return rows
        schema, table = rows.schema, as_frame(columns, rows)
        for column, kind in columns.items():
            values = table[column]
            if kind == TIME:
                ids = table.get("match_id", pd.Series(index=table.index, dtype=TEXT))
                times = ids.map(self._ends if column == "ended_at" else self._starts)
                times = times.where(values.notna())
                table[column] = pd.to_datetime(times, unit="s", utc=True).astype(TIME)
            elif kind == NUMBER and column.endswith("seconds"):
                table[column] = (values / STEP_SECONDS).round() * STEP_SECONDS
            elif kind == TEXT:
                table[column] = values.mask(values.str.fullmatch(_STAND_IN.pattern))
            elif isinstance(kind, tuple):
                table[column] = values.cat.set_categories(kind)
        # The copy stores no groups or members.
        if name == "matches":
            table["group"] = table.match_id.map(self._groups).astype(TEXT)
        if name == "seats":
            table["person"] = table.player.str.rstrip("+").where(table.bot.isna())
            table["person_id"] = table.person.map(self._person_ids).astype(TEXT)
        return pa.Table.from_pandas(table, preserve_index=False).cast(schema)

    def _record(self, record: Record) -> Record:
        real, header = record.header, self._header(record.header)
        events = _Events(header, partial(self._author, real))
        shift = header.started_at - real.started_at
        times = [max(0.0, entry.at + shift) for entry in record.entries]
        # `finish` knows the released columns of seconds. Another game's may have any name.
        if header.game.name not in RELEASED:
            times = [round(at / STEP_SECONDS) * STEP_SECONDS for at in times]
        entries = [
            entry._replace(at=at, event=events.disguised(entry.event))
            for entry, at in zip(record.entries, times, strict=True)
        ]
        minutes = round((record.entries[-1].at - real.started_at) / 60)
        self._starts[header.match_id] = round(header.started_at)
        self._ends[header.match_id] = round(header.started_at) + 60 * minutes
        if group := self._people.group_of(real):
            self._groups[header.match_id] = self._id("group", (self._scope(real), group.group_id))
        return Record(header, entries, abandoned=record.abandoned)

    def _header(self, header: Header) -> Header:
        built_in = {bot.name for bot in header.game.bots.built_in}
        players: list[Participant] = []
        scope = self._scope(header)
        # A bot of one's own would mark a club's evenings. Among bots alone it marks nobody's.
        own_bots = None if all(player.bot for player in header.players) else scope
        for seat, player in enumerate(header.players):
            player_id, name = self._author(header, player.player_id)
            bot = player.bot
            if bot:
                name = self._id("bot", (scope, player.player_id))
                bot = bot if bot in built_in else self._id("own", (own_bots, bot))
            while name in (other.name for other in players):  # Merged archives' edits can disagree.
                name += "+"
            players.append(Participant(name, player_id, seat, bot))
        started = datetime.fromtimestamp(header.started_at, UTC)
        return replace(
            header,
            match_id=self._id("match", header.match_id),
            session_id=self._id("session", (scope, header.session_id)),
            room=self._id("room", (scope, header.session_id)),
            players=tuple(players),
            started_at=datetime(started.year, started.month, 1, tzinfo=UTC).timestamp(),
        )

    def _author(self, header: Header, player_id: str) -> tuple[str, str]:
        """A fresh `player_id`, and its person's pseudonym. An onlooker has no seat in the match."""
        scope = self._scope(header)
        person = self._people.seated(header.match_id, player_id) or self._last_seated.get(player_id)
        who = scope, person.person_id if person else (player_id,)
        pseudonym = self._id("player", who)
        self._person_ids[pseudonym] = self._id("person", who)
        return self._id("seat", (scope, player_id)), pseudonym

    def _scope(self, header: Header) -> str | None:
        """How far a pseudonym or an id holds: for a match's evening, or for the whole export."""
        return None if self._link_people else self._people.deal(header).evening_id

    def _id(self, kind: str, real: Hashable) -> str:
        if (kind, real) not in self._fresh:
            self._fresh[kind, real] = f"{kind}-{token_hex(5 if kind == 'player' else 8)}"
        return self._fresh[kind, real]


class _Events:
    """Disguises one match's events. Equal texts stay equal, since its rules may compare them."""

    def __init__(self, header: Header, author: Callable[[str], tuple[str, str]]) -> None:
        self._players, self._author = header.players, author
        self._own_texts = header.game.tables.own_texts(header.settings)
        self._stand_ins: dict[str, str] = {}

    def disguised(self, event: Event) -> Event:
        if isinstance(event, Renamed):
            return Renamed(event.seat, self._players[event.seat].name)
        changed = with_open_values(event, self._value)
        if isinstance(event, Signed):
            player_id, name = self._author(event.player_id)
            return msgspec.structs.replace(changed, player_id=player_id, name=name)
        return changed

    def _value(self, value: object) -> object:
        if isinstance(value, float):
            return round(value / STEP_SECONDS, 0) * STEP_SECONDS
        if isinstance(value, str) and value and value not in self._own_texts:
            return self._stand_ins.setdefault(value, f"[text {len(self._stand_ins) + 1}]")
        return _BLANKS.get(type(value), value)

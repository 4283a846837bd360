"""Disguising matches for an anonymous export. `docs/analysis/privacy.md` says what stays, and why.

Each match is disguised before its rows are made, so that no game's table can hold a name, an id or
a typed text. Times are made coarse afterwards, since some are worked out from others.
"""

import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from random import SystemRandom
from secrets import token_hex
from uuid import UUID

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from hiddenroles.analysis.match_set import MatchSet
from hiddenroles.analysis.tables import NUMBER, TEXT, TIME, Batch, Columns, read_all, tables_of
from hiddenroles.club.people import People
from hiddenroles.engine.messages import Event, Renamed, Signed
from hiddenroles.engine.rules import State
from hiddenroles.games.table_names import RELEASED
from hiddenroles.kit.record import Header, Participant
from hiddenroles.kit.tables import Excerpt
from hiddenroles.progress import ShareDone, reporting
from hiddenroles.store.event_values import with_open_values, with_seat_texts
from hiddenroles.store.rows import EventRow, to_json
from hiddenroles.store.sources import Source, excerpt

STEP_SECONDS = 5
MATCH_ID = re.compile(r"match-[0-9a-f]{16}")
"""A fresh `match_id`. No real or simulated one looks like it."""
_STAND_IN = r"^\[text \d+\]$"
_BLANKS: dict[type, object] = {
    bytes: b"", bytearray: b"", UUID: UUID(int=0),
    datetime: datetime.min, date: date.min, time: time.min, timedelta: timedelta(),
}  # fmt: skip


class Disguise:
    """One export's random pseudonyms and ids: new ones each evening, unless `link_people`."""

    def __init__(self, matches: MatchSet, link_people: bool) -> None:
        self._matches, self._people, self._link_people = matches, matches.people, link_people
        self._fresh: dict[tuple[str, Hashable], str] = {}
        self._last_seated = {
            player.player_id: person
            for source in matches.sources
            for player in source.header.players
            if (person := self._people.seated(source.header.match_id, player.player_id))
        }
        self._person_ids: dict[str, str] = {}
        self._facts: dict[str, dict[str, str | int | None]] = {}
        """The coarse times, the group and the evening of each match, by its fresh id."""

    def batches(self, progress: ShareDone) -> Iterator[Batch]:
        """The disguised rows of every table. The matches of a month come in a random order."""
        sources = SystemRandom().sample(self._matches.sources, len(self._matches.sources))
        sources.sort(key=lambda source: _start_of_month(source.header.started_at))
        tables = tables_of(self._matches.games, People(()), titles={})
        for batch in read_all(tables, reporting(sources, progress), self._match):
            yield {name: self._finish(name, tables[name].columns, batch[name]) for name in batch}

    def _match(
        self, source: Source, match: Excerpt[State], stored: list[EventRow]
    ) -> tuple[Excerpt[State], list[EventRow]]:
        real, header = source.header, self._header(source.header)
        events = _Events(header, partial(self._author, real))
        shift = header.started_at - real.started_at
        times = [max(0.0, at + shift) for at in match.times]
        # `_finish` knows the released columns of seconds. Another game's may have any name.
        if header.game.name not in RELEASED:
            times = [round(at / STEP_SECONDS, 0) * STEP_SECONDS for at in times]
        rows = [
            (row[0], at, *row[2:5], to_json(events.disguised(event)))
            for row, at, event in zip(stored, times, match.events, strict=True)
        ]
        minutes = round((match.times[-1] - real.started_at) / 60)
        group = self._people.group_of(real)
        self._facts[header.match_id] = {
            "started_at": 1000 * round(header.started_at),
            "ended_at": 1000 * round(header.started_at + 60 * minutes),
            "group": self._id("group", (self._scope(real), group.group_id)) if group else None,
            "evening_id": self._id("evening", self._people.deal(real).evening_id),
        }
        return excerpt(Source(source.path, header, source.abandoned), rows), rows

    def _finish(self, name: str, columns: Columns, rows: pa.Table) -> pa.Table:
        """Make times coarse, drop the stand-ins for texts, and fill in who is who."""
        table = dict(zip(columns, rows.columns, strict=True))
        ids = rows["match_id"] if "match_id" in columns else pa.nulls(len(rows), pa.string())

        def fact(key: str) -> pa.Array:
            return _looked_up(ids, lambda match_id: self._facts.get(match_id, {}).get(key))

        for column, kind in columns.items():
            values = table[column]
            if kind == TIME:
                times = fact("ended_at" if column == "ended_at" else "started_at")
                table[column] = pc.if_else(values.is_valid(), times.cast(values.type), None)
            elif kind == NUMBER and column.endswith("seconds"):
                table[column] = pc.round_to_multiple(values, STEP_SECONDS)
            elif kind == TEXT:
                is_stand_in = pc.match_substring_regex(values, _STAND_IN)
                table[column] = pc.if_else(is_stand_in, None, values)
            elif isinstance(kind, tuple):
                is_declared = pc.is_in(values, pa.array(kind, pa.string()))
                table[column] = pc.if_else(is_declared, values, None)
        if name == "matches":
            table |= {"group": fact("group"), "evening_id": fact("evening_id")}
        if name == "seats":
            person = pc.if_else(table["bot"].is_null(), pc.utf8_rtrim(table["player"], "+"), None)
            table |= {"person": person, "person_id": _looked_up(person, self._person_ids.get)}
        return pa.table(table).cast(rows.schema)

    def _header(self, header: Header) -> Header:
        built_in = {bot.name for bot in header.game.bots.built_in}
        players: list[Participant] = []
        scope = self._scope(header)
        # A bot of one's own would mark a club's evenings. Among bots alone it marks nobody's.
        own_bots = scope if header.has_person else None
        for seat, player in enumerate(header.players):
            player_id, name = self._author(header, player.player_id)
            bot = player.bot
            if bot:
                name = self._id("bot", (scope, player.player_id))
                bot = bot if bot in built_in else self._id("own", (own_bots, bot))
            while name in (other.name for other in players):  # Merged archives' edits can disagree.
                name += "+"
            players.append(Participant(name, player_id, seat, bot))
        return replace(
            header,
            match_id=self._id("match", header.match_id),
            session_id=self._id("session", (scope, header.session_id)),
            room=self._id("room", (scope, header.session_id)),
            players=tuple(players),
            started_at=_start_of_month(header.started_at),
        )

    def _author(self, header: Header, player_id: str) -> tuple[str, str]:
        """The fresh `player_id` and the pseudonym of a player, or of an onlooker."""
        scope = self._scope(header)
        person = self._people.seated(header.match_id, player_id) or self._last_seated.get(player_id)
        who = scope, person.person_id if person else (player_id,)
        pseudonym = self._id("player", who)
        self._person_ids[pseudonym] = self._id("person", who)
        return self._id("seat", (scope, player_id)), pseudonym

    def _scope(self, header: Header) -> str | None:
        """The evening within which pseudonyms and ids stay the same, or None for all."""
        return None if self._link_people else self._people.deal(header).evening_id

    def _id(self, kind: str, real: Hashable) -> str:
        if (kind, real) not in self._fresh:
            self._fresh[kind, real] = f"{kind}-{token_hex(5 if kind == 'player' else 8)}"
        return self._fresh[kind, real]


def _start_of_month(seconds: float) -> float:
    moment = datetime.fromtimestamp(seconds, UTC)
    return datetime(moment.year, moment.month, 1, tzinfo=UTC).timestamp()


def _looked_up(keys: pa.ChunkedArray, value_of: Callable[[str], object]) -> pa.ChunkedArray:
    distinct = keys.unique()
    return pa.array(map(value_of, distinct.to_pylist())).take(pc.index_in(keys, distinct))


class _Events:
    """Disguises one match's events. Equal texts stay equal, since its rules may compare them."""

    def __init__(self, header: Header, author: Callable[[str], tuple[str, str]]) -> None:
        self._players, self._author = header.players, author
        self._own_texts = header.game.tables.own_texts(header.settings)
        self._own_wording = header.game.tables.own_wording
        self._stand_ins: dict[str, str] = {}

    def disguised(self, event: Event) -> Event:
        if isinstance(event, Renamed):
            return Renamed(event.seat, self._players[event.seat].name)
        changed = with_open_values(with_seat_texts(event, self._own_wording), self._value)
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

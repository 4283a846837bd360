"""What an erasure changes in one database. It only reads, and gives the statements to run."""

import sqlite3
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from hiddenroles.engine.messages import UNDECIDED, Event, Renamed, Signed
from hiddenroles.engine.text import plain
from hiddenroles.forgetting.erasure import Erasure
from hiddenroles.forgetting.stored import (
    MatchRow,
    RoomParts,
    matches_in,
    rooms_in,
    side_rows,
    texts_in,
)
from hiddenroles.forgetting.texts import NameRemover
from hiddenroles.kit.event_values import with_open_values
from hiddenroles.kit.record import Header
from hiddenroles.rooms.lobby import Player
from hiddenroles.store.damage import DAMAGE
from hiddenroles.store.edits import Edit
from hiddenroles.store.reader import whole_record
from hiddenroles.store.rows import ROOM_PARTS, to_json
from hiddenroles.store.writer import Statement
from hiddenroles.words.builtin import builtin_words


class Rewriting:
    """Once the statements have run, another rewriting of that database finds nothing to do."""

    def __init__(
        self, db: sqlite3.Connection, erasure: Erasure, evenings: Collection[str] | None = None
    ) -> None:
        """With `evenings`, it leaves the matches of all others alone, and so is quick."""
        self._db, self._erasure, self._names = db, erasure, NameRemover(erasure)
        self.statements: list[Statement] = []
        self.matches: list[MatchRow] = []
        """Those that change or go."""
        self.rooms: list[str] = []
        """The codes of those that change."""
        self.titles: dict[str, str] = {}
        """Each title that changes, and what it becomes."""
        self.counts: Counter[str] = Counter()
        """Of `seats`, and of the matches with the name in other `texts`."""
        self._deleted: _Deleted | None = None
        if erasure.match_id:
            self._delete_match(erasure.match_id, evenings)
        else:
            for session_id in [None] if evenings is None else evenings:
                for match in matches_in(db, session_id):
                    self._erase_in_match(match)
            self._erase_in_side_tables()
        self._change_rooms()

    def room(self, parts: RoomParts) -> RoomParts:
        """An open room afterwards."""
        if self._deleted:
            return self._deleted.taken_from(parts)
        lobby, secrets, hourglass, words = parts

        def player(each: Player) -> Player:
            is_erased = each.player_id in self._erasure.player_ids
            return replace(each, name=self._erasure.label) if is_erased else each

        def text(typed: str) -> str:
            return self._names.without_names(typed, lobby.session_id)

        def word(typed: str) -> str:
            return typed if typed in _deck_words() else text(typed)

        changed = replace(
            lobby,
            players=tuple(map(player, lobby.players)),
            former=tuple(map(player, lobby.former)),
            title=self._title(lobby.title, lobby.session_id),
            variant=text(lobby.variant),
            deck=replace(lobby.deck, title=text(lobby.deck.title)),
        )
        used = tuple(word(each).casefold() for each in secrets.used_words)
        return RoomParts(changed, replace(secrets, used_words=used), hourglass, [*map(word, words)])

    def _change_rooms(self) -> None:
        for key, row, parts in rooms_in(self._db):
            if not parts:
                for column, stored in zip(ROOM_PARTS, row, strict=True):
                    self._set("rooms", column, key, stored, self._in_damaged(stored))
            elif (changed := self.room(parts)) != parts:
                self.rooms.append(parts.lobby.code)
                for column, before, after in zip(ROOM_PARTS, parts, changed, strict=True):
                    self._set("rooms", column, key, to_json(before), to_json(after))

    def _delete_match(self, match_id: str, evenings: Collection[str] | None) -> None:
        found = self._db.execute(
            "SELECT id, CAST(session_id AS BLOB) FROM matches"
            " WHERE match_id IN (:id, CAST(:id AS BLOB))",
            {"id": match_id},
        ).fetchone()
        if not found:
            return
        key, session_id = found[0], found[1].decode(errors="replace")
        if evenings is not None and session_id not in evenings:
            return
        evening = list(matches_in(self._db, session_id))
        self.matches = [match for match in evening if match.key == key]
        self.statements += [
            ("DELETE FROM events WHERE match = ?", [key]),
            ("DELETE FROM matches WHERE id = ?", [key]),
        ]
        number = 1 + sum(match.key < key for match in evening)
        self._deleted = _Deleted(session_id, match_id, number, _scores(self._db, match_id))
        # Titles and nicknames are kept only for the sake of matches.
        left = [match for match in evening if match.key != key]
        ids = _seated(self.matches) - _seated(left)
        for table, orphans in ("nicknames", ids), ("evenings", () if left else {session_id}):
            for rowid, owner, _text in side_rows(self._db, table, *SIDE_TABLES[table]):
                if owner.decode(errors="replace") in orphans:
                    self.statements.append((f"DELETE FROM {table} WHERE rowid = ?", [rowid]))

    def _erase_in_match(self, match: MatchRow) -> None:
        erasure, header, before = self._erasure, match.header, len(self.statements)
        if header:
            players = [
                replace(each, name=erasure.label) if each.player_id in erasure.player_ids else each
                for each in header.players
            ]
            self._set("matches", "players", match.key, to_json(header.players), to_json(players))
        else:
            stored = match.players
            self._set("matches", "players", match.key, stored, self._in_damaged(stored))
        has_seat = len(self.statements) > before
        for seq, data, event in texts_in(self._db, match):
            if header and event:
                changed = self._event(event, header)
                data, after = to_json(event).encode(), to_json(changed).encode()
            else:
                after = self._in_damaged(data)
            if after != data:
                update = "UPDATE events SET data = CAST(? AS TEXT) WHERE match = ? AND seq = ?"
                self.statements.append((update, [after, match.key, seq]))
        if len(self.statements) > before:
            self.matches.append(match)
            self.counts["seats" if has_seat else "texts"] += 1

    def _event(self, event: Event, header: Header) -> Event:
        ids, label = self._erasure.player_ids, self._erasure.label
        if isinstance(event, Renamed):
            seats = (seat for seat, each in enumerate(header.players) if each.player_id in ids)
            return Renamed(event.seat, label) if event.seat in seats else event
        own_texts = header.game.tables.own_texts(header.settings)

        def value(found: object) -> object:
            if isinstance(found, str) and found not in own_texts:
                return self._names.without_names(found, header.session_id)
            return found

        changed = with_open_values(event, value)
        if isinstance(event, Signed):
            name = label if event.player_id in ids else event.name
            return replace(changed, player_id=event.player_id, name=name)
        return changed

    def _erase_in_side_tables(self) -> None:
        erasure = self._erasure
        for table, columns in SIDE_TABLES.items():
            for rowid, key, stored in side_rows(self._db, table, *columns):
                after = self._in_damaged(stored)
                with suppress(*DAMAGE):
                    if table == "evenings":
                        after = self._title(stored.decode(), key.decode()).encode()
                    elif table == "nicknames":
                        is_erased = key.decode() in erasure.player_ids
                        after = erasure.label.encode() if is_erased else stored
                    else:
                        edit = msgspec.json.decode(stored, type=Edit)
                        stored, after = (to_json(e).encode() for e in (edit, self._edit(edit)))
                self._set(table, columns[1], rowid, stored, after)

    def _edit(self, edit: Edit) -> Edit:
        """It can still be undone, and an undo brings no name back."""
        ids, label = self._erasure.player_ids, self._erasure.label
        concerned = {each for pin in edit.after for each in pin.player_ids}
        others = {plain(other.name) for other in self._erasure.namesakes}

        def name(text: str, owners: Collection[str]) -> str:
            if ids.issuperset(owners):
                return label
            return text if plain(text) in others else self._names.without_names(text)

        after = tuple(replace(pin, name=name(pin.name, pin.player_ids)) for pin in edit.after)
        return replace(edit, before=tuple(name(n, concerned) for n in edit.before), after=after)

    def _title(self, title: str, session_id: str) -> str:
        changed = self._names.without_names(title, session_id)
        if changed != title:
            self.titles[title] = changed
        return changed

    def _in_damaged(self, stored: bytes) -> bytes:
        """Nothing tells whose name it is in a row that cannot be read, so each one goes."""
        text = stored.decode(errors="surrogateescape")
        for name in self._erasure.names:
            text = text.replace(to_json(name), to_json(self._erasure.label))
        return self._names.without_names(text).encode(errors="surrogateescape")

    def _set(
        self, table: str, column: str, rowid: int, before: str | bytes, after: str | bytes
    ) -> None:
        if after != before:
            update = f"UPDATE {table} SET {column} = CAST(? AS TEXT) WHERE rowid = ?"
            self.statements.append((update, [after, rowid]))


class _Deleted(NamedTuple):
    """A deleted match, as its room has counted it."""

    session_id: str
    match_id: str
    number: int
    won: dict[str, bool]
    """By `player_id`. It is empty if the match was not scored."""

    def taken_from(self, parts: RoomParts) -> RoomParts:
        lobby, hourglass = parts.lobby, parts.hourglass
        if lobby.session_id != self.session_id:
            return parts
        left = max(0, lobby.matches - 1)
        number, _, step = hourglass.step.partition(".") if hourglass else ("", "", "")
        if hourglass and number == str(lobby.matches):  # Or a running one would start afresh.
            hourglass = replace(hourglass, step=f"{left}.{step}")
        lobby = replace(
            lobby,
            matches=left,
            match_id=None if lobby.match_id == self.match_id else lobby.match_id,
            players=tuple(map(self._player, lobby.players)),
            former=tuple(map(self._player, lobby.former)),
        )
        return parts._replace(lobby=lobby, hourglass=hourglass)

    def _player(self, player: Player) -> Player:
        return replace(
            player,
            played=max(0, player.played - (player.player_id in self.won)),
            wins=max(0, player.wins - self.won.get(player.player_id, False)),
            led=player.led - (player.led >= self.number),
        )


def _scores(db: sqlite3.Connection, match_id: str) -> dict[str, bool]:
    record = whole_record(db, match_id)
    outcome = record.match.public.outcome if record and not record.abandoned else None
    if not record or not outcome or outcome.ending in UNDECIDED:
        return {}
    return {p.player_id: seat in outcome.winners for seat, p in enumerate(record.header.players)}


def _seated(matches: list[MatchRow]) -> set[str]:
    return {each.player_id for match in matches if match.header for each in match.header.players}


@cache
def _deck_words() -> frozenset[str]:
    """As they are drawn, and as a room remembers them."""
    return builtin_words() | {word.casefold() for word in builtin_words()}

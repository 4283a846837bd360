"""What an erasure changes in one database: titles, open rooms, kept setups and edits.

`Deleting` adds the rows of a match or a group, and `relabelling.py` those of a person.
"""

import sqlite3
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import TypeVar

from msgspec.json import decode
from msgspec.structs import astuple, replace

from hiddenroles.forgetting.erasure import Erasure, NameRemover
from hiddenroles.forgetting.finding import RoomParts, WhoIsWho, rooms_in
from hiddenroles.rooms.lobby import KeptSetup, Lobby, Player
from hiddenroles.store import club
from hiddenroles.store.club import Apart, ClubRow, Person, RoomGroup, Seating, Setup, select
from hiddenroles.store.damage import DAMAGE, as_text, readable_rows
from hiddenroles.store.edits import read_edits
from hiddenroles.store.places import unused_name
from hiddenroles.store.rows import ROOM_PARTS, MatchRow, to_json, who_won
from hiddenroles.words.builtin import builtin_words

S = TypeVar("S", Lobby, KeptSetup)


class Rewriting(ABC):
    """An erasure's changes to one database. `run` makes them, and a second run finds none.

    A backup can be older than a merge, a give or a move. So the main database, `now`, says whose
    each seat is, and which home each match and room has.
    """

    def __init__(
        self, db: sqlite3.Connection, erasure: Erasure, now: WhoIsWho | None = None
    ) -> None:
        self.db, self.erasure, self.stored = db, erasure, WhoIsWho(db)
        self.now = now or self.stored
        lost = (each for key, each in self.stored.groups.items() if key not in self.now.groups)
        own = {group.group_id: erasure.home for group in lost if erasure.is_of(group)}
        self.homes = {key: own.get(home, home) for key, home in self.stored.homes.items()}
        self.homes |= own | self.now.homes
        if erasure.request.kind == "group":  # The main database may have forgotten its matches.
            self.homes |= dict.fromkeys(erasure.ids, erasure.target)
        self.names = NameRemover(erasure, [*self.stored.groups, *self.now.groups])
        self.statements: list[tuple[str, list[object]]] = []
        self.changed: list[ClubRow] = []
        self.dropped: list[ClubRow] = []
        self.ids = {erasure.target, *erasure.ids} - {""}
        """The erased ids. An edit that holds one is deleted."""
        self.matches: list[MatchRow] = []
        """The matches that change or go."""
        self.rooms: list[str] = []
        """The codes of the rooms that change or close."""
        self.titles: dict[str, str] = {}
        """Each title that changes, and what it becomes."""
        self.lost_texts = 0
        """How many texts go because an erased person typed them."""
        self.change_matches_and_people()
        self._change_rooms()
        self._change_titles_and_setups()
        self.lost_edits = self._drop_edits()

    @abstractmethod
    def change_matches_and_people(self) -> None: ...

    @abstractmethod
    def change_room(self, parts: RoomParts) -> RoomParts:
        """An open room afterwards, but for its texts."""

    def run(self) -> None:
        for statement in self.statements:
            self.db.execute(*statement)
        club.drop(self.db, self.dropped)
        club.put(self.db, self.changed)

    def home(self, key: str) -> str:
        """The home of a match or a room, or the id that a lost group has now."""
        return self.homes.get(key, key)

    def goes(self, key: str) -> bool:
        """Whether a match or a room is of the group that is erased."""
        return self.erasure.request.kind == "group" and self.home(key) == self.erasure.target

    def room(self, parts: RoomParts) -> RoomParts:
        """An open room afterwards."""
        lobby, secrets, hourglass, words = self.change_room(parts)
        home = self.home(lobby.session_id)
        lobby = replace(self._setup(lobby, home), title=self._title(lobby.title, home))
        used = tuple(word.casefold() for word in self._words(secrets.used_words, home))
        return RoomParts(
            lobby, replace(secrets, used_words=used), hourglass, self._words(words, home)
        )

    def heir(self, person: Person, seats: Iterable[tuple[str, str]]) -> Person | None:
        """Someone who stays, and who by now is that person, or has one of those seats."""
        owners = (person.person_id, *(self.now.seated.get(seat, "") for seat in seats))
        staying = (self.now.people.get(each) for each in owners if each not in self.erasure.ids)
        return next(filter(None, staying), None)

    def rename(self, person: Person, name: str) -> None:
        """Store a person under this name, with a number if their home has it already."""
        everyone = [*self.stored.people.values(), *self.changed]
        others = (p for p in everyone if isinstance(p, Person) and p.person_id != person.person_id)
        taken = (other.name for other in others if other.home == person.home)
        self.changed.append(replace(person, name=unused_name(name, taken)))

    def update(self, table: str, column: str, before: str, after: str, **key: int) -> None:
        if after != before:
            where = " AND ".join(f"{name} = ?" for name in key)
            query = f"UPDATE {table} SET {column} = CAST(? AS TEXT) WHERE {where}"
            self.statements.append((query, [after.encode(errors="surrogateescape"), *key.values()]))

    def update_text(self, table: str, column: str, rowid: int, stored: object, home: str) -> None:
        """Take the names out of a damaged row's text, whoever they belong to."""
        text = as_text(stored)
        self.update(table, column, text, self.names.without_names(text, home), rowid=rowid)

    def delete(self, table: str, column: str, value: object) -> None:
        self.statements.append((f"DELETE FROM {table} WHERE {column} = ?", [value]))

    def _change_rooms(self) -> None:
        for key, session_id, row, parts in rooms_in(self.db):
            if self.goes(session_id):
                self.delete("rooms", "rowid", key)
                self.rooms += [parts.lobby.code] if parts else []
            elif not parts:
                for column, stored in zip(ROOM_PARTS, row, strict=True):
                    self.update_text("rooms", column, key, stored, self.home(session_id))
            elif (changed := self.room(parts)) != parts:
                self.rooms.append(parts.lobby.code)
                for column, before, after in zip(ROOM_PARTS, parts, changed, strict=True):
                    self.update("rooms", column, to_json(before), to_json(after), rowid=key)

    def _change_titles_and_setups(self) -> None:
        for key, session_id, stored in readable_rows(self.db, "titles", "session_id, title")[0]:
            title, home = as_text(stored), self.home(as_text(session_id))
            self.update("titles", "title", title, self._title(title, home), rowid=key)
        home = self.erasure.home
        for kept in (each for each in select(self.db, Setup) if self.home(each.group_id) == home):
            after = None
            with suppress(*DAMAGE):
                setup = self._setup(decode(kept.setup, type=KeptSetup), home)
                words = self._words(decode(kept.words, type=list[str]), home)
                after = Setup(kept.group_id, to_json(setup), to_json(words))
            self.dropped.append(kept)
            self.changed += [after] if after and home != self.erasure.target else []

    def _drop_edits(self) -> int:
        """Delete and count the edits whose undo would bring erased rows back."""
        edits, before = read_edits(self.db), len(self.statements)
        for (number,) in self.db.execute("SELECT id FROM edits").fetchall():
            if edit := edits.get(number):  # A damaged one goes, since it could hold anything.
                rows = (row for change in edit.changes for row in astuple(change) if row)
                told, home = f"{edit.old} {edit.new}", self.erasure.home
                is_there = home in map(self.home, edit.homes)
                is_named = is_there and self.names.without_names(told, home) != told
                values = chain(edit.homes, *map(astuple, rows))
                if not is_named and self.ids.isdisjoint(values):
                    continue
            self.delete("edits", "id", number)
        return len(self.statements) - before

    def _setup(self, setup: S, home: str) -> S:
        deck = replace(setup.deck, title=self.names.without_names(setup.deck.title, home))
        return replace(setup, deck=deck, variant=self.names.without_names(setup.variant, home))

    def _words(self, words: Iterable[str], home: str) -> list[str]:
        return [w if w in _deck_words() else self.names.without_names(w, home) for w in words]

    def _title(self, title: str, home: str) -> str:
        changed = self.names.without_names(title, home)
        if changed != title and home != self.erasure.target:
            self.titles[title] = changed
        return changed


@cache
def _deck_words() -> frozenset[str]:
    """The built-in words, as they are drawn and as a room remembers them."""
    return builtin_words() | {word.casefold() for word in builtin_words()}


class Deleting(Rewriting):
    def change_matches_and_people(self) -> None:
        stored = self.stored
        self.ids |= {key for key in self.homes if self.goes(key)}
        self.matches = [match for match in stored.matches if match.match_id in self.ids]
        for match in self.matches:
            self.delete("events", "match", match.key)
            self.delete("matches", "id", match.key)
        sessions = {match.session_id for match in stored.matches if match.match_id not in self.ids}
        for session_id in {match.session_id for match in self.matches} - sessions:
            self.delete("titles", "session_id", session_id)
        self.dropped += (deal for deal in stored.deals.values() if deal.match_id in self.ids)
        self.dropped += (row for row in select(self.db, RoomGroup) if self.goes(row.session_id))
        self.dropped += (row for row in stored.places if self.goes(row.session_id))
        self._drop_people()
        for group in (each for key, each in stored.groups.items() if self.goes(key)):
            # In a backup it can still have evenings that were moved into another group later.
            keeps = group.group_id in (h for key, h in stored.homes.items() if not self.goes(key))
            self.dropped.append(group)
            self.changed += [replace(group, name=self.erasure.label)] * keeps

    def _drop_people(self) -> None:
        """Delete the people who have no seat left, unless they are listed or still in a room."""
        stored, target, left = self.stored, self.erasure.target, defaultdict(list)
        seated = self.erasure.seated
        concerned = {*seated.values(), *map(stored.holders.get, seated)}
        for seat, person_id in stored.seated.items():
            if seat[0] in self.ids:
                self.dropped.append(Seating(*seat, person_id))
                concerned.add(person_id)
            else:
                left[person_id].append(seat)
        in_rooms = {place.person_id for place in stored.places if not self.goes(place.session_id)}
        in_rooms -= concerned - self.now.people.keys()  # A backup's room has closed since.
        gone = set()
        for key, person in stored.people.items():
            is_member = key in self.ids or self.home(person.home) == target
            is_listed = (
                person.named_by_host and key in self.now.people and person.home in stored.groups
            )
            if left[key] or key in in_rooms:
                if is_member and (heir := self.heir(person, left[key])):
                    self.rename(person, heir.name)
            elif is_member or (key in concerned and not is_listed):
                self.dropped.append(person)
                gone.add(key)
        self.ids |= gone
        self._leavers = {player_id for player_id, key in stored.holders.items() if key in gone}
        self.dropped += (place for place in stored.places if place.person_id in gone)
        self.dropped += (a for a in select(self.db, Apart) if {a.person_id, a.other_id} & self.ids)

    def change_room(self, parts: RoomParts) -> RoomParts:
        """The room without the deleted matches in its score, and without the deleted people."""
        lobby, secrets, hourglass = parts.lobby, parts.secrets, parts.hourglass
        for match in self.matches[::-1]:
            if match.session_id == lobby.session_id:
                lobby = self._without(lobby, match)
        if hourglass and hourglass.step.startswith(f"{parts.lobby.matches}."):
            step = hourglass.step.partition(".")[2]  # Or a running one would start afresh.
            hourglass = replace(hourglass, step=f"{lobby.matches}.{step}")
        for player_id in self._leavers.intersection(secrets.seats.values()):
            secrets = secrets.without_seat(player_id, "erased")
        players, former = (
            tuple(player for player in each if player.player_id not in self._leavers)
            for each in (lobby.players, lobby.former)
        )
        lobby = replace(lobby, players=players, former=former)
        return parts._replace(lobby=lobby, secrets=secrets, hourglass=hourglass)

    def _without(self, lobby: Lobby, match: MatchRow) -> Lobby:
        own = (each for each in self.stored.matches if each.session_id == match.session_id)
        number = sum(each.key <= match.key for each in own)
        deal = self.stored.deals.get(match.match_id)
        is_scored = deal and deal.evening_id == lobby.evening_id
        won = who_won(self.db, match.match_id) if is_scored else {}

        def uncounted(player: Player) -> Player:
            return replace(
                player,
                played=max(0, player.played - (player.player_id in won)),
                wins=max(0, player.wins - won.get(player.player_id, False)),
                led=player.led - (player.led >= number),
            )

        return replace(
            lobby,
            matches=max(0, lobby.matches - 1),
            match_id=None if lobby.match_id == match.match_id else lobby.match_id,
            players=tuple(map(uncounted, lobby.players)),
            former=tuple(map(uncounted, lobby.former)),
        )

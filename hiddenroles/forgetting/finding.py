"""Finding the rows that can hold a name, damaged ones too, and the ids that a request means."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import astuple, replace

from hiddenroles.club.names import called, group_named
from hiddenroles.club.people import People, several_people
from hiddenroles.engine.messages import Event, Renamed, Signed
from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity, plain, tidy
from hiddenroles.forgetting.erasure import Erasure, ErasureRequest
from hiddenroles.forgetting.files import Files, holds
from hiddenroles.rooms.access import Secrets
from hiddenroles.rooms.clock import Hourglass
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.store import rows
from hiddenroles.store.club import Deal, Group, Person, Place, RoomGroup, Seating, select
from hiddenroles.store.damage import DAMAGE, as_text, from_json, readable_rows
from hiddenroles.store.edits import read_edits
from hiddenroles.store.event_values import types_with_text
from hiddenroles.store.reader import read_only, reading
from hiddenroles.store.rows import MatchRow, event_decoder, to_json

ID_LENGTH = 16
LABELS = ("Anonym {}", "Incognito {}", "#{}")
"""What replaces a name. The later forms are for a name that occurs in the earlier ones."""


class RoomParts(NamedTuple):
    """What is stored of an open room, in the order of `ROOM_PARTS`."""

    lobby: Lobby
    secrets: Secrets
    hourglass: Hourglass | None
    words: Sequence[str]


class WhoIsWho:
    """One database's people and matches, running ones too. A seat is a match and a player's id."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.groups = {each.group_id: each for each in select(db, Group)}
        self.people = {each.person_id: each for each in select(db, Person)}
        self.deals = {each.match_id: each for each in select(db, Deal)}
        self.seated = {(s.match_id, s.player_id): s.person_id for s in select(db, Seating)}
        self.places = select(db, Place)
        self.holders = {player_id: person_id for (_, player_id), person_id in self.seated.items()}
        """The person who had each `player_id` last."""
        self.holders |= {place.player_id: place.person_id for place in self.places}
        self.matches, _lost = rows.match_rows(db)
        self.homes = {match_id: deal.home for match_id, deal in self.deals.items()}
        """The home of each match by `match_id`, and the latest of each room by `session_id`."""
        self.homes |= {m.session_id: self.homes.get(m.match_id, m.session_id) for m in self.matches}
        self.homes |= {each.session_id: each.group_id for each in select(db, RoomGroup)}

    def person_at(self, where: str, player_id: str) -> Person | None:
        """Who had a `player_id` in a match, or else who had it last."""
        seated = self.seated.get((where, player_id))
        return self.people.get(seated or self.holders.get(player_id, ""))


def rooms_in(db: sqlite3.Connection) -> Iterator[tuple[int, str, list[bytes], RoomParts | None]]:
    """Each room's rowid, its `session_id`, its parts as they are stored, and what they say."""
    columns = ", ".join(["session_id", *rows.ROOM_PARTS])
    for key, session_id, *row in readable_rows(db, "rooms", columns)[0]:
        lobby, secrets, clock, words = row
        parts = None
        with suppress(*DAMAGE):
            parts = RoomParts(
                from_json(lobby, Lobby),
                from_json(secrets or b"{}", Secrets),
                from_json(clock, Hourglass) if clock else None,
                from_json(words or b"[]", list[str]),
            )
        yield key, as_text(session_id), row, parts


def texts_in(db: sqlite3.Connection, match: MatchRow) -> Iterator[tuple[int, bytes, Event | None]]:
    """A match's events that can hold text: each one's `seq`, its data, and the event if readable.

    Without the game, only a renaming and the signature of a signed event can be read.
    """
    header = match.header
    types = types_with_text(header.game) if header else ()
    wanted = f"type IN ({', '.join('?' * len(types))})" if header else "TRUE"
    query = f"SELECT seq, CAST(data AS BLOB) FROM events WHERE match = ? AND {wanted} ORDER BY seq"
    for seq, data in db.execute(query, [match.key, *types]).fetchall():
        event = None
        with suppress(*DAMAGE):
            if header:
                event = event_decoder(header.game).decode(data or b"")
            elif (body := from_json(data, JsonObject)).get("type") == "renamed":
                event = msgspec.convert(body, Renamed)
            else:
                event = msgspec.convert(body | {"type": "signed"}, Signed)
        yield seq, data, event


def find_erasure(files: Files, request: ErasureRequest) -> Erasure:
    if request.kind == "match":
        _check_match(files, request.text)
    with reading(files.folder) as db:
        db.execute("BEGIN")  # An edit comes before all of this, or after.
        if request.kind == "match":
            seats = (each for each in select(db, Seating) if each.match_id == request.text)
            return Erasure(request, request.text, seated={s.player_id: s.person_id for s in seats})
        finder = _Finder(files, db, request)
        return finder.group() if request.kind == "group" else finder.person()


class _Finder:
    def __init__(self, files: Files, db: sqlite3.Connection, request: ErasureRequest) -> None:
        self._files, self._db, self._request, self._now = files, db, request, WhoIsWho(db)
        self._edits = list(read_edits(db).values())
        self._past = [row for edit in self._edits for c in edit.changes for row in astuple(c)]
        """The rows of the edits, and the groups and people of the backups."""
        self._read_past(path for path in files.copies if path not in files.outdated)
        self._became = self._merges()

    def _read_past(self, copies: Iterable[Path]) -> None:
        for path in copies:
            with suppress(Refusal), reading(path) as copy:
                self._past += [*select(copy, Group), *select(copy, Person)]

    def group(self) -> Erasure:
        group, now = self._group(self._request.text), self._now
        key, names = group.group_id, (group.name,)
        members = [person.person_id for person in now.people.values() if person.home == key]
        ids = self._with_merged(members) | {each for each, home in now.homes.items() if home == key}
        others = [(each.group_id, each.name) for each in now.groups.values() if each != group]
        return replace(self._erasure(key, key, names, ids, (), others), group=group)

    def person(self) -> Erasure:
        (person, name), now = self._whom(), self._now
        key, ids = person.person_id, self._with_merged([person.person_id])
        seats = {seat for seat, owner in now.seated.items() if owner == key}
        held = {player_id for player_id, owner in now.holders.items() if owner == key}
        former = (p.name for p in self._past if isinstance(p, Person) and p.person_id in ids)
        nicknames = self._nicknames({match_id for match_id, _ in seats})
        names = [name, *former, *(n for owner, n in nicknames if owner.person_id == key)]
        others = [(each.home, each.name) for each in now.people.values() if each.person_id != key]
        theirs = {identity(other) for home, other in others if home == person.home}
        names = [n for n in dict.fromkeys([person.name, *names]) if identity(n) not in theirs]
        names = names[person.erased :] or [name]
        erasure = self._erasure(key, person.home, names, ids, held | {p for _, p in seats}, others)
        label = person.name if person.erased else erasure.label
        return replace(erasure, label=label, group=now.groups.get(person.home))

    def _whom(self) -> tuple[Person, str]:
        """The person, and their name that was asked for. They may be in the backups alone."""
        text, people = self._request.text, People([self._files.folder])
        group = None if self._request.group is None else self._group(self._request.group)
        if people.find(text, [group.group_id] if group else None):
            person = people.named(text, group)
            if not person.erased:
                return person, person.name
            if identity(person.name) == identity(text) or person.person_id == text:
                raise Refusal(
                    "not_allowed", "{name} is an erased person, and stays so.", name=person.name
                )
        self._read_past(p for p in self._files.outdated if holds(p, [to_json(text).encode()]))
        past = (row for row in self._past if isinstance(row, Person) and not row.erased)
        now, became = self._now, self._became
        known = [(now.people.get(became.get(p.person_id, p.person_id), p), p.name) for p in past]
        known += self._nicknames(now.homes)
        found = {
            (person.home, person.name): (person, name)
            for person, name in known
            if plain(name) == plain(text) and (not group or person.home == group.group_id)
        }
        if len(found) > 1:
            groups = {key: each.name for key, each in now.groups.items()}
            told = (f"{p.name} ({groups.get(p.home, p.person_id)})" for p, _ in found.values())
            raise several_people(text, told)
        if found:
            return next(iter(found.values()))
        # A past visitor's name can still be in free pages, or in a damaged file.
        files, name = self._files, tidy(text)
        paths = [files.main, Path(f"{files.main}-wal"), *files.copies, *files.unsound]
        as_stored = f'"name":{to_json(name)}'.encode()
        if group or not plain(name) or not any(holds(path, [as_stored]) for path in paths):
            people.named(text, group)  # It refuses, with the candidates.
        return Person("", "", name), name

    def _group(self, text: str) -> Group:
        """The group of this name. A renamed or removed one can still be in edits and backups."""
        groups = self._now.groups
        past = {row.group_id: row for row in self._past if isinstance(row, Group)}
        gone = [group for key, group in past.items() if key not in groups]
        is_gone = called(text, gone) and not called(text, groups.values())
        return groups.get(text) or group_named(text, gone if is_gone else [*groups.values()])

    def _nicknames(self, match_ids: Collection[str]) -> Iterator[tuple[Person, str]]:
        """The nicknames in these matches and in the open rooms, each with its person."""
        now, used = self._now, []
        for match in (each for each in now.matches if each.match_id in match_ids):
            if row := match.header_row():
                players = row.players
                used += [(match.match_id, p.player_id, p.name) for p in players if not p.bot]
                for _seq, _data, event in texts_in(self._db, match):
                    if isinstance(event, Renamed) and event.seat in range(len(players)):
                        used.append((match.match_id, players[event.seat].player_id, event.name))
                    elif isinstance(event, Signed):
                        used.append((match.match_id, event.player_id, event.name))
        for _key, session_id, _row, parts in rooms_in(self._db):
            players_here = (*parts.lobby.former, *parts.lobby.players) if parts else ()
            used += [(session_id, p.player_id, p.name) for p in players_here if not p.bot]
        for where, player_id, name in used:
            owner = now.person_at(where, player_id)
            yield owner or Person(player_id, now.homes.get(where, where), name), name

    def _merges(self) -> dict[str, str]:
        """The present id of each person whom a merge, a give or a move has made part of another."""
        became: dict[str, str] = {}
        named = {(p.home, p.name): p.person_id for p in self._now.people.values()}
        for edit in self._edits[::-1]:
            takers = {
                change.before.person_id: change.after.person_id
                for change in edit.changes
                if isinstance(change.before, Seating | Place)
                and isinstance(change.after, Seating | Place)
            }
            for before, after in map(astuple, edit.changes):
                if isinstance(before, Person):
                    into = named.get((before.home, edit.new)) if edit.kind == "merge" else None
                    if not after and (into := takers.get(before.person_id, into)):
                        became[before.person_id] = became.get(into, into)
                    named[before.home, before.name] = before.person_id
        return became

    def _with_merged(self, ids: Collection[str]) -> set[str]:
        return {*ids, *(old for old, new in self._became.items() if new in ids)}

    def _erasure(
        self, target: str, home: str, names: Sequence[str], ids: Iterable[str],
        player_ids: Iterable[str], others: Iterable[tuple[str, str]],
    ) -> Erasure:  # fmt: skip
        namesakes = defaultdict(list)
        known = *self._now.people.values(), *self._now.groups.values(), *self._past
        for at, other in others:
            if any(plain(name) in plain(other) for name in names):
                namesakes[at].append(other)
        taken = [row.name for row in known if isinstance(row, Person | Group)]
        label = _label(names, set(map(plain, [*taken, *(name for _, name in self._nicknames(()))])))
        erased = tuple(names), label, frozenset(ids), frozenset(player_ids)
        return Erasure(self._request, target, home, *erased, dict(namesakes))


def _check_match(files: Files, match_id: str) -> None:
    for path in files.main, *files.copies:
        with read_only(path) as db:
            if rows.has_match(db, match_id):
                return
    is_whole = len(match_id) >= ID_LENGTH  # A part of one would be found in any damaged file.
    if not (is_whole and any(holds(path, [match_id.encode()]) for path in files.unsound)):
        raise Refusal("unknown_match", "No ended match has the id “{id}”.", id=match_id[:60])


def _label(names: Sequence[str], taken: set[str]) -> str:
    def is_neutral(label: str) -> bool:
        return not any(plain(name) in plain(label) for name in names)

    form = next((form for form in LABELS if is_neutral(form.format(""))), LABELS[-1])
    numbers = (number for number in count(1) if str(number) not in map(plain, names))
    return next(label for n in numbers if plain(label := form.format(n)) not in taken)

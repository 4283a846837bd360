"""Puts the evenings of formats 1 to 3 into one group, and a person into each of their seats.

The people are those whom format 3's readers showed, and its edits become today's.
"""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.text import identity
from hiddenroles.i18n import N_
from hiddenroles.kit.record import BREAK_SECONDS, Header
from hiddenroles.store.club import AnyRow, Deal, Group, Person, Place, RoomGroup, Seating, put
from hiddenroles.store.damage import DAMAGE, from_json, readable_rows, undamaged
from hiddenroles.store.edits import Edit, EditKind, RowChange, add_edit
from hiddenroles.store.migration.guessing import Visit, guess_people, read_visits
from hiddenroles.store.migration.matches import OldMatch, OldRoom
from hiddenroles.store.places import unused_name
from hiddenroles.store.rows import LAST_TIME, to_json, who_won

ERASED = re.compile(r"(Anonym|Incognito) \d+( \(\d+\))?")
"""What an erasure left of a name."""
EARLIER = N_("Earlier evenings")
UNDOABLE_EDITS = 10
People = Mapping[str, Person]
"""The person of each `player_id`."""


class Pinned(Struct, frozen=True):
    """These players are the person of this name, whatever their nicknames suggest."""

    name: str
    player_ids: tuple[str, ...]


class OldEdit(Struct, frozen=True):
    kind: Literal["merge", "split", "rename"]
    before: tuple[str, ...]
    """The names of those whom it changed."""
    after: tuple[Pinned, ...]


def dismiss_erased(
    db: sqlite3.Connection, matches: Sequence[OldMatch], rooms: Mapping[str, OldRoom]
) -> None:
    """End the links that format 3 left to erased players, who could put their names back.

    One who is in a running match plays on, and cannot rename their seat.
    """
    playing = {p.player_id for m in matches if not m.has_ended for p in m.header.players}
    for session_id, room in rooms.items():
        erased = {p.player_id for p in room.players if not p.bot and ERASED.fullmatch(p.name)}
        if not erased:
            continue
        gone = erased - playing
        players = [
            player | {"named_by_host": True} if player["player_id"] in erased else player
            for player in msgspec.convert(room.whole["players"], list[JsonObject])
            if player["player_id"] not in gone
        ]
        with suppress(*DAMAGE):
            query = "SELECT coalesce(secrets, '{}') FROM rooms WHERE session_id = ?"
            (stored,) = db.execute(query, [session_id]).fetchone()
            secrets = from_json(stored, JsonObject)
            links = msgspec.convert(secrets.get("seats", {}), dict[str, str])
            secrets["seats"] = {key: owner for key, owner in links.items() if owner not in gone}
            db.execute(
                "UPDATE rooms SET lobby = ?, secrets = ? WHERE session_id = ?",
                [to_json(room.whole | {"players": players}), to_json(secrets), session_id],
            )


def store_people(
    db: sqlite3.Connection, matches: Sequence[OldMatch], rooms: Mapping[str, OldRoom]
) -> None:
    """Store the group, its evenings, people and edits. Rooms of bots alone stay outside it."""
    seats = [(m.header, p.player_id) for m in matches for p in m.header.players if not p.bot]
    grouped = {header.session_id for header, _player_id in seats}
    # The first match makes its id the same as in the backups, and unlike another laptop's.
    group_id = sha256(seats[0][0].match_id.encode()).hexdigest()[:16] if seats else ""
    if grouped:
        grouped |= {session_id for session_id, room in rooms.items() if not room.simulated}
        put(db, [Group(group_id, EARLIER, confirmed=False)])
        put(db, (RoomGroup(session_id, group_id) for session_id in rooms if session_id in grouped))
    _store_evenings(db, matches, rooms, dict.fromkeys(grouped, group_id))

    stored = undamaged(readable_rows(db, "old_edits", "edit")[0], partial(from_json, kind=OldEdit))
    old_edits = [edit for edit in stored.values() if edit.before and edit.after]
    visits = _Visits(db, matches, (room for key, room in rooms.items() if key in grouped))
    people = visits.people(old_edits, group_id)
    for room in (room for room in rooms.values() if room.session_id not in grouped):
        here = (player for player in room.players if not player.bot)
        people |= {p.player_id: Person(p.player_id, room.session_id, p.name) for p in here}
    seatings = [(header.match_id, player_id) for header, player_id in seats]

    def rows(people: People, player_ids: set[str]) -> Iterator[AnyRow]:
        yield from {person: None for each, person in people.items() if each in player_ids}
        yield from (Seating(m, p, people[p].person_id) for m, p in seatings if p in player_ids)
        for room in rooms.values():
            for player in (p for p in (*room.former, *room.players) if p.player_id in player_ids):
                person_id = people[player.player_id].person_id
                yield Place(player.player_id, room.session_id, person_id, player in room.players)

    put(db, rows(people, set(people)))
    edits = []
    for number in range(len(old_edits))[::-1][:UNDOABLE_EDITS]:
        guessed = visits.people(old_edits[:number], group_id)
        before = people | _with_later_ids(guessed, people, number)
        changed = {each for each in people if people[each] != before[each]}
        if any(state[each].erased for state in (before, people) for each in changed):
            break
        if changes := _changes(before, people, [*rows(before, changed)], [*rows(people, changed)]):
            old = old_edits[number]
            kind: EditKind = "give" if old.kind == "split" else old.kind
            edits.append(Edit(kind, old.before[0], old.after[-1].name, (group_id,), changes))
        people = before
    for edit in reversed(edits):
        add_edit(db, edit)


class _Visits:
    """Everyone who needs a person: who has played, and who waits in a room or a running match."""

    def __init__(
        self, db: sqlite3.Connection, matches: Sequence[OldMatch], rooms: Iterable[OldRoom]
    ) -> None:
        self._played, self._waiting = read_visits(db, matches), dict[str, Visit]()
        tables: list[Header | OldRoom] = [*(m.header for m in matches if not m.has_ended), *rooms]
        self._together = [[player.player_id for player in table.players] for table in tables]
        for table in tables:
            for player in table.players:
                if not player.bot and player.player_id not in self._played:
                    visit = Visit(player.player_id, table.session_id, LAST_TIME)
                    self._waiting.setdefault(player.player_id, visit).goes_by(player.name)

    def people(self, edits: Iterable[OldEdit], home: str) -> dict[str, Person]:
        """The person of each `player_id`. A person's id is that of their first visit."""
        pins = {each: pin.name for edit in edits for pin in edit.after for each in pin.player_ids}
        people: dict[str, Person] = {}
        for name, guess in guess_people([*self._played.values()], pins).items():
            is_erased = all(map(ERASED.fullmatch, [name, *guess.spellings]))
            person = Person(guess.first.player_id, home, name, bool(guess.pinned_name), is_erased)
            people |= {visit.player_id: person for visit in guess.visits}
        if self._waiting:
            self._add_waiting(people, pins, home)
        return people

    def _add_waiting(self, people: dict[str, Person], pins: Mapping[str, str], home: str) -> None:
        """Give those who wait the people that their rooms took them for, changing no others."""
        guesses = guess_people([*self._played.values(), *self._waiting.values()], pins).values()
        guess_of = {visit: guess for guess in guesses for visit in guess.visits}
        for player_id, visit in self._waiting.items():
            beside = {people.get(p) for ids in self._together if player_id in ids for p in ids}
            known = (people.get(each.player_id) for each in guess_of[visit].visits[::-1])
            person = next(filter(None, known), None)
            if not person or person.erased or person in beside:
                name = unused_name(visit.nicknames[-1], {each.name for each in people.values()})
                person = Person(player_id, home, name)
            people[player_id] = person


def _with_later_ids(before: People, after: People, number: int) -> dict[str, Person]:
    """The people before an edit. Who keeps a name keeps the id, so that an undo frees no name."""
    later = {identity(person.name): person.person_id for person in after.values()}
    names = {person.person_id: identity(person.name) for person in before.values()}
    ids = {own: later[name] for own, name in names.items() if name in later}
    taken = set(ids.values())
    for own in (each for each in names if each not in ids):
        ids[own] = f"{own}-{number}" if after[own].person_id in taken else after[own].person_id
        taken.add(ids[own])
    return {each: replace(p, person_id=ids[p.person_id]) for each, p in before.items()}


def _changes(
    before: People, after: People, old: Sequence[AnyRow], new: Sequence[AnyRow]
) -> tuple[RowChange, ...]:
    """An edit's changes, from the old and new rows of the players whose person it changed.

    People are added first and dropped last, as an edit of today does it.
    """
    was, became = ({p.person_id: p for p in each.values()} for each in (before, after))
    ids = sorted({row.person_id for row in (*old, *new) if isinstance(row, Person)})
    people = [RowChange(was.get(each), became.get(each)) for each in ids]
    seats = map(RowChange, *([r for r in rows if not isinstance(r, Person)] for rows in (old, new)))
    changes = [*(c for c in people if c.after), *seats, *(c for c in people if not c.after)]
    return tuple(change for change in changes if change.before != change.after)


def _store_evenings(
    db: sqlite3.Connection,
    matches: Sequence[OldMatch],
    rooms: Mapping[str, OldRoom],
    group_ids: Mapping[str, str],
) -> None:
    evenings: dict[str, list[list[OldMatch]]] = defaultdict(list)
    for match in matches:
        session_id = match.header.session_id
        own = evenings[session_id]
        last = own[-1][-1] if own else None
        if not last or _lay_open(last) or match.header.started_at - last.ended_at > BREAK_SECONDS:
            own.append([])
        own[-1].append(match)
        home = group_ids.get(session_id, session_id)
        put(db, [Deal(match.header.match_id, f"{session_id}-{len(own)}", home)])
    for session_id, room in rooms.items():
        if own := evenings[session_id]:
            last = own[-1][-1]
            lobby = room.whole | {
                "evening": len(own), "played_at": last.ended_at, "had_a_break": _lay_open(last),
            }  # fmt: skip
            if len(own) > 1:  # Its scores have counted every evening so far.
                results = [who_won(db, match.header.match_id) for match in own[-1]]
                for key in "players", "former":
                    lobby[key] = players = msgspec.convert(lobby.get(key, []), list[JsonObject])
                    for player in players:
                        won = [each.get(str(player["player_id"])) for each in results]
                        player.update(played=len(won) - won.count(None), wins=won.count(True))
            query = "UPDATE rooms SET lobby = ? WHERE session_id = ?"
            db.execute(query, [to_json(lobby), session_id])


def _lay_open(match: OldMatch) -> bool:
    """Whether it took so long that the next match begins another evening."""
    return match.ended_at - match.header.started_at > BREAK_SECONDS

"""The people that format 3's readers showed, and its edits, as today's rows."""

import re
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.store.club import Person
from hiddenroles.store.damage import DAMAGE, from_json, readable_rows, undamaged
from hiddenroles.store.migration.guessing import Guess, guess_people
from hiddenroles.store.migration.matches import OldMatch, OldRoom
from hiddenroles.store.migration.visits import Visit
from hiddenroles.store.places import unused_name
from hiddenroles.store.rows import to_json

ERASED = re.compile(r"(Anonym|Incognito) \d+( \(\d+\))?")
"""What an erasure left of a name."""


class Pinned(Struct, frozen=True):
    """These players are the person of this name, whatever their nicknames suggest."""

    name: str
    player_ids: tuple[str, ...]


class OldEdit(Struct, frozen=True):
    kind: Literal["merge", "split", "rename"]
    before: tuple[str, ...]
    """The names of those whom it changed."""
    after: tuple[Pinned, ...]


class Visits(NamedTuple):
    """Everyone who needs a person."""

    played: Sequence[Visit]
    """The visits with an ended match, oldest first."""
    waiting: Sequence[Visit]
    """The visits that are only in an open room, or in a running match."""
    together: Sequence[Sequence[str]]
    """The `player_id`s that are in one room now, or in one running match."""


def read_old_edits(db: sqlite3.Connection) -> list[OldEdit]:
    """Format 3's edits, oldest first, without damaged ones."""
    rows, _lost = readable_rows(db, "old_edits", "edit")
    edits = undamaged(rows, lambda text: from_json(text, OldEdit)).values()
    return [edit for edit in edits if edit.before and edit.after]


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


def people_of(visits: Visits, edits: Iterable[OldEdit], home: str) -> dict[str, Person]:
    """The person of each `player_id`. A person's id is that of their first visit."""
    pins = {each: pin.name for edit in edits for pin in edit.after for each in pin.player_ids}
    people: dict[str, Person] = {}
    for name, guess in guess_people(visits.played, pins).items():
        person = _person(name, guess, home)
        people |= {visit.player_id: person for visit in guess.visits}
    if visits.waiting:
        _add_waiting(people, visits, pins, home)
    return people


def _person(name: str, guess: Guess, home: str) -> Person:
    is_erased = all(map(ERASED.fullmatch, [name, *guess.spellings]))
    return Person(guess.first.player_id, home, name, bool(guess.pinned_name), is_erased)


def _add_waiting(
    people: dict[str, Person], visits: Visits, pins: Mapping[str, str], home: str
) -> None:
    """Give the waiting visits the people that their rooms took them for, changing no others."""
    guesses = guess_people([*visits.played, *visits.waiting], pins).values()
    guess_of = {visit: guess for guess in guesses for visit in guess.visits}
    for visit in visits.waiting:
        player_id = visit.player_id
        beside = {people.get(each) for ids in visits.together if player_id in ids for each in ids}
        known = (people.get(each.player_id) for each in guess_of[visit].visits[::-1])
        person = next(filter(None, known), None)
        if not person or person.erased or person in beside:
            name = unused_name(visit.nicknames[-1], {each.name for each in people.values()})
            person = Person(player_id, home, name)
        people[player_id] = person

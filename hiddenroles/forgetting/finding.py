"""Working out which ids and names a wish means."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from hiddenroles.club.people import People, Person
from hiddenroles.engine.messages import Renamed, Signed
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity, plain, tidy
from hiddenroles.forgetting.erasure import Erasure, Namesake, Wish
from hiddenroles.forgetting.files import Files, holds
from hiddenroles.forgetting.stored import matches_in, rooms_in, texts_in
from hiddenroles.store.edits import read_edits
from hiddenroles.store.reader import ended_headers, has_match, reading
from hiddenroles.store.rows import to_json
from hiddenroles.store.sources import Source

ID_LENGTH = 16
LABELS = ("Anonym {}", "Incognito {}", "#{}")
"""The first reads well in both languages. The others are for people whose name is in it."""


class Mention(NamedTuple):
    """A name that some `player_id` has gone by."""

    player_id: str
    name: str
    session_id: str
    is_bot: bool = False


def find_erasure(files: Files, wish: Wish) -> Erasure:
    sources = ended_matches(files.folder)
    people = read_people(sources)
    everyone = {person.name: person.player_ids for person in people.all}
    if wish.kind == "match":
        _check_match(files, wish.text)
        return Erasure(wish, people=everyone)

    mentions: dict[Mention, None] = {}
    for path in files.databases[::-1]:  # The backups first, so that the latest name comes last.
        with reading(path) as db:
            for mention in _mentions(db):
                mentions.pop(mention, None)
                mentions[mention] = None
    person, ids = _whom(wish.text, people, sources, [m for m in mentions if not m.is_bot])
    if not ids and not _has_left_traces(files, person):
        raise Refusal("unknown_person", "Nobody here is called “{name}”.", name=wish.text[:40])
    names = tuple(dict.fromkeys([person, *(m.name for m in mentions if m.player_id in ids)]))
    others = [mention for mention in mentions if mention.player_id not in ids]
    label = _label(names, {plain(mention.name) for mention in mentions})
    if person in everyone and ids.issuperset(everyone[person]):
        everyone[label] = everyone.pop(person)
    return Erasure(wish, person, ids, names, label, _namesakes(names, others), everyone)


def ended_matches(folder: Path) -> list[Source]:
    """Oldest first. Unlike an archive, it does not warn of the damaged ones."""
    with reading(folder) as db:
        headers = sorted(ended_headers(db)[0], key=lambda header: header.started_at)
    return [Source(folder, header) for header in headers]


def _check_match(files: Files, match_id: str) -> None:
    for path in files.databases:
        with reading(path) as db:
            if has_match(db, match_id):
                return
    is_whole = len(match_id) >= ID_LENGTH  # A part of one would be found in any damaged file.
    if not (is_whole and any(holds(path, [match_id.encode()]) for path in files.unsound)):
        raise Refusal("unknown_match", "No ended match has the id “{id}”.", id=match_id[:60])


def _mentions(db: sqlite3.Connection) -> Iterator[Mention]:
    sessions: dict[str, str] = {}
    seen: list[Mention] = []
    for match in matches_in(db):
        if (header := match.header) and not all(player.bot for player in header.players):
            at = header.session_id
            seated = [Mention(p.player_id, p.name, at, bool(p.bot)) for p in header.players]
            seen += seated
            sessions |= dict.fromkeys((player.player_id for player in header.players), at)
            for _seq, _data, event in texts_in(db, match):
                if isinstance(event, Renamed) and event.seat in range(len(seated)):
                    seen.append(seated[event.seat]._replace(name=event.name))
                elif isinstance(event, Signed):
                    seen.append(Mention(event.player_id, event.name, at))
    edits = read_edits(db).values()
    pins = {each: pin.name for edit in edits for pin in edit.after for each in pin.player_ids}
    renamed = [edit.after[0] for edit in edits if edit.kind == "rename"]
    given = [(each, pin.name) for pin in renamed for each in pin.player_ids]
    for player_id, name in [*given, *pins.items()]:
        yield Mention(player_id, name, sessions.get(player_id, player_id))
    yield from seen
    for player_id, name in read_nicknames(db).items():
        yield Mention(player_id, name, sessions.get(player_id, player_id))
    for _key, _row, parts in rooms_in(db):
        if parts:
            for each in (*parts.lobby.former, *parts.lobby.players):
                yield Mention(each.player_id, each.name, parts.lobby.session_id, bool(each.bot))


def _whom(
    text: str, people: People, sources: Sequence[Source], mentions: Sequence[Mention]
) -> tuple[str, frozenset[str]]:
    """The person's name and ids. An id with no ended match is placed as if it played now."""
    unseated = [Present(*each[:3]) for each in mentions if not people.of(each.player_id)]
    with_unseated = read_people(sources, unseated)

    def person_of(player_id: str) -> Person | None:
        group = with_unseated.of(player_id)
        seated = (people.of(each) for each in (player_id, *(group.player_ids if group else ())))
        return next(filter(None, seated), group)

    owners = {m.player_id: owner for m in mentions if (owner := person_of(m.player_id))}
    everyone = list(dict.fromkeys([*people.all, *owners.values()]))
    found = (
        [person for person in everyone if identity(person.name) == identity(text)][:1]
        or [person for person in everyone if plain(person.name) == plain(text)]
        or list({owners[m.player_id]: None for m in mentions if plain(m.name) == plain(text)})
    )
    if len(found) > 1:
        raise Refusal(
            "unknown_person",
            "“{name}” could be several people. Choose from: {valid}.",
            name=text[:60],
            valid=", ".join(person.name for person in found),
        )
    if not found:
        return tidy(text), frozenset()
    return found[0].name, frozenset(each for each, owner in owners.items() if owner is found[0])


def _has_left_traces(files: Files, name: str) -> bool:
    """A visitor to a room that has closed can still be in free pages, or in a damaged file."""
    as_stored = f'"name":{to_json(name)}'.encode()
    paths = [*files.databases, *files.unsound, Path(f"{files.databases[0]}-wal")]
    return bool(plain(name)) and any(holds(path, [as_stored]) for path in paths)


def _label(names: Sequence[str], taken: set[str]) -> str:
    def is_neutral(label: str) -> bool:
        return not any(plain(name) in plain(label) for name in names)

    form = next((form for form in LABELS if is_neutral(form.format(""))), LABELS[-1])
    digits = {plain(name) for name in names if name.isdigit()}
    numbers = (number for number in count(1) if str(number) not in digits)
    return next(label for n in numbers if plain(label := form.format(n)) not in taken)


def _namesakes(names: Sequence[str], others: Sequence[Mention]) -> tuple[Namesake, ...]:
    erased, evenings = set(map(plain, names)), defaultdict(set)
    for other in others:
        evenings[other.name].add(other.session_id)
    return tuple(
        Namesake(name, frozenset(session_ids))
        for name, session_ids in evenings.items()
        if any(each in plain(name) for each in erased)
    )

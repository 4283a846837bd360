"""What `hiddenroles people` does and prints."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from hiddenroles.club.editor import editing, in_words
from hiddenroles.club.pairs import likely_pairs
from hiddenroles.club.people import People, Visit
from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import translator
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.store.club import Group, Person, Seating
from hiddenroles.store.reader import reading


def people_command(
    folder: Path,
    group: str | None = None,
    merge: tuple[str, str] | None = None,
    rename: tuple[str, str] | None = None,
    split: tuple[str, str, str] | None = None,
    visits: str | None = None,
    undo: bool = False,
) -> str:
    _, people = translator("en"), People([folder])
    chosen = None if group is None else people.group_named(group)

    def id_of(name: str) -> str:
        return people.named(name, chosen).person_id

    if visits:
        return _visits(people.visits[id_of(visits)])
    if not (merge or rename or split or undo):
        return _everyone(folder, people, chosen)
    with editing(folder) as editor:
        people = People([folder])  # Now nobody else can change whom a name means.
        if merge:
            edit = editor.merge(*map(id_of, merge))
        elif rename:
            edit = editor.rename(id_of(rename[0]), rename[1])
        elif split:
            name, numbers, taker = split
            edit = editor.give(_seatings(people.visits[id_of(name)], numbers), taker)
        else:
            return f"Taken back. {in_words(editor.undo(chosen.group_id if chosen else None), _)}"
    return f"{in_words(edit, _)}\n--undo takes it back." if edit.changes else "Nothing has changed."


def _seatings(visits: Sequence[Visit], numbers: str) -> list[Seating]:
    numbered = {str(number): visit for number, visit in enumerate(visits, 1)}
    chosen = re.findall(r"[^,\s]+", numbers)
    if visits and (unknown := [number for number in chosen if number not in numbered]):
        raise Refusal(
            "bad_request",
            "There is no visit “{number}”. Their numbers run from 1 to {last}.",
            number=unknown[0][:20],
            last=len(visits),
        )
    return [seat for n, visit in numbered.items() if n in chosen for seat in visit.seatings]


def _everyone(folder: Path, people: People, chosen: Group | None) -> str:
    groups = sorted(people.groups.values(), key=lambda group: alphabetical(group.name))
    parts = [_group(folder, people, group) for group in ([chosen] if chosen else groups)]
    groupless = {
        people.names[person_id]: person
        for person_id, person in people.by_id.items()
        if person.home not in people.groups and people.visits[person_id]
    }
    if groupless and not chosen:
        parts.append(f"Just tonight, in no group\n{_table(people, groupless)}")
    return "\n\n".join(parts) or "Nobody has played yet. Bots are not listed."


def _group(folder: Path, people: People, group: Group) -> str:
    members = {each.name: each for each in people.by_id.values() if each.home == group.group_id}
    lines = [f"Group: {group.name}"]
    if not group.confirmed:
        lines.append("It may be several groups. Confirm or divide it on the Explorer's People tab.")
    lines.append(_table(people, members) if members else "It has no members yet.")
    with reading(folder) as db:
        pairs = likely_pairs(db, group.group_id)
    if pairs:
        lines.append("\nEach of these pairs may be one person. If so, use --merge NAME INTO:")
        lines += [f"  {one.name}  →  {other.name}" for one, other in pairs]
    return "\n".join(lines)


def _table(people: People, by_name: dict[str, Person]) -> str:
    rows = []
    for name in sorted(by_name, key=alphabetical):
        visits = people.visits[by_name[name].person_id]
        nicknames = dict.fromkeys(v.nickname for v in visits if v.nickname != by_name[name].name)
        evenings = len({visit.evening_id for visit in visits})
        matches = sum(len(visit.seatings) for visit in visits)
        last = _day(visits[-1].first_at) if visits else "never"
        rows.append((name, evenings, matches, last, ", ".join(nicknames)))
    return _columns(("Person", "Evenings", "Matches", "Last", "Other nicknames"), rows)


def _visits(visits: Sequence[Visit]) -> str:
    rows = [
        (number, _day(each.first_at), each.room, len(each.seatings), each.nickname)
        for number, each in enumerate(visits, 1)
    ]
    return _columns(("Visit", "Day", "Room", "Matches", "Nickname"), rows)


def _day(at: float) -> str:
    return f"{datetime.fromtimestamp(at):%Y-%m-%d}"


def _columns(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [headings, *([str(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)

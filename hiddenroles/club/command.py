"""What `hiddenroles people` does and prints."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from hiddenroles.club.editor import in_words
from hiddenroles.club.people import People, Person
from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import translator
from hiddenroles.store.edits import Edit


def people_command(
    folder: Path,
    merge: tuple[str, str] | None = None,
    rename: tuple[str, str] | None = None,
    split: tuple[str, str, str] | None = None,
    visits: str | None = None,
    undo: bool = False,
) -> str:
    _ = translator("en")
    if undo:
        return f"Taken back. {in_words(undo_edit(folder), _)}"
    if visits:
        return _visits(people_in(folder).named(visits))
    if merge:
        edit = edit_people(folder, lambda people: people.merge(*merge))
    elif rename:
        edit = edit_people(folder, lambda people: people.rename(*rename))
    elif split:
        edit = edit_people(folder, lambda people: _split(people, *split))
    else:
        return _everyone(people_in(folder))
    return f"{in_words(edit, _)}\n--undo takes it back."


def _split(people: People, name: str, numbers: str, new_name: str) -> Edit:
    ids = {str(number): each for number, each in enumerate(people.named(name).player_ids, 1)}
    chosen = re.findall(r"[^,\s]+", numbers)
    if unknown := [number for number in chosen if number not in ids]:
        raise Refusal(
            "bad_request",
            "There is no visit “{number}”. Their numbers run from 1 to {last}.",
            number=unknown[0][:20],
            last=len(ids),
        )
    return people.split(name, [ids[number] for number in chosen], new_name)


def _everyone(people: People) -> str:
    if not people.all:
        return "Nobody has played yet. Bots are not listed."
    rows = [
        (
            person.name,
            person.evenings,
            len(person.match_ids),
            _day(max(visit.last_at for visit in person.visits)),
            ", ".join(name for name in person.nicknames if name != person.name),
        )
        for person in people.all
    ]
    lines = [_columns(("Person", "Evenings", "Matches", "Last", "Other nicknames"), rows)]
    if pairs := people.likely_pairs():
        lines.append("\nEach of these pairs may be one person. If so, use --merge NAME INTO:")
        lines += [f"  {one.name}  →  {other.name}" for one, other in pairs]
    return "\n".join(lines)


def _visits(person: Person) -> str:
    rows = [
        (number, _day(each.first_at), each.room, len(each.match_ids), ", ".join(each.nicknames))
        for number, each in enumerate(person.visits, 1)
    ]
    return _columns(("Visit", "Day", "Room", "Matches", "Nicknames"), rows)


def _day(at: float) -> str:
    return f"{datetime.fromtimestamp(at):%Y-%m-%d}"


def _columns(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [headings, *([str(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)

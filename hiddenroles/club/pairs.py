"""Suggestions for the host: two members of one group whose names may be one person's."""

import sqlite3
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import combinations

from hiddenroles.club.visits import in_matches_of, read_seatings
from hiddenroles.engine.text import plain
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.store.club import Apart, Deal, Person, select

MOST_PAIRS = 5
ALIKE = 0.8
PET_ENDINGS = ("ka", "ik", "ek", "da", "ca", "ta", "us", "ie", "y")
"""Anička is an Anna, though they share two letters."""


def likely_pairs(db: sqlite3.Connection, home: str) -> list[tuple[Person, Person]]:
    """The likeliest few, each with the name to keep second.

    Two who came to one evening, two whom the host has named, and a dismissed pair are left out.
    """
    evening_of = {d.match_id: d.evening_id for d in select(db, Deal, *in_matches_of(home))}
    evenings: dict[str, set[str | None]] = defaultdict(set)
    for seating in read_seatings(db, home):
        evenings[seating.person_id].add(evening_of.get(seating.match_id))
    dismissed = {(each.person_id, each.other_id) for each in select(db, Apart)}

    by_initial = defaultdict(list)
    people = select(db, Person, "home = ? AND NOT erased", home)
    for person in sorted(people, key=lambda p: (p.named_by_host, len(evenings[p.person_id]))):
        by_initial[plain(person.name)[:1]].append(person)
    likeness = {
        (one, other): alike
        for namesakes in by_initial.values()
        for one, other in combinations(namesakes, 2)
        if not one.named_by_host
        and evenings[one.person_id].isdisjoint(evenings[other.person_id])
        and tuple(sorted([one.person_id, other.person_id])) not in dismissed
        and (alike := _likeness(plain(one.name), plain(other.name))) >= ALIKE
    }
    ordered = sorted(likeness, key=lambda pair: (-likeness[pair], alphabetical(pair[1].name)))
    return ordered[:MOST_PAIRS]


def _likeness(one: str, other: str) -> float:
    """From 0 to 1."""
    short, long = sorted([one, other], key=len)
    if short != long and short[-1:].isdigit() and long[-1:].isdigit():
        return 0  # Numbers tell people apart.
    is_pet_name = short[:2] == long[:2] and long.endswith(PET_ENDINGS) and len(long) > len(short)
    if (is_pet_name and " " not in long) or (len(short) > 2 and long.startswith(short)):
        return ALIKE
    if short != long and " " in short and short.split()[0] == long.split()[0]:
        short, long = short.split(maxsplit=1)[1], long.split(maxsplit=1)[-1]  # The surnames decide.
    matcher = SequenceMatcher(None, short, long)
    return matcher.ratio() if matcher.quick_ratio() >= ALIKE else 0

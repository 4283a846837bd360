"""Suggestions for the host: two members of one group whose names may be one person's."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache, partial
from itertools import combinations, product

from hiddenroles.club.people import read_seatings
from hiddenroles.engine.text import plain
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.store.club import Apart, Person, Place, select

MOST_PAIRS = 5
MOST_LOOKALIKES = 3
"""A name that resembles more names than this is common, and suggests nothing."""
ALIKE = 0.8
PET_ENDINGS = ("ka", "ik", "ek", "da", "ca", "ta", "us", "ie", "y")
"""Endings of pet names: Anička is an Anna, though only two letters agree."""


def likely_pairs(db: sqlite3.Connection, home: str) -> list[tuple[Person, Person]]:
    """The few pairs most likely to be one person. The second of each has the name to keep.

    Left out are two who have sat at one table, two whom the host has named, and a dismissed pair.
    """
    tables: dict[str, set[str]] = defaultdict(set)
    for seating in read_seatings(db, home):
        tables[seating.person_id].add(seating.match_id)
    for place in select(db, Place, "present"):
        tables[place.person_id].add(place.session_id)

    def claim_to_stay(is_same_name: bool, person: Person) -> tuple[bool, bool, int]:
        has_accents = is_same_name and not person.name.isascii()
        return person.named_by_host, has_accents, len(tables[person.person_id])

    likeness = {}
    for one, other, alike in _lookalikes(select(db, Person, "home = ? AND NOT erased", home)):
        stays, goes = sorted([one, other], key=partial(claim_to_stay, alike == 1), reverse=True)
        if not goes.named_by_host and tables[one.person_id].isdisjoint(tables[other.person_id]):
            likeness[goes, stays] = alike
    lookalikes = Counter(person for pair in likeness for person in pair)
    dismissed = [{each.person_id, each.other_id} for each in select(db, Apart)]
    likely = [
        (goes, stays)
        for (goes, stays), alike in likeness.items()
        if alike == 1 or max(lookalikes[goes], lookalikes[stays]) <= MOST_LOOKALIKES
        if {goes.person_id, stays.person_id} not in dismissed
    ]
    likely.sort(key=lambda pair: (-likeness[pair], alphabetical(pair[1].name)))
    return likely[:MOST_PAIRS]


def _lookalikes(people: Sequence[Person]) -> Iterator[tuple[Person, Person, float]]:
    """The pairs whose names are alike word by word, with their likeness. Accents do not count."""
    words = {p: plain(p.name).replace(".", " ").split() or [p.name] for p in people}
    by_first_name = defaultdict(list)
    for person in people:
        by_first_name[words[person][0]].append(person)
    candidates: list[tuple[float, Iterator[tuple[Person, Person]]]]
    candidates = [(1, combinations(namesakes, 2)) for namesakes in by_first_name.values()]
    for one, other in combinations(by_first_name, 2):
        if one[0] == other[0] and (alike := _first_name_likeness(one, other)):
            candidates.append((alike, product(by_first_name[one], by_first_name[other])))
    for first, pairs in candidates:
        for a, b in pairs:
            most = first if len(words[a]) == len(words[b]) else ALIKE
            if alike := min([most, *map(_likeness, words[a][1:], words[b][1:])]):
                yield a, b, alike


def _first_name_likeness(one: str, other: str) -> float:
    short, long = sorted([one, other], key=len)
    if long == f"{short}a" or len(short) < 3:  # Petr is not Petra.
        return 0
    is_pet_name = short[:2] == long[:2] and long.endswith(PET_ENDINGS) and len(long) > len(short)
    return _likeness(one, other) or ALIKE * is_pet_name


@lru_cache(maxsize=65_536)
def _likeness(one: str, other: str) -> float:
    """How alike two words are: from `ALIKE` to 1, or else 0."""
    short, long = sorted([one, other], key=len)
    if short == long:
        return 1
    if short[0] != long[0] or any(map(str.isdigit, short)):  # Numbers tell people apart.
        return 0
    if long.startswith(short):
        return ALIKE
    matcher = SequenceMatcher(None, short, long)
    return matcher.ratio() if matcher.quick_ratio() >= ALIKE <= matcher.ratio() else 0

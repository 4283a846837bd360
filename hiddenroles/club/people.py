"""The people of a club: their names, likely pairs among them, and the edits that correct them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import combinations, count, product

from hiddenroles.club.grouping import Group, group_visits
from hiddenroles.club.visits import Visit, played_at_once
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity, plain, short_text
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.store.evenings import Edit, Pinned

MAX_NAME_LENGTH = 40
ALIKE = 0.75
PET_ENDINGS = ("ka", "ik", "ek", "da", "ca", "ta", "us", "ie", "y")
"""Anička is an Anna, though they share two letters."""


@dataclass(frozen=True, eq=False)
class Person:
    name: str
    """No two people share it, in any letter case."""
    visits: tuple[Visit, ...]
    """Oldest first."""

    @property
    def player_ids(self) -> tuple[str, ...]:
        return tuple(visit.player_id for visit in self.visits)

    @cached_property
    def nicknames(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for visit in self.visits for name in visit.nicknames))

    @cached_property
    def match_ids(self) -> frozenset[str]:
        """Every ended match in which they had a seat, whether it counts or not."""
        return frozenset(each for visit in self.visits for each in visit.match_ids)

    @property
    def evenings(self) -> int:
        return len({visit.session_id for visit in self.visits})


class People:
    """Everyone who has played, bots aside. `merge`, `split` and `rename` only make an `Edit`."""

    def __init__(self, visits: Iterable[Visit], edits: Sequence[Edit] = ()) -> None:
        self.edits = edits
        """Oldest first. An undo takes back the last."""
        pins = {each: p.name for edit in edits for p in edit.after for each in p.player_ids}
        groups = group_visits(sorted(visits, key=_first_at), pins)
        self.all = sorted(_named(groups), key=lambda person: alphabetical(person.name))
        self._by_id = {each: person for person in self.all for each in person.player_ids}
        self.names: Mapping[str, str] = {each: p.name for each, p in self._by_id.items()}
        """The name of each `player_id`'s person."""

    def of(self, player_id: str) -> Person | None:
        return self._by_id.get(player_id)

    def find(self, text: str) -> list[Person]:
        """Whom a typed name means. Accents may be left out, and an old nickname does too."""
        return (
            [person for person in self.all if identity(person.name) == identity(text)]
            or [person for person in self.all if plain(person.name) == plain(text)]
            or [person for person in self.all if plain(text) in map(plain, person.nicknames)]
        )

    def named(self, text: str) -> Person:
        found = self.find(text)
        if not found:
            raise Refusal("unknown_person", "Nobody called “{name}” has played.", name=text[:60])
        if len(found) > 1:
            raise Refusal(
                "unknown_person",
                "“{name}” could be several people. Choose from: {valid}.",
                name=text[:60],
                valid=", ".join(person.name for person in found),
            )
        return found[0]

    def likely_pairs(self) -> list[tuple[Person, Person]]:
        """Two who may be one person, the likeliest first. The second of each has played more."""
        parted = {
            frozenset(self.names.get(side.player_ids[0]) for side in edit.after)
            for edit in self.edits
            if edit.kind == "split"
        }
        by_initial = defaultdict(list)
        for person in sorted(self.all, key=lambda person: len(person.match_ids)):
            for initial in {plain(name)[:1] for name in person.nicknames}:
                by_initial[initial].append(person)
        likeness = {
            (a, b): _likeness(a, b)
            for people in by_initial.values()
            for a, b in combinations(people, 2)
            if a.match_ids.isdisjoint(b.match_ids) and {a.name, b.name} not in parted
        }
        pairs = (pair for pair, alike in likeness.items() if alike >= ALIKE)
        return sorted(pairs, key=lambda pair: (-likeness[pair], alphabetical(pair[1].name)))

    def merge(self, name: str, into: str) -> Edit:
        goes, stays = self.named(name), self.named(into)
        if goes is stays:
            raise Refusal("bad_request", "That is one person already: {name}.", name=stays.name)
        if not goes.match_ids.isdisjoint(stays.match_ids):
            raise Refusal(
                "not_allowed",
                "{one} and {other} have played in one match, so they are two people.",
                one=goes.name,
                other=stays.name,
            )
        both = Pinned(stays.name, stays.player_ids + goes.player_ids)
        return Edit("merge", (goes.name, stays.name), (both,))

    def split(self, name: str, player_ids: Collection[str], new_name: str) -> Edit:
        """The visits with these ids become another person's."""
        person = self.named(name)
        leave = tuple(each for each in person.player_ids if each in player_ids)
        stay = tuple(each for each in person.player_ids if each not in player_ids)
        if not leave or not stay:
            raise Refusal(
                "bad_request", "Pick the evenings of the other person: at least one, but not all."
            )
        parts = Pinned(person.name, stay), Pinned(self._free_name(new_name), leave)
        return Edit("split", (person.name,), parts)

    def rename(self, name: str, new_name: str) -> Edit:
        person = self.named(name)
        renamed = Pinned(self._free_name(new_name, keeper=person), person.player_ids)
        return Edit("rename", (person.name,), (renamed,))

    def _free_name(self, text: str, keeper: Person | None = None) -> str:
        name = short_text(text, MAX_NAME_LENGTH)
        if any(identity(p.name) == identity(name) for p in self.all if p is not keeper):
            raise Refusal(
                "name_taken",
                "“{name}”: another person has that name. Pick another, or merge the two.",
                name=name,
            )
        return name


def _first_at(visit: Visit) -> float:
    return visit.first_at


def _named(groups: list[Group]) -> Iterable[Person]:
    """Namesakes are numbered in the order of their first matches."""
    taken: set[str] = set()
    for group in sorted(groups, key=lambda g: (not g.pinned_name, min(map(_first_at, g.visits)))):
        wanted = group.pinned_name or _best_spelling(group)
        names = (f"{wanted} ({number})" if number > 1 else wanted for number in count(1))
        name = next(name for name in names if identity(name) not in taken)
        taken.add(identity(name))
        yield Person(name, tuple(sorted(group.visits, key=_first_at)))


def _best_spelling(group: Group) -> str:
    """Of the latest nickname. People leave out accents and capitals, and hardly ever add them."""
    used = Counter(visit.nicknames[-1] for visit in group.visits)
    return max(
        (name for name in used if plain(name) == plain(group.latest_name)),
        key=lambda name: (identity(name) != plain(name), name.istitle(), used[name]),
    )


def _likeness(one: Person, other: Person) -> float:
    """From 0 to 1. Two who played at once need the very same name: one may have changed tables."""
    names = product(*(set(map(plain, person.nicknames)) for person in (one, other)))
    alike = max(_name_likeness(*sorted(pair, key=len)) for pair in names)
    return 0 if ALIKE <= alike < 1 and played_at_once(one.visits, other.visits) else alike


def _name_likeness(short: str, long: str) -> float:
    if short != long and short[-1:].isdigit() and long[-1:].isdigit():
        return 0  # Numbers tell people apart, the erased ones too.
    is_pet_name = short[:2] == long[:2] and long.endswith(PET_ENDINGS) and len(long) > len(short)
    at_least = ALIKE if is_pet_name or (len(short) > 2 and long.startswith(short)) else 0
    return max(at_least, SequenceMatcher(None, short, long).ratio())

"""Which visits are one person's. `docs/club.md` states the rules that this follows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from hiddenroles.club.visits import Visit, played_at_once
from hiddenroles.engine.text import identity, plain

RECENT_VISITS = 5
"""How many of a person's visits show whom they usually play with."""


@dataclass(slots=True, eq=False)
class Group:
    """The visits that are taken for one person's."""

    pinned_name: str | None = None
    visits: list[Visit] = field(default_factory=list)
    by_evening: dict[str, list[Visit]] = field(default_factory=dict)
    spellings: set[str] = field(default_factory=set)
    arrivals: Counter[str] = field(default_factory=Counter)
    """How many visits began under each plain name."""
    latest_name: str = ""
    last_at: float = 0.0
    busy_until: float = 0.0

    def add(self, visit: Visit) -> None:
        self.visits.append(visit)
        self.by_evening.setdefault(visit.session_id, []).append(visit)
        self.spellings.update(visit.nicknames)
        self.arrivals[plain(visit.nicknames[0])] += 1
        if visit.last_at >= self.last_at:
            self.latest_name, self.last_at = visit.nicknames[-1], visit.last_at
        for _start, end in visit.spans:
            self.busy_until = max(self.busy_until, end)

    def has_room_for(self, visit: Visit) -> bool:
        """Nobody plays two matches at once, and a second seat in one room is a return to it."""
        if in_room := self.by_evening.get(visit.session_id):
            seats = pairwise(sorted([*in_room, visit], key=lambda each: each.first_at))
            if any(plain(a.nicknames[-1]) != plain(b.nicknames[0]) for a, b in seats):
                return False
        return visit.first_at >= self.busy_until or not played_at_once(self.visits, [visit])


def group_visits(visits: Sequence[Visit], pins: Mapping[str, str]) -> list[Group]:
    """`visits` come oldest first. `pins` has the person's name for each `player_id` in an edit."""
    grouping = _Grouping(visits)
    pinned: dict[str, Group] = {}
    evenings: dict[str, list[Visit]] = defaultdict(list)
    for visit in visits:
        if name := pins.get(visit.player_id):
            grouping.add(visit, pinned.setdefault(name, Group(name)))
        else:
            evenings[visit.session_id].append(visit)
    for evening in evenings.values():
        # Or a newcomer could take the place of someone who has dropped that nickname.
        for visit in sorted(evening, key=grouping.claim, reverse=True):
            grouping.add(visit, grouping.likeliest(visit) or Group())
    return grouping.with_namesakes_joined()


class _Grouping:
    """The groups so far, found by the names that they have used."""

    def __init__(self, visits: Sequence[Visit]) -> None:
        self._groups: dict[Group, None] = {}
        self._by_name: dict[str, dict[Group, None]] = defaultdict(dict)
        self._company: dict[str, set[str]] = defaultdict(set)
        self._arrivals: dict[str, list[Visit]] = defaultdict(list)
        self._meetings: dict[tuple[str, str], bool] = {}
        cached_identity = cache(identity)
        for visit in visits:
            self._company[visit.session_id].add(plain(visit.nicknames[0]))
            self._arrivals[cached_identity(visit.nicknames[0])].append(visit)

    def add(self, visit: Visit, group: Group) -> None:
        group.add(visit)
        self._groups[group] = None
        for name in (*visit.nicknames, *filter(None, [group.pinned_name])):
            self._by_name[plain(name)][group] = None

    def claim(self, visit: Visit) -> int:
        """2 if it arrives under a name that the host gave, 1 under another present one, else 0."""
        name = plain(visit.nicknames[0])
        called = [group for group in self._by_name[name] if _is_called(group, name)]
        return bool(called) + any(plain(group.pinned_name or "") == name for group in called)

    def likeliest(self, visit: Visit) -> Group | None:
        found = [group for group in self._namesakes(visit) if group.has_room_for(visit)]
        if len(found) < 2:
            return found[0] if found else None
        arrived_as, company = visit.nicknames[0], self._company[visit.session_id]

        def evidence(group: Group) -> tuple[bool, bool, bool, int, int, float]:
            recent = (self._company[each.session_id] for each in group.visits[-RECENT_VISITS:])
            return (
                _is_called(group, plain(arrived_as)),
                visit.session_id in group.by_evening,
                arrived_as in group.spellings,
                len(company & set().union(*recent)),
                group.arrivals[plain(arrived_as)],
                group.last_at,
            )

        return max(found, key=evidence)

    def with_namesakes_joined(self) -> list[Group]:
        """A rename can give one group the name of another."""
        kept: dict[str, list[Group]] = defaultdict(list)
        for group in sorted(self._groups, key=lambda group: not group.pinned_name):
            namesakes = kept[plain(group.latest_name)]
            if same := next((other for other in namesakes if self._can_join(group, other)), None):
                for visit in group.visits:
                    same.add(visit)
            else:
                namesakes.append(group)
        return [group for namesakes in kept.values() for group in namesakes]

    def _can_join(self, group: Group, other: Group) -> bool:
        return not (
            group.pinned_name
            or self._differs(group.latest_name, other)
            or group.by_evening.keys() & other.by_evening.keys()
            or played_at_once(group.visits, other.visits)
        )

    def _namesakes(self, visit: Visit) -> Iterable[Group]:
        return dict.fromkeys(
            group
            for name in visit.nicknames
            for group in self._by_name[plain(name)]
            if not self._differs(name, group)
        )

    def _differs(self, name: str, group: Group) -> bool:
        """Whether a name that looks like the group's has proved to be somebody else's.

        That is a Jiri who ever plays beside its Jiří, or an Anna beside its Anna-turned-Anička.
        """
        present = group.latest_name
        if _is_called(group, plain(name)):
            return name not in group.spellings and self._ever_meet(name, present)
        # A name that it has only borrowed has an owner, and that is whom the old one meets.
        is_borrowed = len(self._by_name[plain(present)]) > 1
        return not (group.pinned_name or is_borrowed) and self._ever_meet(name, present)

    def _ever_meet(self, one: str, other: str) -> bool:
        """Whether two visits that arrived under these names were playing at the same time."""
        if (one, other) not in self._meetings:
            visits = [self._arrivals[identity(name)] for name in (one, other)]
            self._meetings[one, other] = visits[0] is not visits[1] and played_at_once(*visits)
        return self._meetings[one, other]


def _is_called(group: Group, plain_name: str) -> bool:
    return plain_name in (plain(group.latest_name), plain(group.pinned_name or ""))

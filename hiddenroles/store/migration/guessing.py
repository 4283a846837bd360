"""Which visits are one person's, as format 3's readers guessed it. Never improve the guess.

It goes by each `player_id`'s nicknames, and by when it was playing.
"""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import count, pairwise

from hiddenroles.engine.messages import GAME_MASTER, LeftRoom, Renamed
from hiddenroles.engine.text import identity, plain
from hiddenroles.store.damage import DAMAGE, from_json, read_pairs
from hiddenroles.store.migration.matches import OldMatch
from hiddenroles.store.rows import check_time, event_rows

SEAT_CHANGES = ("renamed", "left_room")
Span = tuple[float, float]
IDLE_SECONDS = 60
LONGEST_SECONDS = 3 * 3600
"""How long a match counts as being played at most, since it can be left open for weeks."""
MOMENT = 0.001
"""The shortest span, so that the seats of any match overlap."""
RECENT_VISITS = 5
"""How many of a person's visits show whom they usually play with."""


@dataclass(slots=True, eq=False)
class Visit:
    """One `player_id`, which is somebody's seat in one room."""

    player_id: str
    session_id: str
    first_at: float
    """When its first match began."""
    nicknames: list[str] = field(default_factory=list)
    """The nicknames that it used, the latest last."""
    spans: list[Span] = field(default_factory=list)
    """When each of its matches was being played."""

    @property
    def last_at(self) -> float:
        """When its last match began."""
        return self.spans[-1][0] if self.spans else self.first_at

    def goes_by(self, nickname: str) -> None:
        if self.nicknames[-1:] != [nickname]:
            self.nicknames.append(nickname)


def played_at_once(some: Iterable[Visit], others: Iterable[Visit]) -> bool:
    """Whether a match of `some` overlaps in time with a match of `others`."""
    spans = sorted(
        (start, end, side)
        for side, visits in enumerate((some, others))
        for visit in visits
        for start, end in visit.spans
    )
    busy_until = [0.0, 0.0]
    for start, end, side in spans:
        if start < busy_until[1 - side]:
            return True
        busy_until[side] = max(busy_until[side], end)
    return False


def read_visits(db: sqlite3.Connection, matches: Sequence[OldMatch]) -> dict[str, Visit]:
    """The visits of the ended matches, by `player_id`, oldest first."""
    played = [m for m in matches if m.has_ended and m.header.has_person]
    played.sort(key=lambda match: match.header.started_at)
    # The next deal shows any other match's renames, and that a leaver is back.
    last = {*{p.player_id: m.key for m in played for p in m.header.players if not p.bot}.values()}
    visits: dict[str, Visit] = {}
    for match in played:
        renamed, left_at = _changes(db, match) if match.key in last else ({}, {})
        start, end = _span(db, match)
        for seat, player in enumerate(match.header.players):
            if not player.bot:
                first = Visit(player.player_id, match.header.session_id, start)
                visit = visits.setdefault(player.player_id, first)
                visit.spans.append((start, min(end, left_at.get(seat, end))))
                visit.goes_by(player.name)
                visit.goes_by(renamed.get(seat, player.name))
    for player_id, name in read_pairs(db, "old_nicknames", "player_id, name").items():
        if player_id in visits:
            visits[player_id].goes_by(name)
    return visits


def _span(db: sqlite3.Connection, match: OldMatch) -> Span:
    start = end = match.header.started_at
    with suppress(*DAMAGE):
        (last_move,) = db.execute(
            "SELECT at FROM events WHERE match = ? AND (actor >= 0 OR actor = ?)"
            " ORDER BY seq DESC LIMIT 1",
            [match.key, GAME_MASTER],
        ).fetchone() or [start]
        end = min(match.ended_at, check_time(last_move) + IDLE_SECONDS, start + LONGEST_SECONDS)
    return start, max(end, start + MOMENT)


def _changes(db: sqlite3.Connection, match: OldMatch) -> tuple[dict[int, str], dict[int, float]]:
    """The seats' new nicknames, and when any were left."""
    renamed, left_at = {}, {}
    with suppress(*DAMAGE):
        for _seq, at, *_, kind, data in event_rows(db, match.header.match_id, SEAT_CHANGES):
            if kind == "renamed":
                event = from_json(data, Renamed)
                renamed[event.seat] = event.name
            else:
                seat = from_json(data, LeftRoom).seat
                left_at[seat] = max(check_time(at), match.header.started_at + MOMENT)
    return renamed, left_at


@dataclass(slots=True, eq=False)
class Guess:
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

    @property
    def first(self) -> Visit:
        return min(self.visits, key=lambda visit: visit.first_at)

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
        """Whether a visit can be theirs: it overlaps no match, and in their room is a return."""
        if in_room := self.by_evening.get(visit.session_id):
            seats = pairwise(sorted([*in_room, visit], key=lambda each: each.first_at))
            if any(plain(a.nicknames[-1]) != plain(b.nicknames[0]) for a, b in seats):
                return False
        return visit.first_at >= self.busy_until or not played_at_once(self.visits, [visit])


def guess_people(visits: Sequence[Visit], pins: Mapping[str, str]) -> dict[str, Guess]:
    """Each person by their name. Namesakes are numbered in the order of their first matches.

    `visits` come oldest first. `pins` has the person's name for each `player_id` in an edit.
    """
    guessing = _Guessing(visits)
    pinned: dict[str, Guess] = {}
    evenings: dict[str, list[Visit]] = defaultdict(list)
    for visit in visits:
        if name := pins.get(visit.player_id):
            guessing.add(visit, pinned.setdefault(name, Guess(name)))
        else:
            evenings[visit.session_id].append(visit)
    for evening in evenings.values():
        # Or a newcomer could take the place of someone who has dropped that nickname.
        for visit in sorted(evening, key=guessing.claim, reverse=True):
            guessing.add(visit, guessing.likeliest(visit) or Guess())
    guesses, named, taken = guessing.with_namesakes_joined(), {}, set()
    for guess in sorted(guesses, key=lambda each: (not each.pinned_name, each.first.first_at)):
        wanted = guess.pinned_name or _best_spelling(guess)
        names = (f"{wanted} ({number})" if number > 1 else wanted for number in count(1))
        name = next(name for name in names if identity(name) not in taken)
        taken.add(identity(name))
        named[name] = guess
    return named


def _best_spelling(guess: Guess) -> str:
    """The latest nickname's fullest spelling. People drop accents and capitals, never add them."""
    used = Counter(visit.nicknames[-1] for visit in guess.visits)
    return max(
        (name for name in used if plain(name) == plain(guess.latest_name)),
        key=lambda name: (identity(name) != plain(name), name.istitle(), used[name]),
    )


class _Guessing:
    """The guesses so far, found by the names that they have used."""

    def __init__(self, visits: Sequence[Visit]) -> None:
        self._guesses: dict[Guess, None] = {}
        self._by_name: dict[str, dict[Guess, None]] = defaultdict(dict)
        self._company: dict[str, set[str]] = defaultdict(set)
        self._arrivals: dict[str, list[Visit]] = defaultdict(list)
        self._meetings: dict[tuple[str, str], bool] = {}
        cached_identity = cache(identity)
        for visit in visits:
            self._company[visit.session_id].add(plain(visit.nicknames[0]))
            self._arrivals[cached_identity(visit.nicknames[0])].append(visit)

    def add(self, visit: Visit, guess: Guess) -> None:
        guess.add(visit)
        self._guesses[guess] = None
        for name in (*visit.nicknames, *filter(None, [guess.pinned_name])):
            self._by_name[plain(name)][guess] = None

    def claim(self, visit: Visit) -> int:
        """2 if it arrives under a name that the host gave, 1 under another present one, else 0."""
        name = plain(visit.nicknames[0])
        called = [guess for guess in self._by_name[name] if _is_called(guess, name)]
        return bool(called) + any(plain(guess.pinned_name or "") == name for guess in called)

    def likeliest(self, visit: Visit) -> Guess | None:
        alike = ((name, guess) for name in visit.nicknames for guess in self._by_name[plain(name)])
        namesakes = dict.fromkeys(guess for name, guess in alike if not self._differs(name, guess))
        found = [guess for guess in namesakes if guess.has_room_for(visit)]
        if len(found) < 2:
            return found[0] if found else None
        arrived_as, company = visit.nicknames[0], self._company[visit.session_id]

        def evidence(guess: Guess) -> tuple[bool, bool, bool, int, int, float]:
            recent = (self._company[each.session_id] for each in guess.visits[-RECENT_VISITS:])
            return (
                _is_called(guess, plain(arrived_as)),
                visit.session_id in guess.by_evening,
                arrived_as in guess.spellings,
                len(company & set().union(*recent)),
                guess.arrivals[plain(arrived_as)],
                guess.last_at,
            )

        return max(found, key=evidence)

    def with_namesakes_joined(self) -> list[Guess]:
        """The guesses, with those joined that a rename has given the same name."""
        kept: dict[str, list[Guess]] = defaultdict(list)
        for guess in sorted(self._guesses, key=lambda guess: not guess.pinned_name):
            namesakes = kept[plain(guess.latest_name)]
            if same := next((other for other in namesakes if self._can_join(guess, other)), None):
                for visit in guess.visits:
                    same.add(visit)
            else:
                namesakes.append(guess)
        return [guess for namesakes in kept.values() for guess in namesakes]

    def _can_join(self, guess: Guess, other: Guess) -> bool:
        return not (
            guess.pinned_name
            or self._differs(guess.latest_name, other)
            or guess.by_evening.keys() & other.by_evening.keys()
            or played_at_once(guess.visits, other.visits)
        )

    def _differs(self, name: str, guess: Guess) -> bool:
        """Whether a name that looks like the guess's has proved to be somebody else's.

        That is a Jiri who ever plays beside its Jiří, or an Anna beside its Anna-turned-Anička.
        """
        present = guess.latest_name
        if _is_called(guess, plain(name)):
            return name not in guess.spellings and self._ever_meet(name, present)
        # A name that it has only borrowed has an owner, and that is whom the old one meets.
        is_borrowed = len(self._by_name[plain(present)]) > 1
        return not (guess.pinned_name or is_borrowed) and self._ever_meet(name, present)

    def _ever_meet(self, one: str, other: str) -> bool:
        """Whether two visits that arrived under these names were playing at the same time."""
        if (one, other) not in self._meetings:
            visits = [self._arrivals[identity(name)] for name in (one, other)]
            self._meetings[one, other] = visits[0] is not visits[1] and played_at_once(*visits)
        return self._meetings[one, other]


def _is_called(guess: Guess, plain_name: str) -> bool:
    return plain_name in (plain(guess.latest_name), plain(guess.pinned_name or ""))

"""The Explorer's query, and the index of ended matches that answers it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cache, lru_cache, partial, reduce
from operator import and_
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar
from zoneinfo import ZoneInfo

import msgspec
import pandas as pd
from msgspec import Struct

from hiddenroles.analysis.display import archived_match
from hiddenroles.analysis.match_set import MatchSet, find_person, load_matches
from hiddenroles.analysis.profile import count_habits
from hiddenroles.background import jobs
from hiddenroles.debrief.review.slot import awaits_review
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity
from hiddenroles.games import GAMES
from hiddenroles.i18n import N_, Translator, translator
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.narration import ENDINGS
from hiddenroles.kit.record import label_of, marked
from hiddenroles.store.folder import last_forgetting
from hiddenroles.store.sources import excerpts
from hiddenroles.web.explorer import formats
from hiddenroles.web.explorer.offers import Estimate, estimates, offers

T = TypeVar("T")
LISTED = ("started", "title", "room", "players", "winners")
_COLUMNS = (
    "started", "title", "players", "winners", "game", "code", "session_id", "group", "home",
    "simulated",
)  # fmt: skip
NO_GROUP = "none"
"""In place of a `group_id`, for the evenings that have none."""
FIELDS = {
    "group": ("group",),
    "game": ("game",),
    "since": ("since",),
    "until": ("until",),
    "room": ("session_id", "room"),
    "player": ("person", "player"),
    "simulated": ("simulated",),
}
"""The fields that each filter sets. Where it has two, its options are `FIELD=VALUE`."""
# As fine as a stored time. Where clocks go back at midnight, it is the later of the two.
_LAST_MOMENT = time(23, 59, 59, 999_000, fold=1)


class Query(Struct, frozen=True):
    """The conditions of `Archive.filter`, but with the days of `zone`, which is the viewer's."""

    game: str | None = None
    since: date | None = None
    until: date | None = None
    room: str | None = None
    session_id: str | None = None
    player: str | None = None
    person: str | None = None
    """A `person_id`, or a name."""
    group: str | None = None
    """A `group_id`, a name, or `NO_GROUP`."""
    simulated: Literal["without", "with", "only"] = "without"
    zone: str = "UTC"

    @property
    def days_are_reversed(self) -> bool:
        return bool(self.since and self.until and self.since > self.until)

    def filters(self) -> dict[str, object]:
        """The filters that are set."""
        simulated = {"without": False, "with": None, "only": True}[self.simulated]
        every = msgspec.structs.asdict(self) | {"simulated": simulated, "zone": None}
        return {name: value for name, value in every.items() if value is not None}

    def conditions(self, names: Mapping[str, str]) -> dict[str, object]:
        """The arguments of `Archive.filter` for the same matches, with `names` in place of ids."""
        written: dict[str, object] = dict(names)
        if self.since:
            written["since"] = str(datetime.combine(self.since, time.min, ZoneInfo(self.zone)))
        if self.until:
            end = datetime.combine(self.until, _LAST_MOMENT, ZoneInfo(self.zone))
            written["until"] = end.isoformat(" ", "milliseconds")
        if self.group == NO_GROUP:
            written["group"] = [None]
        return {name: written.get(name, value) for name, value in self.filters().items()}


class Resolved(NamedTuple):
    """The group or the person that a query's text stands for."""

    text: str
    id: str
    name: str


@dataclass(frozen=True, eq=False)
class Selection:
    """The matches that meet a query, and what else each filter could be set to."""

    rows: pd.DataFrame
    """Newest first, by `match_id`."""
    choices: dict[str, dict[str, str]]
    """For each filter, the values that still find a match, by their labels."""
    python: str
    tables: list[str]
    """The names of the tables that a download holds."""
    ended: int
    simulated: int
    """`ended` and `simulated` count the whole archive."""
    damaged: int
    """How many further matches cannot be read."""
    missing_games: dict[str, int]
    """How many further matches there are of each game that is not installed."""
    resolved: dict[str, Resolved]
    """For the query's `group` and `person`, if they are found."""
    refusal: Refusal | None
    """Why no match is found, if the query has an unknown group or a name of several people."""


class MatchPage(NamedTuple):
    """A debrief, and the job that makes the review that it awaits."""

    name: str
    page: str
    review: Callable[[], str] | None


class MatchIndex:
    """A set of matches, listed once so that each filter is quick."""

    def __init__(self, found: MatchSet, language: str) -> None:
        self.matches = found.part(found.sources)  # An archive's owner may have edited its frames.
        self.recipe, self.translate = found.recipe, translator(language)
        self.habit_counts = cache(partial(count_habits, self.matches))
        self.seen_from, self._table = cache(self._seen_from), cache(self._numbered_table)
        self._matches, self._seats = _listed(self.matches, self.translate)
        self._damaged = found.skipped + len(found.sources) - len(self._matches)
        self.simulated_ids = set(self._matches.index[self._matches.simulated])
        people, _ = self.matches.people, self.translate
        self.group_names = {key: group.name for key, group in people.groups.items()}
        # Options are keyed by label, and no group's name ends in a space.
        self._group_labels = self.group_names | {NO_GROUP: _("No group") + " "}

    def select(self, query: Query) -> Selection:
        resolved, refusal = self._resolve(query)
        matches, masks = self.seen_from(query.zone), self._masks(query, resolved)

        def meeting_all_but(*names: str) -> pd.Series:
            fields = {field for name in names for field in FIELDS[name]}
            kept = (mask for field, mask in masks.items() if field not in fields)
            return reduce(and_, kept, pd.Series(True, matches.index))

        games = matches.game[meeting_all_but("game")].unique()
        dates = sorted(matches.day[meeting_all_but("since", "until")].unique())
        rooms = matches.loc[meeting_all_but("room"), ["room_label", "room_choice"]]
        labels, present = self._group_labels, set(matches.group[meeting_all_but("group")])
        in_order = sorted(present, key=lambda g: (g == NO_GROUP, alphabetical(labels[g])))
        seats = self._seats[meeting_all_but("player").to_numpy()[self._seats.row]]
        by_day = {formats.day(date.fromisoformat(each), self.translate): each for each in dates}
        choices = {
            "group": {labels[each]: each for each in in_order},
            "game": {game.title: name for name, game in GAMES.items() if name in games},
            "since": by_day,
            "until": by_day,
            "room": _options(rooms),
            "player": _options(seats[["label", "choice"]]),
        }
        names = {field: each.name for field, each in resolved.items()}
        python = self.recipe.filtered(query.conditions(names)).as_python()
        rows = matches.loc[meeting_all_but(), list(LISTED)]
        tables, simulated = list(self.matches.tables), len(self.simulated_ids)
        return Selection(
            rows, choices, python, tables, len(matches), simulated, self._damaged,
            dict(self.matches.missing_games), resolved, refusal,
        )  # fmt: skip

    def summary(self, query: Query, name: str, by: str) -> list[Estimate]:
        offer = offers()[name]
        game, _setting = offer.settings().get(by, (offer.game, None))
        ids = self._ids(query, game)
        if ids.empty:
            return []
        chosen = self._matches.index.get_indexer(ids)
        tables = (self._table(offer.game, table) for table in offer.summary.tables)
        table = offer.summary.compute(*(rows[numbers.isin(chosen)] for rows, numbers in tables), by)
        bots = self._seats[self._seats.choice.str.startswith("player=")].drop_duplicates("name")
        labels = dict(zip(bots.name, bots.label, strict=True))
        return estimates(table[table.n > 0], offer, labels, self.translate)

    def debrief(self, match_id: str, bokeh_url: str | None) -> MatchPage:
        """A match's debrief. It loads BokehJS from `bokeh_url`, or else carries it."""
        from hiddenroles.debrief.page import debrief_page  # Bokeh is slow to import.

        match = archived_match(self.matches, match_id)
        page = debrief_page(match, match.evening, self.translate.language, bokeh_url=bokeh_url)
        path, language = self.matches.source_of(match_id).path, self.translate.language
        review = partial(jobs.review, path, match_id, language) if awaits_review(page) else None
        return MatchPage(f"{match.header.game.name}-{match_id}.html", page, review)

    def matches_of(self, query: Query) -> MatchSet:
        """The matches that meet a query."""
        ids, every = set(self._ids(query)), self.matches
        return every.part(each for each in every.sources if each.header.match_id in ids)

    def _seen_from(self, zone: str) -> pd.DataFrame:
        """The matches, with their starts, days and rooms' labels by that zone's clock."""
        matches = self._matches
        room_labels, choices = formats.rooms(self.matches.sources, zone, self.translate)
        starts = [f"{formats.local(at, zone):%Y-%m-%d %H:%M}" for at in matches.started]
        labels = [room_labels[each] for each in matches.session_id]
        with_groups = zip(map(self.group_names.get, matches.group), labels, strict=True)
        return matches.assign(
            started=pd.Series(starts, matches.index, dtype=str),
            day=lambda rows: rows.started.str[:10],
            room=[" · ".join(filter(None, parts)) for parts in with_groups],
            room_label=labels,
            room_choice=[choices[each] for each in matches.session_id],
        )

    def _numbered_table(self, game: AnyGame | None, name: str) -> tuple[pd.DataFrame, pd.Index]:
        """A table, and the number of each row's match. Numbers compare far quicker than ids."""
        frame = self.matches.frame_of_game(game, name) if game else self.matches.frame(name)
        return frame, pd.Index(self._matches.index.get_indexer(frame.match_id))

    def _ids(self, query: Query, game: AnyGame | None = None) -> pd.Index:
        masks = list(self._masks(query, self._resolve(query)[0]).values())
        if game:
            masks.append(self._matches.game == game.name)
        return self._matches.index[reduce(and_, masks, pd.Series(True, self._matches.index))]

    def _resolve(self, query: Query) -> tuple[dict[str, Resolved], Refusal | None]:
        """The query's group and person, found by id or name as `Archive.filter` finds them."""
        people, matches = self.matches.people, self._matches
        resolved: dict[str, Resolved] = {}
        try:
            if text := query.group:
                key = text if text == NO_GROUP else people.group_named(text).group_id
                resolved["group"] = Resolved(text, key, self._group_labels[key])
                matches = matches[matches.group == key]
            if text := query.person:
                homes, by_group = set(matches.home), bool(query.group)
                if person := people.by_id.get(text) or find_person(text, people, homes, by_group):
                    key = person.person_id
                    resolved["person"] = Resolved(text, key, people.names[key])
        except Refusal as refusal:
            return resolved, refusal
        return resolved, None

    def _masks(self, query: Query, resolved: dict[str, Resolved]) -> dict[str, pd.Series]:
        """Which matches meet each filter that is set."""
        matches, seats = self.seen_from(query.zone), self._seats
        ids = {field: each.id for field, each in resolved.items()}

        def having(seat: pd.Series) -> pd.Series:
            return pd.Series(pd.RangeIndex(len(matches)).isin(seats.row[seat]), matches.index)

        tests = {
            "game": matches.game.eq,
            "since": lambda day: matches.day >= str(day),
            "until": lambda day: matches.day <= str(day),
            "room": lambda room: matches.code == room.upper(),
            "session_id": matches.session_id.eq,
            "group": lambda _text: matches.group == ids.get("group", ""),
            "person": lambda _text: having(seats.choice == f"person={ids.get('person', '')}"),
            "player": lambda name: having(seats.identity == identity(name)),
            "simulated": matches.simulated.eq,
        }
        return {name: tests[name](value) for name, value in query.filters().items()}


def _listed(found: MatchSet, _: Translator) -> tuple[pd.DataFrame, pd.DataFrame]:
    """What the filters and the list of matches need: the matches, newest first, and their seats."""
    matches, seats, people = {}, [], found.people
    for match in excerpts(found.sources):
        header, labels = match.header, []
        for name, player in zip(match.names, header.players, strict=True):
            person = people.seated(header.match_id, player.player_id)
            labels.append(people.names[person.person_id] if person else label_of(name, player, _))
            choice = f"person={person.person_id}" if person else f"player={name}"
            seats.append((header.match_id, name, labels[-1], choice))
        ending = N_("Abandoned") if match.state.abandoned else ENDINGS[match.outcome.ending]
        group = people.group_of(header)
        matches[header.match_id] = (
            header.started_at,
            marked(header.game.title, header.simulated, _),
            len(labels),
            ", ".join(labels[seat] for seat in match.outcome.winners) or _(ending),
            header.game.name,
            header.room,
            header.session_id,
            group.group_id if group else NO_GROUP,
            people.deal(header).home,
            header.simulated,
        )
    by_match = pd.DataFrame([*matches.values()], index=[*matches], columns=_COLUMNS)[::-1]
    by_seat = pd.DataFrame(seats, columns=["match_id", "name", "label", "choice"])
    by_seat["row"] = by_match.index.get_indexer(by_seat.match_id)
    by_seat["identity"] = by_seat.name.map(cache(identity))
    return by_match.astype({"simulated": bool}), by_seat


def _options(labelled: pd.DataFrame) -> dict[str, str]:
    """The second column's values by the first's, in the alphabet's order."""
    options = labelled.drop_duplicates().itertuples(index=False)
    return dict(sorted(options, key=lambda option: alphabetical(option[0])))


class Reading(NamedTuple):
    """One reading of a data folder. The worker keeps the last few, so that it reads each once."""

    folder: Path
    started: float
    language: str


def answer(reading: Reading, question: Callable[..., T], *arguments: object) -> T:
    """Put a question, which takes a `MatchIndex` first, in the worker."""
    return question(_index(reading, last_forgetting(reading.folder)), *arguments)


@lru_cache(maxsize=2)
def _index(reading: Reading, forgotten: bytes) -> MatchIndex:
    """A folder's index. It is read anew after an erasure, so no page can show what went."""
    return MatchIndex(load_matches([reading.folder]), reading.language)

"""How an archive and a match draw themselves in a notebook."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from html import escape

import pandas as pd

from hiddenroles.analysis.match_set import MatchSet
from hiddenroles.club.results import person_ids
from hiddenroles.debrief.review.chances import win_chances
from hiddenroles.debrief.review.slot import awaits_review, with_review
from hiddenroles.engine.refusal import Refusal
from hiddenroles.kit.record import Record
from hiddenroles.progress import progress_bar
from hiddenroles.simulation.arguments import Bots
from hiddenroles.simulation.stepping import SteppedMatch, branch
from hiddenroles.store.reader import reading
from hiddenroles.store.rows import whole_record
from hiddenroles.store.sources import Source, gone, warn_of_skipped

LATEST_SHOWN = 5


@dataclass(frozen=True, repr=False)
class ArchivedMatch(Record):
    _earlier: Sequence[tuple[Source, Mapping[str, str]]]
    """The evening's earlier matches, each with its `persons`."""

    @cached_property
    def evening(self) -> list[Record]:
        """The matches of the same room and evening, up to and including this one."""
        with progress_bar("Reading the evening", len(self._earlier), "matches") as bar:
            records = [(each, _read(each, persons)) for each, persons in bar.over(self._earlier)]
        for source, record in records:
            if not record:
                warn_of_skipped(source.path, [source.header.match_id])
        return [*(record for _source, record in records if record), self]

    def debrief(self, lang: str = "en") -> str:
        """The debrief as one HTML page, which opens offline."""
        from hiddenroles.debrief.page import debrief_page, review_part  # Bokeh is slow to import.

        page = debrief_page(self, self.evening, lang)
        return with_review(page, review_part(self, lang)) if awaits_review(page) else page

    def branch(self, after_round: int, seed: int | None = None) -> SteppedMatch:
        """A match to step through from the position after that round. 0 is the start.

        Its dice are new ones, drawn from `seed`. The record does not change.
        """
        return branch(self, after_round, seed)

    def win_chances(
        self, playouts: int = 200, bots: Bots | None = None, seed: int = 0
    ) -> pd.DataFrame:
        """Each player's `chance` to win after each `round`, of which 0 is the start.

        It is an estimate: the share of `playouts` from the true position that the seat wins, with
        `bots` cycled over the seats, by default the one that plays most like people. The last round
        of a match that was played out is its result.
        """
        chances, names = win_chances(self, playouts, bots, seed), self.match.referee.names
        rows = (
            (number, name, chance)
            for number, by_seat in zip(chances.rounds, chances.by_round, strict=True)
            for name, chance in zip(names, by_seat, strict=True)
        )
        return pd.DataFrame(rows, columns=["round", "player", "chance"])

    def suspicion(self) -> pd.DataFrame:
        """Each player's `chance` of having the hidden role, after the question of each `number`.

        0 is the start. It is an estimate, and the frame is empty where the game can make none.
        """
        game, state = self.header.game, self.match.referee
        if game.suspicion is None:
            raise Refusal(
                "wrong_game", "A match of {game} has no figures of suspicion.", game=game.title
            )
        rows = (
            (number, name, chance)
            for number, by_seat in game.suspicion(state).items()
            for name, chance in zip(state.names, by_seat, strict=True)
        )
        types = {"number": "int64", "player": "str", "chance": "float64"}
        return pd.DataFrame(rows, columns=[*types]).astype(types)

    def __repr__(self) -> str:
        header = self.header
        kind = "Simulated match" if header.simulated else "Match"
        return f"<{kind} {header.match_id}: {header.game.name}, {len(header.players)} players>"

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and its copy of BokehJS apart from the notebook's.
        return (
            '<iframe title="Debrief" style="width:100%;height:80vh;min-height:600px;border:0"'
            f' srcdoc="{escape(self.debrief())}"></iframe>'
        )


def archived_match(matches: MatchSet, match_id: str) -> ArchivedMatch:
    source, people = matches.source_of(match_id), matches.people
    evening_id = people.deal(source.header).evening_id
    evening = [each for each in matches.loaded if people.deal(each.header).evening_id == evening_id]
    record = _read(source, person_ids(people, source.header))
    if not record:
        raise gone(source)
    earlier = [(each, person_ids(people, each.header)) for each in evening[: evening.index(source)]]
    return ArchivedMatch(
        source.header, record.entries, earlier, abandoned=record.abandoned, persons=record.persons
    )


def _read(source: Source, persons: Mapping[str, str]) -> Record | None:
    with reading(source.path) as db:
        record = whole_record(db, source.header.match_id)
    return record and replace(record, persons=persons)


def overview(matches: MatchSet) -> str:
    """An archive as HTML: counts from the headers alone, and the latest matches."""
    headers, people = [source.header for source in matches.sources], matches.people
    if not headers:
        return "<p>This archive holds no ended match.</p>"
    rows = (
        (h.game.name, h.simulated, people.deal(h).evening_id, date.fromtimestamp(h.started_at))
        for h in headers
    )
    listed = pd.DataFrame(rows, columns=["game", "simulated", "evening_id", "day"])
    counts = listed.groupby(["game", "simulated"], as_index=False).agg(
        matches=("day", "size"),
        evenings=("evening_id", "nunique"),
        first=("day", "min"),
        last=("day", "max"),
    )
    last_few = matches.part(matches.sources[-LATEST_SHOWN:])
    latest, seats = last_few.frame("matches"), last_few.frame("seats")
    winners = seats[seats.won.fillna(False)].groupby("match_id").player.agg(", ".join)
    latest["winners"] = [winners.get(match_id, "") for match_id in latest.match_id]
    latest.loc[latest.abandoned, "winners"] = "(abandoned)"
    latest = latest[["match_id", "game", "simulated", "players", "ending", "winners"]]
    # The classes stop Jupyter from typesetting a nickname between dollar signs.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" translate="no">'
        f"<p><b>Ended matches: {len(headers)}</b></p>{counts.to_html(index=False, border=0)}"
        f"<p><b>The latest</b></p>{latest.to_html(index=False, border=0)}"
        f"<p>Tables: {', '.join(f'<code>{name}</code>' for name in matches.tables)}</p></div>"
    )

"""What the analysis worker does. The server imports this too, so pandas loads only in a job."""

from base64 import b64encode
from collections.abc import Mapping
from functools import lru_cache
from io import BytesIO
from math import ceil
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec

from hiddenroles.i18n import translator
from hiddenroles.web.dashboard.analysis import wording
from hiddenroles.web.dashboard.analysis.questions import (
    PAGE_ROWS,
    SUMMARIES,
    Choices,
    Experiment,
    Group,
    Listing,
    Query,
    Visit,
)
from hiddenroles.web.templating import render

if TYPE_CHECKING:
    from hiddenroles.analysis.archive import Archive

File = tuple[str, str]
"""A name, and the content in Base64."""


def choices(visit: Visit, simulated: Any) -> Choices:
    archive, _ = _filtered(visit, Query(simulated=simulated)), translator(visit.language)
    seats = _records(archive.seats[["player", "bot"]].drop_duplicates())
    players = {wording.player(seat["player"], seat["bot"], _): seat["player"] for seat in seats}
    return Choices(
        sorted(set(archive.matches.started_at.dt.date)),
        sorted(set(archive.matches.room)),
        dict(sorted(players.items(), key=lambda item: item[0].casefold())),
    )


def census(visit: Visit) -> tuple[int, int]:
    """How many matches have ended, and how many of them are simulated."""
    return len(_loaded(visit)), len(_loaded(visit).filter(simulated=True))


def listing(visit: Visit, query: Query, page: int) -> Listing:
    archive = _filtered(visit, query)
    pages = max(1, ceil(len(archive) / PAGE_ROWS))
    page = min(max(page, 0), pages - 1)
    matches = _records(archive.matches.iloc[::-1].iloc[page * PAGE_ROWS :].head(PAGE_ROWS))
    seats = _records(archive.seats[archive.seats.match_id.isin([m["match_id"] for m in matches])])
    html = render(
        "analysis/matches.html", visit.language, matches=matches, seats=seats, wording=wording
    )
    return Listing(html, page, pages, len(archive))


def summary(visit: Visit, query: Query, name: str, by: str) -> list[Group]:
    kind, archive = SUMMARIES[name], _filtered(visit, query)
    archive = archive.filter(game=wording.GAME_OF_SETTING.get(by))
    if not len(archive):
        return []
    columns = ["role", by] if name == "wins" and by != "player" else [by]
    table = getattr(archive, kind.method)(columns, include_simulated=True)
    if kind.unit:
        table = table[table.unit == kind.unit]
    bots = set(archive.seats.player[archive.seats.bot.notna()]) if by == "player" else set()
    _ = translator(visit.language)
    return [wording.group(row, bots, _) for row in _records(table[table.n > 0])]


def debrief(visit: Visit, match_id: str) -> File:
    match = _loaded(visit).match(match_id)
    page = match.debrief(visit.language).encode()
    return f"{match.header.game.name}-{match_id}.html", b64encode(page).decode()


def tables(visit: Visit, query: Query, format: str, anonymous: bool) -> File:
    from hiddenroles.analysis.export import export

    stem, packed = "hiddenroles-anonymous" if anonymous else "hiddenroles", BytesIO()
    with TemporaryDirectory() as folder:
        files = export(_filtered(visit, query), folder, format, anonymous)
        if format == "xlsx":
            return f"{stem}.xlsx", b64encode(files[0].read_bytes()).decode()
        with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
            for file in files:
                archive.write(file, file.name)
    return f"{stem}-{format}.zip", b64encode(packed.getvalue()).decode()


def length(trial: Experiment, settings: Mapping[str, Any]) -> dict[str, Any]:
    from hiddenroles.simulation.lab import compare_rules

    table = compare_rules(
        {"": settings}, players=trial.players, bots=sorted(trial.bots), matches=trial.matches
    )
    return _records(table)[0]


def duel(trial: Experiment, settings: Mapping[str, Any], bot: str, rival: str) -> dict[str, Any]:
    from hiddenroles.simulation.lab import tournament

    table = tournament(
        [bot], against=[rival], players=trial.players, settings=settings, matches=trial.matches
    )
    return _records(table)[0]


@lru_cache(maxsize=2)
def _loaded(visit: Visit) -> "Archive":
    from hiddenroles.analysis.archive import load

    return load(visit.folder)


@lru_cache(maxsize=4)
def _filtered(visit: Visit, query: Query) -> "Archive":
    simulated = {"without": False, "with": None, "only": True}[query.simulated]
    conditions: dict[str, Any] = {**msgspec.structs.asdict(query), "simulated": simulated}
    return _loaded(visit).filter(**conditions)


def _records(table: Any) -> list[dict[str, Any]]:
    """Rows of plain values, with None for a missing one."""
    return list(table.astype(object).where(table.notna(), None).to_dict("records"))

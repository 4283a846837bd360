"""The season's table on the stage. A long one turns its pages by itself."""

from collections.abc import Sequence
from datetime import date
from math import ceil, inf
from typing import NamedTuple

from hiddenroles.background.seasons import ShownTable
from hiddenroles.club.ratings import RATED_MATCHES
from hiddenroles.club.tonight import TableRow
from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import Translator
from hiddenroles.rooms.handles import Board
from hiddenroles.rooms.season_start import season_in_words
from hiddenroles.web.templating import render

COLUMN_ROWS = 8
PAGE_ROWS = 2 * COLUMN_ROWS
PAGE_SECONDS = 8
OPENING_SECONDS = 4
"""The first page stays this much longer, while its rows change places."""
FEW_PAGES = 2
"""A table with more pages than this gets an extra first one, for the players in the room."""


class Line(NamedTuple):
    """A row and its cells in the grid, each as a column and a line counted from 0."""

    row: TableRow
    cell: tuple[int, int]
    first_cell: tuple[int, int]
    """Its cell by the ranks at the evening's start. The row slides from there."""


class TablePage(NamedTuple):
    rows: Sequence[TableRow]
    number: int
    """Counted from 1. The page of those in the room is 0."""
    last_number: int


def draw_standings(handle: Board, table: ShownTable | Refusal | None, _: Translator) -> str:
    lobby, shown = handle.lobby, table if isinstance(table, ShownTable) else None
    rows, seconds = (shown.rows, shown.seconds) if shown else ([], 0.0)
    pages, turn = _pages(rows), int(max(0, seconds - OPENING_SECONDS) // PAGE_SECONDS)
    page = pages[turn % len(pages)]
    is_opening = not turn or len(pages) == 1
    most = max(len(each.rows) for each in pages if bool(each.number) == bool(page.number))
    height = max(1, most if most <= COLUMN_ROWS else ceil(most / 2))
    lines = _lines(page.rows, height, is_opening)
    climbers = [row for row in rows if row.player_id and row.score and row.score.climb > 0]
    return render(
        "board/standings.html",
        _.language,
        handle.game,
        showing=handle.showing,
        lobby=lobby,
        group=handle.roster.group,
        players={player.player_id: player for player in lobby.players},
        season=season_in_words(lobby.season, date.today(), _),
        problem=table.text(_) if isinstance(table, Refusal) else "",
        ranking=shown and shown.ranking,
        page=page,
        lines=lines,
        columns=ceil(most / height),
        is_still=all(line.cell == line.first_cell for line in lines),
        height=height,
        climber=max(climbers, key=lambda row: row.score.climb if row.score else 0, default=None),
        rated_matches=RATED_MATCHES,
    )


def _pages(rows: Sequence[TableRow]) -> list[TablePage]:
    """Pages of about one length, so that the last is not left with a single row."""
    count = max(1, ceil(len(rows) / PAGE_ROWS))
    length = 2 * ceil(len(rows) / count / 2)
    pages = [TablePage(rows[n * length : (n + 1) * length], n + 1, count) for n in range(count)]
    here = [row for row in rows if row.player_id]
    return [TablePage(here, 0, count), *pages] if here and count > FEW_PAGES else pages


def _lines(rows: Sequence[TableRow], height: int, slide: bool) -> list[Line]:
    before = [(slide and row.score and row.score.rank_before) or inf for row in rows]
    first_order = sorted(range(len(rows)), key=before.__getitem__)
    return [
        Line(row, divmod(number, height), divmod(first_order.index(number), height))
        for number, row in enumerate(rows)
    ]

"""The season's table on the stage."""

from collections.abc import Sequence
from datetime import date
from math import inf
from typing import NamedTuple

from hiddenroles.club.tonight import Row, Table
from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import Translator
from hiddenroles.rooms.handles import Board
from hiddenroles.rooms.season_start import season_in_words
from hiddenroles.web.templating import render

COLUMN_ROWS = 8


class Line(NamedTuple):
    """A row and its cells in the grid, each as a column and a line counted from 0."""

    row: Row
    cell: tuple[int, int]
    first_cell: tuple[int, int]
    """Where it would have stood as the evening began. It slides from there."""


def draw_standings(handle: Board, table: Table | Refusal | None, _: Translator) -> str:
    lobby, rows = handle.lobby, table.rows if isinstance(table, Table) else ()
    height = len(rows) if len(rows) <= COLUMN_ROWS else (len(rows) + 1) // 2
    lines = _lines(rows, height)
    climbers = [row for row in rows if row.player_id and row.place and row.place.climb > 0]
    return render(
        "board/standings.html",
        _.language,
        handle.game,
        showing=handle.showing,
        lobby=lobby,
        players={player.player_id: player for player in lobby.players},
        season=season_in_words(lobby.season, date.today(), _),
        problem=table.text(_) if isinstance(table, Refusal) else "",
        table=table if isinstance(table, Table) else None,
        lines=lines,
        is_still=all(line.cell == line.first_cell for line in lines),
        height=height,
        climber=max(climbers, key=lambda row: row.place.climb if row.place else 0, default=None),
    )


def _lines(rows: Sequence[Row], height: int) -> list[Line]:
    before = [row.place.before.rank if row.place and row.place.before else inf for row in rows]
    first_order = sorted(range(len(rows)), key=before.__getitem__)
    return [
        Line(row, divmod(number, height), divmod(first_order.index(number), height))
        for number, row in enumerate(rows)
    ]

"""The card of each group on the host's first page. It has counts, and no member's name."""

from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from hiddenroles.store.club import Group, Person, select
from hiddenroles.store.damage import DAMAGE, from_json
from hiddenroles.store.reader import reading
from hiddenroles.store.rows import check_time


class GroupCard(NamedTuple):
    group: Group
    members: int
    last_played: date | None
    game: str | None
    """The game that its next room opens with, or None until it has had a room."""


class _KeptGame(Struct):
    game: str


def read_cards(folder: Path) -> list[GroupCard]:
    """A card for each group, oldest first. It reads no match's events, so it is quick."""
    with reading(folder) as db:
        members = dict(db.execute("SELECT home, COUNT(*) FROM people WHERE NOT erased GROUP BY 1"))
        latest = "SELECT home, MAX(started_at) FROM deals JOIN matches USING (match_id) GROUP BY 1"
        days, games = {}, {}
        for home, started_at in db.execute(latest):
            with suppress(OSError, *DAMAGE):
                days[home] = date.fromtimestamp(check_time(started_at))
        for group_id, setup in db.execute("SELECT group_id, CAST(setup AS BLOB) FROM setups"):
            with suppress(*DAMAGE):
                games[group_id] = from_json(setup, _KeptGame).game
        return [
            GroupCard(group, members.get(key := group.group_id, 0), days.get(key), games.get(key))
            for group in select(db, Group)
        ]


def member_names(folder: Path, group_id: str) -> list[str]:
    with reading(folder) as db:
        return [each.name for each in select(db, Person, "home = ? AND NOT erased", group_id)]

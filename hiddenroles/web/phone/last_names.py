"""Who has played on a phone, kept in its cookies to suggest them again."""

from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import quote, unquote

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import MAX_PLAYERS
from hiddenroles.engine.text import MAX_LENGTH, identity, short_text
from hiddenroles.rooms.handles import Board
from hiddenroles.rooms.seat import Seat
from hiddenroles.store.club import Person
from hiddenroles.web.server.base import Guarded

NAMES_COOKIE = "names"
MEMBERS_COOKIE = "members"
NAMES_DAYS = 400  # The longest that browsers allow. A club takes the summer off.
MOST_MEMBERS = 40  # A school's tablet serves many classes.
MOST_OFFERED_MEMBERS = 4
MAX_ID_LENGTH = 32
PHONE_PATHS = "/j/", "/ask/", "/p/"
"""Where a phone's cookies go. Panel would repeat a site-wide one in a projected page's source."""


class LastNames:
    """The seats that this phone has had, by `player_id`, its owner's first.

    Of a room with no group it keeps the nickname, for other such rooms. Of a group's room it keeps
    only the member's id, which means nothing in another group, and shows today's name in theirs.
    """

    def __init__(self, route: Guarded, board: Board) -> None:
        self._route, self._board = route, board
        self._in_group = board.roster.group is not None
        self._cookie = MEMBERS_COOKIE if self._in_group else NAMES_COOKIE
        self._kept = self._read(self._cookie)

    def offers(self) -> tuple[str, list[str]]:
        """The owner's name, and those of whoever has shared the phone, unless they are seated."""
        if self._in_group:
            # An evening with no group may have been put into this one since.
            seats = self._kept | dict.fromkeys(self._read(NAMES_COOKIE), "")
            members = self._board.members_behind(seats)[:MOST_OFFERED_MEMBERS]
            return "", [member.name for member in members]
        taken = {identity(player.name) for player in self._board.lobby.players}
        owner, *others = ["" if identity(n) in taken else n for n in self._kept.values()] or [""]
        return owner, [name for name in others if name]

    def has_been(self, person: Person) -> bool:
        """Whether this is the phone's own leaver, in a room with no group."""
        return not self._in_group and person in map(self._board.roster.person, self._kept)

    def keep(self, seats: Sequence[Seat], without: str = "", drops_owner: bool = False) -> None:
        """Put the phone's present players first, and forget the player `without`.

        With `drops_owner`, a nickname that was typed over the offered one replaces that for good.
        """
        kept, earlier = self._entries(seats), list(self._kept.items())
        present = set(map(identity, kept.values()))
        if drops_owner and not self._in_group:
            is_known = any(identity(name) in present for name in self._kept.values())
            earlier = earlier if is_known else earlier[1:]
        for player_id, value in earlier:
            if player_id != without and identity(value) not in present:
                kept.setdefault(player_id, value)
        self._store(kept)

    def update(self, seats: Sequence[Seat]) -> None:
        """Follow any renames, and keep the order."""
        self._store(self._kept | self._entries(seats))

    def _entries(self, seats: Sequence[Seat]) -> dict[str, str]:
        if not self._in_group:
            return {seat.player_id: seat.player.name for seat in seats}
        people = {seat.player_id: seat.roster.person(seat.player_id) for seat in seats}
        return {player_id: person.person_id for player_id, person in people.items() if person}

    def _read(self, cookie: str) -> dict[str, str]:
        kept, limit = {}, MAX_LENGTH if cookie == NAMES_COOKIE else MAX_ID_LENGTH
        for entry in (self._route.get_cookie(cookie) or "").split("|")[:MOST_MEMBERS]:
            player_id, _, value = entry.partition(":")
            with suppress(Refusal):
                kept[unquote(player_id)[:MAX_ID_LENGTH]] = short_text(unquote(value), limit)
        return kept

    def _store(self, kept: dict[str, str]) -> None:
        entries = [f"{quote(key, safe='')}:{quote(value, safe='')}" for key, value in kept.items()]
        value = "|".join(entries[: MOST_MEMBERS if self._in_group else MAX_PLAYERS])
        if value != (self._route.get_cookie(self._cookie) or ""):
            for path in PHONE_PATHS:
                self._route.remember(self._cookie, value, path, NAMES_DAYS)

"""What a phone keeps in its cookies: its seats in a room, and who has played on it."""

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
SEATS_COOKIE = "seats_{code}"
HOLDER_COOKIE = "holder_{code}"
BORROWED_COOKIE = "borrowed_{code}"


class LastNames:
    """Who has played on this phone, by `player_id`, its owner first. The join page offers them.

    In a room with no group it keeps the nickname, for other such rooms. In a group's room it keeps
    only the member's id: that means nothing in another group, and follows a rename in this one.
    """

    def __init__(self, route: Guarded, board: Board) -> None:
        self._route, self._board = route, board
        self._in_group = board.roster.group is not None
        self._cookie = MEMBERS_COOKIE if self._in_group else NAMES_COOKIE
        self._kept = self._read(self._cookie)

    def offers(self) -> tuple[str, list[str]]:
        """The owner's name and the other users' names, without those who are seated already."""
        if self._in_group:
            # An evening with no group may have been put into this one since.
            seats = self._kept | dict.fromkeys(self._read(NAMES_COOKIE), "")
            members = self._board.members_behind(seats)[:MOST_OFFERED_MEMBERS]
            return "", [member.name for member in members]
        taken = {identity(player.name) for player in self._board.lobby.players}
        owner, *others = ["" if identity(n) in taken else n for n in self._kept.values()] or [""]
        return owner, [name for name in others if name]

    def has_been(self, person: Person) -> bool:
        """Whether this person had a seat on this phone. It is never so in a group's room."""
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


class Device:
    """A phone's seats in one room, by their tokens. A phone with several is passed around."""

    def __init__(self, route: Guarded, code: str) -> None:
        self._route, self._code = route, code
        kept = route.get_cookie(SEATS_COOKIE.format(code=code)) or ""
        tokens = kept.split(".")[: 2 * MAX_PLAYERS]  # Some may be of seats that have been left.
        found = ((token, route.site.rooms.seat(token)) for token in tokens)
        self.seats = {token: seat for token, seat in found if seat and seat.lobby.code == code}
        self._holder = route.get_cookie(HOLDER_COOKIE.format(code=code)) or ""

    def token_of(self, player_id: str) -> str | None:
        return next((t for t, seat in self.seats.items() if seat.player_id == player_id), None)

    def sharing_with(self, token: str) -> Sequence[Seat]:
        """The phone's other seats, in the order in which it is passed on from this one."""
        if token not in self.seats:
            return []
        tokens = list(self.seats)
        at = tokens.index(token)
        return [self.seats[other] for other in tokens[at + 1 :] + tokens[:at]]

    def keep(self, *new_tokens: str, instead_of: str = "", drops_owner: bool = False) -> None:
        """Add seats, and forget the one of the player `instead_of`."""
        tokens = [t for t, seat in self.seats.items() if seat.player_id != instead_of]
        kept = dict.fromkeys([*tokens, *new_tokens])
        self.seats = {t: seat for t in kept if (seat := self._route.site.rooms.seat(t))}
        seats = list(self.seats.values())
        LastNames(self._route, seats[0]).keep(seats, instead_of, drops_owner)
        for path in PHONE_PATHS:
            self._route.remember(SEATS_COOKIE.format(code=self._code), ".".join(kept), path)

    def borrow(self, token: str) -> None:
        """Keep the seat of a link that was only opened here, and so may be a friend's."""
        self.keep(token)
        name, player_id = BORROWED_COOKIE.format(code=self._code), self.seats[token].player_id
        for path in "/j/", "/ask/":
            self._route.remember(name, player_id, path)

    @property
    def leaver(self) -> Seat | None:
        """The seat that leaves as a new one is taken. After “I am not…”, a borrowed one stays."""
        route = self._route
        player_id = route.query("leaving") or route.query("instead")
        is_borrowed = player_id == route.get_cookie(BORROWED_COOKIE.format(code=self._code))
        if is_borrowed and not route.query("leaving"):
            return None
        return self.seats.get(self.token_of(player_id) or "")

    def sit_out_elsewhere(self) -> None:
        """Let the phone's seats in other rooms sit out, so that those do not wait for it."""
        prefix = SEATS_COOKIE.format(code="")
        held = {n.removeprefix(prefix) for n in self._route.cookie_values if n.startswith(prefix)}
        others = {board.lobby.code for board in self._route.site.rooms.boards()} - {self._code}
        for code in held & others:
            for seat in Device(self._route, code).seats.values():
                with suppress(Refusal):  # The other room's trouble must not cost the seat here.
                    if not seat.player.away:
                        seat.submit({"type": "sit_out"})

    def note_names(self) -> None:
        if seats := list(self.seats.values()):
            LastNames(self._route, seats[0]).update(seats)

    def must_ask_for(self, token: str) -> bool:
        """Whether this seat's page must first ask who holds the phone, as someone else may.

        On a shared phone, “I am…” counts until the match next calls everyone to their phones.
        """
        if token not in self.seats:
            return False
        seat, (holder, _, since) = self.seats[token], self._holder.partition(":")
        if not any(other.valid for other in self.sharing_with(token)):
            return holder not in ("", seat.player_id)
        return holder != seat.player_id or (seat.running and since != seat.called_in)

    def holder_mark(self, token: str) -> str | None:
        """A mark of who holds the phone. Its other tabs close if their own mark differs."""
        if token not in self.seats:
            return None
        return f"{self.seats[token].player_id}:{len(self.seats)}"

    def hand_to(self, seat: Seat | None) -> None:
        """Note who holds the phone. After None, every seat's page asks who it is."""
        holder = f"{seat.player_id}:{seat.called_in}" if seat else "nobody"
        self._route.remember(HOLDER_COOKIE.format(code=self._code), holder, "/p/")

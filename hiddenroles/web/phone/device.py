"""The seats that one phone holds in a room, kept in its cookies."""

from collections.abc import Sequence
from contextlib import suppress

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import MAX_PLAYERS
from hiddenroles.rooms.seat import Seat
from hiddenroles.web.phone.last_names import PHONE_PATHS, LastNames
from hiddenroles.web.server.base import Guarded

SEATS_COOKIE = "seats_{code}"
HOLDER_COOKIE = "holder_{code}"
BORROWED_COOKIE = "borrowed_{code}"


class Device:
    """A phone's own seats, by their tokens. With several it is shared, and passed around."""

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
        """The seat to leave for the next one. “I am not…” only forgets a borrowed seat."""
        route = self._route
        player_id = route.query("leaving") or route.query("instead")
        is_borrowed = player_id == route.get_cookie(BORROWED_COOKIE.format(code=self._code))
        if is_borrowed and not route.query("leaving"):
            return None
        return self.seats.get(self.token_of(player_id) or "")

    def sit_out_elsewhere(self) -> None:
        """The phone is in this room now, so no other room should wait for any of its seats."""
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
        """Whether the phone may be in other hands than this seat's, even if those have left since.

        On a shared phone, “I am…” counts until the match next calls everyone to their phones.
        """
        if token not in self.seats:
            return False
        seat, (holder, _, since) = self.seats[token], self._holder.partition(":")
        if not any(other.valid for other in self.sharing_with(token)):
            return holder not in ("", seat.player_id)
        return holder != seat.player_id or (seat.running and since != seat.called_in)

    def holder_mark(self, token: str) -> str | None:
        """What a seat's page tells the phone's other tabs, which close if theirs is another."""
        if token not in self.seats:
            return None
        return f"{self.seats[token].player_id}:{len(self.seats)}"

    def hand_to(self, seat: Seat | None) -> None:
        """With None the phone is between two hands, and every seat asks who has it."""
        holder = f"{seat.player_id}:{seat.called_in}" if seat else "nobody"
        self._route.remember(HOLDER_COOKIE.format(code=self._code), holder, "/p/")

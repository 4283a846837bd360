"""The seats that one phone holds in a room, kept in its cookies."""

from collections.abc import Sequence

from hiddenroles.rooms.seat import Seat
from hiddenroles.web.base import Guarded
from hiddenroles.web.phone.last_names import LastNames

SEATS_COOKIE = "seats_{code}"
HOLDER_COOKIE = "holder_{code}"
ONE_SEAT_COOKIE = "seat"
"""What the first release kept. A phone that joined before an upgrade still has it."""


class Device:
    """A phone's own seats, by their tokens. With several it is shared, and passed around."""

    def __init__(self, route: Guarded, code: str) -> None:
        self._route, self._code = route, code
        self.names = LastNames(route)
        kept = route.get_cookie(SEATS_COOKIE.format(code=code)) or route.get_cookie(ONE_SEAT_COOKIE)
        found = ((token, route.site.rooms.seat(token)) for token in (kept or "").split(".")[:24])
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

    def keep(self, *new_tokens: str, instead_of: str | None = None) -> None:
        """Add seats, and forget the one of the player `instead_of`."""
        tokens = [t for t, seat in self.seats.items() if seat.player_id != instead_of]
        kept = dict.fromkeys([*tokens, *new_tokens])
        self.seats = {t: seat for t in kept if (seat := self._route.site.rooms.seat(t))}
        self.names.keep((seat.player for seat in self.seats.values()), without=[instead_of])
        # Not for the whole site: Panel would repeat it in the source of a projected page.
        for path in f"/j/{self._code}", f"/ask/{self._code}", "/p/":
            self._route.remember(SEATS_COOKIE.format(code=self._code), ".".join(kept), path)

    def note_names(self) -> None:
        self.names.update(seat.player for seat in self.seats.values())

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

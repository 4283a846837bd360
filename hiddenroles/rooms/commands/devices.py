"""A device's request for a seat, the console or the host's menu, and the host's answer.

The device shows a number, and the host approves it. The projector only ever shows that number,
which grants nothing.
"""

from msgspec.structs import replace

from hiddenroles.engine import messages as m
from hiddenroles.engine.messages import EVERYONE, Command
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import MAX_PLAYERS
from hiddenroles.rooms.access import Request
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.lobby import Player
from hiddenroles.rooms.state import Change, RoomState

MAX_PENDING = MAX_PLAYERS + 4
"""How many requests may wait: enough for a full room and its game master."""
LIFETIME_SECONDS = 300


def ask(
    room: RoomState,
    now: Now,
    player_id: str | None,
    token_digest: str,
    withdrawn: tuple[str, ...] = (),
    to_host: bool = False,
) -> Change:
    """Ask for a player's seat, or with None for the console, in place of `withdrawn` requests."""
    if player_id is not None and room.lobby.player(player_id).bot:
        raise Refusal("not_allowed", "A bot's seat cannot be taken over.")
    waiting = [each for each in room.pending_requests(now) if each.token_digest not in withdrawn]
    if len(waiting) >= MAX_PENDING:
        raise Refusal("too_many", "Too many devices are waiting. Ask the host to answer them.")
    taken = {request.number for request in waiting}
    number = now.rng.choice([n for n in range(100, 1000) if n not in taken])
    expires = now.monotonic + LIFETIME_SECONDS
    return Change(requests=(*waiting, Request(number, player_id, token_digest, expires, to_host)))


class AskToHost(Command, frozen=True):
    """A player's phone asks for the host's menu, or takes that back."""

    asking: bool = True

    def decide(self, room: RoomState, now: Now, player: Player) -> Change:
        own = next(key for key, owner in room.secrets.seats.items() if owner == player.player_id)
        others = tuple(each for each in room.requests if each.token_digest != own)
        if not self.asking:
            return Change(requests=others)
        if others != room.requests or player.hosts:
            return Change()  # A second tap keeps the number.
        return ask(room, now, player.player_id, own, to_host=True)


class RevokeHostsPhone(Command, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        return Change(lobby=room.lobby.with_everyone(hosts=False))


class AnswerRequest(Command, frozen=True):
    number: int
    approve: bool

    def decide(self, room: RoomState, now: Now) -> Change:
        request = _numbered(room.pending_requests(now), self.number)
        if not self.approve:
            change = Change()
        elif request.player_id is None:
            change = set_console(room, now, request.token_digest)
        elif request.to_host:
            if request.token_digest not in room.secrets.seats:  # The seat has moved since.
                raise _expired()
            lobby = room.lobby.with_everyone(hosts=False)
            change = Change(lobby=lobby.with_player(request.player_id, hosts=True))
        else:
            change = _move_seats(room, {request.player_id: request.token_digest})
        others = tuple(other for other in room.requests if other is not request)
        return replace(change, requests=others)


class AnswerRequests(Command, frozen=True):
    """One answer for several devices, each the only one that asks for its seat."""

    numbers: tuple[int, ...]
    approve: bool

    def decide(self, room: RoomState, now: Now) -> Change:
        waiting = room.pending_requests(now)
        chosen = [_numbered(waiting, number) for number in self.numbers]
        others = tuple(other for other in waiting if other not in chosen)
        if not self.approve or not chosen:
            return Change(requests=others)
        if not all(request.is_sole_claim(waiting) for request in chosen):
            raise Refusal(
                "not_allowed", "Two devices ask for the same seat. Approve that one by its number."
            )
        tokens = {str(request.player_id): request.token_digest for request in chosen}
        return replace(_move_seats(room, tokens), requests=others)


def _numbered(waiting: tuple[Request, ...], number: int) -> Request:
    for request in waiting:
        if request.number == number:
            return request
    raise _expired()


def _expired() -> Refusal:
    return Refusal("unknown_request", "That request has expired. Ask again on the device.")


def _move_seats(room: RoomState, token_digests: dict[str, str]) -> Change:
    lobby, secrets = room.lobby, room.secrets
    for player_id, token_digest in token_digests.items():
        lobby = lobby.with_player(
            player_id, has_phone=True, moved=True, phone_address=None, hosts=False
        )
        secrets = secrets.with_seat(player_id, token_digest)
    seats = [seat for seat in map(room.seat_in_play, token_digests) if seat is not None]
    return Change([(EVERYONE, m.SeatMoved(seat)) for seat in seats], lobby=lobby, secrets=secrets)


class CloseConsole(Command, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        return set_console(room, now, None)


def set_console(room: RoomState, now: Now, token_digest: str | None) -> Change:
    grant = m.ConsoleOpened() if token_digest else m.ConsoleClosed()
    return Change(
        [(EVERYONE, grant)] if room.running and room.game.has_console else [],
        lobby=replace(room.lobby, has_console=token_digest is not None),
        secrets=replace(room.secrets, console=token_digest),
    )

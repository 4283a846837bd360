"""A device's request for a seat, the console or the host's menu.

The device shows a number, and the host approves it. The projector only ever shows that number,
which grants nothing.
"""

from collections.abc import Iterable
from typing import NamedTuple

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import MAX_PLAYERS
from hiddenroles.rooms.clock import Now

MAX_PENDING = MAX_PLAYERS + 4
"""How many requests may wait: enough for a full room and its game master."""
LIFETIME_SECONDS = 300


class Request(NamedTuple):
    number: int
    player_id: str | None
    """Whose seat is asked for. None asks for the console."""
    token_digest: str
    """The digest of the asking device's token, which works once the host approves."""
    expires: float
    to_host: bool = False
    """Whether it is a seated phone that asks for the host's menu."""


def pending(requests: Iterable[Request], now: Now) -> tuple[Request, ...]:
    return tuple(request for request in requests if request.expires > now.monotonic)


def with_request(
    requests: Iterable[Request],
    player_id: str | None,
    token_digest: str,
    now: Now,
    to_host: bool = False,
) -> tuple[Request, ...]:
    waiting = pending(requests, now)
    if len(waiting) >= MAX_PENDING:
        raise Refusal("too_many", "Too many devices are waiting. Ask the host to answer them.")
    taken = {request.number for request in waiting}
    number = now.rng.choice([n for n in range(100, 1000) if n not in taken])
    expires = now.monotonic + LIFETIME_SECONDS
    return *waiting, Request(number, player_id, token_digest, expires, to_host)


def is_sole_claim(request: Request, waiting: Iterable[Request]) -> bool:
    """Whether it asks for a seat that no other device asks for."""
    claims = sum(other.player_id == request.player_id for other in waiting if not other.to_host)
    return request.player_id is not None and not request.to_host and claims == 1


def numbered(requests: Iterable[Request], number: int, now: Now) -> Request:
    for request in pending(requests, now):
        if request.number == number:
            return request
    raise expired()


def expired() -> Refusal:
    return Refusal("unknown_request", "That request has expired. Ask again on the device.")

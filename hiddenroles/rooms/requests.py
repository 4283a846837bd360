"""A new device asks for a seat or the console, shows a number, and the host approves it.

The projector only ever shows the number, which grants nothing.
"""

from dataclasses import dataclass
from random import SystemRandom
from time import monotonic

from hiddenroles.engine.refusal import Refusal

MAX_PENDING = 12
LIFETIME_SECONDS = 300


@dataclass(frozen=True)
class Request:
    number: int
    player_id: str | None
    """Whose seat is asked for. None asks for the console."""
    expires: float


class Requests:
    def __init__(self) -> None:
        self._by_digest: dict[str, Request] = {}

    def pending(self) -> dict[str, Request]:
        """By the digest of the token that the asking device holds."""
        now = monotonic()
        self._by_digest = {key: r for key, r in self._by_digest.items() if r.expires > now}
        return self._by_digest

    def add(self, token_digest: str, player_id: str | None) -> None:
        taken = {request.number for request in self.pending().values()}
        if len(taken) >= MAX_PENDING:
            raise Refusal("too_many", "Too many devices are waiting. Ask the host to answer them.")
        number = SystemRandom().choice([n for n in range(100, 1000) if n not in taken])
        self._by_digest[token_digest] = Request(number, player_id, monotonic() + LIFETIME_SECONDS)

    def numbered(self, number: int) -> tuple[str, Request]:
        for key, request in self.pending().items():
            if request.number == number:
                return key, request
        raise Refusal("unknown_request", "That request has expired. Ask again on the device.")

    def remove(self, token_digest: str) -> None:
        self._by_digest.pop(token_digest, None)

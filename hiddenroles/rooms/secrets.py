"""What a room keeps from every page. Tokens are stored as digests, so a copied folder has none."""

from hashlib import sha256
from secrets import token_urlsafe
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

LinkEnd = Literal["left", "removed", "moved", "erased"]
MOST_ENDED_LINKS = 50


def new_token() -> str:
    return token_urlsafe(18)  # 144 bits


def digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


class Secrets(Struct, frozen=True):
    seats: dict[str, str] = {}
    """The player that each token's digest stands for."""
    console: str | None = None
    used_words: tuple[str, ...] = ()
    ended_links: dict[str, LinkEnd] = {}
    """Why each of the latest links stopped working, by its token's digest."""

    def with_seat(self, player_id: str, token_digest: str) -> "Secrets":
        """A seat has one token at most, so any old link stops working."""
        moved = self.without_seat(player_id, "moved")
        return replace(moved, seats=moved.seats | {token_digest: player_id})

    def without_seat(self, player_id: str, why: LinkEnd) -> "Secrets":
        ended = {key: why for key, owner in self.seats.items() if owner == player_id}
        return replace(
            self,
            seats={key: owner for key, owner in self.seats.items() if key not in ended},
            ended_links=dict([*self.ended_links.items(), *ended.items()][-MOST_ENDED_LINKS:]),
        )

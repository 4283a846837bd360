"""What a room keeps from every page. Tokens are stored as digests, so a copied folder has none."""

from hashlib import sha256
from secrets import token_urlsafe

from msgspec import Struct
from msgspec.structs import replace


def new_token() -> str:
    return token_urlsafe(18)  # 144 bits


def digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


class Secrets(Struct, frozen=True):
    seats: dict[str, str] = {}
    """The player that each token's digest stands for."""
    console: str | None = None
    used_words: tuple[str, ...] = ()

    def with_seat(self, player_id: str, token_digest: str | None) -> "Secrets":
        """A seat has one token at most, so the old link stops working."""
        seats = {key: owner for key, owner in self.seats.items() if owner != player_id}
        return replace(self, seats=seats | {token_digest: player_id} if token_digest else seats)

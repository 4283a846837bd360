"""Who may open what: the players' tokens, the requests for one, and the host's keys."""

import hmac
import os
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from secrets import token_urlsafe
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from hiddenroles.store.folder import HOST_KEY

LinkEnd = Literal["left", "removed", "moved", "erased"]
MOST_ENDED_LINKS = 50


def new_token() -> str:
    return token_urlsafe(18)  # 144 bits


def digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


class Secrets(Struct, frozen=True):
    """What no page gets. Tokens are stored as digests, so a copied folder has none."""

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


class Request(NamedTuple):
    """A device's request for a seat, the console or the host's menu."""

    number: int
    player_id: str | None
    """Whose seat is asked for. None asks for the console."""
    token_digest: str
    """The digest of the asking device's token, which works once the host approves."""
    expires: float
    to_host: bool = False
    """Whether it is a seated phone that asks for the host's menu."""

    def is_sole_claim(self, waiting: Iterable["Request"]) -> bool:
        """Whether it asks for a seat that no other device asks for."""
        claims = sum(other.player_id == self.player_id for other in waiting if not other.to_host)
        return self.player_id is not None and not self.to_host and claims == 1


class Keys:
    """The host key, and the lesser keys that follow from it."""

    def __init__(self, folder: Path) -> None:
        self._given = os.environ.get("HIDDENROLES_HOST_KEY")
        self.host = self._given or _kept_key(folder, new_token())

    def keep_in(self, folder: Path) -> None:
        """Take the key along to another data folder, unless that has one."""
        if not self._given:
            _kept_key(folder, self.host)

    def room(self, session_id: str) -> str:
        """The key that controls one room, and nothing else."""
        return self._derive(f"room {session_id}")

    def cookie(self, key: str) -> str:
        """What a browser keeps in place of a key, so that no page ever holds the key itself."""
        return self._derive(f"cookie {key}")

    def _derive(self, purpose: str) -> str:
        return hmac.new(self.host.encode(), purpose.encode(), "sha256").hexdigest()[:40]


def same(given: str | None, expected: str) -> bool:
    return hmac.compare_digest((given or "").encode(errors="replace"), expected.encode())


def known_key(folder: Path) -> str:
    """The key that a server started here would have, or "" if it would make a new one."""
    return os.environ.get("HIDDENROLES_HOST_KEY") or _read_key(folder / HOST_KEY)


def _read_key(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace").strip() if path.exists() else ""


def _kept_key(folder: Path, fresh: str) -> str:
    path = folder / HOST_KEY
    if key := _read_key(path):
        return key
    path.touch(mode=0o600)
    path.write_text(fresh, "utf-8")
    return fresh

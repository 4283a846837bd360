"""The host key, and the lesser keys that follow from it."""

import hmac
import os
from pathlib import Path

from hiddenroles.rooms.secrets import new_token
from hiddenroles.store.folder import HOST_KEY


class Keys:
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

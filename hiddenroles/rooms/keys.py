"""The host key, and the lesser keys that follow from it."""

import hmac
import os
from pathlib import Path

from hiddenroles.rooms.secrets import new_token


class Keys:
    def __init__(self, folder: Path) -> None:
        self.host = os.environ.get("HIDDENROLES_HOST_KEY") or _kept_key(folder / "host.key")

    def room(self, session_id: str) -> str:
        """Controls one room, and nothing else."""
        return self._derive(f"room {session_id}")

    def cookie(self, key: str) -> str:
        """What a browser keeps in place of a key, so that no page ever holds the key itself."""
        return self._derive(f"cookie {key}")

    def _derive(self, purpose: str) -> str:
        return hmac.new(self.host.encode(), purpose.encode(), "sha256").hexdigest()[:40]


def same(given: str | None, expected: str) -> bool:
    return hmac.compare_digest((given or "").encode(errors="replace"), expected.encode())


def _kept_key(path: Path) -> str:
    if not path.exists() or not path.read_text().strip():
        path.touch(mode=0o600)
        path.write_text(new_token())
    return path.read_text().strip()

"""How a second start, or `hiddenroles forget`, finds the server that runs on its data folder.

The server leaves a note there, with its address and a secret of this run. A crash leaves the note
behind, and any program can then take the port. So whoever answers must prove to know the secret.
"""

import hmac
import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from hiddenroles.rooms.access import known_key, new_token, same
from hiddenroles.store.folder import NOTE
from hiddenroles.web.server.base import Route
from hiddenroles.web.server.site import Site

PROOF_PATH = "/proof"
ANSWER_SECONDS = 3

log = logging.getLogger(__name__)


class ServerNote(msgspec.Struct):
    origin: str
    secret: str
    signed_key: str
    """The host key's signature. A key from the environment must never be written to the disk."""

    def host_key(self, folder: Path) -> str | None:
        """The server's host key, if this process has the same one."""
        key = known_key(folder)
        return key if key and same(self.signed_key, _sign(self.secret, f"key {key}")) else None

    def connection(self, seconds: float) -> closing[HTTPConnection]:
        # Not urllib, which would follow a redirect and the system's proxy.
        return closing(HTTPConnection(urlsplit(self.origin).netloc, timeout=seconds))


def owners_key(secret: str) -> str:
    """A key which proves that the asker can read the data folder, whatever the host key is."""
    return _sign(secret, "owner")


class Proof(Route):
    """Signs the asker's challenge with the note's secret."""

    def get(self) -> None:
        self.set_header("Proof", _sign(self.site.secret, f"challenge {self.query('challenge')}"))
        self.set_status(204)


@contextmanager
def leave_note(site: Site, origin: str) -> Iterator[None]:
    path, secret = site.rooms.folder / NOTE, site.secret
    signed_key = _sign(secret, f"key {site.rooms.keys.host}")
    note = msgspec.json.encode(ServerNote(origin, secret, signed_key))
    try:
        path.touch(mode=0o600)
        path.write_bytes(note)
    except OSError as error:
        log.warning("A second start will not find this server: %s", error)
    try:
        yield
    finally:
        with suppress(OSError):
            if path.read_bytes() == note:  # A lost folder can have another server by now.
                path.unlink()


def running_server(folder: Path) -> ServerNote | None:
    """The folder's note, if the server that wrote it still answers."""
    challenge = new_token()
    try:
        note = msgspec.json.decode((folder / NOTE).read_bytes(), type=ServerNote)
        with note.connection(ANSWER_SECONDS) as link:
            link.request("GET", f"{PROOF_PATH}?challenge={challenge}")
            proof = link.getresponse().getheader("Proof")
    except (OSError, ValueError, HTTPException, msgspec.DecodeError):
        return None
    return note if same(proof, _sign(note.secret, f"challenge {challenge}")) else None


def _sign(secret: str, text: str) -> str:
    return hmac.new(secret.encode(), text.encode(errors="replace"), "sha256").hexdigest()

"""The child process of `serve`. It reads its options from standard input, and ends at its end."""

import json
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import msgspec

from hiddenroles.engine.refusal import Refusal
from hiddenroles.notebook.client import Failed, Listening, ServeOptions
from hiddenroles.web.server.addresses import Addresses
from hiddenroles.web.server.main import serve_until_stopped
from hiddenroles.web.server.site import Site


def main() -> None:
    options = msgspec.json.decode(sys.stdin.readline(), type=ServeOptions)
    from_parent = _take_input_aside()

    def report(site: Site, stop: Callable[[], object]) -> None:
        def follow_parent() -> None:
            os.read(from_parent, 1)  # A kernel that is killed closes the pipe too.
            stop()

        threading.Thread(target=follow_parent, daemon=True).start()
        notices = list(map(str, site.rooms.notices))
        _tell(Listening(site.addresses.local_origin, site.rooms.keys.host, notices))

    try:
        addresses = Addresses(options.public_url, options.address, options.port)
        serve_until_stopped(addresses, Path(options.data_dir), options.lang, report)
    except Refusal as refusal:
        _tell(Failed(refusal.code, str(refusal)))


def _take_input_aside() -> int:
    """Move the standard input to a descriptor that no worker inherits.

    On Windows, a Python hangs at its start if its standard input is a pipe that another process
    is reading (CPython's bug 78961).
    """
    aside = os.dup(sys.stdin.fileno())
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    return aside


def _tell(message: Listening | Failed) -> None:
    print(json.dumps(msgspec.to_builtins(message)), flush=True)

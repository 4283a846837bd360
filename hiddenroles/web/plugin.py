"""The phone routes for `panel serve dashboards/host.py --plugins hiddenroles.web.plugin`."""

import atexit
import os
import signal
import sys
from argparse import ArgumentParser
from urllib.parse import urlencode

from hiddenroles.engine.refusal import Refusal
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.store.folder import data_folder
from hiddenroles.web.addresses import Addresses
from hiddenroles.web.routes import patterns
from hiddenroles.web.site import Site
from hiddenroles.web.try_out import draw_every_page


def _address() -> str | None:
    """Panel's own `--address`, so that the QR code names none that it does not listen on."""
    flags = ArgumentParser(add_help=False, allow_abbrev=False)
    flags.add_argument("--address")
    address: str | None = flags.parse_known_args()[0].address
    return address


try:
    _rooms = RoomRegistry(
        data_folder(),
        "cs" if os.environ.get("HIDDENROLES_LANG") == "cs" else "en",
        try_out=draw_every_page,
    )
    SITE = Site(_rooms, Addresses(os.environ.get("HIDDENROLES_PUBLIC_URL"), _address()))
except Refusal as refusal:
    sys.exit(f"Error: {refusal}")

ROUTES = patterns(SITE)
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
    # A closed terminal ends Panel's command at once, while SIGTERM stops it cleanly.
    signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
atexit.register(_rooms.close)
atexit.register(SITE.close)
print(
    f"Host link: this server's address, then /enter?{urlencode({'key': _rooms.keys.host})}",
    flush=True,
)

"""The phone routes for `panel serve dashboards/host.py --plugins hiddenroles.web.plugin`."""

import atexit
import os
import signal
import sys
from argparse import ArgumentParser
from contextlib import ExitStack
from urllib.parse import urlencode

from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import first_language
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.store.moving import folder_to_serve
from hiddenroles.web.server.addresses import Addresses
from hiddenroles.web.server.main import draw_every_page, load_bots
from hiddenroles.web.server.routes import patterns
from hiddenroles.web.server.running import leave_note
from hiddenroles.web.server.site import Site

# Where Panel listens, for the QR code and for the note in the data folder.
_parser = ArgumentParser(add_help=False, allow_abbrev=False)
_parser.add_argument("--address")
_parser.add_argument("--port", type=int, default=5006)
_flags, _others = _parser.parse_known_args()

try:
    _folder, _notices = folder_to_serve()
    _language = first_language(os.environ.get("HIDDENROLES_LANG")) or "en"
    _rooms = RoomRegistry(_folder, _language, try_out=draw_every_page)
    for _notice in _notices:
        _rooms.tell_host(_notice)
    SITE = Site(_rooms, Addresses(os.environ.get("HIDDENROLES_PUBLIC_URL"), _flags.address))
except Refusal as refusal:
    sys.exit(f"Error: {refusal}")

load_bots()
ROUTES, _note = patterns(SITE), ExitStack()
_note.enter_context(leave_note(SITE, Addresses(None, _flags.address, _flags.port).local_origin))
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
    # A closed terminal ends Panel's command at once, while SIGTERM stops it cleanly.
    signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
atexit.register(_rooms.close)
atexit.register(SITE.close)
atexit.register(_note.close)
_query = urlencode({"key": _rooms.keys.host})
print(f"Host link: this server's address, then /enter?{_query}", flush=True)

"""`hiddenroles serve`: one Panel server with the phone routes beside it."""

import asyncio
import errno
import gc
import logging
import signal
import threading
import webbrowser
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from panel.io.server import get_server
from tornado.websocket import WebSocketClosedError

from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import Language, translator
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.store.folder import data_folder
from hiddenroles.web.addresses import Addresses, http_origin
from hiddenroles.web.dashboard.page import open_page
from hiddenroles.web.routes import patterns
from hiddenroles.web.site import Site

MAX_PANEL_MESSAGE_BYTES = 1_000_000


def run(
    *,
    port: int,
    address: str | None,
    public_url: str | None,
    data_dir: Path | None,
    lang: Language,
    no_browser: bool,
    demo: str | None = None,
) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    for noisy in ("bokeh.server.views.ws", "panel.io.document"):  # They warn of each closed tab.
        logging.getLogger(noisy).setLevel(logging.ERROR)
    addresses = Addresses(public_url, address, port)
    asyncio.run(_serve(RoomRegistry(data_folder(data_dir), lang), addresses, demo, not no_browser))


async def _serve(rooms: RoomRegistry, addresses: Addresses, demo: str | None, browse: bool) -> None:
    with closing(Site(rooms, addresses)) as site:
        asyncio.get_running_loop().set_exception_handler(_report_unless_closed_tab)
        addresses.port = _listen(site)
        gc.freeze()  # Bokeh collects garbage for each closed tab, and every room waits for that.
        query = {"room": rooms.open_demo(demo).lobby.code} if demo else {}
        local = "localhost" if addresses.listens_everywhere else str(addresses.bound_to)
        origin = http_origin(local, addresses.port)
        link = f"{origin}/enter?{urlencode(query | {'key': rooms.keys.host})}"

        _ = translator(rooms.language)
        print(_("Host link (keep it to yourself): {link}", link=link))
        join = addresses.origins(origin)[0] + (f"/j/{query['room']}" if demo else "")
        print(_("Players join at: {link}", link=join))
        print(_("Data folder: {path}. Press Ctrl+C to stop.", path=rooms.folder), flush=True)
        if browse:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

        stopped, loop = asyncio.Event(), asyncio.get_running_loop()
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, lambda *_: loop.call_soon_threadsafe(stopped.set))
        await stopped.wait()
        # Stopping cancels the open pages' messages, and Tornado would log each as a fault.
        logging.getLogger("tornado.application").setLevel(logging.CRITICAL)


def _report_unless_closed_tab(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    if not isinstance(context.get("exception"), WebSocketClosedError):
        loop.default_exception_handler(context)


def _listen(site: Site) -> int:
    address, port = site.addresses.bound_to, site.addresses.port or 0
    try:
        server = get_server(
            {"/host": lambda: open_page(site)},
            port=port,
            address=address,
            title="hiddenroles",
            location=False,
            extra_patterns=patterns(site),
            compress_response=True,
            websocket_compression_level=6,
            websocket_max_message_size=MAX_PANEL_MESSAGE_BYTES,
            use_index=False,
            log_function=lambda handler: None,
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refusal(
                "port_taken", "Port {port} is in use. Choose another with --port.", port=port
            ) from None
        raise Refusal(
            "cannot_listen",
            "Cannot listen on {where}: {cause}.",
            where=f"{address or '*'}:{port}",
            cause=error.strerror,
        ) from None
    server.start()
    return int(server.port or port)

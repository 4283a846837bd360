"""Starting and stopping `hiddenroles serve`: one Panel server with the phone routes beside it."""

import asyncio
import ctypes
import errno
import gc
import logging
import os
import signal
import sys
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import product
from pathlib import Path
from urllib.parse import urlencode

from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import GAMES
from hiddenroles.i18n import LANGUAGES, Language, translator
from hiddenroles.rooms.handles import Host
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.rooms.seat import Seat
from hiddenroles.store.moving import folder_to_serve
from hiddenroles.web.app import open_page
from hiddenroles.web.dashboard.snapshot import draw_board
from hiddenroles.web.phone.screen import PhoneScreen
from hiddenroles.web.server.addresses import Addresses
from hiddenroles.web.server.compat import PanelServer
from hiddenroles.web.server.routes import patterns
from hiddenroles.web.server.running import leave_note, running_server
from hiddenroles.web.server.site import Site

OTHER_SERVER_SECONDS = 10
"""How long a second start waits for a server that is still starting, or already stopping."""
SPARE_PORTS = 10
CONSOLE_CLOSED = 2  # Windows' CTRL_CLOSE_EVENT. Logging off and shutting down have higher numbers.
_kept_for_windows: list[object] = []


def run(
    *,
    port: int,
    address: str | None,
    public_url: str | None,
    data_dir: Path | None,
    lang: Language,
    no_browser: bool,
    port_chosen: bool,
    demo: str | None = None,
) -> None:
    """Serve from a terminal, until Ctrl+C. If the data folder has a server, open its page."""

    def greet(site: Site, stop: Callable[[], object]) -> None:
        rooms, origin = site.rooms, site.addresses.local_origin
        for notice in notices:
            rooms.tell_host(notice)
        query = {"room": rooms.open_demo(demo).lobby.code} if demo else {}
        link = f"{origin}/enter?{urlencode(query | {'key': rooms.keys.host})}"
        _ = translator(rooms.language)
        print(_("Host link (keep it to yourself): {link}", link=link))
        join = site.addresses.origins(origin)[0]
        print(_("Players join at: {link}", link=join + (f"/j/{query['room']}" if demo else "")))
        if warning := site.addresses.warning_about(join):
            print(_(warning))
        print(_("Data folder: {path}. Press Ctrl+C to stop.", path=rooms.folder), flush=True)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    addresses = Addresses(public_url, address, port)
    folder, notices = folder_to_serve(data_dir)
    if not (port_chosen or no_browser or public_url):  # A double click cannot give a flag.
        addresses.spare_ports = range(port + 1, port + 1 + SPARE_PORTS)
    try:
        if no_browser or demo:  # A script must learn that it got no server, and a demo no room.
            serve_until_stopped(addresses, folder, lang, greet)
        else:
            _serve_or_open(addresses, folder, lang, greet)
    except Refusal as refusal:
        # The error line stays English for scripts, and a host may not read that.
        if (translated := refusal.text(translator(lang))) != str(refusal):
            print(translated, flush=True)
        raise


OnListening = Callable[[Site, Callable[[], object]], None]
"""Called once the server listens, with its site and a function that stops it from any thread."""


def _serve_or_open(
    addresses: Addresses, folder: Path, language: Language, on_listening: OnListening
) -> None:
    deadline = time.monotonic() + OTHER_SERVER_SECONDS
    while True:
        try:
            serve_until_stopped(addresses, folder, language, on_listening)
            return
        except Refusal as refusal:
            if refusal.code != "folder_in_use" or time.monotonic() > deadline:
                raise
            if server := running_server(folder):
                if not (key := server.host_key(folder)):
                    raise
                break
        time.sleep(0.2)
    link, _ = f"{server.origin}/enter?{urlencode({'key': key})}", translator(language)
    print(_("The game is already running. Opening its page."))
    print(_("Host link (keep it to yourself): {link}", link=link), flush=True)
    webbrowser.open(link)


def serve_until_stopped(
    addresses: Addresses, folder: Path, language: Language, on_listening: OnListening
) -> None:
    async def serve(rooms: RoomRegistry) -> None:
        stopped, loop = asyncio.Event(), asyncio.get_running_loop()

        def stop() -> None:
            with suppress(RuntimeError):  # A second request finds the loop closed.
                loop.call_soon_threadsafe(stopped.set)

        with closing(Site(rooms, addresses)) as site:
            load_bots()
            server = _listen(site, addresses.port or 0, *addresses.spare_ports)
            addresses.port = server.port
            gc.freeze()  # Panel collects garbage after tabs have closed, and all rooms wait.
            on_stop_request(stop, all_closed)
            with leave_note(site, addresses.local_origin):
                on_listening(site, stop)
                await stopped.wait()
            await server.stop()

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    all_closed = threading.Event()
    try:
        rooms = RoomRegistry(folder, language, try_out=draw_every_page)
        with closing(rooms):  # After the loop, whose last callbacks still use the rooms.
            os.chdir(Path(sys.executable).anchor)  # The starting folder may get unplugged.
            asyncio.run(serve(rooms))
    finally:
        all_closed.set()


def load_bots() -> None:
    """Load the games' bots and what they know now, since later every room would wait for it."""
    for game, language in product(GAMES.values(), LANGUAGES):
        if known_words := game.bots.known_words:
            with suppress(Exception):  # A game's fault shows in its own rooms alone.
                known_words(language)


def _listen(site: Site, port: int, *spare_ports: int) -> PanelServer:
    address = site.addresses.bound_to
    try:
        return PanelServer(
            {"/host": lambda: open_page(site)},
            port=port,
            address=address,
            title="hiddenroles",
            location=False,
            extra_patterns=patterns(site),
            compress_response=True,  # Pages alone: Safari breaks on compressed socket frames.
            check_unused_sessions_milliseconds=2000,  # Often, so that few end at a time.
            use_index=False,
            log_function=lambda handler: None,
        )
    except OSError as error:
        if spare_ports:
            return _listen(site, *spare_ports)
        if error.errno == errno.EADDRINUSE:
            raise Refusal(
                "port_taken", "Port {port} is in use. Choose another with --port.", port=port
            ) from None
        where, cause = f"{address or '*'}:{port}", error.strerror
        raise Refusal(
            "cannot_listen", "Cannot listen on {where}: {cause}.", where=where, cause=cause
        ) from None


def draw_every_page(host: Host, seats: list[Seat]) -> None:
    """Draw a stored room's pages at the start, since damage that is valid JSON shows only then."""
    _ = translator(host.lobby.language)
    host.heading(_), host.menu(_), draw_board(host, _)
    for seat in seats:
        PhoneScreen(seat, _.language).frame()


def on_stop_request(stop: Callable[[], object], stopped: threading.Event) -> None:
    """Call `stop` at Ctrl+C, at a plain `kill`, and when the terminal closes."""
    for name in "SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP":
        number = getattr(signal, name, None)
        is_under_nohup = name == "SIGHUP" and number and signal.getsignal(number) == signal.SIG_IGN
        if number and not is_under_nohup:
            signal.signal(number, lambda *_: stop())

    def on_console_event(event: int) -> bool:
        """Windows ends the process as soon as this returns, or else after five seconds."""
        if event < CONSOLE_CLOSED:
            return False  # A key, which arrives as a signal.
        stop()
        return stopped.wait()

    if sys.platform == "win32":
        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(on_console_event)
        _kept_for_windows.append(handler)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)

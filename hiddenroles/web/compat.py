"""Every use of Panel's, Bokeh's and Tornado's internals. Check it when they are upgraded."""

import asyncio
import logging
from base64 import b64encode
from collections.abc import Callable, Mapping
from threading import current_thread, main_thread
from typing import Any, NamedTuple, TypeVar

import panel as pn
import panel.io.resources
import panel.reactive
from bokeh.document import Document
from bokeh.models.css import ImportedStyleSheet
from bokeh.server.urls import per_app_patterns
from panel.custom import JSComponent
from panel.io.server import DocHandler, WSHandler, get_server
from panel.io.state import set_curdoc
from tornado.ioloop import IOLoop
from tornado.web import HTTPError, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

T = TypeVar("T")

# The server


class OwnSessionPage(DocHandler):
    """A Panel page whose link cannot name its session, which the link's maker would share."""

    def set_default_headers(self) -> None:
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("Content-Security-Policy", "frame-ancestors 'self'")

    async def prepare(self) -> None:
        names = (*self.request.arguments, *self.request.headers)
        if any(name.lower().startswith("bokeh-") for name in names):
            raise HTTPError(403)
        await super().prepare()  # type: ignore[no-untyped-call]


def narrow_panel_routes() -> None:
    """Drop Panel's routes for embedding in other sites. Call it before the server is made."""
    per_app_patterns[:] = [("/ws", WSHandler), ("/?", OwnSessionPage)]


class PanelServer:
    """Listens on the running loop. `pn.serve` would run a loop of its own."""

    def __init__(self, pages: Mapping[str, Callable[[], object]], **options: Any) -> None:
        for noisy in ("bokeh.server.views.ws", "panel.io.document"):  # They warn of closed tabs.
            logging.getLogger(noisy).setLevel(logging.ERROR)
        ignore_closed_tabs()
        self._server: Any = get_server(dict(pages), **options)  # type: ignore[arg-type]
        self._server.start()
        self.port = int(self._server.port or 0)

    async def stop(self) -> None:
        """Close the port and the big screens, so that none is served as the loop winds down."""
        # That cuts the open pages' messages short, and each would be logged as a fault.
        for noisy in ("tornado.application", "bokeh"):
            logging.getLogger(noisy).setLevel(logging.CRITICAL)
        self._server._http.stop()
        await self._server._http.close_all_connections()
        for screen in list(self._server._tornado._clients):
            if connection := screen._socket.ws_connection:
                connection.stream.close()
        if hasattr(self._server, "stop_async"):  # From Bokeh 3.10 on. It waits for its threads.
            await self._server.stop_async()


def server_loop() -> asyncio.AbstractEventLoop:
    """The loop that Tornado runs, or will run once `panel serve` has loaded its plugins."""
    loop: asyncio.AbstractEventLoop = IOLoop.current().asyncio_loop  # type: ignore[attr-defined]
    return loop


def ignore_closed_tabs() -> None:
    """Panel does not await its writes, so a tab that closes during one would log a traceback."""

    def report(loop: asyncio.AbstractEventLoop, context: Mapping[str, object]) -> None:
        if not isinstance(context.get("exception"), WebSocketClosedError):
            loop.default_exception_handler(dict(context))

    if not (running := asyncio.get_running_loop()).get_exception_handler():
        running.set_exception_handler(report)


class UnloggedAddress(RequestHandler):
    """A handler whose address stays out of Tornado's log, since it can hold a token."""

    def log_exception(self, *exc_info: object) -> None:
        pass

    def _request_summary(self) -> str:
        return f"{self.request.method} {type(self).__name__}"


def drop_if_stuck(socket: WebSocketHandler, most_unsent_bytes: int) -> bool:
    """Cut off a client that has stopped reading. Returns whether the socket is now dead."""
    stream = socket.ws_connection and socket.ws_connection.stream
    if stream and not stream.closed() and len(stream._write_buffer) > most_unsent_bytes:
        stream.close()
    return not stream or stream.closed()


# Sessions. From 3.10 on, Bokeh builds pages and runs all callbacks but coroutines in threads.


class Visit(NamedTuple):
    """The request for the page that is being built."""

    peer: str | None
    uri: str


def current_visit() -> Visit:
    session: Any = pn.state.curdoc and pn.state.curdoc.session_context
    return Visit(session.request.remote_ip, session.request.uri)


def current_session() -> Document | None:
    """The document of the page that is being served. A notebook has none."""
    document = pn.state.curdoc
    return document if document and document.session_context else None


def load_only_named_extensions() -> None:
    """Or a page would load the scripts of every widget that any other page has used."""
    if pn.state.curdoc:
        pn.state._extensions_.setdefault(pn.state.curdoc, [])


def build_on(loop: asyncio.AbstractEventLoop, build: Callable[[], T]) -> T:
    """Build a page on the event loop, to which the rooms belong."""
    if current_thread() is main_thread():
        return build()

    async def on_loop() -> T:
        return build()

    return asyncio.run_coroutine_threadsafe(on_loop(), loop).result()


def run_in_session(document: Document, work: Callable[[], None]) -> None:
    """Run it soon, on the event loop and with the document's lock, unless the page has closed."""

    async def run() -> None:
        ignore_closed_tabs()
        with set_curdoc(document):
            work()

    if document.session_context:
        document.add_next_tick_callback(run)  # type: ignore[arg-type]


# Components


def send_message(component: JSComponent, message: object) -> None:
    component._send_msg(message)


def report_changes_at_once(widget: panel.reactive.Reactive) -> None:
    """Panel delivers a widget's new value 50 ms late, so that a click could overtake it."""
    widget._priority_changes = ["value", "value_input", "active"]  # type: ignore[misc]


# Bokeh lays a chart out anew only when the root's own size changes. So one that a style has just
# shown or moved would stay blank, or keep its old size.
LAY_OUT_AGAIN = "const layOutAgain = (view) => view.invalidate_layout();\n"


# Notebooks

# After Bokeh's own `output_notebook`, Panel would put that BokehJS back, without Panel in it.
FORGET_PLAIN_BOKEH = "if (window.Bokeh && !window.Bokeh.Panel) window.Bokeh = undefined"

# Panel sends each of the kernel's changes back to it, so after a busy cell the old values of
# widgets would return as if the host had just set them. And of the changes that it batches into
# one message, the kernel hears only the first.
SEND_EACH_CHANGE = """
function sendEachChange(view) {
  for (const root of view.model.document.roots().filter((root) => root._document_changed)) {
    root._document_changed = (event) => {
      if (event.sync === false) return;
      Object.getPrototypeOf(root)._document_changed.call(root, event);
      if (root._event_buffer.length) root.process_events();
    };
  }
}
"""


def embed_late_stylesheets() -> None:
    """Keep components that appear after a cell's first display from asking a CDN for styles."""
    panel.reactive.patch_stylesheet = _embed_stylesheet  # type: ignore[attr-defined]
    panel.io.resources.patch_stylesheet = _embed_stylesheet


_patch_stylesheet = panel.io.resources.patch_stylesheet


def _embed_stylesheet(stylesheet: ImportedStyleSheet, dist_url: str) -> None:
    cdn, url = panel.io.resources.CDN_DIST, str(stylesheet.url)
    path = panel.io.resources.DIST_DIR / url.removeprefix(cdn).partition("?")[0]
    if dist_url == cdn and url.startswith(cdn) and path.is_file():
        stylesheet.url = "data:text/css;base64," + b64encode(path.read_bytes()).decode()
    else:
        _patch_stylesheet(stylesheet, dist_url)  # type: ignore[no-untyped-call]

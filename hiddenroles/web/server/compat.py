"""Every use of Panel's, Bokeh's and Tornado's internals. Check it when they are upgraded."""

import asyncio
import logging
from base64 import b64encode
from collections.abc import Callable, Mapping
from threading import current_thread, main_thread
from typing import TypeVar, cast

import msgspec
import panel as pn
import panel.io.resources
import panel.reactive
from bokeh.application.handlers.document_lifecycle import DocumentLifecycleHandler
from bokeh.document import Document
from bokeh.models.css import ImportedStyleSheet
from bokeh.server.contexts import BokehSessionContext
from bokeh.server.session import ServerSession
from bokeh.server.urls import per_app_patterns
from bokeh.util.token import get_session_id
from panel.custom import JSComponent
from panel.io.callbacks import PeriodicCallback
from panel.io.server import DocHandler, WSHandler, get_server
from panel.io.state import set_curdoc
from pyviz_comms import JupyterComm  # type: ignore[import-untyped]
from tornado.httputil import HTTPServerRequest
from tornado.ioloop import IOLoop
from tornado.platform.asyncio import BaseAsyncIOLoop
from tornado.web import RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler, WebSocketProtocol13

T = TypeVar("T")

# The server


class PanelPage(DocHandler):
    """Panel's route for a page, which also tells which session it has made."""

    async def build(self, *args: str, **kwargs: str) -> ServerSession:
        await super().get(*args, **kwargs)  # type: ignore[misc]
        return self._session

    async def get_session(self) -> ServerSession:  # type: ignore[override]
        session: ServerSession = await super().get_session()  # type: ignore[misc]
        self._session = session
        return session


class PanelSocket(WSHandler):
    """Panel's route for a page's socket."""

    @property
    def session_id(self) -> str:
        """The session that the handshake names. It is empty if that makes no sense."""
        token = self.request.headers.get("Sec-WebSocket-Protocol", "").rpartition(",")[2].strip()
        try:
            return str(get_session_id(token))
        except (ValueError, LookupError, TypeError):
            return ""


def is_about_whole_document(frame: str | bytes) -> bool:
    """Whether a frame is the header of a message that fetches or replaces a whole page."""
    try:
        return msgspec.json.decode(frame, type=_Header).msgtype in ("PULL-DOC-REQ", "PUSH-DOC")
    except (ValueError, RecursionError):
        return False


class _Header(msgspec.Struct):
    msgtype: str = ""


def replace_panel_routes(page: type[PanelPage], socket: type[PanelSocket]) -> None:
    """Use these two routes alone. Those for embedding in other sites would hide some of ours."""
    per_app_patterns[:] = [("/ws", socket), ("/?", page)]
    DocumentLifecycleHandler.on_session_destroyed = _forget_session  # type: ignore[method-assign,assignment]


async def _forget_session(handler: object, context: BokehSessionContext) -> None:
    """End a closed tab's session. Bokeh's own also collects garbage, while the rooms wait."""
    document = context._document
    callbacks, document.session_destroyed_callbacks = document.session_destroyed_callbacks, set()
    for callback in callbacks:
        callback(context)


def allow_body(route: RequestHandler, most_bytes: int) -> None:
    """Raise the server's limit for one request, whose route streams its body."""
    route.request.connection.set_max_body_size(most_bytes)  # type: ignore[union-attr]


class PanelServer:
    """Listens on the running loop. `pn.serve` would run a loop of its own."""

    def __init__(self, pages: Mapping[str, Callable[[], object]], **options: object) -> None:
        for noisy in ("bokeh.server.views.ws", "panel.io.document"):  # They warn of closed tabs.
            logging.getLogger(noisy).setLevel(logging.ERROR)
        ignore_closed_tabs()
        self._server = get_server(dict(pages), **options)  # type: ignore[arg-type]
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
            if (connection := screen._socket.ws_connection) and connection.stream:
                connection.stream.close()
        if hasattr(self._server, "stop_async"):  # From Bokeh 3.10 on. It waits for its threads.
            await self._server.stop_async()


def server_loop() -> asyncio.AbstractEventLoop:
    """The loop that Tornado runs, or will run once `panel serve` has loaded its plugins."""
    return cast(BaseAsyncIOLoop, IOLoop.current()).asyncio_loop


def ignore_closed_tabs() -> None:
    """Log nothing for a tab that closes during a write, which Panel does not await."""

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


def send_text(socket: WebSocketHandler, text: bytes) -> None:
    """Send on a socket with no compression. `write_message` would start a task for each message."""
    connection = socket.ws_connection
    if isinstance(connection, WebSocketProtocol13) and not connection.is_closing():
        connection._write_frame(True, 0x1, text)


# Sessions. From 3.10 on, Bokeh builds pages and runs all callbacks but coroutines in threads.


def current_request() -> HTTPServerRequest:
    """The request for the page that is being built."""
    return cast(HTTPServerRequest, pn.state.curdoc.session_context.request)  # type: ignore[union-attr]


def current_session() -> Document | None:
    """The document of the page that is being served. A notebook has none."""
    document = pn.state.curdoc
    return document if document and document.session_context else None


def load_only_named_extensions() -> None:
    """Keep this page from loading the scripts of every widget that any other page has used."""
    if pn.state.curdoc:
        pn.state._extensions_.setdefault(pn.state.curdoc, [])


def skip_busy_timer() -> None:
    """Keep Panel from starting the timer of its busy indicator, which no page here shows.

    Started from one of Bokeh's threads, it puts itself off to the next tick without end, and so
    takes a whole core.
    """
    type(pn.state)._busy_cleanup_scheduled = PeriodicCallback()


def build_on(loop: asyncio.AbstractEventLoop, build: Callable[[], T]) -> T:
    """Build a page on the event loop, to which the rooms belong."""
    if current_thread() is main_thread():
        return build()

    async def on_loop() -> T:
        return build()

    return asyncio.run_coroutine_threadsafe(on_loop(), loop).result()


def mark_loaded(document: Document) -> None:
    """Tell Panel that the browser has this page, before the browser itself says so.

    Until then Panel drops each change of a layout, as if the page were still to be sent.
    """
    if not pn.state._connected.get(document):
        pn.state._on_load(document)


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
    """Deliver a widget's new value at once. Panel waits 50 ms, so a click could overtake it."""
    widget._priority_changes = ["value", "value_input", "active"]  # type: ignore[misc]


def keep_early_rows(table: pn.widgets.Tabulator) -> None:
    """Show the rows that arrive while the browser builds a table. Panel drops them."""
    show_once_built = """
    const view = Bokeh.index.find_one(table);
    if (view?._building) view.tabulator.on("tableBuilt", () => view.setData());
    """
    table.jscallback({"table": table}, **{"source.data": show_once_built})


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

# Panel drops the kernel's changes until the output's view is in Bokeh's index.
KERNEL_LINK = """
const commManager = (view) => view.model.document?.roots().find((root) => root.msg_handler);
const takesChanges = (view) => commManager(view)?.plot_id in Bokeh.index;
function onHeartbeat(view, hear) {
  const manager = commManager(view);
  if (!manager) return false;
  const handle = manager.msg_handler.bind(manager);
  manager.msg_handler = (message) => (message.metadata.heartbeat ? hear() : handle(message));
  return true;
}
"""


def notebook_comms(component: pn.viewable.Viewable) -> list[JupyterComm]:
    """The kernel's channels to the outputs that show it."""
    views = (pn.state._views.get(root) for root in list(component._models))
    return [view[3] for view in views if view and isinstance(view[3], JupyterComm)]


def send_heartbeat(component: pn.viewable.Viewable) -> None:
    """Tell the outputs that the kernel lives, in one message, which no other thread can split.

    A reloaded page gets none: its new channel leads to an output that shows its first moment.
    """
    for comm in notebook_comms(component):
        if comm._comm:
            first = vars(comm).setdefault("_first_comm", comm._comm)
            first.send(metadata={"msg_type": "Ready", "heartbeat": True})


def embed_late_stylesheets() -> None:
    """Keep components that appear after a cell's first display from asking a CDN for styles."""
    panel.reactive.patch_stylesheet = _embed_stylesheet  # type: ignore[attr-defined]
    panel.io.resources.patch_stylesheet = _embed_stylesheet


_patch_stylesheet = panel.io.resources.patch_stylesheet


def _embed_stylesheet(stylesheet: ImportedStyleSheet, dist_url: str) -> None:
    """Replace a stylesheet's CDN address, which Panel's own function sets, with its content."""
    _patch_stylesheet(stylesheet, dist_url)  # type: ignore[no-untyped-call]
    cdn, url = panel.io.resources.CDN_DIST, str(stylesheet.url)
    path = panel.io.resources.DIST_DIR / url.removeprefix(cdn).partition("?")[0]
    if dist_url == cdn and url.startswith(cdn) and path.is_file():
        stylesheet.url = "data:text/css;base64," + b64encode(path.read_bytes()).decode()

"""The root component of every big screen, and the page that is served around it."""

import asyncio
import weakref
from base64 import b64encode
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from threading import RLock, Thread
from typing import TypeVar

import panel as pn
import param
from panel.custom import JSComponent
from panel.viewable import Children

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import hosts_only
from hiddenroles.i18n import N_, translator
from hiddenroles.web.assets import component_style, page_style, script
from hiddenroles.web.components import notebook
from hiddenroles.web.server import compat
from hiddenroles.web.server.base import as_refusal
from hiddenroles.web.server.compat import skip_busy_timer
from hiddenroles.web.server.limits import plain_object, too_large
from hiddenroles.web.templating import render
from hiddenroles.words.reader import MAX_BYTES

T = TypeVar("T")
Pending = asyncio.Future[T] | Future[T]
PIECE_BYTES = 150_000
PIECE_SECONDS = 0.01
NO_KERNEL = N_(
    "This output is not connected to a kernel. Unless a cell is still running, run the cells again."
)
_TEMPLATE = """{% extends base %}
{% block title %}{{ (tab_title or title) | e }}{% endblock %}
{% block preamble %}{{ head }}{% endblock %}
{% block contents %}{{ embed(roots.screen) }}{{ after }}{% endblock %}"""


class Screen(JSComponent):
    """Lays its parts out, receives the taps in them, and shows each refusal.

    A browser can overwrite any of these parameters, so nothing is ever decided by them.
    """

    parts = Children()
    layout = param.String(doc="The classes that `static/screen.css` places the parts by.")
    game = param.String(doc="The game whose colours it takes.")
    language = param.String(default="en")
    tab_title = param.String(doc="For the browser's tab, where the screen is a page of its own.")
    stamp = param.String(doc="Goes back with each tap, so that a late one is refused.")
    largest_input = param.Integer(default=MAX_BYTES, doc="In bytes, for a file or a paste.")
    no_kernel = param.String(doc="What it says in a notebook while its kernel is silent.")

    _esm = (
        compat.SEND_EACH_CHANGE
        + compat.LAY_OUT_AGAIN
        + compat.KERNEL_LINK
        + script("taps.js", "shortcuts.js", "awake.js", "cell.js", "screen.js")
    )

    def __init__(self, language: str, layout: str = "") -> None:
        style = component_style("base.css", "screen.css")
        look = {"stylesheets": [style], "sizing_mode": "stretch_width", "margin": 0}
        super().__init__(language=language, layout=layout, **look)
        self.translate = translator(language)
        self.on_command: Callable[[JsonObject], None] = _forbid
        self.on_pulse: Callable[[], None] = lambda: None
        self._session, self._lock = compat.current_session(), RLock()
        self._tapped_at: object = None
        self._heartbeats: Thread | None = None
        self.on_msg(lambda event: self.run(partial(self._receive, event.data)))

    def __repr__(self, depth: int = 0) -> str:
        return f"<hiddenroles screen: {self.layout.partition(' ')[0]}>"

    @param.depends("language", watch=True, on_init=True)
    def _translate_notice(self) -> None:
        self.no_kernel = translator(self.language)(NO_KERNEL)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> object:
        notebook.prepare_notebook()  # The page may have been reloaded since it was made.
        output = super()._repr_mimebundle_(include, exclude)
        if output and "text/html" in (data := output[0]):
            data["text/html"] = notebook.notice_until_drawn(self.no_kernel) + data["text/html"]
        return output

    @property
    def awaits_notebook(self) -> bool:
        """Whether a cell shows it, but no browser listens yet. A change would then be lost."""
        return not self._heartbeats and bool(compat.notebook_comms(self))

    def run(self, work: Callable[[], object]) -> None:
        """Run `work` on this screen's event loop, one thing at a time, and show any refusal."""

        def guarded() -> None:
            try:
                with self._lock:
                    work()
            except Exception as error:
                refusal = as_refusal(error)
                self.tell(error=refusal.code, message=refusal.text(self.translate))

        if self._session:
            compat.run_in_session(self._session, guarded)
        else:
            guarded()

    def after(self, pending: Pending[T], then: Callable[[Callable[[], T]], object]) -> None:
        """Once `pending` is done, run `then` with a function that gives its result or raises."""
        pending.add_done_callback(lambda done: self.run(partial(then, done.result)))

    def tell(self, **message: object) -> None:
        compat.send_message(self, message)

    def stamp_at_tap(self) -> object:
        """The stamp that the browser showed at the tap now being handled. A script has none."""
        stamp, self._tapped_at = self._tapped_at, None
        return stamp

    def send_file(self, name: str, content: bytes) -> None:
        """Let the browser save a file. It goes in pieces, so that phones get their turns."""
        pieces = iter(range(0, len(content), PIECE_BYTES))

        def send_on() -> None:
            for at in pieces:
                self.tell(piece=b64encode(content[at : at + PIECE_BYTES]).decode())
                if self._session:
                    asyncio.get_running_loop().call_later(PIECE_SECONDS, self.run, send_on)
                    return
            self.tell(file=name)

        send_on()

    def on_close(self, callback: Callable[[], None]) -> None:
        if self._session:
            self._session.on_session_destroyed(lambda context: callback())

    def _receive(self, message: object) -> None:
        if self._session:
            compat.mark_loaded(self._session)
        body = plain_object(message)
        match body.get("type"):
            case "pulse":
                self.tell(alive=True)
                if self.awaits_notebook:
                    self._start_heartbeats()
                self.on_pulse()
                return
            case "tapped":
                self._tapped_at = body.get("stamp")
            case "oversized":
                raise too_large(MAX_BYTES)
            case _:
                self.on_command(body)
        self.tell(done=True)

    def _start_heartbeats(self) -> None:
        shown = weakref.ref(self)
        self._heartbeats = Thread(target=notebook.send_heartbeats, args=[shown], daemon=True)
        self._heartbeats.start()


def _forbid(body: JsonObject) -> None:
    raise hosts_only()


def finished(work: Callable[[], T]) -> Future[T]:
    """Do `work` at once, and return its result or its error as a finished future."""
    done: Future[T] = Future()
    try:
        done.set_result(work())
    except Exception as error:
        done.set_exception(error)
    return done


def as_page(screen: Screen, refusal: str = "") -> pn.Template:
    """A page that recovers from a drop by itself. Panel's own templates need the internet."""
    style, recovery = page_style(), script("watchdog.js", "page.js")
    html = render("big_screen.html", screen.language, refusal=refusal, style=style, script=recovery)
    page = pn.Template(_TEMPLATE)
    for name, part in zip(("head", "after"), html.split("<!--cut-->"), strict=True):
        page.add_variable(name, part)
    page.add_variable("tab_title", screen.tab_title)
    page.add_panel("screen", screen)
    return page


def page_or_refusal(build: Callable[[], Screen], language: str) -> pn.Template:
    """The screen's page, or one that says why it cannot open. Panel would send a traceback."""
    skip_busy_timer()
    try:
        return as_page(build())
    except Exception as error:
        return as_page(Screen(language), as_refusal(error).text(translator(language)))


def query_arguments() -> dict[str, str]:
    """The query of the page that is being built."""
    given = pn.state.session_args.items()
    return {name: values[0].decode(errors="replace") for name, values in given}

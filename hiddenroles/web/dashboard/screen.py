"""A Panel page that shows server-drawn regions, sends commands back, and recovers by itself."""

import asyncio
from collections.abc import Callable
from typing import Any, ClassVar

import panel as pn
import param
from panel.custom import JSComponent
from panel.io.state import set_curdoc

from hiddenroles.engine.refusal import Refusal
from hiddenroles.rooms.hourglass import TimeLeft
from hiddenroles.web.base import as_refusal, refusal_body
from hiddenroles.web.limits import plain_object
from hiddenroles.web.templating import render

COALESCE_SECONDS = 0.08
PULSES_PER_REDRAW = 3

SHELL = """{% extends base %}
{% block preamble %}{{ head }}{% endblock %}
{% block contents %}{{ before }}{{ embed(roots.extra) }}{{ after }}{{ embed(roots.wire) }}
{% endblock %}"""


class Wire(JSComponent):
    """Carries frames to `static/board.js`, and its commands back."""

    frame = param.Dict(default={})
    _esm = "export function render({model}) { hiddenroles.connect(model) }"


class Screen(pn.viewable.Viewer):
    """Subclasses say what to `draw` and how to `obey`. Nothing that a browser syncs is trusted."""

    layout: ClassVar[str]

    def __init__(self, language: str) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.language = language
        self.extra = pn.Column(sizing_mode="stretch_both", margin=0)
        """For Bokeh figures and Panel widgets."""
        self._wire: Any = Wire(width=0, height=0, margin=0)  # type: ignore[no-untyped-call]
        self._wire.on_msg(lambda event: self._on_loop(self._receive, event.data))
        self._document: Any = pn.state.curdoc
        self._redraw_due = False
        self._pulses = 0
        """Changes wait for the first one: a page that is still loading would miss them."""

    def draw(self) -> dict[str, Any]:
        raise NotImplementedError

    def obey(self, body: dict[str, Any]) -> None:
        raise Refusal("forbidden", "Only the host can do that.")

    def shell(self, frame: dict[str, Any]) -> str:
        """The HTML around Panel's roots, in three parts."""
        return render("board/shell.html", self.language, frame=frame, layout=self.layout)

    def time_left(self) -> TimeLeft | None:
        return None

    def on_close(self, callback: Callable[[], None]) -> None:
        self._document.on_session_destroyed(lambda context: callback())

    def tell(self, **message: object) -> None:
        self._wire._send_msg(message)

    def redraw_soon(self) -> None:
        """Phones hear first, and a burst of taps costs a dashboard one drawing."""
        if self._pulses and not self._redraw_due:
            self._redraw_due = True
            asyncio.get_running_loop().call_later(COALESCE_SECONDS, self._on_loop, self._redraw)

    def __panel__(self) -> Any:
        self._wire.frame = frame = self._frame()
        page = self.shell(frame)
        template = pn.Template(SHELL)
        for name, part in zip(("head", "before", "after"), page.split("<!--cut-->"), strict=True):
            template.add_variable(name, part)
        template.add_panel("wire", self._wire)
        template.add_panel("extra", self.extra)
        return template

    def _frame(self) -> dict[str, Any]:
        return self.draw() | {"language": self.language}  # Drawing may change the language.

    def _on_loop(self, work: Callable[..., None], *args: object) -> None:
        """With the document's lock. From 3.10 on, Bokeh runs all but coroutines in threads."""

        async def run() -> None:
            with set_curdoc(self._document):
                work(*args)

        if self._document.session_context:
            self._document.add_next_tick_callback(run)

    def _redraw(self) -> None:
        self._redraw_due = False
        frame = self._frame()
        if frame != self._wire.frame:
            self._wire.frame = frame
            self.tell(hourglass=self.time_left())

    def _receive(self, message: object) -> None:
        try:
            body = plain_object(message)
            if body.get("type") != "pulse":
                self.obey(body)
                self._redraw()
                self.tell(done=True)
                return
            self.tell(hourglass=self.time_left())
            self._pulses += 1
            if self._pulses % PULSES_PER_REDRAW == 1:  # Networks change, and requests expire.
                self._redraw()
        except Exception as error:
            self.tell(**refusal_body(as_refusal(error), self.language))


class Notice(Screen):
    """In place of a page that cannot be opened."""

    layout = "plain"

    def __init__(self, language: str, refusal: Refusal) -> None:
        super().__init__(language)
        self._message = refusal_body(refusal, language)["message"]

    def draw(self) -> dict[str, Any]:
        stage = render("board/notice.html", self.language, message=self._message)
        return {"regions": {"stage": stage}}

"""Dialogs. Their content is built when they open, since every widget costs a page time."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import panel as pn
import param
from panel.custom import JSComponent
from panel.viewable import Child

from hiddenroles.debrief.review.slot import with_review
from hiddenroles.engine.messages import Command
from hiddenroles.engine.parsing import JsonObject
from hiddenroles.web.assets import component_style, script
from hiddenroles.web.components.screen import Pending, Screen
from hiddenroles.web.components.widgets import box, button, line, markup, widget
from hiddenroles.web.templating import render


class Dialog(JSComponent):
    """A modal dialog that shows one thing at a time."""

    body = Child()
    kind = param.String(doc="The id of its element.")
    heading = param.String()
    close_label = param.String()
    showing = param.Integer(doc="Which of its showings this is, or 0 while it is closed.")

    _esm = script("shortcuts.js", "dialog.js")

    def __init__(self, screen: Screen) -> None:
        self._content = box("stack wide")
        style = component_style("base.css", "dialog.css")
        super().__init__(body=self._content, stylesheets=[style], css_classes=["dialogs"], margin=0)
        self.screen, self._showings = screen, 0
        self._on_close: Callable[[], None] | None = None
        self.on_msg(lambda event: screen.run(partial(self._closed_in_browser, event.data)))

    def open(
        self, kind: str, heading: str, *content: object, on_close: Callable[[], None] | None = None
    ) -> None:
        self._release()
        self._content[:], self._on_close = list(content), on_close
        self._showings += 1
        _ = self.screen.translate
        self.param.update(
            kind=kind, heading=heading, close_label=_("Close"), showing=self._showings
        )

    def close(self) -> None:
        self._release()
        self.showing = 0
        self._content.clear()

    def shows(self, *kinds: str) -> bool:
        return bool(self.showing) and self.kind in kinds

    def ask(self, question: str, detail: str, then: Callable[[], None]) -> None:
        """Ask before doing something. However often the answer is tapped, it is done once."""
        _, run, waiting = self.screen.translate, self.screen.run, [then]

        def confirm() -> None:
            if waiting:
                self.close()
                then()

        back = button(_("Back"), partial(run, self.close))
        yes = button(_("Confirm"), partial(run, confirm), "primary key-y")
        subject = [line('<p class="subject">{}</p>', detail)] if detail else []
        self.open("confirm", question, *subject, box("row even", back, yes), on_close=waiting.clear)

    def ask_until_current(
        self, wording: Callable[[], str], detail: str, then: Callable[[], None]
    ) -> None:
        """Ask, and ask again if the wording has changed meanwhile, as when a match has begun."""
        question, again = wording(), partial(self.ask_until_current, wording, detail, then)
        self.ask(question, detail, lambda: then() if wording() == question else again())

    def _release(self) -> None:
        on_close, self._on_close = self._on_close, None
        if on_close:
            on_close()

    def _closed_in_browser(self, showing: object) -> None:
        if showing == self._showings:  # Or something else has opened meanwhile.
            self.close()


class OpenDialog(Command, frozen=True, tag="open"):
    """A request to open a dialog, from a button of a template."""

    dialog: str


class AskFirst(Command, frozen=True, tag="ask"):
    """A command that is sent once the host confirms it, from a button of a template."""

    command: JsonObject
    question: str
    detail: str


class Debrief(NamedTuple):
    """A match's debrief: the address to load it from, or else the page itself."""

    url: str = ""
    page: str = ""
    download: Callable[[], object] | None = None
    """Hands over the file. A debrief with an address has a link instead."""
    review: Pending[str] | None = None
    """The review that `page` awaits. A debrief with an address fetches its own."""


def show_debrief(dialog: Dialog, debrief: Debrief) -> Callable[[str], None]:
    """Open a debrief, and return a function that turns to one of its tabs."""
    screen, _, frame = dialog.screen, dialog.screen.translate, markup()
    shown: dict[str, str | None] = {"tab": "", "review": None}

    def draw(**changed: str) -> None:
        shown.update(changed)
        frame.html = render("debrief_frame.html", _.language, debrief=debrief, **shown)

    draw()
    if debrief.review:
        _after_review(screen, debrief.review, lambda html: draw(review=html))
    content: list[object] = [frame]
    if debrief.download:
        content.append(button(_("Download"), partial(screen.run, debrief.download), "corner"))
    dialog.open("debrief", _("What really happened"), *content)
    return lambda tab: draw(tab=tab)


def save_debrief(screen: Screen, name: str, page: str, review: Pending[str] | None) -> None:
    """Hand over the page as a file, once the review that it awaits has come or failed."""

    def send(html: str) -> None:
        screen.send_file(name, with_review(page, html).encode())

    if review:
        _after_review(screen, review, send)
    else:
        send("")


def _after_review(screen: Screen, review: Pending[str], then: Callable[[str], None]) -> None:
    def arrived(result: Callable[[], str]) -> None:
        html = ""  # After a failure, the page says that the review is missing.
        try:
            html = result()
        finally:
            then(html)

    screen.after(review, arrived)


def ask_for_folder(dialog: Dialog, suggested: str, save: Callable[[str], str]) -> None:
    """Ask for a new data folder. `save` gets the typed path, and returns what to tell the host."""
    screen, _ = dialog.screen, dialog.screen.translate
    folder = widget(pn.widgets.TextInput, "grow", label=_("The folder's path"), value=suggested)
    about = _("It is made if it does not exist. Matches that are already in it stay.")

    def submit() -> None:
        if form in content.objects:  # A second tap finds it saved.
            content[:] = [line('<p role="status">{}</p>', save(folder.value or ""))]

    folder.param.watch(lambda event: screen.run(submit), "enter_pressed")
    save_there = button(_("Save there"), partial(screen.run, submit), "primary")
    form = box("stack", folder, line('<p class="muted">{}</p>', about), save_there)
    content = box("stack wide", form)
    dialog.open("folder", _("Save to another folder"), content)

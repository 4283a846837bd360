"""What the Explorer's views are made of: their bases, text, tables and pages of rows."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import pandas as pd
import panel as pn

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import Refusal
from hiddenroles.web.components import widgets
from hiddenroles.web.components.dialogs import Dialog
from hiddenroles.web.components.widgets import Markup, escaped, markup
from hiddenroles.web.explorer.store import ExplorerStore
from hiddenroles.web.server import compat
from hiddenroles.web.templating import render

T = TypeVar("T")
SHEETS = ("explorer.css",)
box = partial(widgets.box, sheets=SHEETS)


class View(pn.viewable.Viewer):
    """A small view of the store. Subclasses set `layout`."""

    layout: pn.Column

    def __init__(self, store: ExplorerStore) -> None:
        super().__init__()
        self.store, self._ = store, store._
        self._asked: object = None

    def __panel__(self) -> pn.Column:
        return self.layout

    def follow(self, draw: Callable[[], None], *names: str) -> None:
        """Draw now, and again whenever one of these parameters changes."""
        draw()
        self.store.param.watch(lambda *events: draw(), list(names))

    def ask_once(
        self, key: object, draw: Callable[[T], None], question: Callable[..., T], *arguments: object
    ) -> None:
        """Ask unless the last question had this key, and draw the answer unless it is outdated."""
        if key != self._asked:
            self._asked, answer = key, self.store.answers.ask(question, *arguments)
            self.store.wait_for(answer, lambda got: draw(got()) if key is self._asked else None)

    def filled(self, template: str, **context: object) -> str:
        return render(f"explorer/{template}.html", self._.language, **context)

    def handle_tap(self, body: JsonObject) -> None:
        """Do what a button in one of its templates has sent."""
        raise Refusal("bad_request", "The server does not understand this request.")

    def button(self, label: str, act: Callable[[], object], classes: str = "") -> pn.widgets.Button:
        return widgets.button(label, partial(self.store.screen.run, act), classes)


class DialogView(View):
    """A view in the dialog. It knows whether the dialog still shows it."""

    def __init__(self, store: ExplorerStore, dialog: Dialog) -> None:
        super().__init__(store)
        self.dialog, self.is_open = dialog, False

    def open(self, kind: str, heading: str, *content: object) -> None:
        self.dialog.open(kind, heading, *content, on_close=partial(setattr, self, "is_open", False))
        self.is_open = True


def text(html: str = "", *values: object, classes: str = "") -> Markup:
    """A line of HTML, in which each `{}` is a value as plain text."""
    return markup(escaped(html, *values), classes, sheets=SHEETS)


def show(part: pn.Column, shown: bool) -> None:
    """Show a box or hide it. Its class sets `display`, which overrules Panel's `visible`."""
    part.css_classes = [c for c in part.css_classes if c != "gone"] + ["gone"] * (not shown)


def hold(part: pn.Column, *content: object) -> None:
    """Put this content in a box. If it is there already, the browser need not build it again."""
    if part.objects != list(content):
        part[:] = list(content)


def club_text(classes: str = "") -> Markup:
    """An empty holder for a template of the Season or People tab."""
    return markup(classes=classes, sheets=(*SHEETS, "club.css"))


def table(rows: pd.DataFrame, **params: object) -> pn.widgets.Tabulator:
    """A read-only table. Cells stay text, but headings are HTML: never put typed text there."""
    look = {"theme": "simple", "layout": "fit_columns", "sizing_mode": "stretch_width"}
    read_only = {"disabled": True, "selectable": False, "show_index": False}
    made = widgets.widget(pn.widgets.Tabulator, "", SHEETS, value=rows, **look | read_only | params)
    compat.keep_early_rows(made)
    return made


class Pager(View):
    """Which rows are on show, between two buttons. It is hidden while all fit on one page."""

    def __init__(self, store: ExplorerStore, size: int, draw: Callable[[], None]) -> None:
        super().__init__(store)
        self._size, self._draw, self.page = size, draw, 0
        self._back = self.button(self._("Previous page"), partial(self._turn, -1), "repeats")
        self._on = self.button(self._("Next page"), partial(self._turn, 1), "repeats")
        self._place = text()
        self.layout = box("row wrap pager", self._back, self._place, self._on)
        show(self.layout, False)

    def cut(self, rows: Sequence[T]) -> Sequence[T]:
        """The rows of the open page, or of the last one if the list has shrunk."""
        last_page = max(len(rows) - 1, 0) // self._size
        self.page = max(0, min(self.page, last_page))
        first = self.page * self._size
        shown = rows[first : first + self._size]
        last, total = first + len(shown), len(rows)
        place = self._("{first}–{last} of {total}", first=first + 1, last=last, total=total)
        self._place.html = escaped('<p class="place" role="status">{}</p>', place)
        self._back.disabled, self._on.disabled = self.page == 0, self.page == last_page
        show(self.layout, last_page > 0)
        return shown

    def _turn(self, pages: int) -> None:
        self.page += pages
        self._draw()

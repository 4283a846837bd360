"""A long list, a page at a time."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from hiddenroles.web.components.markup import escaped
from hiddenroles.web.explorer.parts import View, box, show, text
from hiddenroles.web.explorer.store import ExplorerStore

T = TypeVar("T")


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
        place = self._(
            "{first}–{last} of {total}", first=first + 1, last=first + len(shown), total=len(rows)
        )
        self._place.html = escaped('<p class="place" role="status">{}</p>', place)
        self._back.disabled, self._on.disabled = self.page == 0, self.page == last_page
        show(self.layout, last_page > 0)
        return shown

    def _turn(self, pages: int) -> None:
        self.page += pages
        self._draw()

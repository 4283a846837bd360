"""The dialogs that delete a match, or erase a person or a group: the preview, and the result."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from hiddenroles.engine.refusal import Refusal
from hiddenroles.forgetting.erasure import ErasureRequest
from hiddenroles.forgetting.preview import Preview
from hiddenroles.web.components.dialogs import Dialog
from hiddenroles.web.components.markup import Markup
from hiddenroles.web.components.widgets import button
from hiddenroles.web.explorer.index import MatchIndex
from hiddenroles.web.explorer.parts import box, text
from hiddenroles.web.explorer.store import ExplorerStore
from hiddenroles.web.server.base import as_refusal
from hiddenroles.web.server.forgetting import forget, what_will_go
from hiddenroles.web.templating import render


def ask_to_forget(store: ExplorerStore, dialog: Dialog, request: ErasureRequest) -> None:
    _ErasureDialog(store, dialog, request).begin()


class _ErasureDialog:
    def __init__(self, store: ExplorerStore, dialog: Dialog, request: ErasureRequest) -> None:
        self._store, self._dialog, self._request, self._ = store, dialog, request, store._
        _ = self._
        self._heading = {
            "match": _("Delete a match"),
            "person": _("Erase a person"),
            "group": _("Erase a group"),
        }[request.kind]
        self._is_open = self._is_confirmed = False

    def begin(self) -> None:
        _, answers = self._, self._store.answers
        self._show(self._heading, self._lines([_("Finding out what will go…")], busy=True))
        preview = answers.ask(_preview, self._request, _.language)
        self._store.wait_for(preview, self._ask)

    def _ask(self, result: Callable[[], tuple[Path, Preview]]) -> None:
        if not self._is_open:  # They have closed it meanwhile.
            return
        try:
            folder, preview = result()
        except Exception as error:
            self._show_refusal(error)
            return
        _, run = self._, self._store.screen.run
        verb = _("Delete for good") if self._request.kind == "match" else _("Erase for good")
        answers = box(
            "row even",
            button(_("Back"), partial(run, self._dialog.close)),
            button(verb, partial(run, partial(self._confirm, folder, preview)), "danger"),
        )
        lines = self._lines(preview.lines, warning=_("This cannot be undone."))
        self._show(preview.question, lines, answers, kind="forget-question")

    def _confirm(self, folder: Path, preview: Preview) -> None:
        if self._is_open and not self._is_confirmed:
            self._is_confirmed = True
            _, answers = self._, self._store.answers
            self._show(self._heading, self._lines([_("Working…")], busy=True))
            job = partial(forget, folder, preview.erasure, _.language)
            self._store.wait_for(answers.erase(job), self._report)

    def _report(self, result: Callable[[], list[str]]) -> None:
        try:
            self._show(self._heading, self._lines(result()))
        except Exception as error:
            self._show_refusal(error)
        self._store.read_again()  # After a refusal too, since a part may be done.

    def _show_refusal(self, error: Exception) -> None:
        self._show(self._heading, self._lines([], warning=as_refusal(error).text(self._)))

    def _lines(self, lines: Sequence[str], busy: bool = False, warning: str = "") -> Markup:
        made = text()
        made.html = render(
            "explorer/forgetting.html", self._.language, lines=lines, busy=busy, warning=warning
        )
        return made

    def _show(self, heading: str, *content: object, kind: str = "forget") -> None:
        self._dialog.open(kind, heading, *content, on_close=self._closed)
        self._is_open = True

    def _closed(self) -> None:
        self._is_open = False


def _preview(index: MatchIndex, request: ErasureRequest, language: str) -> tuple[Path, Preview]:
    folder = index.recipe.editable_folder()
    if isinstance(folder, Refusal):
        raise folder
    return folder, what_will_go(folder, request, language)

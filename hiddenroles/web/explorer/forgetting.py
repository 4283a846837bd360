"""The dialogs that delete a match, or erase a person or a group: the preview, and the result."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from hiddenroles.engine.refusal import Refusal
from hiddenroles.forgetting.erasure import ErasureRequest
from hiddenroles.forgetting.preview import Preview
from hiddenroles.web.components.dialogs import Dialog
from hiddenroles.web.components.widgets import Markup
from hiddenroles.web.explorer.index import MatchIndex
from hiddenroles.web.explorer.parts import DialogView, box, text
from hiddenroles.web.explorer.store import ExplorerStore
from hiddenroles.web.server.base import as_refusal
from hiddenroles.web.server.forgetting import forget, what_will_go


def ask_to_forget(store: ExplorerStore, dialog: Dialog, request: ErasureRequest) -> None:
    _ErasureDialog(store, dialog).begin(request)


class _ErasureDialog(DialogView):
    def begin(self, request: ErasureRequest) -> None:
        _, store = self._, self.store
        self._heading, self._verb = {
            "match": (_("Delete a match"), _("Delete for good")),
            "person": (_("Erase a person"), _("Erase for good")),
            "group": (_("Erase a group"), _("Erase for good")),
        }[request.kind]
        self._is_confirmed = False
        self._show([_("Finding out what will go…")], busy=True)
        store.wait_for(store.answers.ask(_preview, request, _.language), self._ask)

    def _ask(self, result: Callable[[], tuple[Path, Preview]]) -> None:
        if not self.is_open:  # They have closed it meanwhile.
            return
        _ = self._
        try:
            folder, preview = result()
        except Exception as error:
            self._show([], warning=as_refusal(error).text(_))
            return
        confirm = self.button(self._verb, partial(self._confirm, folder, preview), "danger")
        answers = box("row even", self.button(_("Back"), self.dialog.close), confirm)
        lines = self._lines(preview.lines, busy=False, warning=_("This cannot be undone."))
        self.open("forget-question", preview.question, lines, answers)

    def _confirm(self, folder: Path, preview: Preview) -> None:
        if self.is_open and not self._is_confirmed:
            _, store, self._is_confirmed = self._, self.store, True
            self._show([_("Working…")], busy=True)
            job = partial(forget, folder, preview.erasure, _.language)
            store.wait_for(store.answers.erase(job), self._report)

    def _report(self, result: Callable[[], list[str]]) -> None:
        try:
            self._show(result())
        except Exception as error:
            self._show([], warning=as_refusal(error).text(self._))
        self.store.read_again()  # After a refusal too, since a part may be done.

    def _show(self, lines: Sequence[str], busy: bool = False, warning: str = "") -> None:
        self.open("forget", self._heading, self._lines(lines, busy, warning))

    def _lines(self, lines: Sequence[str], busy: bool, warning: str) -> Markup:
        made = text()
        made.html = self.filled("forgetting", lines=lines, busy=busy, warning=warning)
        return made


def _preview(index: MatchIndex, request: ErasureRequest, language: str) -> tuple[Path, Preview]:
    folder = index.recipe.editable_folder()
    if isinstance(folder, Refusal):
        raise folder
    return folder, what_will_go(folder, request, language)

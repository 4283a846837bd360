"""The form in which the host pastes or uploads a class list, and admits only its names."""

from collections.abc import Callable
from functools import partial

import panel as pn

from hiddenroles.engine.refusal import Refusal
from hiddenroles.web.components.markup import escaped, markup
from hiddenroles.web.components.screen import Pending, Screen
from hiddenroles.web.components.widgets import box, button, checkboxes, widget
from hiddenroles.web.overview.class_lists import ListChange, ListReport
from hiddenroles.words.reader import MAX_BYTES


class ClassListForm:
    """The class list's form. It stores each change at once, and "Undo" takes the latest back."""

    def __init__(
        self,
        screen: Screen,
        members_only: bool,
        change: Callable[[ListChange], Pending[ListReport]],
    ) -> None:
        self._screen, self._change, _ = screen, change, screen.translate
        self._members_only, self._is_busy = members_only, False
        self._edits: list[int] = []
        hint = _("Paste or type the names, one a line. Columns from a spreadsheet work too.")
        self.paste = widget(
            pn.widgets.TextAreaInput, "names unlabelled", ("groups.css",), label=_("Names"),
            placeholder=hint, max_length=2 * MAX_BYTES,
        )  # fmt: skip
        self._upload = widget(
            pn.widgets.FileInput, "upload", label=_("Upload a file (text, CSV, xlsx)")
        )
        self._switch = checkboxes({_("Admit members only"): True}, value=[True] * members_only)
        self._undo = button(_("Undo"), partial(screen.run, self._take_back), "quiet")
        self._undo.disabled = True
        self._report = markup(region="list-report", sheets=("board.css", "groups.css"))
        self._upload.param.watch(lambda event: screen.run(self._add_uploaded), "value")
        self._switch.param.watch(lambda event: screen.run(self._switched), "value")
        add = button(_("Add these names"), partial(screen.run, self._add_pasted), "primary")
        about = _("Members are those on the list, and everyone who has played in the group.")
        self.layout = box(
            "stack wide",
            self.paste,
            box("row", add, self._upload, box("grow"), self._undo),
            box(
                "stack card sunken",
                self._switch,
                markup(escaped('<p class="help">{}</p>', about)),
            ),
            self._report,
        )

    def _add_pasted(self) -> None:
        self._send(ListChange(names=(self.paste.value or "").encode(errors="replace")), True)

    def _add_uploaded(self) -> None:
        if isinstance(data := self._upload.value, bytes):
            self._upload.clear()  # So that the same file can be picked again, once it is mended.
            self._send(ListChange(names=data))

    def _switched(self) -> None:
        if bool(self._switch.value) != self._members_only:
            self._send(ListChange(members_only=bool(self._switch.value)))

    def _take_back(self) -> None:
        if self._edits and not self._is_busy:
            self._send(ListChange(undo=self._edits.pop()))

    def _send(self, change: ListChange, is_pasted: bool = False) -> None:
        if not self._is_busy:  # A second tap would replace the first one's report.
            self._is_busy, self._report.html = True, "…"
            self._screen.after(self._change(change), partial(self._show, is_pasted))

    def _show(self, is_pasted: bool, result: Callable[[], ListReport]) -> None:
        self._is_busy, self._report.html = False, ""
        try:
            report = result()
        except Refusal as refusal:
            problem = refusal.text(self._screen.translate)
            self._report.html = escaped('<p class="danger" role="alert">{}</p>', problem)
        else:
            lines = "".join(escaped("<p>{}</p>", line) for line in report.lines)
            self._report.html = f'<div role="status">{lines}</div>'
            self._members_only = report.members_only
            self._edits += [] if report.edit is None else [report.edit]
            if is_pasted:
                self.paste.value = ""
        finally:
            self._switch.value = [True] * self._members_only
            self._undo.disabled = not self._edits

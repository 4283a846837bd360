"""The linked filters, and the line of Python that selects the same matches."""

from functools import partial

import msgspec
import param

from hiddenroles.web.components.markup import escaped
from hiddenroles.web.components.widgets import select
from hiddenroles.web.explorer.parts import View, box, text
from hiddenroles.web.explorer.store import ExplorerStore


class Filters(View):
    """Each filter offers only the values that still find a match under the others."""

    def __init__(self, store: ExplorerStore) -> None:
        super().__init__(store)
        _ = self._
        # Options are keyed by label, and no nickname ends in a space.
        self._all = {_("All") + " ": ""}
        simulated = {_("Left out"): "without", _("Included"): "with", _("Only those"): "only"}
        self._selects = {
            "game": select(_("Game"), self._all),
            "since": select(_("First day"), self._all),
            "until": select(_("Last day"), self._all),
            "room": select(_("Room"), self._all),
            "player": select(_("Player"), self._all),
            "simulated": select(_("Simulated matches"), simulated),
        }
        self._python, self._drawing = text(), False
        self.layout = box("stack card", box("fields", *self._selects.values()), self._python)
        self.follow(self._draw, "selection", "query")
        for name, each in self._selects.items():
            each.param.watch(partial(self._changed, name), "value")

    def _draw(self) -> None:
        selection, self._drawing = self.store.selection, True
        values = msgspec.to_builtins(self.store.query)
        for name, each in self._selects.items():
            value, options = values[name], each.options
            if selection and name in selection.choices:
                options = self._all | selection.choices[name]
            if value and value not in options.values():  # It stays, even if it finds nothing.
                labels = {known: label for label, known in each.options.items()}
                options = options | {labels.get(value, value): value}
            each.param.update(options=options, value=value or "")
        self._drawing = False
        if selection:
            self._python.html = escaped(
                '<p class="python"><small>Python</small> <code>{}</code></p>', selection.python
            )

    def _changed(self, name: str, event: param.parameterized.Event) -> None:
        if not self._drawing:
            self.store.screen.run(partial(self.store.set_filters, **{name: event.new}))

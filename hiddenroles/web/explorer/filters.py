"""The linked filters, their line of Python, and the card that says why they find no match."""

from collections.abc import Collection
from functools import partial

import msgspec
import param

from hiddenroles.web.components.widgets import escaped, select
from hiddenroles.web.explorer.index import FIELDS, Selection
from hiddenroles.web.explorer.parts import View, box, text
from hiddenroles.web.explorer.store import ExplorerStore


class Filters(View):
    """The filters. Each offers only the values that still find a match under the others."""

    def __init__(self, store: ExplorerStore, names: Collection[str] = FIELDS) -> None:
        super().__init__(store)
        _ = self._
        # Options are keyed by label, and no nickname ends in a space.
        self._all = {_("All") + " ": ""}
        simulated = {_("Left out"): "without", _("Included"): "with", _("Only those"): "only"}
        labels = {
            "group": _("Group"),
            "game": _("Game"),
            "since": _("First day"),
            "until": _("Last day"),
            "room": _("Room"),
            "player": _("Player"),
            "simulated": _("Simulated matches"),
        }
        self._selects = {
            name: select(labels[name], simulated if name == "simulated" else self._all)
            for name in names
        }
        self._python, self._drawing = text(), False
        self._selection: Selection | None = None
        self.layout = box("stack card", box("fields", *self._selects.values()), self._python)
        self.follow(lambda: self.draw(self._selection), "query")
        for name, each in self._selects.items():
            each.param.watch(partial(self._changed, name), "value")

    def draw(self, selection: Selection | None) -> None:
        self._selection, self._drawing = selection, True
        for name, each in self._selects.items():
            field, chosen, label = self._chosen(name)
            value = f"{field}={chosen}" if chosen and len(FIELDS[name]) > 1 else chosen
            options = each.options
            if selection and name in selection.choices:
                options = self._all | selection.choices[name]
            if value and value not in options.values():  # It stays, even if it finds nothing.
                labels = {known: label for label, known in each.options.items()}
                options = options | {label or labels.get(value, chosen): value}
            each.param.update(options=options, value=value)
        self._drawing = False
        if selection:
            html = '<p class="python"><small>Python</small> <code>{}</code></p>'
            self._python.html = escaped(html, selection.python)

    def _chosen(self, name: str) -> tuple[str, str, str]:
        """The field that a filter has set, its value, and its label if that is known."""
        values, selection = msgspec.to_builtins(self.store.query), self._selection
        for field in FIELDS[name]:
            if value := values[field]:
                if field == "player":
                    return field, value, self._("{name} (nickname)", name=value)
                resolved = selection.resolved.get(field) if selection else None
                if resolved and resolved.text == value:
                    return field, resolved.id, resolved.name
                return field, value, ""
        return "", "", ""

    def _changed(self, name: str, event: param.parameterized.Event) -> None:
        if not self._drawing:
            values, option = dict.fromkeys(FIELDS[name], ""), event.new or ""
            field, _, value = option.partition("=") if len(values) > 1 else (name, "", option)
            self.store.screen.run(partial(self.store.set_filters, **values | {field: value}))


class NoMatches(View):
    """Why no match is found, with a button where one tap mends it."""

    def __init__(self, store: ExplorerStore) -> None:
        super().__init__(store)
        self.layout = box("stack wide card advice")

    def draw(self) -> None:
        store, _ = self.store, self._
        selection, query = store.selection, store.query
        only_simulated = selection and 0 < selection.simulated == selection.ended
        all_hidden = only_simulated and query.simulated == "without"
        self.layout[:] = [advice := text()]
        advice.html = self.filled("advice", store=store, all_hidden=all_hidden)
        if all_hidden:
            self._offer(_("Include simulated matches"), simulated="with")
        elif selection and selection.ended and query.days_are_reversed:
            self._offer(_("Swap the days"), since=str(query.until), until=str(query.since))

    def _offer(self, label: str, **filters: str) -> None:
        set_filters = partial(self.store.set_filters, **filters)
        self.layout.append(self.button(label, set_filters, "primary"))

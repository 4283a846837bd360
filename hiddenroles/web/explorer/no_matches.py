"""The card that replaces a tab's content when there is no match to show."""

from functools import partial

from hiddenroles.web.explorer.parts import View, box, text
from hiddenroles.web.explorer.store import ExplorerStore


class NoMatches(View):
    """Why no match is found, with a button where one tap mends it."""

    def __init__(self, store: ExplorerStore) -> None:
        super().__init__(store)
        self.layout = box("stack wide card advice")

    def draw(self) -> None:
        store, _ = self.store, self._
        selection, query = store.selection, store.query
        all_hidden = (
            selection
            and query.simulated == "without"
            and 0 < selection.simulated == selection.ended
        )
        self.layout[:] = [advice := text()]
        advice.html = self.filled(
            "advice",
            selection=selection,
            unreadable=store.unreadable,
            all_hidden=all_hidden,
            days_are_reversed=query.days_are_reversed,
        )
        if all_hidden:
            self._offer(_("Include simulated matches"), simulated="with")
        elif selection and selection.ended and query.days_are_reversed:
            self._offer(_("Swap the days"), since=str(query.until), until=str(query.since))

    def _offer(self, label: str, **filters: str) -> None:
        self.layout.append(
            self.button(label, partial(self.store.set_filters, **filters), "primary")
        )

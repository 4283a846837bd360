"""The People tab's two long lists, each with its search: the members and the evenings."""

from collections.abc import Sequence

import panel as pn

from hiddenroles.engine.text import plain
from hiddenroles.web.components.markup import escaped
from hiddenroles.web.components.widgets import widget
from hiddenroles.web.explorer.pager import Pager
from hiddenroles.web.explorer.parts import SHEETS, View, box, club_text, show
from hiddenroles.web.explorer.people_data import Evening, GroupPage
from hiddenroles.web.explorer.store import ExplorerStore

PAGE_PEOPLE = 25
PAGE_EVENINGS = 12
ALIKE_SHARE = 2 / 3
"""Two classes share a few first names, and one class has a few newcomers."""


class _SearchedList(View):
    """A heading, a search field, and a page of what that finds."""

    page: GroupPage

    def __init__(self, store: ExplorerStore, label: str, size: int) -> None:
        super().__init__(store)
        self._heading, self._rows = club_text(), club_text()
        self._search = widget(pn.widgets.TextInput, "search", SHEETS, label=label)
        self._search.param.watch(lambda event: store.screen.run(self._draw_found), "value_input")
        self._searching, self._pager = box("stack", self._search), Pager(store, size, self.draw)
        self.layout = box(
            "stack card", self._heading, self._searching, self._rows, self._pager.layout
        )

    def turn_to(self, page: GroupPage, is_another_group: bool) -> None:
        self.page = page
        if is_another_group:
            self._pager.page = 0
            self._search.param.update(value="", value_input="")
        self.draw()

    def draw(self) -> None:
        raise NotImplementedError

    def _draw_found(self) -> None:
        self._pager.page = 0
        self.draw()

    def _is_sought(self, *texts: str) -> bool:
        sought = plain(self._search.value_input or "")
        return not sought or any(sought in plain(each) for each in texts)

    def _show(
        self, template: str, heading: str, total: int, found: Sequence[object], **more: object
    ) -> None:
        self._heading.html = escaped("<h3>{} <small>{}</small></h3>", heading, total)
        show(self._searching, total > 0)
        rows = self._pager.cut(found)
        self._rows.html = self.filled(template, page=self.page, rows=rows, **more)


class MemberList(_SearchedList):
    def __init__(self, store: ExplorerStore) -> None:
        super().__init__(store, store._("Find a name"), PAGE_PEOPLE)

    def draw(self) -> None:
        _, members = self._, self.page.members
        found = [each for each in members if self._is_sought(each.name, *each.nicknames)]
        heading = _("Members") if self.page.group else _("People in no group")
        self._show("people", heading, len(members), found)


class EveningList(_SearchedList):
    """The evenings, with ticks that outlast a search and a turn of the page."""

    def __init__(self, store: ExplorerStore) -> None:
        super().__init__(store, store._("Find an evening by title, day or player"), PAGE_EVENINGS)
        self.ticked: set[str] = set()
        self._actions = club_text()
        self.layout.append(self._actions)

    def tick(self, evening_ids: Sequence[str], on: bool) -> None:
        self.ticked = self.ticked.union(evening_ids) if on else self.ticked.difference(evening_ids)
        self.draw()

    @property
    def found(self) -> list[str]:
        """The ids of the evenings that the search finds, on any page."""
        return [each.evening_id for each in self._found()]

    @property
    def alike(self) -> list[str]:
        """The ids of the other evenings most of whose people came to a ticked one."""
        evenings = self.page.evenings
        came = {name for each in evenings if each.evening_id in self.ticked for name in each.names}
        return [
            each.evening_id
            for each in evenings
            if each.evening_id not in self.ticked
            and len(came.intersection(each.names)) >= ALIKE_SHARE * len(each.names)
        ]

    def draw(self) -> None:
        _, page = self._, self.page
        self.ticked &= {each.evening_id for each in page.evenings}
        heading = _("Evenings") if page.group else _("“Just tonight” evenings")
        self._show("evenings", heading, len(page.evenings), self._found(), ticked=self.ticked)
        self._actions.css_classes = ["remarks"] if self.ticked else []  # It then stays in sight.
        self._actions.html = self.filled(
            "evening_actions",
            page=page,
            ticked=len(self.ticked),
            unticked=len(set(self.found) - self.ticked),
            alike=len(self.alike),
        )

    def _found(self) -> list[Evening]:
        return [e for e in self.page.evenings if self._is_sought(e.began, e.title, *e.names)]

"""The first page's dialogs about one group. Only these name its members."""

import asyncio
from collections.abc import Callable
from functools import partial

from hiddenroles.background.pool import Lane
from hiddenroles.background.seasons import group_standings
from hiddenroles.club.cards import GroupCard, member_names
from hiddenroles.club.names import MAX_GROUP_NAME_LENGTH
from hiddenroles.club.tonight import TableRow
from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.web.components.class_list_form import ClassListForm
from hiddenroles.web.components.dialogs import Dialog
from hiddenroles.web.components.markup import Markup, escaped, markup
from hiddenroles.web.components.screen import Pending, Screen
from hiddenroles.web.components.widgets import box, button
from hiddenroles.web.overview.class_lists import ListChange, ListReport, change_class_list
from hiddenroles.web.server.base import as_refusal
from hiddenroles.web.server.site import Site
from hiddenroles.web.templating import render

LEADERS = 10
SHEETS = "board.css", "groups.css"


class GroupDialogs:
    def __init__(self, site: Site, screen: Screen, play: Callable[[str], None]) -> None:
        """`play` opens a room for a `group_id`."""
        self._site, self._screen, self._play = site, screen, play
        self._ = screen.translate
        self.dialog = Dialog(screen)
        self._drafts: dict[str, str] = {}

    def ask_for_name(self) -> None:
        form = self._markup("new", limit=MAX_GROUP_NAME_LENGTH)
        self.dialog.open("new-group", self._("New group"), form)

    def create(self, name: str) -> None:
        if self.dialog.showing and self.dialog.kind == "new-group":  # Or it is a second tap.
            with self._site.rooms.editing() as editor:
                group = editor.add_group(name)
            self.show_class_list(GroupCard(group, 0, None, None))

    def show_class_list(self, card: GroupCard) -> None:
        _, screen, group = self._, self._screen, card.group

        def change(wanted: ListChange) -> Pending[ListReport]:
            return asyncio.ensure_future(change_class_list(self._site, group.group_id, wanted, _))

        def play() -> None:
            if (form.paste.value or "").strip():
                raise Refusal("not_allowed", "First add the names that you typed, or delete them.")
            self._play(group.group_id)

        form = ClassListForm(screen, group.members_only, change)
        form.paste.value = self._drafts.get(group.group_id, "")
        form.paste.param.watch(
            lambda event: self._drafts.update({group.group_id: event.new}), ["value", "value_input"]
        )
        about = _("The list is optional. It lets players tap their name instead of typing it.")
        last = box(
            "row",
            markup(escaped('<p class="muted">{}</p>', about), "grow"),
            button(_("Open a room"), partial(screen.run, play)),
        )
        self.dialog.open("class-list", f"{group.name} · {_('Class list')}", form.layout, last)

    def ask_for_game(self, card: GroupCard, rooms_seen: int) -> None:
        games = self._markup("first_game", group_id=card.group.group_id, rooms_seen=rooms_seen)
        heading = f"{card.group.name} · {self._('What are we playing?')}"
        self.dialog.open("first-game", heading, games)

    def show_members(self, card: GroupCard, rooms_seen: int) -> None:
        site, group = self._site, card.group
        names = sorted(member_names(site.rooms.folder, group.group_id), key=alphabetical)
        standings = self._markup("standings", table=None, problem="")
        self.dialog.open(
            "group",
            group.name,
            box("pairs", standings, self._markup("members", names=names)),
            self._markup("links", group=group, has_played=card.last_played, rooms_seen=rooms_seen),
        )

        def draw(result: Callable[[], list[TableRow]]) -> None:
            try:
                standings.html = self._render("standings", table=result()[:LEADERS], problem="")
            except Exception as error:
                standings.html = self._render("standings", problem=as_refusal(error).text(self._))

        table = site.pool.run(Lane.SEASON, group_standings, site.rooms.folder, group.group_id)
        self._screen.after(table, draw)

    def _markup(self, template: str, **context: object) -> Markup:
        return markup(self._render(template, **context), sheets=SHEETS)

    def _render(self, template: str, **context: object) -> str:
        return render(f"groups/{template}.html", self._.language, **context)

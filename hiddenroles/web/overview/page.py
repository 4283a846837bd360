"""The host's first page, behind the host key: the groups, a new room, and all the open ones."""

import asyncio
import sqlite3
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Literal

from msgspec import field

from hiddenroles.background.pool import Lane
from hiddenroles.background.seasons import group_standings
from hiddenroles.club.cards import GroupCard, member_names, read_cards
from hiddenroles.club.names import MAX_GROUP_NAME_LENGTH
from hiddenroles.club.tonight import TableRow
from hiddenroles.engine.messages import Command
from hiddenroles.engine.parsing import JsonObject, convert
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import plain
from hiddenroles.games import GAMES
from hiddenroles.i18n import Language
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.rooms.handles import Board
from hiddenroles.rooms.host_menu import closing_question
from hiddenroles.rooms.lobby import MAX_TITLE_LENGTH
from hiddenroles.web.components.dialogs import Dialog, OpenDialog, ask_for_folder
from hiddenroles.web.components.screen import Pending, Screen
from hiddenroles.web.components.widgets import Markup, box, button, keep_draft, line, markup
from hiddenroles.web.dashboard.served import REFRESH_SECONDS
from hiddenroles.web.overview import class_lists
from hiddenroles.web.overview.class_lists import ListChange, ListReport
from hiddenroles.web.server.base import as_refusal
from hiddenroles.web.server.site import Site
from hiddenroles.web.templating import render

LEADERS = 10
SHEETS = "board.css", "groups.css"
SHOWN_CARDS = 12


class GroupDialogs:
    """The dialogs about one group. Only these name its members."""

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
        if self.dialog.shows("new-group"):  # Or it is a second tap.
            with self._site.rooms.editing() as editor:
                group = editor.add_group(name)
            self.show_class_list(GroupCard(group, 0, None, None))

    def show_class_list(self, card: GroupCard) -> None:
        _, screen, group = self._, self._screen, card.group

        def change(wanted: ListChange) -> Pending[ListReport]:
            changing = class_lists.change_class_list(self._site, group.group_id, wanted, _)
            return asyncio.ensure_future(changing)

        def play() -> None:
            if (form.paste.value or "").strip():
                raise Refusal("not_allowed", "First add the names that you typed, or delete them.")
            self._play(group.group_id)

        form = class_lists.ClassListForm(screen, group.members_only, change)
        keep_draft(form.paste, self._drafts, group.group_id)
        about = _("The list is optional. It lets players tap their name instead of typing it.")
        open_room = button(_("Open a room"), partial(screen.run, play))
        last = box("row", line('<p class="muted">{}</p>', about, classes="grow"), open_room)
        self.dialog.open("class-list", f"{group.name} · {_('Class list')}", form.layout, last)

    def ask_for_game(self, card: GroupCard, rooms_seen: int) -> None:
        games = self._markup("first_game", group_id=card.group.group_id, rooms_seen=rooms_seen)
        heading = f"{card.group.name} · {self._('What are we playing?')}"
        self.dialog.open("first-game", heading, games)

    def show_members(self, card: GroupCard, rooms_seen: int) -> None:
        site, group = self._site, card.group
        names = sorted(member_names(site.rooms.folder, group.group_id), key=alphabetical)
        standings = self._markup("standings", table=None, problem="")
        lists = box("pairs", standings, self._markup("members", names=names))
        played = card.last_played
        links = self._markup("links", group=group, has_played=played, rooms_seen=rooms_seen)
        self.dialog.open("group", group.name, lists, links)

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


class OpenRoom(Command, frozen=True):
    """A room for just tonight."""

    game: str
    title: str = ""
    settings: JsonObject = field(default_factory=dict)


class OpenGroupsRoom(Command, frozen=True):
    group_id: str
    rooms_seen: int = 0
    """How many of its rooms the page showed. With more, this is a second tap or an old page."""
    game: str | None = None
    settings: JsonObject | None = None


class CreateGroup(Command, frozen=True):
    name: str


class ShowGroup(Command, frozen=True):
    group_id: str
    part: Literal["members", "class_list"]


class FindGroups(Command, frozen=True):
    text: str = ""
    """Part of a name. An empty one finds them all."""


class CloseRoom(Command, frozen=True):
    code: str


class DismissNotices(Command, frozen=True):
    pass


GroupCommand = OpenGroupsRoom | CreateGroup | ShowGroup | FindGroups
AnyCommand = GroupCommand | OpenRoom | CloseRoom | DismissNotices | OpenDialog


class Overview:
    """The first page. A class may be watching it, so it names no group's members unasked."""

    def __init__(self, site: Site, language: Language, seen_as: str) -> None:
        self._site, self._language, self._seen_as = site, language, seen_as
        self.screen = Screen(language, "plain")
        _ = self.screen.translate
        self.screen.tab_title = f"{_('All rooms')} · hiddenroles"
        self._stage, self._question = markup(region="stage", sheets=SHEETS), Dialog(self.screen)
        self._stage.variant = "plain"
        self._groups = GroupDialogs(site, self.screen, lambda key: self._play(OpenGroupsRoom(key)))
        self._cards: list[GroupCard] = []
        self._sought: str | None = None
        self._opened: tuple[OpenRoom, Board] | None = None
        self._drawn_cards: tuple[object, str] = None, ""
        self.screen.parts = [self._stage, self._groups.dialog, self._question]
        self.screen.on_command, self.screen.on_pulse = self._handle_command, self._draw_when_due
        self._draw()

    def _draw_when_due(self) -> None:
        if self._site.loop.time() >= self._drawn_at + REFRESH_SECONDS:
            self._draw()

    def _draw(self) -> None:
        site, self._drawn_at = self._site, self._site.loop.time()
        with suppress(Refusal, sqlite3.Error):  # A lost folder has its own notice.
            self._cards = read_cards(site.rooms.folder)
        rooms, origin = site.rooms.boards()[::-1], site.addresses.origins(self._seen_as)[0]
        is_seated = any(room.lobby.players for room in rooms)
        self.screen.layout = "plain players-seated" if is_seated else "plain"
        self._stage.html = render(
            "board/overview.html", self._language, rooms=rooms, origin=origin,
            title_limit=MAX_TITLE_LENGTH, notices=site.rooms.notices,
            is_folder_lost=site.rooms.storage.lost, cards=self._cards_html(),
        )  # fmt: skip

    def _cards_html(self) -> str:
        """The groups' cards, drawn anew only after a change, since there can be a thousand."""
        if not self._cards:
            return ""
        cards, codes = self._cards, self._codes_by_group()
        if self._drawn_cards[0] != (drawn_from := (cards, codes, self._sought)):
            if self._sought is None:
                shown = sorted(cards, key=partial(_recency, codes))[-SHOWN_CARDS:]
            else:
                shown = [card for card in cards if self._sought in plain(card.group.name)]
            shown.sort(key=lambda card: alphabetical(card.group.name))
            html = render(
                "groups/cards.html", self._language, cards=shown, codes=codes, total=len(cards),
                has_search=len(cards) > SHOWN_CARDS,
            )  # fmt: skip
            self._drawn_cards = drawn_from, html
        return self._drawn_cards[1]

    def _codes_by_group(self) -> dict[str, list[str]]:
        """The open rooms of each `group_id`, oldest first."""
        codes = defaultdict(list)
        for room in self._site.rooms.boards():
            if group := room.roster.group:
                codes[group.group_id].append(room.lobby.code)
        return dict(codes)

    def _card(self, group_id: str) -> GroupCard:
        """A group's card, read anew, since another page may have renamed or removed the group."""
        self._draw()
        for card in self._cards:
            if card.group.group_id == group_id:
                return card
        raise Refusal("unknown_group", "That group no longer exists.")

    def _save_to(self, folder: str) -> str:
        notice = self._site.rooms.save_to(folder)
        self._draw()
        return notice.text(self.screen.translate)

    def _handle_command(self, body: JsonObject) -> None:
        body.pop("stamp", None)  # Nothing here belongs to a step of a match.
        match convert(body, AnyCommand):
            case OpenDialog("new_group"):
                self._groups.ask_for_name()
            case CreateGroup(name):
                self._groups.create(name)
                self._draw()
            case OpenDialog():
                suggested = str(self._site.rooms.storage.suggested_folder or "")
                ask_for_folder(self._question, suggested, self._save_to)
            case DismissNotices():
                self._site.rooms.notices.clear()
                self._draw()
            case OpenRoom() as tonight:
                self._play_tonight(tonight)
            case OpenGroupsRoom() as wanted:
                self._play(wanted)
            case ShowGroup(group_id, "class_list"):
                self._groups.show_class_list(self._card(group_id))
            case ShowGroup(group_id):
                rooms = self._codes_by_group().get(group_id, [])
                self._groups.show_members(self._card(group_id), len(rooms))
            case FindGroups(text):
                self._sought = plain(text[:100])
                self._draw()
            case CloseRoom(code):
                self._ask_to_close(self._site.rooms.board(code))

    def _play_tonight(self, wanted: OpenRoom) -> None:
        """Open a room with no group. A second click, while it loads, leads to the same room."""
        if not self._opened or self._opened[0] != wanted or not self._opened[1].is_open:
            open_room = partial(self._site.rooms.open_room, title=wanted.title)
            self._opened = wanted, open_room(wanted.game, wanted.settings, self._language)
        self._go_to(self._opened[1].lobby.code)

    def _play(self, wanted: OpenGroupsRoom) -> None:
        codes = self._codes_by_group().get(wanted.group_id, [])
        if len(codes) > max(0, wanted.rooms_seen):
            return self._go_to(codes[-1])
        card = self._card(wanted.group_id)
        if not wanted.game and card.game not in GAMES:
            return self._groups.ask_for_game(card, len(codes))
        host = self._site.rooms.open_room(
            wanted.game, wanted.settings, self._language, group=card.group.name
        )
        return self._go_to(host.lobby.code)

    def _go_to(self, code: str) -> None:
        self.screen.tell(go=f"/host?room={code}")

    def _ask_to_close(self, room: Board) -> None:
        def wording() -> str:
            return closing_question(room.lobby, room.running, self.screen.translate)

        def close() -> None:
            self._site.rooms.close_room(room.lobby.code)
            self._draw()

        self._question.ask_until_current(wording, room.lobby.label, close)


def _recency(codes: dict[str, list[str]], card: GroupCard) -> tuple[bool, date]:
    return card.group.group_id in codes, card.last_played or date.min

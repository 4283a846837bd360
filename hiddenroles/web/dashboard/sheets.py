"""The content of the host's dialogs for the players and the room."""

from datetime import date
from functools import partial
from typing import NamedTuple

import panel as pn

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import stale
from hiddenroles.rooms.host_menu import removal_question
from hiddenroles.rooms.lobby import MAX_TITLE_LENGTH
from hiddenroles.rooms.season_start import EARLIEST, first_day
from hiddenroles.web.components import widgets
from hiddenroles.web.components.widgets import box, escaped, line, markup, select, widget
from hiddenroles.web.dashboard.menus import MenuButtons
from hiddenroles.web.dashboard.part import Desk, Part
from hiddenroles.web.dashboard.snapshot import RosterRow
from hiddenroles.web.overview.class_lists import ClassListForm
from hiddenroles.web.templating import render


class PlayerRow(NamedTuple):
    box: pn.Column
    name: pn.widgets.TextInput
    sit_out: pn.widgets.Button


class PlayersSheet(Part):
    """Adding, renaming and removing players, and letting them sit out."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        _ = self._
        self._list = box("pairs")
        self._rows: dict[str, PlayerRow] = {}
        self._names: dict[str, str] = {}
        hint = _(
            "Type over a nickname to change it. "
            "If a phone dies, its owner scans the code on another one and asks for the seat."
        )
        last = escaped('<p class="muted grow">{}</p>', hint)
        if self.state.group:
            opener = '<button data-open="class-list" style="flex: none">{}</button>'
            last += escaped(opener, _("Class list"))
        footer = markup(f'<div class="row">{last}</div>')
        self.layout = box("stack wide", *self._adding(), self._list, footer)
        self.follow(self._draw, "players")

    def _adding(self) -> list[pn.Column]:
        _ = self._
        if self.state.at_table:
            label = _("Names, separated by commas")
            names = widget(pn.widgets.TextInput, "grow unlabelled", label=label, placeholder=label)
            widgets.keep_draft(names, self.desk.drafts, "names")

            def add() -> None:
                self.desk.send({"type": "add_players", "names": names.value})
                names.value = ""

            self.on_change(names, add, "enter_pressed")
            row = box("row", names, self.button(_("Add"), add, "primary"))
            absent = markup(sheets=("board.css", "groups.css"))
            self.desk.follow_template(absent, "absent", "absent")
            return [box("stack", row, absent) if self.state.group else row]
        if self.state.menu.levels:
            bots = MenuButtons(self.desk, lambda menu: menu.levels, "tiles grow")
            return [box("row", line("{}", _("Add a bot:")), bots)]
        return []

    def _draw(self) -> None:
        players = self.state.players
        before, self._names = self._names, {player.player_id: player.name for player in players}
        self._rows = {p.player_id: self._rows.get(p.player_id) or self._row(p) for p in players}
        for player in players:
            row = self._rows[player.player_id]
            if player.name != before.get(player.player_id):
                row.name.value = player.name
            row.sit_out.param.update(
                label=self._("Bring back") if player.away else self._("Sit out"),
                css_classes=["on" if player.away else "quiet"],
            )
        if list(before) != list(self._names):
            self._list[:] = [row.box for row in self._rows.values()]

    def _row(self, player: RosterRow) -> PlayerRow:
        _ = self._
        name = widget(
            pn.widgets.TextInput, "grow unlabelled", label=_("Nickname"), value=player.name
        )
        self.on_change(name, partial(self._rename, player.player_id, name))
        tag = [line('<span class="tag">{}</span>', _("bot"))] if player.bot else []
        sit_out = self.button(_("Sit out"), partial(self._toggle_away, player.player_id), "quiet")
        remove = self.button(_("Remove"), partial(self._remove, player.player_id), "quiet danger")
        return PlayerRow(box("row", name, *tag, sit_out, remove), name, sit_out)

    def _player(self, player_id: str) -> RosterRow:
        for player in self.state.players:
            if player.player_id == player_id:
                return player
        raise stale()

    def _toggle_away(self, player_id: str) -> None:
        player = self._player(player_id)
        self.desk.send({"type": "sit_out", "player": player.name, "away": not player.away})

    def _rename(self, player_id: str, name: pn.widgets.TextInput) -> None:
        if name.value != self._names.get(player_id):
            rename: JsonObject = {"type": "rename_player", "player_id": player_id}
            try:
                self.desk.send(rename | {"name": name.value})
            finally:  # Show the name that the room took, or the old one if it was refused.
                name.value = self._names.get(player_id, name.value)

    def _remove(self, player_id: str) -> None:
        def wording() -> str:
            return removal_question(self._player(player_id).cost_of_leaving, self._)

        remove: JsonObject = {"type": "remove_player", "player_id": player_id}
        self.desk.send_after(wording, self._player(player_id).name, remove)


class RoomSheet(Part):
    """The invitation, the commands for the room as a whole, and links to its other pages."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        invite = desk.follow_template(markup(), "invite", "origin", "origins")
        commands, self._links = MenuButtons(desk, lambda menu: menu.room), markup()
        self.layout = box("stack wide", invite, self._naming(), commands, self._links)
        self.follow(self._draw_links, "has_console", "game")

    def _naming(self) -> pn.Column:
        _, label = self._, self._("The room's title")
        field = widget(
            pn.widgets.TextInput, "grow unlabelled", label=label, max_length=MAX_TITLE_LENGTH,
            placeholder=_("Optional, such as “7.B, by the window”"),
        )  # fmt: skip

        def rename(title: str) -> None:
            if title != self.state.title:
                self.desk.send({"type": "change_room", "title": title})

        self.on_pick(field, rename)
        self.follow(lambda: setattr(field, "value", self.state.title), "title")
        return box("row", line("{}", label), field)

    def _draw_links(self) -> None:
        state, _, base = self.state, self._, self.desk.link.base_url
        links = {_("Rules"): f"/rules/{state.game}?room={state.code}&lang={state.language}"}
        if self.game.has_console and not state.has_console:
            links[_("The game master's console")] = f"/console/{state.code}"
        link = '<a class="button quiet" href="{}" target="{}">{}</a>'
        html = [escaped(link, base + path, "_blank", label) for label, path in links.items()]
        if not base:  # A notebook's browser has no host key.
            html.append(escaped(link, f"/language/{state.language}", "_self", _("All rooms")))
        html.append(
            escaped('<button class="quiet" data-open="keys">{}</button>', _("Keyboard shortcuts"))
        )
        self._links.html = f'<p class="row wrap">{"".join(html)}</p>'


def class_list_sheet(desk: Desk) -> pn.Column:
    """The class list of the room's group, for when someone is missing from it."""
    form = ClassListForm(desk.screen, desk.state.members_only, desk.link.change_class_list)
    widgets.keep_draft(form.paste, desk.drafts, "class list")
    return form.layout


def season_sheet(desk: Desk) -> pn.Column:
    """The choice of the day from which the standings count: one of the usual starts, or any."""
    state, today = desk.state, date.today()
    day = first_day(state.season, today)
    any_day = render("board/season.html", state.language, day=day, earliest=EARLIEST, today=today)
    return box("stack wide", MenuButtons(desk, lambda menu: menu.seasons), markup(any_day))


def trouble_sheet(desk: Desk) -> pn.Column:
    """Advice for when phones cannot connect. The host can also pick another address."""
    state, _ = desk.state, desk.screen.translate
    content = box("stack wide", markup(desk.render("trouble")))
    if len(state.origins) > 1:
        address = select(_("Pick another address"), list(state.origins), value=state.origin)

        def pick() -> None:
            desk.send({"type": "change_room", "address": address.value})

        address.param.watch(lambda event: desk.screen.run(pick), "value")
        content.append(address)
    return content

"""The content of the host's dialogs for the players and the room."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from typing import NamedTuple

import panel as pn

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import stale
from hiddenroles.kit.menu import MenuItem
from hiddenroles.rooms.host_menu import HostMenu, removal_question
from hiddenroles.rooms.lobby import MAX_TITLE_LENGTH
from hiddenroles.rooms.season_start import EARLIEST, first_day
from hiddenroles.web.components.markup import escaped, markup
from hiddenroles.web.components.widgets import box, select, widget
from hiddenroles.web.dashboard.menus import MenuButtons
from hiddenroles.web.dashboard.part import Desk, Part
from hiddenroles.web.dashboard.snapshot import RosterRow
from hiddenroles.web.overview.class_lists import ClassListForm
from hiddenroles.web.templating import render


class Sheet(Part):
    """A dialog's content. It follows the state while it is open, as do the parts inside it."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._inner: list[Part] = []

    def menu(
        self, items: Callable[[HostMenu], Sequence[MenuItem]], classes: str = "row wrap"
    ) -> Part:
        self._inner.append(MenuButtons(self.desk, items, classes))
        return self._inner[-1]

    def keep_draft(self, name: str, field: pn.widgets.TextInput | pn.widgets.TextAreaInput) -> None:
        """Let what is typed into a field outlast the dialog."""
        drafts = self.desk.drafts
        field.value = drafts.get(name, "")
        field.param.watch(lambda event: drafts.update({name: event.new}), ["value", "value_input"])

    def release(self) -> None:
        super().release()
        for part in self._inner:
            part.release()


class PlayerRow(NamedTuple):
    box: pn.Column
    name: pn.widgets.TextInput
    sit_out: pn.widgets.Button


class PlayersSheet(Sheet):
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
        self.layout = box(
            "stack wide", *self._adding(), self._list, markup(f'<div class="row">{last}</div>')
        )
        self.follow(self._draw, "players")

    def _adding(self) -> list[pn.Column]:
        _ = self._
        if self.state.at_table:
            label = _("Names, separated by commas")
            names = widget(pn.widgets.TextInput, "grow unlabelled", label=label, placeholder=label)
            self.keep_draft("names", names)

            def add() -> None:
                self.desk.send({"type": "add_players", "names": names.value})
                names.value = ""

            self.on_change(names, add, "enter_pressed")
            row = box("row", names, self.button(_("Add"), add, "primary"))
            absent = markup(sheets=("board.css", "groups.css"))
            self.follow_template(absent, "absent", "absent")
            return [box("stack", row, absent) if self.state.group else row]
        if self.state.menu.levels:
            bots = self.menu(lambda menu: menu.levels, "tiles grow")
            return [box("row", markup(escaped("{}", _("Add a bot:"))), bots)]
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
        tag = [markup(escaped('<span class="tag">{}</span>', _("bot")))] if player.bot else []
        sit_out = self.button(_("Sit out"), partial(self._toggle_away, player.player_id), "quiet")
        remove = self.button(_("Remove"), partial(self._remove, player.player_id), "quiet danger")
        return PlayerRow(box("row", name, *tag, sit_out, remove), name, sit_out)

    def _player(self, player_id: str) -> RosterRow:
        players: Sequence[RosterRow] = self.state.players
        for player in players:
            if player.player_id == player_id:
                return player
        raise stale()

    def _toggle_away(self, player_id: str) -> None:
        player = self._player(player_id)
        self.desk.send({"type": "sit_out", "player": player.name, "away": not player.away})

    def _rename(self, player_id: str, name: pn.widgets.TextInput) -> None:
        if name.value != self._names.get(player_id):
            try:
                self.desk.send(
                    {"type": "rename_player", "player_id": player_id, "name": name.value}
                )
            finally:  # Show the name that the room took, or the old one if it was refused.
                name.value = self._names.get(player_id, name.value)

    def _remove(self, player_id: str) -> None:
        def wording() -> str:
            return removal_question(self._player(player_id).cost_of_leaving, self._)

        remove: JsonObject = {"type": "remove_player", "player_id": player_id}
        self.desk.send_after(wording, self._player(player_id).name, remove)


class ClassListSheet(Sheet):
    """The class list of the room's group, for when someone is missing from it."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        form = ClassListForm(desk.screen, self.state.members_only, desk.link.change_class_list)
        self.keep_draft("class list", form.paste)
        self.layout = form.layout


class RoomSheet(Sheet):
    """The invitation, the commands for the room as a whole, and links to its other pages."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        invite = self.follow_template(markup(), "invite", "origin", "origins")
        commands, self._links = self.menu(lambda menu: menu.room), markup()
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
        return box("row", markup(escaped("{}", label)), field)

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


class SeasonSheet(Sheet):
    """The choice of the day from which the standings count: one of the usual starts, or any."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        today = date.today()
        any_day = render(
            "board/season.html", self.state.language, day=first_day(self.state.season, today),
            earliest=EARLIEST, today=today,
        )  # fmt: skip
        self.layout = box("stack wide", self.menu(lambda menu: menu.seasons), markup(any_day))


class TroubleSheet(Sheet):
    """Advice for when phones cannot connect. The host can also pick another address."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.layout = content = box("stack wide", markup(self.render("trouble")))
        if len(self.state.origins) > 1:
            _ = self._
            address = select(
                _("Pick another address"), list(self.state.origins), value=self.state.origin
            )
            self.on_change(
                address, lambda: desk.send({"type": "change_room", "address": address.value})
            )
            content.append(address)


class KeysSheet(Sheet):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.layout = markup(self.render("keys"))

"""The three screens of a room, put together from their parts."""

from collections.abc import Callable, Mapping
from typing import ClassVar

import panel as pn
import param

from hiddenroles.engine.parsing import JsonObject, convert
from hiddenroles.engine.refusal import hosts_only
from hiddenroles.i18n import N_, translator
from hiddenroles.web.components.dialogs import AskFirst, OpenDialog, ask_for_folder, show_debrief
from hiddenroles.web.components.markup import Markup
from hiddenroles.web.components.screen import Screen
from hiddenroles.web.dashboard import board, menus, sheets
from hiddenroles.web.dashboard.alerts import Alerts
from hiddenroles.web.dashboard.part import Desk, Part, RoomLink
from hiddenroles.web.dashboard.settings import SettingsSheet
from hiddenroles.web.dashboard.sheets import Sheet
from hiddenroles.web.dashboard.state import DashboardState
from hiddenroles.web.dashboard.words import WordsSheet
from hiddenroles.web.templating import tab_title


class BoardView(pn.viewable.Viewer):
    """The board: what is public, with no controls."""

    kind: ClassVar[str] = "room"
    page_name: ClassVar[str] = N_("Board")
    dialogs: ClassVar[Mapping[str, tuple[str, Callable[[Desk], Sheet]]]] = {
        "trouble": (N_("Phones cannot connect?"), sheets.TroubleSheet),
        "keys": (N_("Keyboard shortcuts"), sheets.KeysSheet),
    }

    def __init__(self, state: DashboardState, link: RoomLink) -> None:
        super().__init__()
        self.state, self.screen = state, Screen(state.language)
        state.param.watch(self._close_outdated_sheet, ["step", "running", "language", "group"])
        state.param.watch(self._follow_the_hosts_phone, "showing")
        state.param.watch(self._close_season_sheet, "season")
        self._turn_debrief_to: Callable[[str], None] = lambda tab: None
        self._desk = desk = Desk(state, link, self.screen)
        parts = [part.layout for part in self._parts(desk)]
        self._regions = [part for part in parts if isinstance(part, Markup)]
        self.screen.parts = [*parts, desk.sheet, desk.question]
        self.screen.on_command = self._handle_command
        self._update_screen()
        # The stamp goes last, so that a tap never carries a newer one than what was on show.
        shown = "title", "game", "language", "running", "players", "heatmap", "talking", "hourglass"
        state.param.watch(self._update_screen, [*shown, "showing", "stamp"], precedence=1)

    def __panel__(self) -> Screen:
        return self.screen

    def _parts(self, desk: Desk) -> list[Part]:
        kinds = board.Title, board.Stage, board.SecretsHeatmap, board.Roster, board.Timekeeper
        return [kind(desk) for kind in kinds]

    def _update_screen(self, *events: object) -> None:
        state = self.state
        flags = {
            "match-running": state.running,
            "players-seated": state.players,
            "with-heatmap": state.heatmap,
            "talking": state.talking and self.kind == "room",
            "slides": state.showing.fills_the_screen and self.kind == "room",
            "timed": state.hourglass,
            "counting-down": state.hourglass and not state.running,
        }
        layout = " ".join([self.kind, *(name for name, is_on in flags.items() if is_on)])
        for region in self._regions:
            region.variant = layout
        self.screen.translate = _ = translator(state.language)
        tab = tab_title(state.title or state.code, state.game, _(self.page_name))
        self.screen.param.update(
            layout=layout, game=state.game, language=state.language, tab_title=tab,
            stamp=state.stamp,
        )  # fmt: skip

    def _handle_command(self, body: JsonObject) -> None:
        if body.get("type") == "open":
            self._open_dialog(convert(body, OpenDialog).dialog)
        elif body.get("type") == "ask":
            asked = convert(body, AskFirst)
            self._desk.send(asked.command, asked.question, asked.detail)
        else:
            self._desk.send(body)

    def _open_dialog(self, name: str) -> None:
        desk, _ = self._desk, self.screen.translate
        if name == "debrief":
            self._turn_debrief_to = show_debrief(desk.sheet, self.screen, desk.link.debrief())
        elif name in self.dialogs:
            heading, kind = self.dialogs[name]
            sheet = kind(desk)
            desk.sheet.open(name, _(heading), sheet, on_close=sheet.release)
        else:
            raise hosts_only()

    def _follow_the_hosts_phone(self, change: param.parameterized.Event) -> None:
        """Turn the debrief's tabs, and let no dialog cover what begins on the stage."""
        sheet, showing = self._desk.sheet, self.state.showing
        if self.kind != "room":
            return
        if showing.kind == "debrief":
            if not (sheet.showing and sheet.kind == "debrief"):
                self._open_dialog("debrief")
            self._turn_debrief_to(showing.tab)
        elif sheet.showing and (
            change.old.kind == sheet.kind == "debrief"
            or showing.teaches > change.old.teaches
            or (showing.kind == "standings" and sheet.kind == "debrief")
        ):
            sheet.close()

    def _close_season_sheet(self, change: param.parameterized.Event) -> None:
        """Close the season's dialog, which would cover the table that was just asked for."""
        if self._desk.sheet.showing and self._desk.sheet.kind == "season":
            self._desk.sheet.close()

    def _close_outdated_sheet(self, *events: param.parameterized.Event) -> None:
        sheet, changed = self._desk.sheet, {event.name for event in events}
        if sheet.kind in ("debrief", "settings", "words", "season"):
            outdated = self.state.running
        elif sheet.kind == "class-list":
            outdated = "group" in changed
        else:
            outdated = sheet.kind == "submenu"
        if sheet.showing and (outdated or "language" in changed):
            sheet.close()


class HostDashboard(BoardView):
    """The board, and the host's controls. `state` is all that it knows of the room."""

    page_name = N_("Dashboard")
    dialogs: ClassVar = {
        **BoardView.dialogs,
        "settings": (N_("Game and settings"), SettingsSheet),
        "words": (N_("Words"), WordsSheet),
        "players": (N_("Players"), sheets.PlayersSheet),
        "class-list": (N_("Class list"), sheets.ClassListSheet),
        "room": (N_("Room"), sheets.RoomSheet),
        "season": (N_("The season's start"), sheets.SeasonSheet),
    }

    def _parts(self, desk: Desk) -> list[Part]:
        return [
            *super()._parts(desk),
            menus.Controls(desk, self._open_dialog),
            Alerts(desk),
        ]

    def _open_dialog(self, name: str) -> None:
        desk = self._desk
        if name == "folder":
            ask_for_folder(desk.sheet, self.screen, self.state.suggested_folder, desk.link.save_to)
        else:
            super()._open_dialog(name)


class ConsoleView(BoardView):
    """The game master's console. Its stage is the game's ritual, whose buttons send commands."""

    kind = "console"
    page_name = N_("The game master's console")

    def _parts(self, desk: Desk) -> list[Part]:
        kinds = board.Title, board.Stage, board.SecretsHeatmap, board.ConsoleAside, board.Timekeeper
        return [kind(desk) for kind in kinds]

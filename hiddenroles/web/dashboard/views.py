"""The three screens of a room, and the parts that they all have. None of those is a widget."""

from collections.abc import Callable, Mapping
from typing import ClassVar

import panel as pn
import param
from panel.custom import JSComponent

from hiddenroles.engine.parsing import JsonObject, convert
from hiddenroles.engine.refusal import hosts_only
from hiddenroles.i18n import N_, translator
from hiddenroles.kit.charts.canvas import blend_in
from hiddenroles.kit.charts.heatmap import Heatmap
from hiddenroles.kit.screens import HeatmapLayout
from hiddenroles.web.assets import component_style, script
from hiddenroles.web.components.dialogs import AskFirst, OpenDialog, ask_for_folder, show_debrief
from hiddenroles.web.components.screen import Screen
from hiddenroles.web.components.widgets import Markup, markup
from hiddenroles.web.dashboard import menus, sheets
from hiddenroles.web.dashboard.part import DashboardState, Desk, Part, RoomLink
from hiddenroles.web.dashboard.settings import SettingsSheet, WordsSheet
from hiddenroles.web.templating import tab_title

PATIENCE_SECONDS = 10


def title(desk: Desk) -> Markup:
    room = "title", "group", "members_only", "game", "simulated", "locked", "origin"
    moment = "phase", "heading", "is_practice", "showing"
    return desk.follow_template(markup(region="title"), "title", *room, *moment)


def roster(desk: Desk) -> Markup:
    shown = "players", "phase", "reveal_seconds", "origin"
    return desk.follow_template(markup(region="roster"), "roster", *shown)


def stage(desk: Desk) -> Markup:
    """The lobby, or the game's own picture of the match."""
    sheets = "board.css", "prompt.css", "slides.css", "standings.css"
    return _games_html(desk, "stage", "stage", *sheets)


def console_aside(desk: Desk) -> Markup:
    """What the game master sees in place of the roster."""
    return _games_html(desk, "aside", "roster", "board.css")


def _games_html(desk: Desk, field: str, region: str, *sheets: str) -> Markup:
    """HTML from the game's templates, with that game's styles and no other's."""
    shown = markup(region=region)

    def restyle() -> None:
        shown.stylesheets = [component_style("base.css", *sheets, game=desk.state.game)]

    desk.follow(restyle, "game")
    desk.follow(lambda: setattr(shown, "html", getattr(desk.state, field)), field)
    return shown


class SecretsHeatmap(Part):
    """The matrix of secrets, as a Bokeh figure whose data changes in place.

    While the secrets are covered it is absent, since Panel sends hidden panes too.
    """

    layout: pn.Column

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.layout = pn.Column(sizing_mode="stretch_both", css_classes=["heatmap"], margin=0)
        self._drawn: tuple[HeatmapLayout, Heatmap] | None = None
        self.follow(self._draw, "heatmap")

    def _draw(self) -> None:
        live = self.state.heatmap
        if not live:
            self._drawn = None
            self.layout.clear()
        elif self._drawn and self._drawn[0] == live.layout:
            self._drawn[1].show(live.numbers, live.alive)
            pn.io.push_notebook(self.layout)  # A served page needs no such push, and gets none.
        else:
            heatmap = Heatmap(live.layout)
            blend_in(heatmap.figure, titled=True)
            heatmap.show(live.numbers, live.alive)  # First, or it would overtake the figure.
            self._drawn = live.layout, heatmap
            self.layout[:] = [pn.pane.Bokeh(heatmap.figure, sizing_mode="stretch_both", margin=0)]


class TimekeeperView(JSComponent):
    html = param.String()
    time_left = param.List(default=None, allow_None=True)
    step = param.String()
    speech = param.List(default=["", 0], doc="A text, and the seconds to wait before saying it.")

    _esm = script("hourglass.js", "preference.js", "voice.js", "timekeeper.js")


class Timekeeper(Part):
    """The hourglass, its sounds and the voice. The browser runs the time between readings."""

    layout: TimekeeperView

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        style = component_style("base.css", "board.css", "timekeeper.css")
        self.layout = TimekeeperView(stylesheets=[style], css_classes=["timekeeper"], margin=0)
        self.follow(lambda: setattr(self.layout, "html", desk.render("timekeeper")))
        self.follow(self._show_time, "time_left", "step")
        self._spoken_at = ""
        self.follow(self._speak, "spoken", "step")

    def _speak(self) -> None:
        """Announce a new step once the stage has shown it, and later who is still awaited."""
        state, is_new = self.state, self.state.step != self._spoken_at
        wait = state.reveal_seconds if is_new else PATIENCE_SECONDS if state.running else 0
        self.layout.speech, self._spoken_at = [state.spoken, wait], state.step

    def _show_time(self) -> None:
        time_left = self.state.time_left
        self.layout.param.update(time_left=time_left and list(time_left), step=self.state.step)


class BoardView:
    """The board: what is public, with no controls."""

    kind: ClassVar[str] = "room"
    page_name: ClassVar[str] = N_("Board")
    dialogs: ClassVar[Mapping[str, tuple[str, Callable[[Desk], object]]]] = {
        "trouble": (N_("Phones cannot connect?"), sheets.trouble_sheet),
        "keys": (N_("Keyboard shortcuts"), lambda desk: markup(desk.render("keys"))),
    }

    def __init__(self, state: DashboardState, link: RoomLink) -> None:
        self.state, self.screen = state, Screen(state.language)
        closing = ["step", "running", "language", "group", "season"]
        state.param.watch(self._close_outdated_sheet, closing)
        state.param.watch(self._follow_the_hosts_phone, "showing")
        self._turn_debrief_to: Callable[[str], None] = lambda tab: None
        self._desk = desk = Desk(state, link, self.screen)
        parts = [part.layout if isinstance(part, Part) else part for part in self._parts(desk)]
        self._regions = [part for part in parts if isinstance(part, Markup)]
        self.screen.parts = [*parts, desk.sheet, desk.question]
        self.screen.on_command = self._handle_command
        self._update_screen()
        # The stamp goes last, so that a tap never carries a newer one than what was on show.
        shown = "title", "game", "language", "running", "players", "heatmap", "talking", "hourglass"
        state.param.watch(self._update_screen, [*shown, "showing", "stamp"], precedence=1)

    def _parts(self, desk: Desk) -> list[object]:
        aside = console_aside if self.kind == "console" else roster
        kinds = title, stage, SecretsHeatmap, aside, Timekeeper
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
            self._turn_debrief_to = show_debrief(desk.sheet, desk.link.debrief())
        elif name in self.dialogs:
            heading, kind = self.dialogs[name]
            desk.open_sheet(name, _(heading), lambda: [kind(desk)])
        else:
            raise hosts_only()

    def _follow_the_hosts_phone(self, change: param.parameterized.Event) -> None:
        """Show the debrief's tab that the host picks, and close a dialog that covers the stage."""
        sheet, showing = self._desk.sheet, self.state.showing
        if self.kind != "room":
            return
        if showing.kind == "debrief":
            if not sheet.shows("debrief"):
                self._open_dialog("debrief")
            self._turn_debrief_to(showing.tab)
        elif sheet.showing and (
            change.old.kind == sheet.kind == "debrief"
            or showing.teaches > change.old.teaches
            or (showing.kind == "standings" and sheet.kind == "debrief")
        ):
            sheet.close()

    def _close_outdated_sheet(self, *events: param.parameterized.Event) -> None:
        sheet, changed = self._desk.sheet, {event.name for event in events}
        if (
            (sheet.showing and "language" in changed)
            or (sheet.shows("debrief", "settings", "words", "season") and self.state.running)
            or (sheet.shows("season") and "season" in changed)  # It would cover the new table.
            or (sheet.shows("class-list") and "group" in changed)
            or (sheet.shows("submenu") and changed != {"season"})
        ):
            sheet.close()


class HostDashboard(BoardView):
    """The board, and the host's controls. `state` is all that it knows of the room."""

    page_name = N_("Dashboard")
    dialogs: ClassVar = {
        **BoardView.dialogs,
        "settings": (N_("Game and settings"), SettingsSheet),
        "words": (N_("Words"), WordsSheet),
        "players": (N_("Players"), sheets.PlayersSheet),
        "class-list": (N_("Class list"), sheets.class_list_sheet),
        "room": (N_("Room"), sheets.RoomSheet),
        "season": (N_("The season's start"), sheets.season_sheet),
    }

    def _parts(self, desk: Desk) -> list[object]:
        return [*super()._parts(desk), menus.Controls(desk, self._open_dialog), menus.Alerts(desk)]

    def _open_dialog(self, name: str) -> None:
        desk = self._desk
        if name == "folder":
            ask_for_folder(desk.sheet, self.state.suggested_folder, desk.link.save_to)
        else:
            super()._open_dialog(name)


class ConsoleView(BoardView):
    """The game master's console. The buttons on its stage send the game's commands."""

    kind = "console"
    page_name = N_("The game master's console")

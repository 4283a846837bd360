"""A room on a big screen: the board, the host's dashboard and the game master's console."""

from itertools import islice
from typing import Any

import panel as pn

from hiddenroles import theme
from hiddenroles.engine.messages import HOST
from hiddenroles.i18n import translator
from hiddenroles.kit.charts.canvas import blend_in
from hiddenroles.kit.charts.heatmap import Heatmap
from hiddenroles.rooms.hourglass import TimeLeft
from hiddenroles.simulation.estimate import Estimate, expected_rounds
from hiddenroles.store.folder import PACKS
from hiddenroles.web import jobs
from hiddenroles.web.addresses import is_local, qr_image
from hiddenroles.web.dashboard.screen import Screen
from hiddenroles.web.site import Site
from hiddenroles.web.templating import render
from hiddenroles.words.builtin import CATEGORY_LABELS, DIFFICULTY_LABELS
from hiddenroles.words.packs import packs_in

FEED_LINES = 4


class BoardScreen(Screen):
    layout = "room"
    regions: tuple[str, ...] = ("title", "stage", "roster", "dialogs")

    def __init__(self, site: Site, handle: Any, seen_as: str) -> None:
        super().__init__(handle.lobby.language)
        self._site, self._handle, self._seen_as = site, handle, seen_as
        self._matrix: Heatmap | None = None
        self._matrix_for: object = None
        self._shown: object = None
        self._prepared: str | None = None
        handle.subscribe(self.redraw_soon)
        self.on_close(lambda: handle.unsubscribe(self.redraw_soon))

    def time_left(self) -> TimeLeft | None:
        time_left: TimeLeft | None = self._handle.time_left
        return time_left

    def obey(self, body: dict[str, Any]) -> None:
        self._handle.submit(body)

    def draw(self) -> dict[str, Any]:
        handle = self._handle
        if not handle.valid:
            self._show_matrix(False)
            return {"regions": {}, "reload": True}
        self.language = handle.lobby.language
        with_matrix = handle.game.has_console and handle.granted and handle.phase != "lobby"
        self._show_matrix(with_matrix)
        context = self.context()
        self._prepare_debrief()
        return {
            "regions": {
                name: render(self.template(name), self.language, handle.game, **context)
                for name in self.regions
            },
            "stamp": handle.stamp,
            "step": handle.step,
            "game": handle.lobby.game,
            "matrix": with_matrix,
        }

    def template(self, region: str) -> str:
        return f"board/{region}.html"

    def context(self) -> dict[str, Any]:
        handle, lobby = self._handle, self._handle.lobby
        origin = self._site.origin(lobby, self._seen_as)
        return {
            "room": handle,
            "lobby": lobby,
            "phase": handle.phase,
            "view": handle.view,
            "heading": handle.heading(translator(self.language)),
            "origin": origin,
            "unreachable": is_local(origin),
            "qr": qr_image(f"{origin}/j/{lobby.code}"),
            "feed": self._feed(),
            "estimate": self._estimate(),
            "is_host": False,
        }

    def _feed(self) -> list[str]:
        _, public = translator(self.language), self._handle.public
        lines = (
            self._handle.game.narrator.event(event, public.names, _)
            for event in self._handle.latest_events()
        )
        return list(islice(filter(None, lines), FEED_LINES))

    def _estimate(self) -> Estimate | None:
        lobby = self._handle.lobby
        if (
            not self._handle.game.bots.typical
            or self._handle.phase != "lobby"
            or lobby.missing_players
        ):
            return None
        task = self._site.worker.remembered(
            expected_rounds, self._handle.game, len(lobby.seated), lobby.settings
        )
        if task.done():
            return task.result()
        task.add_done_callback(lambda task: None if task.exception() else self.redraw_soon())
        return None

    def _prepare_debrief(self) -> None:
        """Ahead of time, but only in spare time: a queue of them would grow without end."""
        ended = self._handle.lobby.match_id if self._handle.phase == "finished" else ""
        if ended == self._prepared or not self._site.worker.idle:
            return
        self._prepared = ended
        if ended:
            self._site.debrief(self._handle)
        else:
            self._site.worker.remembered(jobs.warm_up)

    def _show_matrix(self, visible: bool) -> None:
        """A covered matrix is not hidden but absent: Panel sends hidden panes too."""
        if not visible:
            if self._matrix:
                self.extra.clear()
            self._matrix = None
            return
        view = self._handle.view
        wanted = self._handle.lobby.match_id, *view.names, self.language
        cells = view.held_now(), range(len(view.names)) if view.outcome else view.alive
        if not self._matrix or wanted != self._matrix_for:
            colours = [theme.PLAYER_COLOURS[who.colour] for who in self._handle.cast]
            live = self._handle.game.screens.heatmap(view, colours, translator(self.language))
            self._matrix = Heatmap(live.layout)
            blend_in(self._matrix.figure, titled=True)
            self._matrix.show(*cells)  # First, or its data would overtake the figure on the wire.
            self.extra[:] = [pn.pane.Bokeh(self._matrix.figure, sizing_mode="stretch_both")]
        elif cells != self._shown:
            self._matrix.show(*cells)
        self._matrix_for, self._shown = wanted, cells


class HostScreen(BoardScreen):
    regions = (*BoardScreen.regions, "controls")

    def context(self) -> dict[str, Any]:
        return super().context() | {
            "is_host": True,
            "origins": self._site.addresses.origins(self._seen_as),
            "packs": packs_in(self._site.rooms.folder / PACKS),
            "menu": self._handle.menu(translator(self.language)),
            "options": match.options(HOST) if (match := self._handle._room.state.match) else (),
            "CATEGORY_LABELS": CATEGORY_LABELS,
            "DIFFICULTY_LABELS": DIFFICULTY_LABELS,
        }


class ConsoleScreen(BoardScreen):
    layout = "console"

    def template(self, region: str) -> str:
        return {"stage": "console/stage.html", "roster": "console/side.html"}.get(
            region, f"board/{region}.html"
        )

"""A room on a big screen: the board, the host's dashboard and the game master's console."""

from itertools import islice
from typing import Any

import msgspec
import panel as pn

from hiddenroles import theme
from hiddenroles.bots import BOTS
from hiddenroles.charts.matrix import Matrix
from hiddenroles.games.rozvrat import rules, table
from hiddenroles.games.rozvrat.messages import Settings
from hiddenroles.games.rozvrat.presets import PRESETS
from hiddenroles.i18n import translator
from hiddenroles.narration.events import event_in_words
from hiddenroles.rooms.handles import Board, Timer
from hiddenroles.simulation.estimate import Estimate, expected_rounds
from hiddenroles.store.folder import PACKS
from hiddenroles.web import jobs
from hiddenroles.web.addresses import is_local, qr_image
from hiddenroles.web.dashboard.screen import Screen
from hiddenroles.web.site import Site
from hiddenroles.web.templating import render
from hiddenroles.words.packs import packs_in

FEED_LINES = 4
# A preset sets every house rule, and leaves where and how fast the room plays as it is.
_BY_THE_BOOK = {
    name: value
    for name, value in msgspec.structs.asdict(Settings()).items()
    if name not in ("mode", "round_seconds")
}


class BoardScreen(Screen):
    layout = "room"
    regions: tuple[str, ...] = ("title", "stage", "roster", "dialogs")

    def __init__(self, site: Site, handle: Board, seen_as: str) -> None:
        super().__init__(handle.lobby.language)
        self._site, self._handle, self._seen_as = site, handle, seen_as
        self._matrix: Matrix | None = None
        self._matrix_for: object = None
        self._shown: object = None
        self._prepared: str | None = None
        handle.subscribe(self.redraw_soon)
        self.on_close(lambda: handle.unsubscribe(self.redraw_soon))

    def timer(self) -> Timer | None:
        return self._handle.timer

    def obey(self, body: dict[str, Any]) -> None:
        self._handle.submit(body)

    def draw(self) -> dict[str, Any]:
        handle = self._handle
        if not handle.valid:
            self._show_matrix(False)
            return {"regions": {}, "reload": True}
        self.language = handle.lobby.language
        with_matrix = handle.game.coverable and handle.granted and handle.phase != "lobby"
        self._show_matrix(with_matrix)
        context = self.context()
        self._prepare_debrief()
        return {
            "regions": {
                name: render(self.template(name), self.language, **context) for name in self.regions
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
            "origin": origin,
            "unreachable": is_local(origin),
            "qr": qr_image(f"{origin}/j/{lobby.code}"),
            "feed": self._feed(),
            "estimate": self._estimate(),
            "is_host": False,
        }

    def _feed(self) -> list[str]:
        _, public = translator(self.language), self._handle.public
        lines = (event_in_words(event, public.names, _) for event in self._handle.latest_events())
        return list(islice(filter(None, lines), FEED_LINES))

    def _estimate(self) -> Estimate | None:
        lobby = self._handle.lobby
        if lobby.game != "rozvrat" or self._handle.phase != "lobby" or lobby.missing_players:
            return None
        task = self._site.worker.remembered(expected_rounds, len(lobby.seated), lobby.settings)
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
            self._matrix = Matrix(view.names, translator(self.language), colours)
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
            "packs": packs_in(self._site.house.folder / PACKS),
            "presets": {name: _BY_THE_BOOK | preset for name, preset in PRESETS.items()},
            "bots": BOTS[self._handle.lobby.game],
        }


class ConsoleScreen(BoardScreen):
    layout = "console"

    def template(self, region: str) -> str:
        return f"{'console' if region in ('stage', 'roster') else 'board'}/{region}.html"

    def context(self) -> dict[str, Any]:
        return super().context() | {"table": table, "rules": rules}

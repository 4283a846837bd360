"""A room's dashboard in a notebook, which polls the server."""

import json
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import urlencode

import msgspec

from hiddenroles.debrief.review.slot import awaits_review
from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import Refusal
from hiddenroles.notebook.client import Client, stopped
from hiddenroles.rooms.clock import TimeLeft
from hiddenroles.rooms.host_menu import HostMenu
from hiddenroles.rooms.showing import NOTHING
from hiddenroles.web.components.dialogs import Debrief, save_debrief
from hiddenroles.web.components.notebook import prepare_notebook
from hiddenroles.web.components.screen import Pending, finished
from hiddenroles.web.components.widgets import escaped
from hiddenroles.web.dashboard.part import DashboardState
from hiddenroles.web.dashboard.snapshot import Snapshot
from hiddenroles.web.dashboard.views import HostDashboard
from hiddenroles.web.overview.class_lists import ListChange, ListReport

POLL_SECONDS = 0.25
HOURGLASS_SECONDS = 2.0
"""How often a running hourglass is read anew. The browser runs it in between."""

_REVIEW_FETCHER = ThreadPoolExecutor(1)
_decode = msgspec.json.Decoder(tuple[Snapshot, TimeLeft | None]).decode


class PolledRoom:
    """Fills a dashboard's state from the server, and takes its commands there.

    A thread polls for the latest state, so the dashboard goes on during a busy cell and never has a
    backlog. It ends with the room, or once nothing shows the dashboard any more.
    """

    def __init__(self, client: Client, code: str, language: str | None) -> None:
        self.base_url = client.url
        self._client, self._code, self._language = client, code, language or ""
        self._state = DashboardState()
        self._snapshot: Snapshot | None = None
        self._read_at = 0.0
        self._refresh()
        prepare_notebook()
        self.screen = HostDashboard(self._state, self).screen
        threading.Thread(target=_poll, args=[weakref.ref(self)], daemon=True).start()

    def send(self, command: JsonObject) -> None:
        self._call(f"/api/rooms/{self._code}", command)
        self.follow()

    def use_words(self, data: bytes, pack: str) -> Pending[str]:
        path = f"/words/{self._code}?{urlencode({'pack': pack})}"
        return finished(lambda: json.loads(self._call(path, data))["message"])

    def change_class_list(self, change: ListChange) -> Pending[ListReport]:
        path = f"/notebook/rooms/{self._code}/class-list"
        if change.names is None:
            path += "?" + urlencode({"change": msgspec.json.encode(change)})
        names = change.names or b""
        return finished(lambda: msgspec.json.decode(self._call(path, names), type=ListReport))

    def debrief(self) -> Debrief:
        """Fetch the debrief's page itself, since the server lets no other origin frame it."""
        path = f"/debrief/{self._code}?lang={self._state.language}"
        page, review = self._call(f"{path}&download=1&part=rest").decode(), None
        if awaits_review(page):
            review = _REVIEW_FETCHER.submit(lambda: self._call(f"{path}&part=review").decode())
        save = partial(save_debrief, self.screen, f"debrief-{self._code}.html", page, review)
        return Debrief(page=page, download=save, review=review)

    def save_to(self, folder: str) -> str:
        report: str = json.loads(self._call("/notebook/folder", {"path": folder}))["message"]
        self.follow()
        return report

    def follow(self) -> None:
        """Show the room as it is now, or that it is gone."""
        try:
            self._refresh()
        except Refusal as refusal:
            if not self._client.is_running():
                self._close(stopped())
            elif refusal.code == "unknown_room":
                self._close(Refusal("unknown_room", "This room is closed."))

    def _refresh(self) -> None:
        path = f"/notebook/rooms/{self._code}?lang={self._language}"
        snapshot, time_left = _decode(self._call(path))
        if snapshot != self._snapshot or time.monotonic() > self._read_at + HOURGLASS_SECONDS:
            self._snapshot, self._read_at = snapshot, time.monotonic()
            self._state.show(snapshot, time_left)

    def _close(self, why: Refusal) -> None:
        assert self._snapshot
        notice = escaped('<p class="notice" role="alert">{}</p>', why.text(self.screen.translate))
        gone = msgspec.structs.replace(
            self._snapshot, phase="closed", running=False, stage=notice, players=(), heatmap=None,
            hourglass=None, talking=False, menu=HostMenu(), requests=(), stranded=(),
            suggested_folder="", showing=NOTHING, spoken="",
        )  # fmt: skip
        self._state.show(gone, None)

    def _call(self, path: str, body: object = None) -> bytes:
        return self._client.call(path, body, self._state.language or "en")


def _poll(reference: "weakref.ref[PolledRoom]") -> None:
    while (room := reference()) and room._state.phase != "closed":
        if not room.screen.awaits_notebook:
            room.screen.run(room.follow)
        del room
        time.sleep(POLL_SECONDS)

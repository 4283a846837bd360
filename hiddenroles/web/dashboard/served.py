"""A room's screen on the server: it follows the room through one viewer's handle."""

import asyncio

from hiddenroles.background import jobs
from hiddenroles.background.pool import Lane
from hiddenroles.engine.parsing import JsonObject
from hiddenroles.rooms.handles import Board, Host
from hiddenroles.web.components.dialogs import Debrief
from hiddenroles.web.components.screen import Pending
from hiddenroles.web.dashboard.part import DashboardState
from hiddenroles.web.dashboard.snapshot import take_snapshot
from hiddenroles.web.dashboard.views import BoardView
from hiddenroles.web.overview import class_lists
from hiddenroles.web.overview.class_lists import ListChange, ListReport
from hiddenroles.web.server.site import Site, needs_host_link

COALESCE_SECONDS = 0.08
REFRESH_SECONDS = 1.4
"""How often a screen reads anew, since no listener hears of a new network or a timeout."""


class ServedRoom:
    """Fills a screen's state from a handle, and takes its commands to that handle.

    A drawing goes out only once the browser has shown the last one and asked for more. So a slow
    screen skips to the present, and a burst of taps costs one drawing, after the phones have heard.
    """

    base_url = ""

    def __init__(
        self,
        site: Site,
        handle: Board,
        seen_as: str,
        kind: type[BoardView],
        has_host_key: bool = False,
    ) -> None:
        self._site, self._handle = site, handle
        self._seen_as, self._has_host_key = seen_as, has_host_key
        self._snapshot = take_snapshot(site, handle, seen_as)
        self._state = DashboardState()
        self._state.show(self._snapshot, handle.time_left)
        self.screen = kind(self._state, self).screen
        self._browser_is_ready = self._changed = self._due = False
        self._refresh_at = 0.0
        self._prepared: tuple[str | None, bool] | None = None
        self.screen.on_pulse = self._on_pulse
        handle.subscribe(self._on_change)
        self.screen.on_close(lambda: handle.unsubscribe(self._on_change))

    def send(self, command: JsonObject) -> None:
        self._handle.submit(command)
        self.refresh()

    def use_words(self, data: bytes, pack: str) -> Pending[str]:
        host = self._handle
        assert isinstance(host, Host)
        return asyncio.ensure_future(self._site.use_words(host, data, pack, self._state.language))

    def change_class_list(self, change: ListChange) -> Pending[ListReport]:
        host = self._handle
        assert isinstance(host, Host)

        async def changed() -> ListReport:
            _ = self.screen.translate
            group_id = class_lists.group_id_of(host)
            return await class_lists.change_class_list(self._site, group_id, change, _)

        return asyncio.ensure_future(changed())

    def debrief(self) -> Debrief:
        return Debrief(url=f"/debrief/{self._state.code}")

    def save_to(self, folder: str) -> str:
        if not self._has_host_key:  # A room's key gives no say over the laptop's folders.
            raise needs_host_link()
        report = self._site.rooms.save_to(folder).text(self.screen.translate)
        self.refresh()
        return report

    def refresh(self, read_hourglass: bool = False) -> None:
        """Show the room as it is now. A change that this viewer may not know of sends nothing."""
        handle, self._changed = self._handle, False
        if not handle.valid:
            self._state.param.update(heatmap=None)
            first_page = "/host" if self._has_host_key else ""
            self.screen.tell(go=first_page, reload=not first_page)
            return
        before, self._snapshot = self._snapshot, take_snapshot(self._site, handle, self._seen_as)
        if self._snapshot != before or read_hourglass:
            self._state.show(self._snapshot, handle.time_left)
        if self._snapshot != before:
            self._browser_is_ready = False
            self.screen.tell(redrawn=True)
        self._prepare_debrief()

    def _on_change(self) -> None:
        self._changed = True
        self._refresh_soon()

    def _on_pulse(self) -> None:
        self._browser_is_ready, now = True, self._site.loop.time()
        if now >= self._refresh_at:
            self._refresh_at = now + REFRESH_SECONDS
            self.refresh(read_hourglass=True)
        self._refresh_soon()

    def _refresh_soon(self) -> None:
        if self._changed and self._browser_is_ready and not self._due:
            self._due = True
            self._site.loop.call_later(COALESCE_SECONDS, self.screen.run, self._refresh_if_ready)

    def _refresh_if_ready(self) -> None:
        self._due = False
        if self._changed and self._browser_is_ready:
            self.refresh()

    def _prepare_debrief(self) -> None:
        """Start on the debrief early, but only in spare time: a queue would grow without end."""
        handle, pool = self._handle, self._site.pool
        stage = handle.lobby.match_id, handle.running
        if stage == self._prepared or pool.is_busy_with(Lane.PAGE):
            return
        self._prepared = stage
        if handle.phase == "finished" and not handle.lobby.is_practice:
            self._site.debriefs.page(handle, handle.lobby.language)
        else:
            pool.run(Lane.ESTIMATE, jobs.warm_up)

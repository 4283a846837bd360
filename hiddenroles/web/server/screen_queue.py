"""Bounds on the big screens. They share the loop with every room's taps, and taps come first."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from time import monotonic
from typing import NamedTuple

from bokeh.server.session import ServerSession

from hiddenroles.engine.refusal import Refusal
from hiddenroles.web.server.limits import MAX_UNSENT_BYTES, Allowance

MAX_SCREENS_OF_A_ROOM = 20
MAX_VISITORS_SCREENS = 200
MAX_WAITING_IN_A_ROOM = 20
MAX_SOCKETS_OF_A_PAGE = 3
LOADING_SECONDS = 5
"""How long a page that has not connected yet keeps its place."""
LEAST_REST_SECONDS = 0.02
"""The pause between two builds, so that the taps that have queued up get through."""
LONGEST_BUILD_SECONDS = 0.5
"""The most that a build counts for. A longer one is the first, or the laptop's own hiccup."""


class Viewer(NamedTuple):
    """Who asks for a big screen. Each viewer has a queue, and a limit on open screens."""

    room: str
    """The code of an open room, or else empty."""
    is_trusted: bool
    """Whether they hold a host's or the console's cookie. The others are visitors."""

    @property
    def largest_message(self) -> int:
        # A word list at its limit, escaped or in Base64, fits.
        return 3_000_000 if self.is_trusted else 64_000

    @property
    def most_unsent(self) -> int:
        return MAX_UNSENT_BYTES * (500 if self.is_trusted else 4)  # The Explorer sends exports.


@dataclass
class OpenScreen:
    viewer: Viewer
    session: ServerSession
    built_at: float = field(default_factory=monotonic)
    sockets: int = 0
    """How many it has ever had."""

    @property
    def is_abandoned(self) -> bool:
        has_had_time = self.sockets or monotonic() > self.built_at + LOADING_SECONDS
        return bool(has_had_time) and not self.session.connection_count


class ScreenQueue:
    """Lets one page be built at a time, the rooms in turns, and keeps count of the open ones."""

    def __init__(self) -> None:
        self._open: dict[str, OpenScreen] = {}
        self._waiting: Counter[Viewer] = Counter()
        self._queues: defaultdict[Viewer, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._builders = {True: asyncio.Lock(), False: asyncio.Lock()}
        self._visitors_seconds = Allowance(burst=1, per_second=1 / 6)
        self._of_a_board = Allowance(burst=200, per_second=15)
        self._of_a_rooms_boards = Allowance(burst=1000, per_second=100)
        self._of_a_host = Allowance(burst=1000, per_second=200)

    @asynccontextmanager
    async def turn(self, viewer: Viewer, has_left: Callable[[], bool]) -> AsyncIterator[None]:
        """Wait until this viewer's page may be built. It raises the refusal if it may not."""
        if self._waiting[viewer] >= MAX_WAITING_IN_A_ROOM:
            raise too_busy()
        self._waiting[viewer] += 1
        try:
            async with self._queues[viewer]:
                await self._free_a_place(viewer, has_left)
                builder = self._builders[viewer.is_trusted]
                await builder.acquire()
                started = monotonic()
                try:
                    yield
                finally:
                    rest = self._rest_after(viewer, monotonic() - started)
                    asyncio.get_running_loop().call_later(rest, builder.release)
        finally:
            self._waiting[viewer] -= 1
            if not self._waiting[viewer]:
                del self._waiting[viewer], self._queues[viewer]

    def add(self, viewer: Viewer, session: ServerSession) -> None:
        self._open[session.id] = OpenScreen(viewer, session)

    def connect(self, session_id: str) -> OpenScreen | None:
        """The screen that a new socket belongs to. A socket alone never gets a page built."""
        screen = self._open.get(session_id)
        if not screen or screen.session.destroyed or screen.sockets >= MAX_SOCKETS_OF_A_PAGE:
            return None
        screen.sockets += 1
        return screen

    def delay_of_message(self, screen: OpenScreen) -> float:
        """Seconds for which the screen's next message must wait. None is ever dropped."""
        if screen.viewer.is_trusted:
            return self._of_a_host.reserve(screen.session.id)
        own = self._of_a_board.reserve(screen.session.id)
        return max(own, self._of_a_rooms_boards.reserve(screen.viewer.room))

    def _rest_after(self, viewer: Viewer, seconds: float) -> float:
        """The pause after a build. After a burst, visitors get a sixth of the loop's time."""
        if viewer.is_trusted:
            return LEAST_REST_SECONDS
        owed = self._visitors_seconds.reserve("all", min(seconds, LONGEST_BUILD_SECONDS))
        return max(owed, LEAST_REST_SECONDS)

    async def _free_a_place(self, viewer: Viewer, has_left: Callable[[], bool]) -> None:
        while not has_left():
            rivals = self._rivals(viewer)
            if not rivals:
                return
            if all(rival.session.connection_count for rival in rivals):
                raise too_busy()
            if abandoned := next((rival for rival in rivals if rival.is_abandoned), None):
                abandoned.session.request_expiration()
                del self._open[abandoned.session.id]
            else:
                await asyncio.sleep(0.1)
        raise too_busy()

    def _rivals(self, viewer: Viewer) -> list[OpenScreen]:
        """The screens of which one must close to make a place, oldest first, if any must."""
        self._open = {key: each for key, each in self._open.items() if not each.session.destroyed}
        own = [screen for screen in self._open.values() if screen.viewer == viewer]
        if len(own) >= MAX_SCREENS_OF_A_ROOM:
            return own
        visitors = [screen for screen in self._open.values() if not screen.viewer.is_trusted]
        return visitors if not viewer.is_trusted and len(visitors) >= MAX_VISITORS_SCREENS else []


def too_busy() -> Refusal:
    return Refusal(
        "too_many", "Too many screens want this page right now. It will try again by itself."
    )

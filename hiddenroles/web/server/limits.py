"""Limits on what clients send, and on big screens. `docs/developing/security.md` has more."""

import asyncio
import json
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from time import monotonic
from typing import NamedTuple

import msgspec
from bokeh.server.session import ServerSession
from tornado.httpserver import HTTPServer

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import Refusal

MAX_MESSAGE_BYTES = 16_384
MAX_NESTING = 8
MAX_UNSENT_BYTES = 1_000_000
MAX_DISCARDED_BYTES = 10_000_000
"""How much of an oversized body is read and dropped, so that its sender sees the refusal."""
LOOPBACK = ("127.0.0.1", "::1")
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


def limit_requests() -> None:
    """Limit the requests of every server made from now on, which covers `panel serve` too."""
    HTTPServer.configure(
        None, max_body_size=MAX_MESSAGE_BYTES, max_buffer_size=4_000_000, body_timeout=60
    )


class Allowance:
    """A token bucket for each key: `burst` at once, and `per_second` from then on."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._full_at: dict[str, float] = {}

    def check(self, key: str) -> None:
        if (self._full_at.get(key, 0.0) - monotonic()) * self._per_second > self._burst - 1:
            raise Refusal("too_many", "Too many tries in a short time. Wait a moment.")

    def spend(self, key: str) -> None:
        self.check(key)
        self.reserve(key)

    def reserve(self, key: str, tokens: float = 1) -> float:
        """Take tokens even if they are yet to come, and give the seconds until they have."""
        now = monotonic()
        if len(self._full_at) > 10_000:
            self._full_at = {key: at for key, at in self._full_at.items() if at > now}
        self._full_at[key] = max(now, self._full_at.get(key, now)) + tokens / self._per_second
        return max(0.0, self._full_at[key] - now - self._burst / self._per_second)


def client_address(peer: str | None, headers: Mapping[str, object]) -> str:
    """The client's IP address. Only a proxy on this machine is believed about who is behind it."""
    forwarded = headers.get("X-Real-Ip") if peer in LOOPBACK else None
    return str(forwarded or peer)


def too_large(limit: int) -> Refusal:
    return Refusal("too_large", "That is too large. The limit is {kb} kB.", kb=limit // 1000)


def read_object(message: str | bytes) -> JsonObject:
    message = message.encode() if isinstance(message, str) else message
    if len(message) > MAX_MESSAGE_BYTES:
        raise too_large(MAX_MESSAGE_BYTES)
    try:
        body = msgspec.json.decode(message, type=JsonObject)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise _not_json() from None
    if _nests_deeper(body, MAX_NESTING):
        raise Refusal("bad_request", "JSON may nest {limit} levels at most.", limit=MAX_NESTING)
    return body


def plain_object(body: object) -> JsonObject:
    """A Panel page's command, held to the same limits. Bokeh also decodes what JSON cannot say."""
    try:
        message = json.dumps(body, ensure_ascii=False, allow_nan=False).encode()
    except (TypeError, ValueError, RecursionError):
        raise _not_json() from None
    return read_object(message)


def _not_json() -> Refusal:
    return Refusal("bad_request", "The request must be one valid JSON object.")


def _nests_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_nests_deeper(child, levels - 1) for child in children)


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
    """How many sockets have connected to it so far, closed ones included."""

    @property
    def is_abandoned(self) -> bool:
        has_had_time = self.sockets or monotonic() > self.built_at + LOADING_SECONDS
        return bool(has_had_time) and not self.session.connection_count


class ScreenQueue:
    """Lets one page be built at a time, the rooms in turns, and keeps count of the open ones.

    Big screens share the loop with every room's taps, and taps come first.
    """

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
            if not (rivals := self._rivals(viewer)):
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

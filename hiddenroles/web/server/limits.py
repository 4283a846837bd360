"""Limits on what a client may send. `docs/developing/security.md` lists them."""

import json
from collections.abc import Mapping
from time import monotonic

import msgspec
from tornado.httpserver import HTTPServer

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import Refusal

MAX_MESSAGE_BYTES = 16_384
MAX_NESTING = 8
MAX_UNSENT_BYTES = 1_000_000
MAX_DISCARDED_BYTES = 10_000_000
"""How much of an oversized body is read and dropped, so that its sender sees the refusal."""
LOOPBACK = ("127.0.0.1", "::1")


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

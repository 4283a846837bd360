"""The cache of what the workers have found."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Hashable
from typing import TypeVar, cast

from cachetools import LRUCache

T = TypeVar("T")
MOST_BYTES = 16_000_000
LEAST_BYTES = 4_000
"""What a result counts for, unless it is a longer text."""


class Results(LRUCache[Hashable, object]):
    """Results by a key that holds all that they depend on. The least recently used go first."""

    def __init__(self) -> None:
        super().__init__(MOST_BYTES, getsizeof=_size)
        # These cannot be pushed out, or whoever waits for one would start it again without end.
        self._unfinished: dict[Hashable, object] = {}

    def remembered(self, key: Hashable, start: Callable[[], Awaitable[T]]) -> asyncio.Future[T]:
        """The result for a key, from `start` unless it is known or on its way. No error is kept."""
        if known := self._unfinished.get(key) or self.get(key):
            return cast(asyncio.Future[T], known)

        def keep(result: asyncio.Future[T]) -> None:
            del self._unfinished[key]
            if not result.cancelled() and not result.exception():
                self[key] = result

        self._unfinished[key] = started = asyncio.ensure_future(start())
        started.add_done_callback(keep)
        return started


def _size(kept: object) -> int:
    size = sys.getsizeof(kept.result() if isinstance(kept, asyncio.Future) else kept)
    return min(max(size, LEAST_BYTES), MOST_BYTES // 2)

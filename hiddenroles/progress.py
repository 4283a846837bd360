"""A progress bar for long work, in a terminal or a notebook."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from io import StringIO
from multiprocessing import current_process
from threading import current_thread, main_thread
from typing import TYPE_CHECKING, Never, TypeVar

if TYPE_CHECKING:
    from tqdm import tqdm

T = TypeVar("T")
QUIET_SECONDS = 1.0
"""Work that ends sooner shows nothing."""

ShareDone = Callable[[float], object]
"""A function that is told the share of some work that is done, from 0 to 1."""

_is_inside_another = ContextVar("is_inside_another", default=False)


@contextmanager
def progress_bar(
    label: str, total: float = 1, unit: str | None = None, show: bool | None = None
) -> Iterator["Progress"]:
    """Show how far the work inside has got, and clear the bar when it ends.

    With a `unit` the bar counts, and without one it gives a percentage. By default it appears
    after a second, and only where someone watches. `show=True` draws it at once and anywhere.
    Only the outermost bar is drawn, so `show=False` also hides those of the work inside.
    """
    wait = None
    if not _is_inside_another.get() and (_is_watched() if show is None else show):
        wait = 0 if show else QUIET_SECONDS
    progress, token = Progress(label, total, unit, wait), _is_inside_another.set(True)
    try:
        progress.advance(0)
        yield progress
    finally:
        _is_inside_another.reset(token)
        if progress._bar is not None:
            progress._bar.close()


class Progress:
    """How much of some work is done. It is drawn once `wait` seconds have passed, if ever."""

    def __init__(self, label: str, total: float, unit: str | None, wait: float | None) -> None:
        self._label, self._total, self._unit, self._done = label, total, unit, 0.0
        self._due = None if wait is None else time.monotonic() + wait
        self._bar: tqdm[Never] | None = None

    def advance(self, amount: float = 1) -> None:
        self.reach(self._done + amount)

    def over(self, items: Iterable[T]) -> Iterator[T]:
        """Yield the items, and advance by one after each."""
        for item in items:
            yield item
            self.advance()

    def reach(self, done: float) -> None:
        """Move on to `done`. A bar never goes back."""
        self._done = done = max(self._done, min(done, self._total))
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        elif self._due is not None and time.monotonic() >= self._due and done < self._total:
            self._bar = self._open()

    def _open(self) -> "tqdm[Never]":
        from tqdm import tqdm  # Quick work does not wait for the import.

        count = " {n:,.0f}/{total:,.0f} {unit}," if self._unit else ""
        in_cell = _is_in_kernel()
        return tqdm(
            desc=self._label,
            total=self._total,
            initial=self._done,
            unit=self._unit or "",
            bar_format="{l_bar}{bar}|" + count + " {remaining} left",
            leave=False,
            miniters=0,
            file=_CellLine() if in_cell else sys.stderr,
            ascii=False if in_cell else None,
            ncols=80 if in_cell else None,
        )


def part_of(progress: ShareDone, start: float, end: float) -> ShareDone:
    """The progress of one stage, which takes the whole work from `start` to `end`."""
    return lambda share: progress(start + share * (end - start))


def reporting(items: Sequence[T], progress: ShareDone) -> Iterator[T]:
    """Yield the items, and report the share done after each."""
    for number, item in enumerate(items, 1):
        yield item
        progress(number / len(items))


class _CellLine(StringIO):
    """One line of a cell's output, which each write replaces.

    tqdm's own notebook bar needs ipywidgets, and Jupyter paints standard error red.
    """

    def __init__(self) -> None:
        from IPython.display import DisplayHandle

        super().__init__()
        self._handle = DisplayHandle()
        self._handle.display({}, raw=True)

    def write(self, text: str) -> int:
        line = text.strip()
        self._handle.update({"text/plain": line} if line else {}, raw=True)
        return len(text)


def _is_in_kernel() -> bool:
    return type(sys.stderr).__module__.startswith("ipykernel")


def _is_watched() -> bool:
    """Whether a person waits at a terminal or a cell. A worker's bar would garble their screen."""
    if current_thread() is not main_thread() or current_process().name != "MainProcess":
        return False
    return _is_in_kernel() or bool(sys.stderr and sys.stderr.isatty())

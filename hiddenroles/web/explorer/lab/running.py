"""One run at a time, in short jobs, so that it stops at once and others get their turns."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from hiddenroles.engine.refusal import Refusal
from hiddenroles.simulation.lab.trials import Tally, Trial, play_a_while
from hiddenroles.web.explorer.lab.wording import drawn, lab_text
from hiddenroles.web.explorer.parts import View, box
from hiddenroles.web.explorer.store import ExplorerStore

T = TypeVar("T")
JOB_SECONDS = 0.3
DRAW_SECONDS = 1
MOST_IN_A_RUN = 40_000


@dataclass
class Run(Generic[T]):
    """Trials to play `matches` of, and what becomes of their tallies."""

    trials: Sequence[Trial]
    matches: int
    summarise: Callable[[Sequence[Tally]], T]
    """It runs in the worker, after each job."""
    draw: Callable[[T], None]
    tallies: Sequence[Tally] = ()
    """What has been played so far."""

    def __post_init__(self) -> None:
        self.tallies = self.tallies or [Tally()] * len(self.trials)
        if self.total > MOST_IN_A_RUN:
            raise Refusal(
                "bad_request",
                "That would be {total} matches, and this page plays at most {most} at once. "
                "Ask for fewer, or use Python.",
                total=self.total,
                most=MOST_IN_A_RUN,
            )

    @property
    def total(self) -> int:
        return self.matches * len(self.trials)

    @property
    def done(self) -> int:
        return sum(min(tally.matches, self.matches) for tally in self.tallies)


class Runner(View):
    """The buttons and the progress bar. Results are drawn as they grow, and stay after a stop."""

    def __init__(self, store: ExplorerStore, prepare: Callable[[], Run[Any]]) -> None:
        super().__init__(store)
        self._prepare = prepare
        self._run: Run[Any] | None = None
        self._undrawn: Callable[[], None] | None = None
        self._next_drawing = 0.0
        self._start_button = self.button(self._("Simulate"), self._start, "primary")
        self._stop_button = self.button(self._("Stop"), self.stop)
        self._progress = lab_text("grow")
        self.layout = box("row", self._start_button, self._stop_button, self._progress)
        self._show(None)

    def stop(self) -> None:
        if run := self._run:
            self._run = None
            try:
                self._draw()
            finally:
                self._show(run)

    def abandon(self) -> None:
        """For a page that has closed, where nothing can be drawn."""
        self._run = None

    def _start(self) -> None:
        if not self._run:
            self._run, self._next_drawing = self._prepare(), 0
            self._go_on(self._run)

    def _go_on(self, run: Run[T]) -> None:
        self._show(run)
        job = partial(_job, run.trials, run.tallies, run.matches, run.summarise)
        self.store.screen.after(self.store.answers.simulate(job), partial(self._arrived, run))

    def _arrived(self, run: Run[T], result: Callable[[], tuple[list[Tally], T]]) -> None:
        if run is not self._run:  # It has been stopped.
            return
        try:
            run.tallies, summary = result()
            self._undrawn = partial(run.draw, summary)
            if run.done == run.total:
                self.stop()
                return
            if time.monotonic() >= self._next_drawing:
                self._draw()
            self._go_on(run)
        except Exception:
            self.stop()
            raise

    def _draw(self) -> None:
        draw, self._undrawn = self._undrawn, None
        self._next_drawing = time.monotonic() + DRAW_SECONDS
        if draw:
            draw()

    def _show(self, run: Run[T] | None) -> None:
        running = self._run is not None
        self._start_button.disabled, self._stop_button.disabled = running, not running
        self._progress.html = drawn("progress", self._, run=run, running=running)


def _job(
    trials: Sequence[Trial],
    tallies: Sequence[Tally],
    matches: int,
    summarise: Callable[[Sequence[Tally]], T],
) -> tuple[list[Tally], T]:
    further = play_a_while(trials, tallies, matches, JOB_SECONDS)
    return further, summarise(further)

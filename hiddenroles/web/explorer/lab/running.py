"""Plays a question's matches in short jobs, so that a run stops at once and blocks nobody."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from hiddenroles.engine.refusal import Refusal
from hiddenroles.kit.game import AnyGame
from hiddenroles.simulation.lab.trials import Tally, Trial, play_a_while
from hiddenroles.web.explorer.lab.base import LabView, lab_text
from hiddenroles.web.explorer.parts import box
from hiddenroles.web.explorer.store import ExplorerStore

T = TypeVar("T")
JOB_SECONDS = 0.3
DRAW_SECONDS = 1
MOST_IN_A_RUN = 40_000


@dataclass
class Run:
    """Some trials, and how many matches to play of each."""

    trials: Sequence[Trial]
    matches: int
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


class Runner(LabView):
    """The buttons and the progress bar. Results are drawn as they grow, and stay after a stop."""

    def __init__(self, store: ExplorerStore, game: AnyGame, on_start: Callable[[], None]) -> None:
        super().__init__(store, game)
        self._run: Run | None = None
        self._undrawn: Callable[[], None] | None = None
        self._next_drawing = 0.0
        self._start_button = self.button(
            self._("Simulate"), lambda: None if self._run else on_start(), "primary"
        )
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
        """Stop without drawing, since the page has closed."""
        self._run = None

    def start(
        self, run: Run, summarise: Callable[[Sequence[Tally]], T], draw: Callable[[T], None]
    ) -> None:
        """Play a run. After each job the worker calls `summarise`, and `draw` shows its result."""

        def go_on() -> None:
            self._show(run)
            job = partial(_job, run.trials, run.tallies, run.matches, summarise)
            self.store.screen.after(self.store.answers.simulate(job), arrived)

        def arrived(result: Callable[[], tuple[list[Tally], T]]) -> None:
            if run is not self._run:  # It has been stopped.
                return
            try:
                run.tallies, summary = result()
                self._undrawn = partial(draw, summary)
                if run.done == run.total:
                    self.stop()
                    return
                if time.monotonic() >= self._next_drawing:
                    self._draw()
                go_on()
            except Exception:
                self.stop()
                raise

        self._run, self._next_drawing = run, 0
        go_on()

    def _draw(self) -> None:
        draw, self._undrawn = self._undrawn, None
        self._next_drawing = time.monotonic() + DRAW_SECONDS
        if draw:
            draw()

    def _show(self, run: Run | None) -> None:
        running = self._run is not None
        self._start_button.disabled, self._stop_button.disabled = running, not running
        self._progress.html = self.render("progress", run=run, running=running)


def _job(
    trials: Sequence[Trial],
    tallies: Sequence[Tally],
    matches: int,
    summarise: Callable[[Sequence[Tally]], T],
) -> tuple[list[Tally], T]:
    further = play_a_while(trials, tallies, matches, JOB_SECONDS)
    return further, summarise(further)

"""What the lab's views share: writing rules and figures as text, and running trials."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import isnan
from typing import TypeVar

from hiddenroles.background.pool import Lane
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.settings import SettingValue
from hiddenroles.kit.game import AnyGame
from hiddenroles.simulation.arguments import simulated_settings
from hiddenroles.simulation.lab.figures import Tally
from hiddenroles.simulation.lab.trials import Trial, play_a_while
from hiddenroles.web.components.widgets import Markup, markup
from hiddenroles.web.explorer import formats
from hiddenroles.web.explorer.parts import View, box
from hiddenroles.web.explorer.store import ExplorerStore
from hiddenroles.web.templating import render

T = TypeVar("T")
JOB_SECONDS = 0.3
"""Jobs are short, so that a run stops at once and blocks nobody."""
DRAW_SECONDS = 1
MOST_IN_A_RUN = 40_000
HouseRules = Mapping[str, SettingValue]
"""The settings that differ from the game's defaults."""


class LabView(View):
    """A part of one game's lab."""

    def __init__(self, store: ExplorerStore, game: AnyGame) -> None:
        super().__init__(store)
        self.game = game

    def in_words(self, rules: HouseRules) -> str:
        words = (self.game.settings[name].in_words(value, self._) for name, value in rules.items())
        return " · ".join(words).replace(": ", ":\N{NO-BREAK SPACE}") or self._("No house rules")

    def label_of(self, setting: str) -> str:
        return self._(self.game.settings[setting].about.label)

    def remarks_on(self, rules: HouseRules) -> list[str]:
        """The game's remarks on settings that cancel out, counting those that a simulation adds."""
        return list(self.game.lab.remarks(simulated_settings(self.game, rules), self._))

    def check_limits(self, rules: HouseRules) -> None:
        """Refuse rules under which one match could keep a worker from everyone else."""
        for name, most in self.game.lab.limits.items():
            if isinstance(value := rules.get(name), int) and value > most:
                raise Refusal(
                    "bad_settings",
                    "In the lab, “{name}” can be at most {most}.",
                    name=self.label_of(name),
                    most=most,
                )

    def render(self, template: str, **context: object) -> str:
        """Fill in one of `templates/lab`. Its helpers write an unknown number as a dash."""
        _ = self._

        def number(value: float) -> str:
            return "–" if isnan(value) else formats.number(round(value, 1) + 0, _)

        def percent(share: float) -> str:
            return "–" if isnan(share) else formats.percent(share, _)

        context |= {"number": number, "percent": percent, "isnan": isnan}
        context |= {"in_words": self.in_words, "remarks_on": self.remarks_on}
        context["footnote"] = self.game.lab.footnote(_)
        return render(f"lab/{template}.html", _.language, self.game, **context)


def lab_text(classes: str = "") -> Markup:
    return markup("", classes, sheets=("explorer.css", "lab.css"))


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

    def played_on(self, summarise: Callable[[Sequence[Tally]], T]) -> tuple[list[Tally], T]:
        """A worker's job: the tallies after a little more play, and their summary."""
        further = play_a_while(self.trials, self.tallies, self.matches, JOB_SECONDS)
        return further, summarise(further)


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
            job = partial(run.played_on, summarise)
            self.store.screen.after(self.store.answers.run(Lane.LAB, job), arrived)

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

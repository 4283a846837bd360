"""The question "Compare": a table of variants side by side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from statistics import quantiles
from typing import NamedTuple

from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import N_
from hiddenroles.kit.game import AnyGame
from hiddenroles.simulation.lab.figures import (
    LENGTH_LABELS,
    Figure,
    Tally,
    median_of,
    outcome_measures,
)
from hiddenroles.simulation.lab.trials import LabSeating, Trial
from hiddenroles.web.explorer.lab.base import HouseRules, Run, Runner
from hiddenroles.web.explorer.lab.questions import LabQuestion
from hiddenroles.web.explorer.store import ExplorerStore

MOST_ROWS = 16


class Length(NamedTuple):
    median: Figure
    middle_half: tuple[float, float]


@dataclass
class ComparedRules:
    """One set of rules at one table."""

    key: int
    rules: HouseRules
    seating: LabSeating
    tally: Tally = field(default_factory=Tally)
    length: Length | None = None


class Comparison(LabQuestion):
    """A table of variants. Each run adds a row, and the first for some players adds the presets."""

    label = N_("Compare")
    heading = N_("What would a house rule change?")
    invitation = N_(
        "Bots play your house rules beside the presets. Change the rules and simulate again, "
        "and each variant gets a row of its own. Save the one that you want to play."
    )

    def __init__(
        self, store: ExplorerStore, game: AnyGame, name_of: Callable[[HouseRules], str | None]
    ) -> None:
        super().__init__(store, game)
        self._saved_name_of = name_of
        self._rows: list[ComparedRules] = []
        self._keys, self._latest = count(), -1
        self._unnamed: list[HouseRules] = []
        """The rules that have no name. They are numbered in the order of their first run."""

    def start(self, rules: HouseRules, seating: LabSeating, matches: int, runner: Runner) -> None:
        rows = [row for row in self._rows if row.seating == seating]
        presets = list(seating.presets().values())
        wanted = [] if rows else presets
        if rules not in [*wanted, *(row.rules for row in rows)]:
            wanted = [*wanted, rules]
        if len(self._rows) + len(wanted) > MOST_ROWS:
            raise Refusal(
                "bad_request", "The table holds {most} rows. Remove some first.", most=MOST_ROWS
            )
        new = [ComparedRules(next(self._keys), each, seating) for each in wanted]
        rows += new
        trials = [Trial(seating.plan(row.rules)) for row in rows]
        run = Run(trials, matches, [row.tally for row in rows])
        self._rows += new
        self._latest = next(row.key for row in rows if row.rules == rules)
        if rules not in [*presets, *self._unnamed] and not self._saved_name_of(rules):
            self._unnamed.append(rules)
        self.draw()
        runner.start(run, _with_lengths, partial(self._update, rows))

    def rules_of(self, key: int) -> HouseRules:
        for row in self._rows:
            if row.key == key:
                return row.rules
        raise Refusal("not_found", "That row has been removed.")

    def remove(self, key: int) -> None:
        self._rows = [row for row in self._rows if row.key != key]
        self.draw()

    def _update(
        self, rows: list[ComparedRules], results: list[tuple[Tally, Length | None]]
    ) -> None:
        for row, result in zip(rows, results, strict=True):
            row.tally, row.length = result
        self.draw()

    def draw(self) -> None:
        if not self._rows:
            self.invite()
            return
        tables: dict[LabSeating, list[ComparedRules]] = {}
        for row in self._rows:
            tables.setdefault(row.seating, []).append(row)
        self.answer.html = self.render(
            "comparison",
            tables=tables,
            longest=max([1, *(row.length.middle_half[1] for row in self._rows if row.length)]),
            latest=self._latest,
            name_of=self._name_of,
            measures=outcome_measures(self.game),
            length_label=LENGTH_LABELS[
                max(self._rows, key=lambda row: row.tally.matches).tally.unit
            ],
        )

    def _name_of(self, rules: HouseRules) -> str:
        for preset in self.game.presets.values():
            if preset.settings == rules:
                return self._(preset.label)
        if saved := self._saved_name_of(rules):
            return saved
        if not rules:
            return self._("Default rules")
        if rules not in self._unnamed:  # Its saved variant has been deleted.
            self._unnamed.append(rules)
        return self._("Variant {number}", number=self._unnamed.index(rules) + 1)


def _with_lengths(tallies: Sequence[Tally]) -> list[tuple[Tally, Length | None]]:
    return [(tally, _length(tally) if tally.matches > 1 else None) for tally in tallies]


def _length(tally: Tally) -> Length:
    low, _median, high = quantiles(tally.lengths.elements(), method="inclusive")
    return Length(median_of(tally.lengths), (low, high))

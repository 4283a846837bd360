"""Variants side by side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from statistics import quantiles
from typing import NamedTuple

from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import BOT_GAME
from hiddenroles.i18n import N_
from hiddenroles.simulation.lab.figures import Figure, median_of
from hiddenroles.simulation.lab.trials import Tally, Trial
from hiddenroles.simulation.plan import make_plan
from hiddenroles.web.explorer.lab.question import Question, Seating
from hiddenroles.web.explorer.lab.running import Run
from hiddenroles.web.explorer.lab.wording import HouseRules, drawn, remarks_on, rules_in_words
from hiddenroles.web.explorer.store import ExplorerStore

MOST_ROWS = 16
Table = tuple[int, tuple[str, ...]]
"""The number of players, and their bots."""


class Length(NamedTuple):
    median: Figure
    middle_half: tuple[float, float]


@dataclass
class Row:
    """One set of rules at one table."""

    key: int
    rules: HouseRules
    table: Table
    tally: Tally = field(default_factory=Tally)
    length: Length | None = None


class Comparison(Question):
    """A run adds a row. The first one at a table adds the presets too, to measure it against."""

    label = N_("Compare")
    heading = N_("What would a house rule change?")
    invitation = N_(
        "Bots play your house rules beside the presets. Change the rules and simulate again, "
        "and each variant gets a row of its own. Save the one that you want to play."
    )

    def __init__(self, store: ExplorerStore, name_of: Callable[[HouseRules], str | None]) -> None:
        super().__init__(store)
        self._saved_name_of = name_of
        self._rows: list[Row] = []
        self._keys, self._latest = count(), -1
        self._unnamed: list[HouseRules] = []
        """Rules are numbered in the order in which they were first tried."""

    def prepare(
        self, rules: HouseRules, seating: Seating
    ) -> Run[list[tuple[Tally, Length | None]]]:
        table = seating.players, seating.bots
        rows = [row for row in self._rows if row.table == table]
        presets = [preset.settings for preset in BOT_GAME.simulated_presets.values()]
        wanted = [] if rows else presets
        if rules not in [*wanted, *(row.rules for row in rows)]:
            wanted = [*wanted, rules]
        if len(self._rows) + len(wanted) > MOST_ROWS:
            raise Refusal(
                "bad_request", "The table holds {most} rows. Remove some first.", most=MOST_ROWS
            )
        new = [Row(next(self._keys), each, table) for each in wanted]
        rows += new
        trials = [Trial((make_plan(BOT_GAME, *table, row.rules, seed=0),)) for row in rows]
        tallies = [row.tally for row in rows]
        run = Run(trials, seating.matches, _with_lengths, partial(self._update, rows), tallies)
        self._rows += new
        self._latest = next(row.key for row in rows if row.rules == rules)
        if rules not in [*presets, *self._unnamed] and not self._saved_name_of(rules):
            self._unnamed.append(rules)
        self.draw()
        return run

    def rules_of(self, key: int) -> HouseRules:
        for row in self._rows:
            if row.key == key:
                return row.rules
        raise Refusal("not_found", "That row has been removed.")

    def remove(self, key: int) -> None:
        self._rows = [row for row in self._rows if row.key != key]
        self.draw()

    def _update(self, rows: list[Row], results: list[tuple[Tally, Length | None]]) -> None:
        for row, result in zip(rows, results, strict=True):
            row.tally, row.length = result
        self.draw()

    def draw(self) -> None:
        _ = self._
        if not self._rows:
            self.invite()
            return
        tables: dict[Table, list[Row]] = {}
        for row in self._rows:
            tables.setdefault(row.table, []).append(row)
        self.answer.html = drawn(
            "comparison",
            _,
            tables=tables,
            longest=max([1, *(row.length.middle_half[1] for row in self._rows if row.length)]),
            latest=self._latest,
            name_of=self._name_of,
            in_words=partial(rules_in_words, _=_),
            remarks_on=partial(remarks_on, _=_),
        )

    def _name_of(self, rules: HouseRules) -> str:
        for preset in BOT_GAME.presets.values():
            if preset.settings == rules:
                return self._(preset.label)
        if saved := self._saved_name_of(rules):
            return saved
        if rules not in self._unnamed:  # Its saved variant has been deleted.
            self._unnamed.append(rules)
        return self._("Variant {number}", number=self._unnamed.index(rules) + 1)


def _with_lengths(tallies: Sequence[Tally]) -> list[tuple[Tally, Length | None]]:
    return [(tally, _length(tally) if tally.matches > 1 else None) for tally in tallies]


def _length(tally: Tally) -> Length:
    low, _median, high = quantiles(tally.rounds.elements(), method="inclusive")
    return Length(median_of(tally.rounds), (low, high))

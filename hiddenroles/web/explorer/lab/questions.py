"""The base of the lab's questions, and the three whose answer is a table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count, product
from statistics import quantiles
from typing import ClassVar, NamedTuple

import pandas as pd

from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import N_
from hiddenroles.kit.game import AnyGame
from hiddenroles.simulation.arguments import read_bots
from hiddenroles.simulation.lab.experiments import duel_trials, worth_table, worth_trials
from hiddenroles.simulation.lab.figures import LENGTH_LABELS, Figure, Tally, outcome_measures
from hiddenroles.simulation.lab.trials import LabSeating, Trial
from hiddenroles.web.explorer.lab.base import HouseRules, LabView, Run, Runner, lab_text
from hiddenroles.web.explorer.parts import box
from hiddenroles.web.explorer.store import ExplorerStore

MOST_ROWS = 16


class LabQuestion(LabView):
    """One thing to ask of the rules. Its layout holds an invitation, and then the latest answer."""

    label: ClassVar[str]
    heading: ClassVar[str]
    invitation: ClassVar[str]
    usual_matches: ClassVar[int] = 100
    takes_bots: ClassVar[bool] = True

    def __init__(self, store: ExplorerStore, game: AnyGame) -> None:
        super().__init__(store, game)
        self.fields: list[object] = []
        """The widgets that only this question has."""
        self.answer = lab_text()
        self.layout = box("card", self.answer)
        self.invite()

    def invite(self) -> None:
        self.answer.html = self.render("invitation", question=self)

    def start(self, rules: HouseRules, seating: LabSeating, matches: int, runner: Runner) -> None:
        """Begin to answer the question. A refusal changes nothing."""
        raise NotImplementedError

    def present(
        self, name: str, rules: HouseRules, seating: LabSeating, matches: int, **found: object
    ) -> None:
        """Show an answer in the template of this name, with what was played for it."""
        self.answer.html = self.render(name, rules=rules, seating=seating, matches=matches, **found)

    def as_python(self, function: str, *arguments: object, **named: object) -> str:
        """Write the Python call that gives the same figures."""
        named = {"game": self.game.name, **named}
        written = [*map(repr, arguments), *(f"{name}={value!r}" for name, value in named.items())]
        return f"hiddenroles.{function}({', '.join(written)})"


class Worth(LabQuestion):
    label = N_("Worth of actions")
    heading = N_("Is every action worth playing?")
    invitation = N_(
        "The strongest bot plays your house rules against itself, and one seat is denied an "
        "action. The win rate that it loses is what that action is worth."
    )
    usual_matches = 500
    takes_bots = False

    def start(self, rules: HouseRules, seating: LabSeating, matches: int, runner: Runner) -> None:
        def draw(table: pd.DataFrame) -> None:
            played = int(table.matches.min())
            ends = [0, 0.01, *table.low.dropna(), *table.high.dropna()]
            python = self.as_python("action_worth", rules, players=seating.players, matches=played)
            rows, scale = list(table.itertuples()), (min(ends), max(ends))
            limited = {**self.game.lab.limits, **rules}
            self.present("worth", limited, seating, played, rows=rows, scale=scale, python=python)

        run = Run(worth_trials(seating, rules), matches)
        runner.start(run, partial(worth_table, self.game), draw)


class Duels(LabQuestion):
    label = N_("Bot against bot")
    heading = N_("Which way of playing wins?")
    invitation = N_("Under your house rules, each chosen bot sits alone at a table of each other.")

    def start(self, rules: HouseRules, seating: LabSeating, matches: int, runner: Runner) -> None:
        bots = read_bots(self.game, seating.bots)
        pairs = list(product(bots, bots))

        def draw(tallies: list[Tally]) -> None:
            duels = zip(pairs, tallies, strict=True)
            rates = {(bot.name, rival.name): tally.watched_rate() for (bot, rival), tally in duels}
            self.present("duels", rules, seating, min(t.matches for t in tallies), rates=rates)

        runner.start(Run(duel_trials(seating, pairs, rules), matches), list, draw)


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

        def update(lengths: list[Length | None]) -> None:
            for row, tally, length in zip(rows, run.tallies, lengths, strict=True):
                row.tally, row.length = tally, length
            self.draw()

        runner.start(run, _lengths, update)

    def rules_of(self, key: int) -> HouseRules:
        for row in self._rows:
            if row.key == key:
                return row.rules
        raise Refusal("not_found", "That row has been removed.")

    def remove(self, key: int) -> None:
        self._rows = [row for row in self._rows if row.key != key]
        self.draw()

    def draw(self) -> None:
        if not self._rows:
            self.invite()
            return
        tables: dict[LabSeating, list[ComparedRules]] = {}
        for row in self._rows:
            tables.setdefault(row.seating, []).append(row)
        most_played = max(self._rows, key=lambda row: row.tally.matches)
        self.answer.html = self.render(
            "comparison",
            tables=tables,
            longest=max([1, *(row.length.middle_half[1] for row in self._rows if row.length)]),
            latest=self._latest,
            name_of=self._name_of,
            measures=outcome_measures(self.game),
            length_label=LENGTH_LABELS[most_played.tally.unit],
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


def _length(tally: Tally) -> Length:
    low, _median, high = quantiles(tally.lengths.elements(), method="inclusive")
    return Length(tally.median_length(), (low, high))


def _lengths(tallies: Sequence[Tally]) -> list[Length | None]:
    return [_length(tally) if tally.matches > 1 else None for tally in tallies]

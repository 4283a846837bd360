"""The base of the lab's questions, and the two that need no widgets or state of their own."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import ClassVar

import pandas as pd

from hiddenroles.i18n import N_
from hiddenroles.kit.game import AnyGame
from hiddenroles.simulation.arguments import read_bots
from hiddenroles.simulation.lab.experiments import duel_trials, worth_table, worth_trials
from hiddenroles.simulation.lab.figures import Figure, Tally, rate
from hiddenroles.simulation.lab.trials import LabSeating
from hiddenroles.web.explorer.lab.base import HouseRules, LabView, Run, Runner, lab_text
from hiddenroles.web.explorer.parts import box
from hiddenroles.web.explorer.store import ExplorerStore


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
            self.answer.html = self.render(
                "worth",
                rows=list(table.itertuples()),
                scale=(min(ends), max(ends)),
                seating=seating,
                matches=played,
                rules={**self.game.lab.limits, **rules},
                python=self.as_python(
                    "action_worth", rules, players=seating.players, matches=played
                ),
            )

        run = Run(worth_trials(seating, rules), matches)
        runner.start(run, partial(worth_table, self.game), draw)


class Duels(LabQuestion):
    label = N_("Bot against bot")
    heading = N_("Which way of playing wins?")
    invitation = N_("Under your house rules, each chosen bot sits alone at a table of each other.")

    def start(self, rules: HouseRules, seating: LabSeating, matches: int, runner: Runner) -> None:
        bots = read_bots(self.game, seating.bots)
        pairs = list(product(bots, bots))
        run = Run(duel_trials(seating, pairs, rules), matches)

        def draw(played: tuple[int, list[Figure]]) -> None:
            rates = {(a.name, b.name): r for (a, b), r in zip(pairs, played[1], strict=True)}
            self.answer.html = self.render(
                "duels", rates=rates, seating=seating, matches=played[0], rules=rules
            )

        runner.start(run, _win_rates, draw)


def _win_rates(tallies: Sequence[Tally]) -> tuple[int, list[Figure]]:
    """The fewest matches of any trial, and each trial's win rate."""
    return min(t.matches for t in tallies), [rate(t.wins, t.matches) for t in tallies]

"""The question "Worth of actions": what the strongest bot loses without each."""

from functools import partial

import pandas as pd

from hiddenroles.i18n import N_
from hiddenroles.simulation.lab.seating import LabSeating
from hiddenroles.simulation.lab.worth import worth_table, worth_trials
from hiddenroles.web.explorer.lab.base import HouseRules
from hiddenroles.web.explorer.lab.question import LabQuestion
from hiddenroles.web.explorer.lab.running import Run, Runner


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

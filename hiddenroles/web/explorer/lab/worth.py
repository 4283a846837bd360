"""What each action is worth."""

import pandas as pd

from hiddenroles.games import BOT_GAME
from hiddenroles.i18n import N_
from hiddenroles.simulation.lab.worth import worth_table, worth_trials
from hiddenroles.web.explorer.lab.question import Question, Seating, as_python
from hiddenroles.web.explorer.lab.running import Run
from hiddenroles.web.explorer.lab.wording import HouseRules, drawn, remarks_on, rules_in_words


class Worth(Question):
    label = N_("Worth of actions")
    heading = N_("Is every action worth playing?")
    invitation = N_(
        "The strongest bot plays your house rules against itself, and one seat is denied an "
        "action. The win rate that it loses is what that action is worth."
    )
    usual_matches = 500
    takes_bots = False

    def prepare(self, rules: HouseRules, seating: Seating) -> Run[pd.DataFrame]:
        _ = self._

        def draw(table: pd.DataFrame) -> None:
            matches = int(table.matches.min())
            ends = [0, 0.01, *table.low.dropna(), *table.high.dropna()]
            self.answer.html = drawn(
                "worth",
                _,
                rows=list(table.itertuples()),
                scale=(min(ends), max(ends)),
                seating=seating,
                matches=matches,
                rules=rules_in_words({**BOT_GAME.lab.limits, **rules}, _),
                remarks=remarks_on(rules, _, BOT_GAME.lab.limits),
                python=as_python("action_worth", rules, players=seating.players, matches=matches),
            )

        return Run(worth_trials(rules, seating.players, seed=0), seating.matches, worth_table, draw)

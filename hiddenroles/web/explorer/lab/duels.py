"""Each bot alone at a table full of each other."""

from collections.abc import Sequence
from itertools import product

from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import BOT_GAME
from hiddenroles.i18n import N_
from hiddenroles.simulation.lab.figures import Figure, rate
from hiddenroles.simulation.lab.trials import Tally, Trial
from hiddenroles.simulation.plan import make_plan
from hiddenroles.web.explorer.lab.question import Question, Seating
from hiddenroles.web.explorer.lab.running import Run
from hiddenroles.web.explorer.lab.wording import HouseRules, drawn, remarks_on, rules_in_words


class Duels(Question):
    label = N_("Bot against bot")
    heading = N_("Which way of playing wins?")
    invitation = N_("Under your house rules, each chosen bot sits alone at a table of each other.")

    def prepare(self, rules: HouseRules, seating: Seating) -> Run[tuple[int, list[Figure]]]:
        _, players, pairs = self._, seating.players, list(product(seating.bots, repeat=2))
        if not pairs:
            raise Refusal("bad_bots", "Name at least one bot.")
        lineups = ([bot, *[rival] * (players - 1)] for bot, rival in pairs)
        trials = [Trial((make_plan(BOT_GAME, players, each, rules, seed=0),)) for each in lineups]

        def draw(played: tuple[int, list[Figure]]) -> None:
            self.answer.html = drawn(
                "duels",
                _,
                rates=dict(zip(pairs, played[1], strict=True)),
                seating=seating,
                matches=played[0],
                rules=rules_in_words(rules, _),
                remarks=remarks_on(rules, _),
            )

        return Run(trials, seating.matches, _win_rates, draw)


def _win_rates(tallies: Sequence[Tally]) -> tuple[int, list[Figure]]:
    """With the fewest matches that any of them rests on."""
    return min(t.matches for t in tallies), [rate(t.wins, t.matches) for t in tallies]

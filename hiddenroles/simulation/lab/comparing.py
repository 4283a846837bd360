"""`compare_rules` and `tournament`: rules against rules, and bot against bot."""

from collections.abc import Mapping, Sequence
from itertools import product

import pandas as pd

from hiddenroles.engine.parsing import not_a_dict
from hiddenroles.engine.refusal import Refusal
from hiddenroles.simulation.lab.figures import rate
from hiddenroles.simulation.lab.measures import outcome_measures
from hiddenroles.simulation.lab.seating import LabSeating
from hiddenroles.simulation.lab.trials import Trial, play_all
from hiddenroles.simulation.lineup import Bots, BotSpec, distinct_names, read_bots


def compare_rules(
    rules: Mapping[str, Mapping[str, object]] | None = None,
    *,
    game: str | None = None,
    players: int | None = None,
    bots: Bots | None = None,
    matches: int = 200,
    seed: int = 0,
    jobs: int = 1,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Compare named sets of settings, by default the game's presets. Each gets a row.

    It has the length in rounds (in made-up minutes, if the game counts no rounds), the share of
    each ending, and each side's win rate as `wins_SIDE`. `low` and `high` are the length's
    quartiles, and nine matches in ten end by `long`.
    """
    seating = LabSeating.of(game, players, bots, seed)
    played = seating.game
    if rules is None:
        compared = {name: played.presets[name].settings for name in played.lab.compared_presets}
        rules = compared or seating.presets()
    if not isinstance(rules, Mapping):
        raise not_a_dict("rules", rules)
    trials = [Trial(seating.plan(each)) for each in rules.values()]
    rows = {}
    for label, tally in zip(rules, play_all(trials, matches, jobs, progress), strict=True):
        lengths = pd.Series(tally.lengths.elements())
        low, median, high, long = lengths.quantile([0.25, 0.5, 0.75, 0.9])
        rows[label] = {"mean": lengths.mean(), "median": median, "low": low, "high": high}
        rows[label] |= {"long": long, "won": tally.ending_share("won").value}
        rows[label] |= {each.name: each.of(tally).value for each in outcome_measures(played)}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("rules")


def tournament(
    bots: Bots | None = None,
    *,
    game: str | None = None,
    against: Bots | None = None,
    players: int | None = None,
    settings: Mapping[str, object] | None = None,
    matches: int = 100,
    seed: int = 0,
    jobs: int = 1,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Seat each of `bots` alone at a table full of each of `against`, which defaults to `bots`.

    `low` and `high` enclose `win_rate` with 95% confidence. `rival_rate` is the win rate of one
    of the other seats, on average.
    """
    seating = LabSeating.of(game, players, seed=seed)
    played = seating.game
    usual: Bots = played.lab.compared_bots or played.bots.built_in
    challengers = read_bots(played, usual if bots is None else bots)
    rivals = challengers if against is None else read_bots(played, against)
    pairs = list(product(challengers, rivals))
    trials = duel_trials(seating, pairs, settings)
    names, rows = distinct_names(played, [*challengers, *rivals]), []
    for (bot, rival), tally in zip(pairs, play_all(trials, matches, jobs, progress), strict=True):
        rival_rate = (tally.winners.part - tally.wins) / (matches * (seating.players - 1))
        rows.append((names[bot], names[rival], *rate(tally.wins, matches), rival_rate))
    return pd.DataFrame(rows, columns=["bot", "against", "win_rate", "low", "high", "rival_rate"])


def duel_trials(
    seating: LabSeating,
    pairs: Sequence[tuple[BotSpec, BotSpec]],
    settings: Mapping[str, object] | None,
) -> list[Trial]:
    """A trial for each pair of bots, with the first in seat 0 and the second in all the others."""
    if not pairs:
        raise Refusal("bad_bots", "Name at least one bot.")
    seating.plan(settings, pairs[0])  # Refuse a huge table before filling it.
    lineups = ([bot, *[rival] * (seating.players - 1)] for bot, rival in pairs)
    return [Trial(seating.plan(settings, lineup)) for lineup in lineups]

"""A sweep: the same table under each value of one or two settings."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from math import prod

import pandas as pd

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.settings import given_settings
from hiddenroles.games import BOT_GAME
from hiddenroles.i18n import translator
from hiddenroles.simulation.lab.figures import Figure, ShareSums, median_of, pooled_share
from hiddenroles.simulation.lab.trials import Tally, Trial, play_all
from hiddenroles.simulation.limits import MOST_POINTS, check_points
from hiddenroles.simulation.plan import Bots, make_plan

Ranges = Mapping[str, Iterable[object]]


def sweep(
    ranges: Ranges,
    *,
    settings: Mapping[str, object] | None = None,
    players: int = 5,
    bots: Bots = "casual",
    matches: int = 200,
    seed: int = 0,
    jobs: int = 1,
    progress: bool = False,
) -> pd.DataFrame:
    """Play `matches` under each value of one or two settings, as in `{"max_dice": range(1, 7)}`.

    There is a row for each point and `measure`: the median `rounds`, the shares of the endings
    `draw` and `capped`, and each action's share of all choices. `low` and `high` enclose `value`
    with 95% confidence. `remark` says where settings cancel out.
    """
    trials = sweep_trials(ranges, given_settings(settings), players, bots, seed)
    return sweep_table(list(ranges), trials, play_all(trials, matches, jobs, progress))


def sweep_trials(
    ranges: Ranges, settings: Mapping[str, object], players: int, bots: Bots, seed: int
) -> list[Trial]:
    if not isinstance(ranges, Mapping) or not 1 <= len(ranges) <= 2:
        raise Refusal("bad_request", "Name one or two settings to sweep, each with its values.")
    values = [_values(name, given) for name, given in ranges.items()]
    check_points(prod(map(len, values)))
    points = product(*values)
    rules = ({**settings, **dict(zip(ranges, point, strict=True))} for point in points)
    plans = (make_plan(BOT_GAME, players, bots, each, seed) for each in rules)
    return [Trial((plan,)) for plan in {plan.settings: plan for plan in plans}.values()]


def _values(name: str, given: object) -> list[object]:
    """Of too many, or of endless ones, it takes just enough to tell so."""
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else ()
    values = list(islice(listed, MOST_POINTS + 1))
    if not values:
        raise Refusal("bad_request", "Give “{name}” a list or a range of values.", name=name)
    return values


def sweep_table(
    names: Sequence[str], trials: Sequence[Trial], tallies: Sequence[Tally]
) -> pd.DataFrame:
    rows = []
    for trial, tally in zip(trials, tallies, strict=True):
        settings = trial.plans[0].settings
        point = [getattr(settings, name) for name in names]
        remark = " ".join(BOT_GAME.lab.remarks(settings, translator("en")))
        rows += [
            (*point, name, *figure, tally.matches, remark) for name, figure in _measures(tally)
        ]
    columns = [*names, "measure", "value", "low", "high", "matches", "remark"]
    table = pd.DataFrame(rows, columns=columns)
    return table.astype({name: "Int64" for name in names if table[name].isna().any()})


def _measures(tally: Tally) -> Iterator[tuple[str, Figure]]:
    yield "rounds", median_of(tally.rounds)
    yield "draw", tally.share_ending("draw")
    yield "capped", tally.share_ending("capped")
    for action in BOT_GAME.lab.actions:
        yield action, pooled_share(tally.actions.get(action, ShareSums()))

"""A sweep: the same table under each value of one or two settings."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product
from math import prod

import pandas as pd

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.settings import given_settings
from hiddenroles.i18n import translator
from hiddenroles.simulation.lab.figures import median_of
from hiddenroles.simulation.lab.measures import all_measures
from hiddenroles.simulation.lab.seating import LabSeating
from hiddenroles.simulation.lab.trials import Tally, Trial, play_all
from hiddenroles.simulation.limits import MOST_POINTS, check_points
from hiddenroles.simulation.lineup import Bots

Ranges = Mapping[str, Iterable[object]]
COLUMNS = ("measure", "value", "low", "high", "matches", "remark")
"""The columns after those of the swept settings."""


def sweep(
    ranges: Ranges,
    *,
    game: str | None = None,
    settings: Mapping[str, object] | None = None,
    players: int | None = None,
    bots: Bots | None = None,
    matches: int = 200,
    seed: int = 0,
    jobs: int = 1,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Play `matches` under each value of one or two settings, as in `{"SETTING": range(1, 7)}`.

    There is a row for each point and `measure`: the median `rounds` (or made-up `minutes`), the
    share of each ending with no winner, each side's win rate as `wins_SIDE`, and each action's
    share of all choices. `low` and `high` enclose `value` with 95% confidence. `remark` says where
    settings cancel out.
    """
    trials = sweep_trials(
        LabSeating.of(game, players, bots, seed), ranges, given_settings(settings)
    )
    return sweep_table(list(ranges), trials, play_all(trials, matches, jobs, progress))


def sweep_trials(
    seating: LabSeating, ranges: Ranges, settings: Mapping[str, object]
) -> list[Trial]:
    if not isinstance(ranges, Mapping) or not 1 <= len(ranges) <= 2:
        raise Refusal("bad_request", "Name one or two settings to sweep, each with its values.")
    values = [_values(name, given) for name, given in ranges.items()]
    check_points(prod(map(len, values)))
    points = (dict(zip(ranges, point, strict=True)) for point in product(*values))
    plans = (seating.plan({**settings, **point}) for point in points)
    return [Trial(plan) for plan in dict.fromkeys(plans)]


def _values(name: str, given: object) -> list[object]:
    """A setting's values as a list. It stops just past the limit, since they may be endless."""
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else ()
    values = list(islice(listed, MOST_POINTS + 1))
    if not values:
        raise Refusal("bad_request", "Give “{name}” a list or a range of values.", name=name)
    return values


def sweep_table(
    names: Sequence[str], trials: Sequence[Trial], tallies: Sequence[Tally]
) -> pd.DataFrame:
    """The table of `sweep`. Its `attrs` name the game, for the chart."""
    game, rows = trials[0].plans[0].game, []
    measures, unit = all_measures(game), tallies[0].unit
    for trial, tally in zip(trials, tallies, strict=True):
        settings = trial.plans[0].settings
        point = [game.settings[name].as_cell(getattr(settings, name)) for name in names]
        remark = " ".join(game.lab.remarks(settings, translator("en")))
        figures = {unit: median_of(tally.lengths)} | {m.name: m.of(tally) for m in measures}
        rows += [(*point, name, *figure, tally.matches, remark) for name, figure in figures.items()]
    swept = [f"{game.name}.{name}" if name in COLUMNS else name for name in names]
    table = pd.DataFrame(rows, columns=[*swept, *COLUMNS])
    table = table.astype({name: "Int64" for name in swept if table[name].isna().any()})
    table.attrs["game"] = game.name
    return table

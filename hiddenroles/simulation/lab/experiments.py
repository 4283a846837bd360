"""The lab's four experiments. Each sets up some trials, plays them and gives a table."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product
from math import prod

import pandas as pd

from hiddenroles.engine.parsing import not_a_dict
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.settings import given_settings
from hiddenroles.i18n import translator
from hiddenroles.kit.game import AnyGame
from hiddenroles.simulation.arguments import MOST_POINTS, Bots, BotSpec, distinct_names, read_bots
from hiddenroles.simulation.lab import figures
from hiddenroles.simulation.lab.figures import Tally, all_measures, outcome_measures
from hiddenroles.simulation.lab.trials import LabSeating, Trial, play_all

Ranges = Mapping[str, Iterable[object]]
COLUMNS = ("measure", "value", "low", "high", "matches", "remark")
"""The columns of a sweep, after those of the swept settings."""
NEVER_PLAYED = "The bot never played it, so no loss can be measured."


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
    seating = LabSeating.of(game, players, bots, seed)
    trials = sweep_trials(seating, ranges, given_settings(settings))
    return sweep_table(list(ranges), trials, play_all(trials, matches, jobs, progress))


def sweep_trials(
    seating: LabSeating, ranges: Ranges, settings: Mapping[str, object]
) -> list[Trial]:
    if not isinstance(ranges, Mapping) or not 1 <= len(ranges) <= 2:
        raise Refusal("bad_request", "Name one or two settings to sweep, each with its values.")
    values = []
    for name, given in ranges.items():
        listed = given if isinstance(given, Iterable) and not isinstance(given, str) else ()
        values.append(list(islice(listed, MOST_POINTS + 1)))  # They may be endless.
        if not values[-1]:
            raise Refusal("bad_request", "Give “{name}” a list or a range of values.", name=name)
    if prod(map(len, values)) > MOST_POINTS:
        raise Refusal(
            "bad_request",
            "A sweep takes at most {most} values, or pairs of values. Make the step larger.",
            most=f"{MOST_POINTS:,}",
        )
    points = (dict(zip(ranges, point, strict=True)) for point in product(*values))
    plans = (seating.plan({**settings, **point}) for point in points)
    return [Trial(plan) for plan in dict.fromkeys(plans)]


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
        found = {unit: tally.median_length()} | {m.name: m.of(tally) for m in measures}
        rows += [(*point, name, *figure, tally.matches, remark) for name, figure in found.items()]
    swept = [f"{game.name}.{name}" if name in COLUMNS else name for name in names]
    table = pd.DataFrame(rows, columns=[*swept, *COLUMNS])
    table = table.astype({name: "Int64" for name in swept if table[name].isna().any()})
    table.attrs["game"] = game.name
    return table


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
        rows.append((names[bot], names[rival], *tally.watched_rate(), rival_rate))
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


def action_worth(
    settings: Mapping[str, object] | None = None,
    *,
    game: str | None = None,
    players: int | None = None,
    matches: int = 500,
    seed: int = 0,
    jobs: int = 1,
    progress: bool | None = None,
) -> pd.DataFrame:
    """One row for each action: the win rate that the strongest bot loses when it is denied that.

    `full_rate` is a seat's win rate at a table full of that bot, and `played` the action's share of
    the choices there. `denied_rate` is that of one denied seat among full ones. `low` and `high`
    enclose their difference, `worth`, with 95% confidence. The denied bot is not trained anew.
    An action that the bot never plays has no `worth`, and `remark` says so.
    """
    seating = LabSeating.of(game, players, seed=seed)
    trials = worth_trials(seating, given_settings(settings))
    return worth_table(seating.game, play_all(trials, matches, jobs, progress))


def measures_worth(game: AnyGame) -> bool:
    return bool(game.bots.strongest and game.bots.without and game.lab.actions)


def worth_trials(seating: LabSeating, settings: Mapping[str, object]) -> list[Trial]:
    """The full table, and then one for each action, in which the denied bot tries every seat."""
    game = seating.game
    if not measures_worth(game):
        raise Refusal(
            "bad_bots",
            "{game} does not declare what this needs: “strongest” and “without” in its bots, "
            "and “actions” in its lab.",
            game=game.title,
        )
    rules = {**game.lab.limits, **settings}
    full = seating.plan(rules, game.bots.strongest)
    trials = [Trial(full)]
    for denied in game.bots.without.values():
        lineups = ([*full.bots[:n], denied, *full.bots[n + 1 :]] for n in range(seating.players))
        trials.append(Trial(*(seating.plan(rules, each) for each in lineups)))
    return trials


def worth_table(game: AnyGame, tallies: Sequence[Tally]) -> pd.DataFrame:
    # The baseline is the full table. The denied bot's rivals pick up what it loses, so measuring
    # against them would count the loss twice.
    full, *others = tallies
    full_rate, rows = full.seat_rate(), {}
    for action, tally in zip(game.bots.without, others, strict=True):
        denied_rate, played = tally.watched_rate(), full.action_share(action).value
        worth = figures.difference(full_rate, denied_rate) if played else figures.UNKNOWN
        remark = "" if played else NEVER_PLAYED
        rows[action] = *worth, full_rate.value, denied_rate.value, played, tally.matches, remark
    columns = ["worth", "low", "high", "full_rate", "denied_rate", "played", "matches", "remark"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("action")

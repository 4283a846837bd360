"""What each action is worth: the win rate that the strongest bot loses without it."""

from collections.abc import Mapping, Sequence

import pandas as pd

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.settings import given_settings
from hiddenroles.games import BOT_GAME
from hiddenroles.simulation.lab.figures import (
    UNKNOWN,
    ShareSums,
    difference,
    mean_share,
    pooled_share,
    rate,
)
from hiddenroles.simulation.lab.trials import Tally, Trial, play_all
from hiddenroles.simulation.plan import make_plan

NEVER_PLAYED = "The bot never played it, so no loss can be measured."


def action_worth(
    settings: Mapping[str, object] | None = None,
    *,
    players: int = 5,
    matches: int = 500,
    seed: int = 0,
    jobs: int = 1,
    progress: bool = False,
) -> pd.DataFrame:
    """One row for each action: the win rate that the strongest bot loses when it is denied that.

    `full_rate` is a seat's win rate at a table full of that bot, and `played` the action's share of
    the choices there. `denied_rate` is that of one denied seat among full ones. `low` and `high`
    enclose their difference, `worth`, with 95% confidence. The denied bot is not trained anew.
    An action that the bot never plays has no `worth`, and `remark` says so.
    """
    trials = worth_trials(given_settings(settings), players, seed)
    return worth_table(play_all(trials, matches, jobs, progress))


def worth_trials(settings: Mapping[str, object], players: int, seed: int) -> list[Trial]:
    """The full table, and then one for each action, in which the denied bot tries every seat."""
    game, strongest = BOT_GAME, BOT_GAME.bots.strongest
    if not strongest:
        raise Refusal("bad_bots", "This game has no bot that can be denied an action.")
    rules = {**game.lab.limits, **settings}
    full = make_plan(game, players, strongest, rules, seed)
    trials = [Trial((full,))]
    for denied in game.bots.without.values():
        lineups = ([*full.bots[:seat], denied, *full.bots[seat + 1 :]] for seat in range(players))
        trials.append(Trial(tuple(make_plan(game, players, each, rules, seed) for each in lineups)))
    return trials


def worth_table(tallies: Sequence[Tally]) -> pd.DataFrame:
    # Not the denied bot's own rivals: they pick up what it loses, which would count that twice.
    full, *others = tallies
    full_rate, rows = mean_share(full.winners), {}
    for action, tally in zip(BOT_GAME.bots.without, others, strict=True):
        denied_rate = rate(tally.wins, tally.matches)
        played = pooled_share(full.actions.get(action, ShareSums())).value
        worth = difference(full_rate, denied_rate) if played else UNKNOWN
        remark = "" if played else NEVER_PLAYED
        rows[action] = *worth, full_rate.value, denied_rate.value, played, tally.matches, remark
    columns = ["worth", "low", "high", "full_rate", "denied_rate", "played", "matches", "remark"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("action")

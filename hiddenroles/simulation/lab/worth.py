"""What each action is worth: the win rate that the strongest bot loses without it."""

from collections.abc import Mapping, Sequence

import pandas as pd

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.settings import given_settings
from hiddenroles.kit.game import AnyGame
from hiddenroles.simulation.lab.figures import UNKNOWN, difference, mean_share, rate
from hiddenroles.simulation.lab.seating import LabSeating
from hiddenroles.simulation.lab.trials import Tally, Trial, play_all

NEVER_PLAYED = "The bot never played it, so no loss can be measured."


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
        lineups = (
            [*full.bots[:seat], denied, *full.bots[seat + 1 :]] for seat in range(seating.players)
        )
        trials.append(Trial(*(seating.plan(rules, each) for each in lineups)))
    return trials


def worth_table(game: AnyGame, tallies: Sequence[Tally]) -> pd.DataFrame:
    # The baseline is the full table. The denied bot's rivals pick up what it loses, so measuring
    # against them would count the loss twice.
    full, *others = tallies
    full_rate, rows = mean_share(full.winners), {}
    for action, tally in zip(game.bots.without, others, strict=True):
        denied_rate = rate(tally.wins, tally.matches)
        played = full.action_share(action).value
        worth = difference(full_rate, denied_rate) if played else UNKNOWN
        remark = "" if played else NEVER_PLAYED
        rows[action] = *worth, full_rate.value, denied_rate.value, played, tally.matches, remark
    columns = ["worth", "low", "high", "full_rate", "denied_rate", "played", "matches", "remark"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("action")

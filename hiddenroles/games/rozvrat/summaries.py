"""What the analysis shows of many matches: a summary, and the habits on a person's page."""

from functools import partial

import pandas as pd

from hiddenroles.games.rozvrat.narration.sentences import ACTION_NAMES
from hiddenroles.games.rozvrat.rules.messages import Action
from hiddenroles.kit import N_, Habit, Summary
from hiddenroles.kit.summaries import By, by_person, group_keys, rates

SHARES = {"never": 0, "up to 25%": 0.25, "25% to 50%": 0.5, "over 50%": 1}


def actions_against_winning(
    matches: pd.DataFrame, seats: pd.DataFrame, actions: pd.DataFrame, by: By
) -> pd.DataFrame:
    seat = ["match_id", "player"]
    chosen = actions[~actions.default]
    shares = pd.get_dummies(chosen.action).groupby([chosen[key] for key in seat]).mean()
    rows = shares.reset_index().melt(seat, var_name="action", value_name="share")
    rows["action"] = rows.action.astype(actions.action.dtype)
    rows["share"] = pd.cut(rows.share.astype(float), [-1, *SHARES.values()], labels=list(SHARES))
    rows = by_person(rows.merge(seats, on=seat)).merge(matches, on="match_id")
    return rates(rows, "won", group_keys(rows, "action", "share", by=by))


_SHARE_LABELS = N_("never"), N_("up to a quarter"), N_("a quarter to a half"), N_("over a half")

SUMMARIES = {
    "actions": Summary(
        title=N_("Actions against winning"),
        measure=N_("Win rate"),
        note=N_("Players are grouped by the share of their choices. This shows no cause."),
        compute=actions_against_winning,
        tables=("matches", "seats", "actions"),
        by={"action": N_("Action")},
        value_labels={
            "action": {str(action): name for action, name in ACTION_NAMES.items()},
            "share": dict(zip(SHARES, _SHARE_LABELS, strict=True)),
        },
    ),
}


_HABIT_LABELS: dict[Action, str] = {
    "snoop": N_("Spies (Snoop)"),
    "steal": N_("Takes secrets back (Steal)"),
    "save": N_("Defends (Save)"),
    "see": N_("Checks (See)"),
    "sabotage": N_("Blocks (Sabotage)"),
    "rozvrat": N_("Attacks (Rozvrat)"),
}


def _chooses(action: Action, actions: pd.DataFrame) -> pd.DataFrame:
    return actions[~actions.default].assign(did=lambda rows: rows.action == action)


def _takes_the_risk(actions: pd.DataFrame) -> pd.DataFrame:
    return actions[actions.action == "snoop"].assign(did=lambda rows: rows.risky)


def _brings_down(actions: pd.DataFrame) -> pd.DataFrame:
    return actions[actions.action == "rozvrat"].assign(did=lambda rows: rows.success.fillna(False))


HABITS = (
    *(
        Habit(label, N_("of the choices"), ("actions",), partial(_chooses, action))
        for action, label in _HABIT_LABELS.items()
    ),
    Habit(N_("Takes the risk"), N_("of the Snoops"), ("actions",), _takes_the_risk),
    Habit(N_("Attacks with success"), N_("of the attacks"), ("actions",), _brings_down),
)

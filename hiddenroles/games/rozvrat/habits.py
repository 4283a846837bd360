"""Rozvrat's habits, for a person's page."""

from functools import partial

import pandas as pd

from hiddenroles.games.rozvrat.rules.messages import Action
from hiddenroles.kit import N_, Habit

_LABELS: dict[Action, str] = {
    "snoop": N_("Spies (Snoop)"),
    "steal": N_("Takes secrets back (Steal)"),
    "save": N_("Defends (Save)"),
    "see": N_("Checks (See)"),
    "sabotage": N_("Blocks (Sabotage)"),
    "rozvrat": N_("Attacks (Rozvrat)"),
}


def _chooses(action: Action, actions: pd.DataFrame) -> pd.DataFrame:
    chosen = actions[~actions.default]
    return chosen.assign(did=chosen.action == action)


def _takes_the_risk(actions: pd.DataFrame) -> pd.DataFrame:
    snoops = actions[actions.action == "snoop"]
    return snoops.assign(did=snoops.risky)


def _brings_down(actions: pd.DataFrame) -> pd.DataFrame:
    attacks = actions[actions.action == "rozvrat"]
    return attacks.assign(did=attacks.success.fillna(False))


HABITS = (
    *(
        Habit(label, N_("of the choices"), ("actions",), partial(_chooses, action))
        for action, label in _LABELS.items()
    ),
    Habit(N_("Takes the risk"), N_("of the Snoops"), ("actions",), _takes_the_risk),
    Habit(N_("Attacks with success"), N_("of the attacks"), ("actions",), _brings_down),
)

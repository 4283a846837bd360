"""Every function that takes `settings` reads them in the same way."""

import numpy as np
import pytest

import hiddenroles
from hiddenroles.envs import rozvrat_v0

FEW = {"players": 3, "matches": 2, "seed": 1}
CALLS = {
    "chance": lambda s: hiddenroles.rozvrat_chance(3, settings=s),
    "gain": lambda s: hiddenroles.snoop_gain(settings=s),
    "attack": hiddenroles.best_attack,
    "match": lambda s: hiddenroles.new_match("rozvrat", ["A", "B", "C"], s).view("A"),
    "env": lambda s: rozvrat_v0.parallel_env(3, s).reset()[0]["player_0"]["observation"].tolist(),
    "simulate": lambda s: hiddenroles.simulate("rozvrat", settings=s, **FEW).matches.to_csv(),
    "sweep": lambda s: hiddenroles.sweep({"max_dice": [1]}, settings=s, **FEW).to_csv(),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_number_from_a_frame_is_a_number(name):
    call = CALLS[name]
    assert call({"starting_secrets": np.int64(12)}) == call({"starting_secrets": 12})
    with pytest.raises(hiddenroles.Refusal, match="“starting_secrets” takes: 0–19"):
        call({"starting_secrets": True})


@pytest.mark.parametrize("call", [*CALLS.values(), hiddenroles.action_worth])
def test_a_presets_name_is_refused_as_no_dict(call):
    with pytest.raises(hiddenroles.Refusal, match="settings is a dict, not 'short'"):
        call("short")

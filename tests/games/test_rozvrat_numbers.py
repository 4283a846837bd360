"""The rules, the bots and the record under each of Rozvrat's seven numbers."""

from collections import Counter
from hashlib import blake2b
from random import Random

import pytest

from hiddenroles import Refusal, load, simulate
from hiddenroles.games import GAMES
from hiddenroles.games.rozvrat.rules.settings import Settings
from tests.support.matches import A, B, C, Play, RozvratPlay, attack, sabotage, see, snoop, steal
from tests.support.numbers import EDGES, ODD, RANGES, any_numbers

BOTS = ["random", "racer", "casual", "defender", "strategist"]


@pytest.mark.parametrize("name", RANGES)
def test_a_number_outside_its_range_is_refused(name):
    lowest, highest = RANGES[name]
    for value in lowest - 1, highest + 1, None, 2.5:
        with pytest.raises(Refusal, match=f"“{name}” takes: {lowest}–{highest}"):
            RozvratPlay(**{name: value})


def test_a_round_under_odd_numbers():
    play = RozvratPlay(**ODD)
    assert play.held == [[0, 3, 3], [3, 0, 3], [3, 3, 0]]
    steps = play.round({A: snoop(B, risky=True), C: steal(B)}, dice=[3])
    assert [(steps[s].amount, steps[s].stopped) for s in (A, C)] == [(1, 4), (0, 1)]
    steps = play.round({A: attack(B), C: sabotage(B, "see", risky=True)}, dice=[3, 6])
    assert (steps[A].needed, steps[A].success, steps[C].amount) == (7, False, 2)
    assert play.round({B: see(A)})[B].blocked


def check_round(steps, held, failures, numbers):
    """The written rules, worked out again from the choices and the dice alone."""
    savers = {s.seat for s in steps if s.choice.type == "save" and not s.blocked}
    before = failures.copy()
    for action in "snoop", "steal", "see", "sabotage", "rozvrat":
        for step in (s for s in steps if s.choice.type == action and not s.blocked):
            x, t = step.seat, step.choice.target
            weaker = numbers["save_strength"] * (t in savers)
            lucky = step.choice.risky and step.dice[0] >= numbers["risky_needs"]
            if action == "snoop":
                gain = numbers["risky_gain"] * lucky if step.choice.risky else 1
                held[x][t] += max(0, gain - weaker)
            elif action == "steal":
                held[t][x] = max(0, held[t][x] - max(0, 1 - weaker))
            elif action == "see":
                assert step.answer == (held[x][t] if step.choice.see_mode == "mine" else held[t][x])
            elif action == "sabotage":
                assert step.amount == (2 * lucky if step.choice.risky else 1)
            else:
                faces = numbers["base_faces"] + numbers["faces_per_secret"] * held[x][t]
                assert step.needed == max(1, 21 - faces)
                assert len(step.dice) == min(numbers["max_dice"], 1 + before[t])
                assert step.success == (min(step.dice) >= step.needed)
                failures[t] += not step.success


def test_random_matches_under_random_numbers_follow_the_written_rules():
    dice_seen = set()
    for seed in range(150):
        rng = Random(seed)
        numbers, players = any_numbers(rng), rng.randint(3, 6)
        play, seats = Play("rozvrat", players, rng, round_cap=40, **numbers), range(players)
        held = [[numbers["starting_secrets"] * (x != y) for y in seats] for x in seats]
        failures = Counter()
        while not play.outcome:
            for seat in play.public.alive:
                options = play.options(seat)
                kind = rng.choice(sorted({option.type for option in options}))
                play.do(seat, rng.choice([each for each in options if each.type == kind]))
            steps = play.referee.rounds[-1].steps
            check_round(steps, held, failures, numbers)
            assert play.referee.held_now() == held, (seed, numbers)
            dice_seen |= {len(step.dice) for step in steps}
    assert dice_seen == set(range(9))


@pytest.mark.parametrize(
    ("settings", "rounds", "digest"),
    [
        ({}, [76, 52, 91, 144, 68, 101], "e9aad4fc17b67d3c"),
        ({"first_strike": True, "leaks_from": 15}, [8, 16, 8, 11, 17, 8], "b8b95d9b7419399a"),
        ({"max_dice": 4, "save_strength": 1}, [76, 52, 91, 144, 68, 101], "e9aad4fc17b67d3c"),
    ],
)
def test_the_books_numbers_play_seed_for_seed_as_they_did(tmp_path, settings, rounds, digest):
    """The expected values were recorded while the numbers were still constants."""
    simulate(
        "rozvrat", players=5, matches=6, bots=BOTS, settings=settings, seed=14, data_dir=tmp_path
    )
    archive = load(tmp_path)
    columns = "match_id round player action target dice amount answer needed"
    rows = archive.actions[columns.split()].to_csv(index=False, lineterminator="\n")
    assert archive.matches.rounds.tolist() == rounds
    assert blake2b(rows.encode(), digest_size=8).hexdigest() == digest


@pytest.mark.parametrize("numbers", [*EDGES, ODD], ids=str)
def test_every_bot_plays_legally_at_the_edges(numbers):
    """A simulation checks each move as a phone's, and raises at an illegal one."""
    bots = list(GAMES["rozvrat"].bots.pitches)
    settings = numbers | {"round_cap": 60}
    played = simulate("rozvrat", players=len(bots), matches=3, bots=bots, settings=settings, seed=1)
    assert len(played.matches) == 3
    assert set(played.matches.ending) <= {"won", "draw", "capped"}


def test_no_later_rule_changes_an_old_row(tmp_path, monkeypatch):
    numbers = ODD | {"starting_secrets": 1, "faces_per_secret": 1}
    simulate("rozvrat", players=5, matches=4, settings=numbers, seed=1, data_dir=tmp_path)

    def tables():
        archive = load(tmp_path)
        return archive.matches, archive.seats, archive.actions, archive.holdings

    matches, _seats, actions, holdings = before = tables()
    assert matches[list(numbers)].drop_duplicates().to_dict("records") == [numbers]
    assert holdings[holdings["round"] == 1].secrets.median() == 1
    rolled = actions.dropna(subset="needed")
    chances = ((19 - rolled.secrets).clip(lower=1).rsub(21) / 20) ** rolled.dice.str.count(r"\d+")
    assert len(rolled) > 10
    assert rolled.chance.tolist() == pytest.approx(chances.tolist())

    for rule in "number_needed", "dice_count", "secrets_for":
        monkeypatch.setattr(Settings, rule, lambda self, number: 1)
    assert [old.equals(new) for old, new in zip(before, tables(), strict=True)] == [True] * 4

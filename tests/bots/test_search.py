"""The search for the champion, at toy sizes."""

import json
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

from hiddenroles.games import GAMES
from hiddenroles.games.rozvrat.bots.champion import FOUND
from hiddenroles.games.rozvrat.rules.messages import ACTIONS
from hiddenroles.games.rozvrat.rules.settings import Settings
from hiddenroles.simulation.bot_match import BotMatch, make_plan
from tools.search import arena, streams
from tools.search.__main__ import commands
from tools.search.balance import NUMBERS, measure, one_more_change
from tools.search.genes import STAGES, at_random, to_genes, to_strategy
from tools.search.known import CLASSICS, FIRST_GUESS, FIRST_STRIKER
from tools.search.self_play import Search
from tools.search.verdict import as_bot

pytestmark = pytest.mark.slow


class ArenasChance(Random):
    """The very numbers that the arena draws in its first match, for the dice or for one seat."""

    def __init__(self, seed, number):
        self.stream = np.zeros(1, streams.STREAM)[0]
        streams.start(self.stream, seed, 0, number)

    def random(self):
        return streams.draw(self.stream)

    def randrange(self, sides):
        return int(self.random() * sides)

    def uniform(self, low, high):
        return low  # The pace of the made-up clock.


def test_the_arena_plays_the_same_matches_as_the_engine():
    rng, played = np.random.default_rng(5), set()
    for seed in range(120):
        players = int(rng.integers(3, 8))
        rules = {s.name: int(rng.choice(s.numbers[:6])) for s in NUMBERS if rng.random() < 0.3}
        rules |= [{}, {"leaks_from": 9}, {"first_strike": True}][seed % 3]
        # Squared genes give small chances, so that no one action crowds out the others.
        lineup = [to_strategy(at_random(rng) ** 2) for _ in range(players - 1)]
        lineup.append(FIRST_GUESS)
        plan = make_plan(GAMES["rozvrat"], players, list(map(as_bot, lineup)), rules, seed)
        chances = [ArenasChance(seed, number) for number in range(players + 1)]
        match = BotMatch(plan.header(0), plan.bots, chances)
        result, tally = match.play(), arena.play(lineup, plan.settings, 1, seed)
        assert (result.rounds, set(result.winners)) == (
            tally.rounds[0],
            {*tally.won[0].nonzero()[0]},
        )
        steps = [step for each in match.match.referee.rounds for step in each.steps]
        assert len(steps) == tally.moves.sum()
        played |= {(step.choice.type, step.blocked) for step in steps}
    assert {action for action, _blocked in played} == set(ACTIONS)
    assert {action for action, blocked in played if blocked} == {"snoop", "save", "rozvrat"}


def test_genes_give_their_strategy_back():
    assert to_strategy(to_genes(FIRST_GUESS, STAGES)) == FIRST_GUESS


def short_game(jobs):
    return Search(Settings(round_cap=50, first_strike=True), np.random.default_rng(1), jobs)


def test_a_best_response_exploits_a_racers_fixed_timing():
    search, racer = short_game(jobs=1), CLASSICS[0]
    assert search.rates(racer, racer, 5000).ratio == pytest.approx(1, abs=0.1)
    assert search.rates(search.best_response(racer, racer, 15), racer, 5000).ratio > 1.4


def test_a_seed_gives_the_same_search_whatever_the_jobs():
    one, two = (short_game(jobs).best_response(FIRST_STRIKER, CLASSICS[0], 2) for jobs in (1, 2))
    assert one == two != CLASSICS[0]


def test_the_command_writes_one_presets_strategy_and_keeps_the_others(tmp_path):
    out = tmp_path / "strategies.json"
    flags = ["--rounds=1", "--generations=1", "--jobs=1", f"--out={out}"]
    ended = CliRunner().invoke(commands, ["champion", "short", *flags], catch_exceptions=False)
    assert "Kept round 1" in ended.output
    written, shipped = json.loads(out.read_text()), json.loads(FOUND.read_text())
    assert written["book"] == shipped["book"]
    assert written["short"] != shipped["short"]


def test_the_survey_finds_only_the_rozvrat_worth_playing_where_every_face_wins():
    balance = measure({"base_faces": 20}, generations=0, seed=1)
    assert balance.idle_actions == ["snoop", "steal", "save", "see", "sabotage"]
    assert balance.rounds <= 2


def test_each_step_of_the_survey_changes_one_more_number():
    parent = {"faces_per_secret": 3}
    children = one_more_change([parent, parent])
    assert {"faces_per_secret": 3, "max_dice": 1} in children
    assert {"faces_per_secret": 3, "base_faces": 20} not in children  # Over in a round.
    assert all(len(child) == 2 and parent.items() <= child.items() for child in children)
    assert len(children) == len({str(child) for child in children})


def test_champions_that_never_attack_lose_to_the_rival_that_a_search_finds():
    flags = ["--without=rozvrat", "--generations=1", "--matches=4", "--jobs=1"]
    ended = CliRunner().invoke(commands, ["exploit", "short", *flags], catch_exceptions=False)
    assert ended.output.split()[-6:] == ["rival", "among", "champion", "100.0%", "to", "0.0%"]

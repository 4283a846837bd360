"""Matches between strategies of the champion's family, compiled with Numba.

A search needs tens of millions of matches, so this plays them on arrays and with no events. What
an action does is the rules' own `actions.act`, and the strategies' code is the bot's. Only the
bookkeeping between turns is written here, and a test holds whole matches against the engine's.
"""

import dataclasses
import functools
from typing import NamedTuple

import msgspec
import numba
import numpy as np
from numba.extending import overload_method, register_jitable

from hiddenroles.games.rozvrat.bots.champion import CHOICES
from hiddenroles.games.rozvrat.bots.champion import reasoning as r
from hiddenroles.games.rozvrat.bots.champion.style import Strategy, Style
from hiddenroles.games.rozvrat.rules import actions as a
from hiddenroles.games.rozvrat.rules.messages import ACTIONS
from hiddenroles.games.rozvrat.rules.settings import Settings
from tools.search.streams import STREAM, start

# Reference counts, checks for division by zero, and calls would take most of the time.
QUICK = {"_nrt": False, "error_model": "numpy", "forceinline": True}
for function in r.style_for, r.learn_guard, r.pick_target, r.risk_blocks_longer, r.note, r.decide:
    register_jitable(**QUICK)(function)
for function in a.act, a.risk:
    register_jitable(**QUICK)(function)
compiled = numba.njit(**QUICK)


def _as_method(function):
    """Let compiled code call a function as a method of a NumPy record."""
    typer = functools.wraps(function)(lambda *types: function)
    overload_method(numba.types.Record, function.__name__, jit_options=QUICK)(typer)


def roll(stream, turn, count, sides):
    """`Dice.roll` for a stream. The turn keeps only the number of dice and the lowest."""
    turn.dice, turn.lowest = count, sides
    for _ in range(count):
        turn.lowest = min(turn.lowest, int(stream.random() * sides) + 1)
    return turn.lowest


for function in roll, Settings.number_needed, Settings.dice_count, Settings.secrets_for:
    _as_method(function)

NUMBERS = [name for name in Settings.__struct_fields__ if name != "mode"]
STYLE = np.dtype([(name, float) for name in Style.__struct_fields__], align=True)
DOSSIER, MEMORY = (
    np.dtype([(field.name, field.type) for field in dataclasses.fields(kind)], align=True)
    for kind in (r.Dossier, r.Memory)
)
EFFECT = np.dtype([(name, int) for name in a.Effect.__struct_fields__])
TURN = np.dtype([(name, np.int32) for name in (*a.Turn.__struct_fields__, "move", "lowest")])
_MOVES = [CHOICES[move] for move in range(len(CHOICES))]
ACTION_OF = np.array([a.ACTION_NUMBERS[action] for action, _mode, _blocks in _MOVES])
DETAIL_OF = np.array([a.DETAILS[mode or blocks] for _action, mode, blocks in _MOVES])
ORDER = np.array(a.ORDER)
BLANK_TURN = np.zeros(1, TURN)


class Paper(NamedTuple):
    """One match in progress. Each array goes by seat first."""

    alive: np.ndarray
    held: np.ndarray
    failures: np.ndarray
    blocks: np.ndarray
    """By action, the last round in which it is blocked."""
    turns: np.ndarray
    memories: np.ndarray
    dossiers: np.ndarray
    rivals: np.ndarray
    """The other living seats, at the start of each row."""


class Tally(NamedTuple):
    """What came of some matches, a row for each."""

    won: np.ndarray
    """By seat."""
    rounds: np.ndarray
    moves: np.ndarray
    """How often each seat made each of `reasoning`'s moves, in all the matches together."""


def play(lineup: list[Strategy], settings: Settings, matches: int, seed: int) -> Tally:
    """Play so many matches, with these strategies in the order of seats."""
    if settings.instant_sabotage or not settings.round_cap:
        raise ValueError("The arena needs a round cap, and does not know Instant Sabotage.")
    players = len(lineup)
    styles = np.array([[*map(msgspec.structs.astuple, each)] for each in lineup], STYLE)
    table = np.array([[*map(msgspec.structs.astuple, row)] for row in a.effects(settings)], EFFECT)
    values = tuple(getattr(settings, name) or 0 for name in NUMBERS)
    numbers = np.array([values], [(name, int) for name in NUMBERS])[0]
    tally = Tally(
        won=np.zeros((matches, players), bool),
        rounds=np.zeros(matches, int),
        moves=np.zeros((players, len(CHOICES)), int),
    )
    paper = Paper(
        alive=np.zeros(players, bool),
        held=np.zeros((players, players), int),
        failures=np.zeros(players, int),
        blocks=np.zeros((players, len(ACTIONS)), int),
        turns=np.zeros(players, TURN),
        memories=np.zeros(players, MEMORY),
        dossiers=np.zeros((players, players), DOSSIER),
        rivals=np.zeros((players, players), int),
    )
    streams = np.zeros(players + 1, STREAM)  # The dice, and then each seat.
    _play_all(styles, numbers, table, paper, streams, tally, seed)
    return tally


@compiled
def _play_all(styles, numbers, table, paper, streams, tally, seed):
    for match in range(len(tally.rounds)):
        for n in range(len(streams)):
            start(streams[n], seed, match, n)
        _deal(paper, numbers)
        standing, last_out = _seat_rivals(paper), 0
        for number in range(1, numbers.round_cap + 1):
            tally.rounds[match] = number
            if 0 < numbers.leaks_from <= number:
                _leak(paper)
            chosen = 0  # A bit for each action that anyone aims at someone.
            for x in range(len(styles)):
                if paper.alive[x]:
                    others, dossiers = paper.rivals[x, : standing - 1], paper.dossiers[x]
                    move, target, risky = r.decide(
                        r.style_for(styles[x], dossiers, others), paper.memories[x], dossiers,
                        others, numbers, table, number, number - last_out, streams[x + 1],
                    )  # fmt: skip
                    _begin_turn(paper, x, number, move, target, risky)
                    chosen |= (target != a.NOBODY) << ACTION_OF[move]
                    tally.moves[x, move] += 1
            for action in ORDER:
                if chosen >> action & 1:
                    _play_action(paper, action, numbers, table, number, streams[0])
            if _end_round(paper, numbers, table, number):
                standing, last_out = _seat_rivals(paper), number
                if standing <= 1 or numbers.first_strike:
                    for x in range(len(styles)):
                        won = standing == 1 or paper.turns[x].success != 0
                        tally.won[match, x] = paper.alive[x] and won
                    break


@compiled
def _deal(paper, numbers):
    for x in range(len(paper.alive)):
        paper.alive[x], paper.failures[x], paper.turns[x] = True, 0, BLANK_TURN[0]
        for action in range(paper.blocks.shape[1]):
            paper.blocks[x, action] = 0
        memory = paper.memories[x]
        memory.target, memory.open_rounds, memory.just_saved = a.NOBODY, 0, False
        for y in range(len(paper.alive)):
            rival = paper.dossiers[x, y]
            paper.held[x, y] = rival.mine = rival.theirs = numbers.starting_secrets
            rival.guard, rival.evidence = 0, r.PRIOR_WEIGHT
            rival.unconfirmed = rival.more_dice = rival.unguarded_until = 0
            rival.stoppable = rival.misses = rival.pace = rival.seen_at = 0
            rival.steals = False


@compiled
def _seat_rivals(paper):
    """Put out whoever was hit, list each seat's rivals, and count who is left."""
    alive = paper.alive
    for turn in paper.turns:
        if turn.success:
            alive[turn.target] = False
    standing = 0
    for x in range(len(alive)):
        standing += alive[x]
        if not alive[x]:
            paper.turns[x].action = a.NOTHING
        if not alive[paper.memories[x].target]:
            paper.memories[x].target = a.NOBODY
        count = 0
        for y in range(len(alive)):
            if y != x and alive[y]:
                paper.rivals[x, count] = y
                count += 1
    return standing


@compiled
def _leak(paper):
    for x in range(len(paper.held)):
        for y in range(len(paper.held)):
            paper.held[x, y] += 1
            paper.dossiers[x, y].mine += 1
            paper.dossiers[x, y].theirs += 1


@compiled
def _begin_turn(paper, seat, number, move, target, risky):
    paper.turns[seat] = BLANK_TURN[0]
    turn, action = paper.turns[seat], ACTION_OF[move]
    turn.seat, turn.move, turn.action, turn.target, turn.risky = seat, move, action, target, risky
    turn.detail, turn.blocked = DETAIL_OF[move], paper.blocks[seat, action] >= number


@compiled
def _play_action(paper, action, numbers, table, number, dice):
    turns, held = paper.turns, paper.held
    for x in range(len(turns)):
        turn = turns[x]
        if turn.action == action:
            y = turn.target
            mine, theirs, failures = held[x, y], held[y, x], paper.failures[y]
            a.act(turn, turns[y], mine, theirs, failures, number, table, numbers, dice)


@compiled
def _end_round(paper, numbers, table, number):
    """Write down the round's results, and tell each seat its own. Gives whether any fell."""
    someone_fell = False
    for x in range(len(paper.turns)):
        turn = paper.turns[x]
        if not paper.alive[x] or (turn.blocked and (turn.risky or turn.action in a.TOLD)):
            continue
        y = turn.target
        paper.held[x, y] += turn.gained
        paper.held[y, x] -= turn.taken
        if turn.until:
            paper.blocks[y, turn.detail] = max(turn.until, paper.blocks[y, turn.detail])
        if turn.success:
            someone_fell = True
        elif turn.needed:
            paper.failures[y] += 1
        effect = table[turn.action, a.risk(turn.lowest, numbers) if turn.risky else a.PLAIN]
        r.note(
            paper.memories[x], paper.dossiers[x, y], numbers, table, effect, number,
            turn.move, y, turn.lowest if turn.dice else turn.answer, turn.dice,
        )  # fmt: skip
    return someone_fell

"""Matches between strategies of the champion's family, compiled with Numba.

A search needs tens of millions of matches, so this is the rules once more, on arrays and with no
events. The strategies' own code is shared with the bot. A test holds whole matches against the
engine's, and the champion's published figures come from the engine.
"""

import dataclasses
from typing import NamedTuple

import msgspec
import numba
import numpy as np
from numba.extending import register_jitable

from hiddenroles.games.rozvrat.bots.champion import reasoning as r
from hiddenroles.games.rozvrat.bots.champion.style import Strategy, Style
from hiddenroles.games.rozvrat.rules.rules import RISKY_BLOCK_ROUNDS
from hiddenroles.games.rozvrat.rules.settings import Settings
from tools.search.streams import STREAM, start

# Reference counts, checks for division by zero, and calls would take most of the time.
QUICK = {"_nrt": False, "error_model": "numpy", "forceinline": True}
for function in r.style_for, r.learn_guard, r.pick_target, r.risk_blocks_longer, r.note, r.decide:
    register_jitable(**QUICK)(function)
compiled = numba.njit(**QUICK)

NUMBERS = (
    "starting_secrets", "base_faces", "faces_per_secret", "max_dice", "risky_needs", "risky_gain",
    "save_strength", "first_strike", "leaks_from", "round_cap",
)  # fmt: skip
STYLE = np.dtype([(name, float) for name in Style.__struct_fields__], align=True)
DOSSIER, MEMORY = (
    np.dtype([(field.name, field.type) for field in dataclasses.fields(kind)], align=True)
    for kind in (r.Dossier, r.Memory)
)
SEAT = np.dtype(
    [
        *((name, int) for name in ("move", "target", "shown", "dice", "failures")),
        *((name, int) for name in ("no_save", "no_snoop", "no_rozvrat")),  # Until which round.
        *((name, bool) for name in ("alive", "risky", "blocked", "hit")),
    ],
    align=True,
)


class Tally(NamedTuple):
    """What came of some matches, a row for each."""

    won: np.ndarray
    """By seat."""
    rounds: np.ndarray
    moves: np.ndarray
    """How often each seat made each of `reasoning`'s moves, in all the matches together."""


def play(lineup: list[Strategy], settings: Settings, matches: int, seed: int) -> Tally:
    if settings.instant_sabotage or not settings.round_cap:
        raise ValueError("The arena needs a round cap, and does not know Instant Sabotage.")
    players = len(lineup)
    styles = np.array([[*map(msgspec.structs.astuple, each)] for each in lineup], STYLE)
    values = tuple(getattr(settings, name) or 0 for name in NUMBERS)
    numbers = np.array([values], [(name, int) for name in NUMBERS])[0]
    tally = Tally(
        np.zeros((matches, players), bool), np.zeros(matches, int), np.zeros((players, 9), int)
    )
    paper = (
        np.zeros(players, SEAT),
        np.zeros(players, MEMORY),
        np.zeros((players, players), DOSSIER),
        np.zeros((players, players), int),
        np.zeros((players, players), int),
        np.zeros(players + 1, STREAM),  # The dice, and then each seat.
    )
    _play_all(styles, numbers, *paper, *tally, seed)
    return tally


@compiled
def _play_all(
    styles, numbers, seats, memories, dossiers, held, rivals, streams, won, rounds, moves, seed
):
    for match in range(len(rounds)):
        for n in range(len(streams)):
            start(streams[n], seed, match, n)
        _deal(numbers, seats, memories, dossiers, held)
        standing, last_out = _seat_rivals(seats, memories, rivals), 0
        for number in range(1, numbers.round_cap + 1):
            rounds[match] = number
            if 0 < numbers.leaks_from <= number:
                _leak(dossiers, held)
            for x in range(len(seats)):
                seat = seats[x]
                if seat.alive:
                    others = rivals[x, : standing - 1]
                    seat.move, seat.target, seat.risky = r.decide(
                        r.style_for(styles[x], dossiers[x], others), memories[x], dossiers[x],
                        others, numbers, number, number - last_out, streams[x + 1],
                    )  # fmt: skip
                    moves[x, seat.move] += 1
            _gather(seats, held, numbers, number, streams[0])
            someone_fell = _strike(seats, held, numbers, number, streams[0])
            _learn(seats, memories, dossiers, numbers, number)
            if someone_fell:
                standing, last_out = _seat_rivals(seats, memories, rivals), number
                if standing <= 1 or numbers.first_strike:
                    for x in range(len(seats)):
                        won[match, x] = seats[x].alive and (standing == 1 or seats[x].hit)
                    break


@compiled
def _deal(numbers, seats, memories, dossiers, held):
    for x in range(len(seats)):
        seat, memory = seats[x], memories[x]
        seat.alive, seat.hit = True, False
        seat.failures = seat.no_save = seat.no_snoop = seat.no_rozvrat = 0
        memory.target, memory.open_rounds, memory.just_saved = r.NOBODY, 0, False
        for y in range(len(seats)):
            rival = dossiers[x, y]
            held[x, y] = rival.mine = rival.theirs = numbers.starting_secrets
            rival.guard, rival.evidence = 0, r.PRIOR_WEIGHT
            rival.unconfirmed = rival.more_dice = rival.unguarded_until = 0
            rival.stoppable = rival.misses = rival.pace = rival.seen_at = 0
            rival.steals = False


@compiled
def _seat_rivals(seats, memories, rivals):
    """Put out whoever was hit, list each seat's rivals, and count who is left."""
    for seat in seats:
        if seat.hit:
            seats[seat.target].alive = False
    standing = 0
    for x in range(len(seats)):
        standing += seats[x].alive
        if not seats[memories[x].target].alive:
            memories[x].target = r.NOBODY
        count = 0
        for y in range(len(seats)):
            if y != x and seats[y].alive:
                rivals[x, count] = y
                count += 1
    return standing


@compiled
def _leak(dossiers, held):
    for x in range(len(held)):
        for y in range(len(held)):
            held[x, y] += 1
            dossiers[x, y].mine += 1
            dossiers[x, y].theirs += 1


@compiled
def _roll(luck, seat, count, sides):
    seat.dice, seat.shown = count, sides
    for _ in range(count):
        seat.shown = min(seat.shown, int(luck.random() * sides) + 1)
    return seat.shown


@compiled
def _gather(seats, held, numbers, number, luck):
    """Blocks, Save, Snoop and Steal."""
    for seat in seats:
        seat.dice, seat.shown, seat.hit = 0, 0, False
        seat.blocked = (
            (seat.move == r.SAVE and seat.no_save >= number)
            or (seat.move == r.SNOOP and seat.no_snoop >= number)
            or (seat.move == r.ATTACK and seat.no_rozvrat >= number)
        )
    for move in (r.SNOOP, r.STEAL):
        for x in range(len(seats)):
            seat = seats[x]
            if seat.move != move or seat.blocked or not seat.alive:
                continue
            target = seats[seat.target]
            gain = 1
            if seat.risky:
                gain = numbers.risky_gain if _roll(luck, seat, 1, 6) >= numbers.risky_needs else 0
            if target.move == r.SAVE and not target.blocked:
                gain = max(0, gain - numbers.save_strength)
            if move == r.SNOOP:
                held[x, seat.target] += gain
            else:
                held[seat.target, x] = max(0, held[seat.target, x] - gain)


@compiled
def _strike(seats, held, numbers, number, luck):
    """See, Sabotage and Rozvrat. Gives whether any Rozvrat succeeded."""
    attacked = someone_fell = False
    for x in range(len(seats)):
        seat = seats[x]
        if seat.move <= r.SAVE or not seat.alive:
            continue
        if seat.move == r.ATTACK:
            attacked = True
        elif seat.move <= r.SEE_THEIRS:
            seat.shown = held[x, seat.target] if seat.move == r.SEE_MINE else held[seat.target, x]
        else:
            until, target = number + 1, seats[seat.target]
            if seat.risky:
                until = number + RISKY_BLOCK_ROUNDS * (
                    _roll(luck, seat, 1, 6) >= numbers.risky_needs
                )
            if seat.move == r.BLOCK_SAVE:
                target.no_save = max(target.no_save, until)
            elif seat.move == r.BLOCK_SNOOP:
                target.no_snoop = max(target.no_snoop, until)
            else:
                target.no_rozvrat = max(target.no_rozvrat, until)
    if attacked:
        for x in range(len(seats)):
            seat = seats[x]
            if seat.move == r.ATTACK and seat.alive and not seat.blocked:
                dice = min(numbers.max_dice, 1 + seats[seat.target].failures)
                faces = numbers.base_faces + numbers.faces_per_secret * held[x, seat.target]
                seat.hit = _roll(luck, seat, dice, 20) >= 21 - faces
                someone_fell |= seat.hit
        for seat in seats:
            if seat.move == r.ATTACK and seat.dice and not seat.hit:
                seats[seat.target].failures += 1
    return someone_fell


@compiled
def _learn(seats, memories, dossiers, numbers, number):
    for x in range(len(seats)):
        seat = seats[x]
        told_of_block = seat.blocked and (seat.risky or seat.move == r.ATTACK)
        if seat.alive and not told_of_block:
            rival = dossiers[x, seat.target]
            r.note(
                memories[x], rival, numbers, number, seat.move, seat.target, seat.shown, seat.dice
            )

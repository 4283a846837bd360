"""Each player's chance to win after each round of an ended match, and its turning point."""

from collections.abc import Callable, Sequence
from hashlib import blake2b
from math import ceil, sqrt
from random import Random
from typing import NamedTuple

from hiddenroles.engine.parsing import is_whole, read_seed, shown
from hiddenroles.engine.refusal import Refusal
from hiddenroles.kit.bots import AnyBot
from hiddenroles.kit.record import Record
from hiddenroles.kit.stepping import LONGEST_PLAYOUT, last_round, position_after
from hiddenroles.progress import progress_bar
from hiddenroles.simulation.arguments import Bots, read_lineup
from hiddenroles.simulation.bot_match import BotMatch

MOST_PLAYOUTS = 1_000_000
# The debrief's bounds: its rounds, its playouts in all, and the least and the most for a round.
DRAWN_ROUNDS, DRAWN_PLAYOUTS, PLAYOUTS_A_ROUND = 200, 50_000, (200, 1000)
CLEAR_SWING = 3
"""The standard errors by which a chance must move in a turning point."""


class Chances(NamedTuple):
    """The share of playouts that each seat won, after some rounds."""

    rounds: tuple[int, ...]
    by_round: tuple[tuple[float, ...], ...]
    """For each of `rounds`, each seat's chance."""
    playouts: int


class Swing(NamedTuple):
    """The change of one seat's chance over a round, or over several in a very long match."""

    rounds: range
    seat: int
    before: float
    after: float


def win_chances(record: Record, playouts: object, bots: Bots | None, seed: object) -> Chances:
    """Estimate the chances after every round. `bots` defaults to the one of the game's review."""
    last = last_round(record)
    if not is_whole(playouts, 1, MOST_PLAYOUTS):
        raise Refusal(
            "bad_request",
            "“playouts” is a whole number from 1 to {most}, not {given}.",
            most=MOST_PLAYOUTS,
            given=shown(playouts),
        )
    game = record.header.game
    bots = game.required_review().bot if bots is None else bots
    lineup = read_lineup(game, bots, len(record.header.players))
    if (chosen := read_seed(seed)) is None:
        chosen = Random().getrandbits(64)
    return _estimate(record, range(last + 1), int(playouts), lineup, chosen)


def chances_to_draw(record: Record) -> Chances:
    """Estimate the chances for a debrief, with bounded work however long the match was."""
    last, (least, most) = last_round(record), PLAYOUTS_A_ROUND
    rounds = [*range(0, last, max(1, ceil(last / DRAWN_ROUNDS))), last]
    playouts = min(most, max(least, round(DRAWN_PLAYOUTS // len(rounds), -2)))
    return _estimate(record, rounds, playouts, [record.header.game.required_review().bot], seed=0)


def _estimate(
    record: Record, rounds: Sequence[int], playouts: int, lineup: Sequence[type[AnyBot]], seed: int
) -> Chances:
    review, state = record.header.game.required_review(), record.match.referee
    # NumPy takes no negative seed, and Python gives one the same numbers as its opposite.
    seed = int.from_bytes(blake2b(str(seed).encode(), digest_size=8).digest())
    undecided = rounds if state.abandoned else rounds[:-1]
    with progress_bar("Playing out", len(undecided) * playouts, "matches") as bar:
        if undecided and set(lineup) == {review.bot}:
            wins = review.wins(record, undecided, playouts, seed, bar.advance)
        else:
            wins = _wins_by_round(record, undecided, playouts, lineup, seed, bar.advance)
    by_round = [tuple(won / playouts for won in by_seat) for by_seat in wins]
    if not state.abandoned:
        by_round.append(tuple(float(s in state.outcome.winners) for s in range(len(state.names))))
    return Chances(tuple(rounds), tuple(by_round), playouts)


def _wins_by_round(
    record: Record,
    rounds: Sequence[int],
    playouts: int,
    lineup: Sequence[type[AnyBot]],
    seed: int,
    advance: Callable[[int], None],
) -> list[list[int]]:
    """Call `real_wins` for each round, in as many processes as joblib's `parallel_config` says."""
    from joblib import Parallel, delayed, effective_n_jobs

    if effective_n_jobs(None) == 1:
        return [real_wins(record, each, playouts, lineup, seed, advance) for each in rounds]
    wins = []
    tasks = (delayed(real_wins)(record, each, playouts, lineup, seed) for each in rounds)
    for by_seat in Parallel(return_as="generator")(tasks):
        wins.append(by_seat)
        advance(playouts)
    return wins


def real_wins(
    record: Record,
    after_round: int,
    playouts: int,
    lineup: Sequence[type[AnyBot]],
    seed: int,
    advance: Callable[[int], None] = lambda playouts: None,
) -> list[int]:
    """Count the playouts that each seat wins, for any bots, through the real rules."""
    position, wins = position_after(record, after_round), [0] * len(lineup)
    first = seed << 64 | after_round << 8
    generators = [Random(first + number) for number in range(1 + len(lineup))]
    for _ in range(playouts):
        match = BotMatch(record.header, lineup, generators, False, position.copy(), LONGEST_PLAYOUT)
        for seat in match.play().winners:
            wins[seat] += 1
        advance(1)
    return wins


def turning_point(chances: Chances, winners: Sequence[int]) -> Swing | None:
    """Find where a winner's chance rose most or, with no winner, where anyone's moved most.

    A favourite's final blow turns nothing, so it is named only if no earlier swing is clear.
    """
    rounds, by_round, playouts = chances
    noise = CLEAR_SWING * sqrt(0.5 / playouts)  # Of the difference of two shares, at its worst.

    def size(swing: Swing) -> float:
        return swing.after - swing.before if winners else abs(swing.after - swing.before)

    def turns(swing: Swing) -> bool:
        return not (winners and rounds[-1] in swing.rounds and swing.before == max(by_round[-2]))

    swings = (
        Swing(range(rounds[at] + 1, rounds[at + 1] + 1), seat, before[seat], by_round[at + 1][seat])
        for at, before in enumerate(by_round[:-1])
        for seat in winners or range(len(before))
    )
    clear = (swing for swing in swings if size(swing) >= noise)
    return max(clear, key=lambda swing: (turns(swing), size(swing)), default=None)

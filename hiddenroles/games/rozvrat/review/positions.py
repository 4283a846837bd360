"""A recorded match's positions as batches: the true ones, and those that fit one player's view.

The guessing is a particle filter over that view, and nothing else. Casual bots play the rivals in
many imagined matches. After each round those that fit what the player was told are multiplied.
People do what no such bot would, so a misfit is only made unlikely, and then mended to fit.
"""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from hiddenroles.games.rozvrat.bots.simple import Casual
from hiddenroles.games.rozvrat.review import batch as b
from hiddenroles.games.rozvrat.review.batch import Actors, Array, Attacks, Batch, Moves
from hiddenroles.games.rozvrat.review.casual import Seed, choose, draw_lots, risk_works
from hiddenroles.games.rozvrat.rules import RozvratState
from hiddenroles.games.rozvrat.rules.actions import NOBODY
from hiddenroles.games.rozvrat.rules.messages import ACTIONS, Choice, Coup, RoundBegan
from hiddenroles.kit import Record
from hiddenroles.kit.stepping import retelling

PLENTY = 15_000
"""A count that no playout can use up, and that a batch's 16 bits still hold after one."""
MISFIT = 0.01
"""The weight of a position for each thing that it gets wrong."""
FURTHER_OFF = 0.4
"""The further factor for each further ST by which a position misses a See's answer."""


def true_positions(record: Record, rounds: Collection[int]) -> Iterator[Batch]:
    """The position after each of these rounds, in order. Each seat counts from its own view."""
    match, facts = retelling(record, max(rounds))
    bots = [Casual() for _view in match.seats]
    for fact in facts:
        match.adopt([fact])
        if isinstance(fact[1], RoundBegan) and fact[1].round - 1 in rounds:
            for seat in match.referee.alive:
                bots[seat].catch_up(match.seats[seat])
            yield _position(match.referee, bots)


def _position(state: RozvratState, bots: Sequence[Casual]) -> Batch:
    batch = Batch.at_start(state.settings, len(bots))
    leaks = b.leaked(state.settings, state.round - 1)
    batch.alive[0, list(state.eliminated)] = False
    batch.held[0] = np.minimum(np.array(state.ledger.held) - leaks, PLENTY)
    batch.failures[0] = np.minimum(state.ledger.failures, PLENTY)
    for (seat, action), until in state.ledger.blocks.items():
        batch.blocks[0, seat, ACTIONS.index(action)] = until
    for seat in state.alive:
        bot = bots[seat]
        batch.counted[0, seat] = np.minimum(np.array(bot.mine) - leaks, PLENTY)
        batch.prey[0, seat] = NOBODY if bot.target is None else bot.target
    return batch


def guessed_positions(
    view: RozvratState, rounds: Collection[int], groups: int, size: int, seed: Seed
) -> Iterator[Batch]:
    """For each of these rounds, in order, positions that fit what was known before its choice.

    They come in `groups` of `size` that never mix, so the groups' differences show the error.
    """
    batch = Batch.at_start(view.settings, len(view.names)).take(np.zeros(groups * size, np.intp))
    rng, last = np.random.default_rng([*seed, 0]), max(rounds)
    for number in range(1, last + 1):
        batch.alive[:, [seat for seat in view.left if view.eliminated[seat] == number]] = False
        if number in rounds:
            yield batch.take(np.arange(len(batch)))
        if number < last:
            weights = _Round(batch, view, number).play(seed).reshape(groups, size)
            batch = batch.take(_drawn(weights, rng))


def _drawn(weights: Array, rng: np.random.Generator) -> Array:
    """Draw each group's rows anew, in proportion to their weights, at evenly spaced points."""
    groups, size = weights.shape
    ends = np.cumsum(weights / weights.sum(axis=1, keepdims=True))
    points: Array = (np.arange(weights.size) + np.repeat(rng.random(groups), size)) / size
    return np.searchsorted(ends, points).clip(max=weights.size - 1)


class _Round:
    """One round of every imagined match, held to what the player was told of it."""

    def __init__(self, batch: Batch, view: RozvratState, number: int) -> None:
        assert view.seat is not None
        self.batch, self.view, self.number, self.seat = batch, view, number, view.seat
        self.actors, self.weights = Actors(batch.alive), np.ones(len(batch))
        self.leaks = b.leaked(batch.settings, number)
        self.fallen = [
            s for s, at in view.eliminated.items() if at == number and s not in view.left
        ]

    def play(self, seed: Seed) -> Array:
        """Change the batch, and say how well each position fitted."""
        batch, view, number, actors = self.batch, self.view, self.number, self.actors
        choice, learned = view.plays[number], view.learned.get(number)
        own = np.flatnonzero(actors.seat == self.seat)
        lots = draw_lots(seed, number, actors.at)
        moves, lucky = choose(batch, number, actors, lots), risk_works(lots, batch.settings)
        moves.put(own, Moves.of([choice]))
        dice = learned.dice if learned else ()
        if choice.risky and dice:
            lucky[own] = dice[0] >= batch.settings.risky_needs
        risks = moves.risks(lucky)
        blocked = b.sabotage(batch, number, actors, moves, risks)
        if learned:
            self._doubt(blocked[own] != learned.blocked)
            blocked[own] = learned.blocked
        attacks = b.act(batch, number, actors, moves, risks, blocked)
        if learned and learned.answer is not None:
            self._fit_answer(choice, learned.answer)
        chance = attacks.chance
        if choice.type == "rozvrat" and choice.target is not None and dice:
            mine = actors.seat[attacks.actor] == self.seat
            self._doubt(attacks.dice[mine] != len(dice))
            chance[mine] = min(dice) >= attacks.needed[mine]
            self._fit_own_attack(choice.target, dice)
        if batch.settings.news:
            self._fit_news(attacks, view.news.get(number, ()))
        else:
            self._fit_falls(attacks, chance)
        batch.alive[:, self.fallen] = False
        return self.weights

    def _doubt(self, mistakes: Array) -> None:
        self.weights *= MISFIT**mistakes

    def _fit_answer(self, see: Choice, answer: int) -> None:
        batch, mine = self.batch, see.see_mode == "mine"
        cell = (slice(None), *((self.seat, see.target) if mine else (see.target, self.seat)))
        off = answer - self.leaks - batch.held[cell]
        self.weights *= np.where(off == 0, 1, MISFIT * FURTHER_OFF ** (abs(off).clip(1, 50) - 1))
        batch.held[cell] += off
        batch.counted[cell] += off

    def _fit_own_attack(self, target: int, dice: Sequence[int]) -> None:
        """Mend the Disadvantage to fit the dice, and the ST held to fit a failure."""
        settings = self.batch.settings
        failures, held = self.batch.failures[:, target], self.batch.held[:, self.seat, target]
        most = None if len(dice) == settings.max_dice else len(dice) - 1
        failures.clip(len(dice) - 1, most, out=failures)
        if target not in self.fallen:
            enough = settings.secrets_for(21 - min(dice))
            held.clip(max=enough - 1 - self.leaks, out=held)

    def _fit_falls(self, attacks: Attacks, chance: Array) -> None:
        survives = np.ones(self.batch.alive.shape)
        np.multiply.at(survives.ravel(), attacks.aim, 1 - chance)
        survives[:, self.fallen] = 1 - survives[:, self.fallen]
        self.weights *= np.maximum(survives, MISFIT**2).prod(axis=1)
        np.add.at(self.batch.failures.ravel(), attacks.aim, np.int16(1))

    def _fit_news(self, attacks: Attacks, coups: Sequence[Coup]) -> None:
        batch, actors = self.batch, self.actors
        row, attacker = actors.row[attacks.actor], actors.seat[attacks.actor]
        target = attacks.aim - row * batch.players
        unexplained = np.ones(len(row), bool)
        for coup in reversed(coups):  # The successes first, since they name their attacker.
            fits = unexplained & (target == coup.target)
            fits &= (min(coup.dice) >= attacks.needed) == coup.success
            if coup.success:
                fits &= attacker == coup.attacker
            rows, first = np.unique(row[fits], return_index=True)
            unexplained[np.flatnonzero(fits)[first]] = False
            self._doubt(np.bincount(rows, minlength=len(batch)) == 0)
            batch.failures[:, coup.target] += not coup.success
        self._doubt(np.bincount(row[unexplained], minlength=len(batch)))

"""One match, played by bots through the same gate as a phone."""

from collections.abc import Sequence
from functools import partial
from math import log
from random import Random
from typing import Any

from msgspec import Struct

from hiddenroles.engine.game import Facts, Moment
from hiddenroles.engine.messages import HOST, Ending, Fact
from hiddenroles.engine.refusal import Refusal
from hiddenroles.games.insider.messages import NotGuessed, SetWord
from hiddenroles.simulation.plan import Plan
from hiddenroles.store.records import Entry
from hiddenroles.words.builtin import builtin_deck

LONGEST_MATCH = 10_000
"""Rounds after which the host ends a match of Rozvrat that has no cap."""
TIMEOUT_SHARE = 0.25
LATE_TAP_SHARE = 0.1


class Result(Struct, frozen=True, gc=False, array_like=True):
    """All that is kept of a match that is not recorded."""

    ending: Ending
    winners: tuple[int, ...]
    seconds: float
    rounds: int | None = None
    eliminated: tuple[int | None, ...] = ()
    roles: tuple[str, ...] = ()


class Table:
    def __init__(self, plan: Plan, index: int, record: bool = False) -> None:
        header = plan.header(index)
        self.match = header.new_match()
        self.bots = [bot() for bot in plan.bots]
        chance, *self.rngs = plan.generators(index)
        self.moment = Moment(chance, partial(_draw_word, chance))
        self.started_at = header.started_at
        self.seconds = 0.0
        self.record = record
        self.entries: list[Entry] = []

    def play(self) -> Result:
        self._adopt(None, self.match.game.begin(self.match.referee, self.moment))
        return self._play_rozvrat() if self.match.game.name == "rozvrat" else self._play_insider()

    def _play_rozvrat(self) -> Result:
        match, state = self.match, self.match.referee
        pace = min(self.moment.rng.uniform(15, 35), state.settings.round_seconds or 35)
        match.drop(match.public)
        while not state.outcome:
            # Nothing here changes until someone goes out.
            alive = state.alive
            turns = [(seat, match.options(seat)) for seat in alive]
            pause = pace / len(alive)
            while state.alive is alive and not state.outcome:
                if state.round > LONGEST_MATCH:
                    self._adopt(HOST, match.game.abort(state))
                    break
                for seat, options in turns:
                    self.seconds += pause
                    self._move(seat, options)
            for seat in set(alive).difference(state.alive):
                match.drop(match.seats[seat])
        out = tuple(map(state.eliminated.get, range(len(self.bots))))
        ended = state.outcome
        return Result(ended.ending, ended.winners, self.seconds, len(state.rounds), out)

    def _play_insider(self) -> Result:
        match, game, state, moment = self.match, self.match.game, self.match.referee, self.moment
        while not state.outcome:
            step, limit = state.step, game.hourglass(state)
            pause = self._talking_time(limit)
            runs_out = limit is not None and moment.seconds + pause >= limit
            if limit is not None and runs_out:
                pause = limit - moment.seconds
            self.seconds += pause
            moment.seconds += pause
            if runs_out:
                self._adopt(None, game.time_up(state, moment))
            else:
                seat = moment.rng.choice(game.waiting_for(state))
                # Bots do not talk, so chance says whether a guess came just before the end.
                missed = state.phase == "time_up" and moment.rng.random() >= LATE_TAP_SHARE
                self._move(seat, [NotGuessed()] if missed else match.options(seat))
            if state.step != step:
                moment.seconds = 0.0
        roles = tuple(state.roles[seat] for seat in range(len(self.bots)))
        return Result(state.outcome.ending, state.outcome.winners, self.seconds, roles=roles)

    def _talking_time(self, limit: int | None) -> float:
        rng = self.moment.rng
        if limit is None:
            return rng.uniform(1, 6)
        if self.match.referee.phase == "discussion":
            return rng.uniform(0.2, 1.2) * limit
        # Every second tap of a random Leader is the guess, so guesses come at half this rate.
        return rng.expovariate(-2 * log(TIMEOUT_SHARE) / limit)

    def _move(self, seat: int, options: Sequence[Any]) -> None:
        bot, match = self.bots[seat], self.match
        move = bot.choose(match.seats[seat], options, self.rngs[seat])
        if type(move) is SetWord and move.text is None:
            move = SetWord(self.moment.draw_word())
        try:
            facts = match.decide(seat, move, self.moment)
        except (Refusal, TypeError) as error:
            if move in options:
                raise
            raise Refusal(
                "bad_bots",
                "The bot “{name}” chose {move}, which is not one of its options.",
                name=bot.name,
                move=repr(move)[:120],
            ) from error
        match.adopt(facts)
        if self.record:
            self._write(seat, facts)

    def _adopt(self, actor: int | None, happening: Facts) -> None:
        facts = list(happening)
        self.match.adopt(facts)
        if self.record:
            self._write(actor, facts)

    def _write(self, actor: int | None, facts: list[Fact]) -> None:
        at = self.started_at + self.seconds
        self.entries += [Entry(at, None if n else actor, *fact) for n, fact in enumerate(facts)]


def _draw_word(rng: Random) -> str:
    return rng.choice(builtin_deck("en")).text

"""Matches played straight on the engine, with scripted chance."""

from itertools import count
from random import Random

import pytest

from hiddenroles.engine.match import Match
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import Moment
from hiddenroles.engine.settings import read_settings
from hiddenroles.games import GAMES
from hiddenroles.games.insider.rules import messages as insider
from hiddenroles.games.rozvrat.rules import table
from hiddenroles.games.rozvrat.rules.messages import Choice

NAMES = "Anna Bára Cyril Dan Eva Filip Gita Hynek Iva Jan Katka Luboš".split()  # noqa: SIM905
A, B, C, D, E = range(5)
SAVE = Choice("save")


class Dice(Random):
    """Rolls what it is told to, and fails on any roll that the test did not expect."""

    def __init__(self):
        super().__init__(0)
        self.script = []

    def randrange(self, sides):
        assert self.script, f"an unexpected d{sides} was rolled"
        face = self.script.pop(0)
        assert 1 <= face <= sides
        return face - 1


class Play:
    """A match that has begun. Its words are word1, word2 and so on."""

    def __init__(self, game, players, rng, **settings):
        self.game = GAMES[game]
        self.players = range(players)
        self.match = Match(
            self.game.rules, NAMES[:players], read_settings(self.game.rules.settings, settings)
        )
        self.referee, self.public = self.match.referee, self.match.public
        self.seats = self.match.seats
        self.rng = rng
        self._words = (f"word{n}" for n in count(1))
        self._adopt(self.game.rules.begin(self.referee, self.moment()))

    def moment(self, seconds=0.0):
        return Moment(self.rng, lambda: next(self._words), seconds)

    def do(self, actor, move, seconds=0.0):
        return self._adopt(self.match.decide(actor, move, self.moment(seconds)))

    def refuses(self, actor, move, code="not_allowed"):
        with pytest.raises(Refusal) as refusal:
            self.match.decide(actor, move, self.moment())
        assert refusal.value.code == code

    def time_up(self):
        seconds = self.game.rules.hourglass(self.public)
        assert seconds, "no hourglass is running"
        return self._adopt(self.game.rules.time_up(self.referee, self.moment(float(seconds))))

    def leave(self, seat):
        return self._adopt(self.game.rules.leave(self.referee, seat))

    def abort(self):
        return self._adopt(self.game.rules.abort(self.referee))

    def options(self, actor):
        return list(self.match.options(actor))

    @property
    def phase(self):
        return self.game.rules.phase(self.public)

    @property
    def waiting_for(self):
        return list(self.game.rules.waiting_for(self.public))

    @property
    def outcome(self):
        ended = self.public.outcome
        return ended and (ended.ending, set(ended.winners))

    def _adopt(self, facts):
        facts = list(facts)
        self.match.adopt(facts)
        return facts


class InsiderPlay(Play):
    def __init__(self, players=5, seed=0, **settings):
        super().__init__("insider", players, Random(seed), **settings)
        self.leader = self.public.leader
        self.civilians = self.holders("civilian")
        self.insider, self.traitor = map(self.referee.holder, ("insider", "traitor"))

    @classmethod
    def discarding(cls, card, players=5, **settings):
        deals = (cls(players, seed, **settings) for seed in range(200))
        return next(play for play in deals if play.referee.discarded == card)

    def holders(self, *roles):
        return [seat for seat in self.players if self.referee.roles[seat] in roles]

    def to_questions(self):
        for seat in self.waiting_for:
            self.do(seat, insider.Confirm())
        return self

    def to_vote(self, guesser):
        """As far as the first vote. With no guesser, the time runs out."""
        self.to_questions()
        if guesser is None:
            self.time_up()
        self.do(self.leader, insider.NotGuessed() if guesser is None else insider.Guessed(guesser))
        if self.phase == "announcement":
            self.do(self.leader, insider.Proceed())
        if self.phase == "discussion":
            self.do(self.leader, insider.EndDiscussion())
        return self

    def show_hands(self, majority):
        assert self.phase == "hands_vote"
        if self.public.settings.voting == "table":
            self.do(self.leader, insider.Hands(majority))
        else:
            for seat in self.waiting_for:
                self.do(seat, insider.RaiseHand(majority))

    def accuse(self, player):
        if self.public.settings.voting == "table":
            self.do(self.leader, insider.Accuse(player))
        else:
            for seat in self.waiting_for:
                self.do(seat, self.options(seat)[0] if seat == player else insider.Vote(player))


class RozvratPlay(Play):
    def __init__(self, players=3, **settings):
        super().__init__("rozvrat", players, Dice(), **settings)

    def round(self, choices=None, dice=(), times=1):
        """Whoever is not named plays Save. Dice come in the order of resolution."""
        for _ in range(times):
            self.rng.script = list(dice)
            for seat in self.public.alive:
                self.do(seat, (choices or {}).get(seat, SAVE))
            assert not self.rng.script, "some dice were never rolled"
        return {step.seat: step for step in self.referee.rounds[-1].steps}

    def gather(self, holder, subject, secrets):
        """Snoop on a subject who does not defend."""
        self.round({holder: snoop(subject), subject: see(holder)}, times=secrets)

    @property
    def held(self):
        return self.referee.held_now()


def snoop(target, risky=False):
    return Choice("snoop", target, risky)


def steal(target):
    return Choice("steal", target)


def see(target, mode="mine"):
    return Choice("see", target, see_mode=mode)


def sabotage(target, action, risky=False):
    return Choice("sabotage", target, risky, blocks=action)


def attack(target):
    return Choice("rozvrat", target)


def unentered(state):
    """The seats at a table whose entry is missing, or has lost its target to a leaver."""
    unsigned = [cue.step.seat for cue in table.cues(state) if cue.missing == "sign"]
    return [seat for seat in state.alive if not table.is_entered(state, seat)] + unsigned

"""A seeded match of random moves, which checks the rules as it goes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from random import Random
from typing import NamedTuple

import msgspec

from hiddenroles.checking.made_up import made_up_moves, made_up_word
from hiddenroles.engine import messages as m
from hiddenroles.engine.declaring import BrokenGame
from hiddenroles.engine.match import AnyMatch, Match
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import COMMON_TYPES, Moment, Move, State
from hiddenroles.engine.settings import GameSettings, changed_settings
from hiddenroles.kit.bots import RandomBot
from hiddenroles.kit.game import AnyGame

# The chances that each of these happens while every seat has one turn.
INTERRUPTION, LEAVING = 0.15, 0.02
EAGERNESS = 0.15
"""The chance that a seat with options moves although it is not awaited."""
UNLISTED_TURNS = 16
"""The turns for moves that are no options. Each phase has them once, or undoing would never end."""


@dataclass(frozen=True)
class Setup:
    """What all the twins of a match have in common."""

    game: AnyGame
    settings: GameSettings
    players: int
    seed: int

    def __str__(self) -> str:
        changed = {setting.name: value for setting, value in changed_settings(self.settings)}
        return f"{self.game.name}, {self.players} players, {changed or 'default settings'}"


class Happening(NamedTuple):
    """Something that a seat, the host or the clock did, and what followed."""

    actor: int
    deed: Move | str
    facts: list[m.Fact]
    refusal: str = ""


class Chance(Random):
    """All dice, words and choices of a match. The draws with the `altered` numbers differ.

    A draw depends on its turn alone, so one more die in a twin shifts no later one.
    """

    def __init__(self, altered: range, variant: int) -> None:
        super().__init__(0)
        self._altered, self._variant, self.draws = altered, variant, 0
        self.begin_turn("")

    def begin_turn(self, name: str) -> None:
        self._turn, self._in_turn = name, count()

    def random(self) -> float:
        variant = self._variant if self.draws in self._altered else 0
        self.draws += 1
        return Random(f"{self._turn} {next(self._in_turn)} {variant}").random()


class RandomPlay:
    """One match. The order of turns and the host's deeds follow from the setup's seed alone."""

    def __init__(self, setup: Setup, altered: range = range(0), variant: int = 0) -> None:
        self.setup, self.chance, self._rules = setup, Chance(altered, variant), setup.game.rules
        names = [f"Player {seat}" for seat in range(setup.players)]
        self.match: AnyMatch = Match(self._rules, names, setup.settings)
        self._moment = Moment(self.chance, partial(made_up_word, self.chance), 1.0)

    def happenings(self) -> Iterator[Happening]:
        """Deal, and play for as long as the caller asks. Each is in `match` when it is yielded."""
        match, laps, phases = self.match, Counter[int](), set[str]()
        self.chance.begin_turn(f"{self.setup.seed} deal")
        yield self._adopt(m.HOST, "deal", self._rules.begin(match.referee, self._moment))
        while not match.public.outcome:
            step = match.public.step
            if (phase := self._rules.phase(match.public)) not in phases:
                phases.add(phase)
                yield from self._unlisted_moves(f"{self.setup.seed} {phase}")
                continue
            laps[step] += 1
            lap = f"{self.setup.seed} {step} {laps[step]}"
            order = Random(lap)
            for actor in order.sample(range(m.HOST, self.setup.players), self.setup.players + 1):
                self.chance.begin_turn(f"{lap} {actor}")
                is_eager = order.random() < EAGERNESS
                if actor == m.HOST:
                    yield from self._hosts_turn(Random(order.random()))
                elif actor not in match.public.gone and (is_eager or actor in self._awaited()):
                    yield from self._move(actor, match.options(actor), self.chance)
                if match.public.step != step:
                    break

    def _awaited(self) -> Sequence[int]:
        return self._rules.waiting_for(self.match.public)

    def _unlisted_moves(self, name: str) -> Iterator[Happening]:
        """Try made-up moves. Those that `allows` takes beyond the options may still be refused."""
        match, rules, whim = self.match, self._rules, Random(name)
        step, seats = match.public.step, match.public.seats
        for turn in range(UNLISTED_TURNS):
            self.chance.begin_turn(f"{name} {turn}")
            actor, rng = whim.randrange(m.HOST, len(seats)), Random(whim.random())
            view, listed = match.view(actor), match.options(actor)
            made_up = made_up_moves(rules.moves, seats, rng)
            moves = [e for e in made_up if e not in listed and rules.allows(view, actor, e)]
            if moves and actor not in match.public.gone:
                move = self.chance.choice(moves)
                try:
                    yield self._adopt(actor, move, match.decide(actor, move, self._moment))
                except Refusal as refusal:
                    yield Happening(actor, move, [], str(refusal))
            if match.public.step != step:
                return

    def _hosts_turn(self, whim: Random) -> Iterator[Happening]:
        match, rules, public = self.match, self._rules, self.match.public
        present = [seat for seat in public.seats if seat not in public.gone]
        is_stuck = not any(match.options(seat) for seat in self._awaited() if seat in present)
        options, has_hourglass = match.options(m.HOST), rules.hourglass(public) is not None
        if is_stuck and not (options or has_hourglass):
            raise BrokenGame(
                f"Dead end in the phase “{rules.phase(public)}”: nobody in `waiting_for` "
                f"({list(self._awaited())}) has an option, no hourglass runs, and the host cannot "
                f"carry on. The last event was {match.facts[-1][1] if match.facts else None}, and "
                f"the seats {list(public.gone)} have left. End the match or begin the next step."
            )
        if whim.random() < LEAVING and present:
            seat = whim.choice(present)
            facts = [(m.EVERYONE, m.LeftRoom(seat)), *rules.leave(match.referee, seat)]
            yield self._adopt(m.HOST, f"seat {seat} leaves", facts)
        elif whim.random() >= INTERRUPTION and not is_stuck:
            return
        elif has_hourglass and (whim.random() < 0.5 or not options):
            step = public.step
            happening = self._adopt(m.HOST, "time up", rules.time_up(match.referee, self._moment))
            if public.step == step:
                raise BrokenGame(
                    f"Dead end in the phase “{rules.phase(public)}”: `time_up` began no new step, "
                    "so the sand stays run out. Yield a public event at which `evolve` adds 1 to "
                    "`step`."
                )
            yield happening
        else:
            yield from self._move(m.HOST, options, whim)

    def _move(self, actor: int, options: Sequence[Move], rng: Random) -> Iterator[Happening]:
        if not options:
            return
        move = RandomBot[State, Move]().choose(self.match.view(actor), options, rng)
        if fill_in := self.setup.game.bots.fill_in:
            move = fill_in(move, self._moment.draw_word)
        names = self.match.public.names
        try:
            body = msgspec.json.decode(msgspec.json.encode(self._rules.write_move(move, names)))
            if (arrived := self._rules.read_move(body, names)) != move:
                raise BrokenGame(f"The move {move} comes back from a phone as {arrived}.")
            facts = self.match.decide(actor, move, self._moment)
        except Refusal as refusal:
            raise BrokenGame(
                f"The option {move} was refused: {refusal} Its class must be in `moves`, and "
                "`decide` must accept every option, since a refusal could tell a secret. A move "
                "that needs a typed word needs `GameBots(fill_in=…)`."
            ) from refusal
        yield self._adopt(actor, move, facts)

    def _adopt(self, actor: int, deed: Move | str, yielded: Iterable[m.Fact]) -> Happening:
        facts = list(yielded)
        for fact in facts:
            self._check(fact, is_last=fact is facts[-1])
        self.match.adopt(facts)
        return Happening(actor, deed, facts)

    def _check(self, fact: m.Fact, is_last: bool) -> None:
        if not (isinstance(fact, tuple) and len(fact) == 2 and isinstance(fact[1], m.Event)):
            raise BrokenGame(f"The rules must yield pairs of an audience and an event: {fact!r}.")
        (audience, event), seats = fact, set(range(self.setup.players))
        kind = type(event)
        if audience not in (m.EVERYONE, m.REFEREE) and not (
            isinstance(audience, tuple) and len(audience) == len(seats.intersection(audience))
        ):
            raise BrokenGame(
                f"The audience of {event} is {audience!r}. It must be EVERYONE, REFEREE or a tuple "
                "of different seats."
            )
        if kind not in COMMON_TYPES and kind not in self._rules.events:
            raise BrokenGame(f"The event {kind.__name__} is missing from `events`.")
        try:
            stored: object = msgspec.json.decode(msgspec.json.encode(event), type=kind)
        except (TypeError, msgspec.DecodeError) as error:
            stored = error
        if stored != event:
            raise BrokenGame(f"{event} cannot be read back ({stored}). Keep to its fields' types.")
        if isinstance(event, m.Ended):
            if audience != m.EVERYONE or not is_last:
                raise BrokenGame(f"{event} must go to EVERYONE, and be the last event.")
            if bool(event.winners) != (event.ending == "won") or not seats >= set(event.winners):
                raise BrokenGame(f"{event}: “won” needs seats as winners, and no other has any.")

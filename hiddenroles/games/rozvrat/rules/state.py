"""What one viewer knows of a match of Rozvrat."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import permutations

from msgspec.structs import replace

from hiddenroles.games.rozvrat.rules import messages as m
from hiddenroles.games.rozvrat.rules.settings import Settings
from hiddenroles.kit import Event, State


class Ledger:
    """The matrix, failures and blocks: the game master's paper, which only ghosts also see."""

    __slots__ = ("blocks", "failures", "held")

    def __init__(self, held: m.Matrix) -> None:
        self.held = list(map(list, held))
        """`held[x][y]` is how many of y's secrets x holds."""
        self.failures = [0] * len(held)
        """Failed attempts against each player: their Disadvantage."""
        self.blocks: dict[tuple[int, m.Action], int] = {}
        """The last round in which a player cannot do an action."""

    def write(self, resolved: m.RoundResolved) -> None:
        """Add a round's recorded results. No rule runs here, so an old match never changes."""
        held = self.held
        if resolved.leak:
            leak(held, [step.seat for step in resolved.steps])
        for step in resolved.steps:
            choice = step.choice
            target = choice.target
            if target is None:
                continue
            if choice.type == "snoop" and not step.unusual_shift:  # The commonest, made quick.
                held[step.seat][target] += step.amount
                continue
            if step.amount or step.unusual_shift:
                gained, taken, _counted = m.shift_of(step)
                held[step.seat][target] += gained
                held[target][step.seat] -= taken
            if step.success is False:
                self.failures[target] += 1
            elif step.until and choice.blocks:
                block = target, choice.blocks
                self.blocks[block] = max(step.until, self.blocks.get(block, 0))


@cache
def _even(players: int, secrets: int) -> m.Matrix:
    seats = range(players)
    return tuple(tuple(0 if x == y else secrets for y in seats) for x in seats)


def leak(held: list[list[int]], alive: Iterable[int]) -> None:
    for holder, subject in permutations(alive, 2):
        held[holder][subject] += 1


@dataclass(slots=True, kw_only=True)
class RozvratState(State):
    settings: Settings
    round: int = 0
    leaking: bool = False
    alive: tuple[int, ...] = ()
    eliminated: dict[int, int] = field(default_factory=dict)
    """The round in which each seat went out, in that order."""
    left: set[int] = field(default_factory=set)
    committed: set[int] = field(default_factory=set)
    choices: dict[int, m.Choice] = field(default_factory=dict)
    plays: dict[int, m.Choice] = field(default_factory=dict)
    """This seat's own choice in each round."""
    defaults: dict[tuple[int, int], bool] = field(default_factory=dict)
    """Each round and seat whose Save stands for no choice, and whether that seat sat out."""
    learned: dict[int, m.Learned] = field(default_factory=dict)
    """This seat's own dice and answers, in the rounds that had any."""
    entries: dict[int, m.Entered] = field(default_factory=dict)
    rounds: list[m.RoundResolved] = field(default_factory=list)
    news: dict[int, tuple[m.Coup, ...]] = field(default_factory=dict)
    """The coups that made the news, by round."""
    ghosts: tuple[int, ...] = ()
    notes: list[m.Noted] = field(default_factory=list)
    notes_at_choice: dict[tuple[int, int], int] = field(default_factory=dict)
    """How many notes there were, if any, as a seat last chose in a round. By round and seat."""
    pad: dict[tuple[int, m.SeeMode], int] = field(default_factory=dict)
    """This seat's own latest notes, by rival."""
    predictions: list[m.Predicted] = field(default_factory=list)
    first_held: m.Matrix = ()
    """The starting matrix, if one was chosen."""
    ledger: Ledger = field(init=False, compare=False)

    def __post_init__(self) -> None:
        self.alive = tuple(range(len(self.names)))
        self.ledger = self.first_ledger()

    def first_ledger(self) -> Ledger:
        """A new ledger as it stood before the first round."""
        return Ledger(self.first_held or _even(len(self.names), self.settings.starting_secrets))

    def matrices(self) -> Iterator[tuple[m.RoundResolved, list[list[int]]]]:
        """Each resolved round, with a copy of the matrix after it."""
        ledger = self.first_ledger()
        for resolved in self.rounds:
            ledger.write(resolved)
            yield resolved, list(map(list.copy, ledger.held))

    def rivals(self) -> tuple[int, ...]:
        """The other living seats."""
        return _without(self.alive, self.seat)

    def round_eliminated(self, seat: int) -> int | None:
        return self.eliminated.get(seat)

    def has_left(self, seat: int) -> bool:
        return seat in self.left

    def rounds_played(self) -> int:
        return len(self.rounds)

    @property
    def latest_news(self) -> tuple[m.Coup, ...]:
        """The news of the round before this one, or of the one that ended the match."""
        return self.news.get(self.round if self.outcome else self.round - 1, ())

    def held_now(self) -> list[list[int]]:
        """A copy of the matrix, with the leak of a round that has begun but not resolved."""
        held = list(map(list.copy, self.ledger.held))
        if self.leaking:
            leak(held, self.alive)
        return held


def evolve(state: RozvratState, event: Event) -> None:
    # A simulation spends much of its time here, and `type(...) is` beats a class pattern.
    if type(event) is m.RoundBegan:
        state.round, state.leaking = event.round, event.leak
        if state.choices or state.committed or state.entries:
            state.choices, state.committed, state.entries = {}, set(), {}
        state.step += 1
    elif type(event) is m.Committed:
        state.committed.add(event.seat)
    elif type(event) is m.RoundResolved:
        state.rounds.append(event)
        state.ledger.write(event)
        state.leaking = False
    elif type(event) is m.Chose:
        seat = event.seat
        state.choices[seat] = event.choice
        if seat == state.seat:
            state.plays[state.round] = event.choice
        if state.notes:
            state.notes_at_choice[state.round, seat] = len(state.notes)
        if event.default:
            state.defaults[state.round, seat] = seat in state.away
    elif type(event) is m.Learned:
        if event.seat == state.seat:
            state.learned[event.round] = event
    elif type(event) is m.Eliminated:
        _put_out(state, event.seat, event.round)
    else:
        _evolve_rare(state, event)


def _evolve_rare(state: RozvratState, event: Event) -> None:
    match event:
        case m.Left():
            _put_out(state, event.seat, event.round)
            state.left.add(event.seat)
            state.plays.pop(event.round, None)
        case m.Entered():
            state.entries[event.seat] = event
        case m.RoundUndone():
            _take_back(state, event.round)
        case m.Reported():
            state.news[event.round] = event.coups
        case m.BecameGhost():
            state.ghosts += (event.seat,)
        case m.RoundShown(seat=state.seat):
            state.rounds.append(event.resolved)
            state.ledger.write(event.resolved)
        case m.MatrixSet(seat=state.seat):
            state.first_held = event.held
            state.ledger = state.first_ledger()
        case m.Noted():
            state.notes.append(event)
            if event.seat == state.seat:
                state.pad[event.rival, event.count] = event.secrets
        case m.Predicted():
            state.predictions.append(event)


def _put_out(state: RozvratState, seat: int, round_number: int) -> None:
    state.eliminated[seat] = round_number
    state.alive = _without(state.alive, seat)


@lru_cache(maxsize=1024)
def _without(alive: tuple[int, ...], seat: int | None) -> tuple[int, ...]:
    return tuple(other for other in alive if other != seat)


def _take_back(state: RozvratState, round_number: int) -> None:
    """Undo a round. Whoever has left the room since stays out, as having left in that round."""
    state.left |= {seat for seat in state.gone if state.eliminated[seat] >= round_number}
    state.eliminated = {
        seat: min(out, round_number)
        for seat, out in state.eliminated.items()
        if out < round_number or seat in state.left
    }
    state.alive = tuple(seat for seat in range(len(state.names)) if seat not in state.eliminated)
    state.learned.pop(round_number, None)
    state.plays.pop(round_number, None)
    state.defaults = {at: away for at, away in state.defaults.items() if at[0] < round_number}
    state.news.pop(round_number, None)
    state.notes = [replace(note, round=min(note.round, round_number)) for note in state.notes]
    state.rounds = [resolved for resolved in state.rounds if resolved.round < round_number]
    state.ledger = state.first_ledger()
    for resolved in state.rounds:
        state.ledger.write(resolved)

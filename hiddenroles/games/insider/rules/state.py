"""What one viewer knows of a match of Zasvěcenec."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.settings import Settings
from hiddenroles.kit import Event, PublicDeck, State


class Question(NamedTuple):
    """A typed question or guess. Its number is for good, so a withdrawn one leaves a gap."""

    number: int
    asker: int
    text: str
    guess: bool
    seconds: float
    """When it was asked."""
    answer: m.Reply | None = None


@dataclass(slots=True, kw_only=True)
class InsiderState(State):
    settings: Settings
    phase: m.Phase = "word"
    roles: dict[int, m.Role] = field(default_factory=dict)
    discarded: m.Role | None = None
    word: str | None = None
    word_changes: int = 0
    word_drawn: bool = False
    done: set[int] = field(default_factory=set)
    """Who has confirmed or voted in this phase."""
    answers: list[m.Answered] = field(default_factory=list)
    deck: PublicDeck = field(default_factory=PublicDeck)
    questions: dict[int, Question] = field(default_factory=dict)
    """The typed questions that stand, open or answered, by their numbers."""
    times_asked: dict[int, int] = field(default_factory=dict)
    suspicions: dict[int, m.Suspected] = field(default_factory=dict)
    """What each seat has said in the discussion, in that order."""
    ran_out_at: float | None = None
    guess: m.WordGuessed | None = None
    guessed_at: float | None = None
    """When the word was guessed. Undoing the guesser keeps this time."""
    undone_guesser: int | None = None
    announced: m.TraitorAnnounced | None = None
    poll: m.Poll | None = None
    sealed: dict[int, m.Ballot] = field(default_factory=dict)
    ballots: list[m.Ballot] = field(default_factory=list)
    """The opened ballots of every poll so far."""
    tied: tuple[int | None, ...] = ()
    majority: bool | None = None
    cards_shown: dict[int, m.CardTurned] = field(default_factory=dict)
    """Every card that has been turned, also by an entry that was taken back."""
    accused: m.Accused | None = None
    traitor_missed: bool = False
    counted: bool = False
    """Whether ballots were opened in this phase. Their result is no entry, so it has no undo."""
    entries: list[m.EntryKind] = field(default_factory=list)
    """The entries that stand, oldest first."""
    undone: m.EntryKind | None = None
    """The entry that is being asked for again."""

    def holder(self, role: m.Role) -> int | None:
        """The seat with this role, as far as this viewer knows."""
        return next((seat for seat, held in self.roles.items() if held == role), None)

    def role_of(self, seat: int) -> m.Role | None:
        return self.roles.get(seat)

    @property
    def leader(self) -> int | None:
        return self.holder("leader")

    @property
    def role(self) -> m.Role | None:
        return None if self.seat is None else self.roles.get(self.seat)

    @property
    def is_typed(self) -> bool:
        return self.settings.questions == "typed"

    @property
    def askers(self) -> list[int]:
        leader = self.leader
        return [seat for seat in self.seats if seat != leader]

    @property
    def answered(self) -> list[Question]:
        return [question for question in self.questions.values() if question.answer]

    @property
    def open_questions(self) -> list[Question]:
        """The oldest first."""
        return [question for question in self.questions.values() if not question.answer]

    def open_question_of(self, seat: int) -> Question | None:
        """A seat's open question. After an undo it can have two, and this is the later one."""
        return next((each for each in self.open_questions[::-1] if each.asker == seat), None)

    @property
    def guesser(self) -> int | None:
        return self.guess.seat if self.guess else None

    @property
    def turned(self) -> m.CardTurned | None:
        """The guesser's card, once it has been shown."""
        return self.cards_shown.get(self.guess.seat) if self.guess else None

    @property
    def is_guessed(self) -> bool:
        return self.guessed_at is not None

    @property
    def traitor_is_discarded(self) -> bool:
        """Whether everyone knows that there is no Traitor, and so that there is an Insider."""
        return self.announced is not None and self.announced.seat is None

    @property
    def insider_may_be_missing(self) -> bool:
        """As far as the public knows."""
        return self.settings.false_trail and not self.traitor_is_discarded

    @property
    def ballots_are_open(self) -> bool:
        """Whether a vote is being cast on phones."""
        return self.phase == "vote" and self.settings.voting == "phones"

    @property
    def tie_breaker(self) -> int | None:
        return self.guesser if self.poll == "insider" else self.leader

    @property
    def changes_left(self) -> int:
        return 0 if self.settings.custom_word else self.settings.word_changes - self.word_changes


def evolve(state: InsiderState, event: Event) -> None:
    match event:
        case m.RoleDealt():
            state.roles[event.seat] = event.role
        case m.CardDiscarded():
            state.discarded = event.role
        case m.PhaseBegan():
            state.phase, state.poll = event.phase, event.poll or state.poll
            state.done, state.sealed, state.counted = set(), {}, False
            state.step += 1
        case m.WordShown():
            state.word = event.word
        case m.WordDrawn():
            state.word_drawn = True
        case m.WordChanged():
            state.word_changes += 1
        case m.Confirmed() | m.Voted():
            state.done.add(event.seat)
        case m.DeckNamed():
            state.deck = event.deck
        case m.Asked(number, seat, text, guess, seconds):
            state.questions[number] = Question(number, seat, text, guess, seconds)
            state.times_asked[seat] = state.times_asked.get(seat, 0) + 1
        case m.Withdrawn() | m.Struck():
            state.questions.pop(event.number, None)
            state.answers = [given for given in state.answers if given.number != event.number]
        case m.Suspected():
            state.suspicions[event.seat] = event
        case m.Answered():
            state.answers.append(event)
            _note_answer(state, event.number, event.answer)
        case m.AnswerUndone():
            _note_answer(state, state.answers.pop().number, None)
        case m.TimeRanOut():
            state.ran_out_at = event.seconds
            state.questions = {n: q for n, q in state.questions.items() if q.answer or q.guess}
        case m.WordMissed():
            _drop_open_questions(state)
        case m.WordGuessed():
            state.guess, state.guessed_at = event, event.seconds
            _drop_open_questions(state)
            if event.number is None:
                _note_entry(state, "guesser")
            elif question := state.questions.get(event.number):
                state.questions[event.number] = question._replace(guess=True)
        case m.TraitorAnnounced():
            state.announced = event
            if event.seat is not None:
                state.roles[event.seat] = "traitor"
        case m.BallotCast():
            state.sealed[event.ballot.seat] = event.ballot
        case m.BallotsOpened():
            state.ballots += event.ballots
            state.counted = True
        case m.Tied():
            state.tied = event.players
        case m.HandsCounted():
            state.majority = event.majority
            _note_entry(state, "hands")
        case m.CardTurned():
            state.cards_shown[event.seat] = event
            state.roles[event.seat] = event.role
        case m.Accused():
            state.accused = event
            _note_entry(state, "accused")
        case m.TraitorMissed():
            state.traitor_missed = True
            _note_entry(state, "accused")
        case m.EntryUndone():
            _take_back(state, event.entry)
        case m.Revealed():
            state.roles = dict(enumerate(event.roles))
            state.discarded, state.word = event.discarded, event.word
            _drop_open_questions(state)


def _note_answer(state: InsiderState, number: int | None, answer: m.Reply | None) -> None:
    if number in state.questions:  # A table that reads only the answers has no questions.
        state.questions[number] = state.questions[number]._replace(answer=answer)


def _drop_open_questions(state: InsiderState) -> None:
    state.questions = {question.number: question for question in state.answered}


def _note_entry(state: InsiderState, entry: m.EntryKind) -> None:
    state.undone = None
    if not state.counted:
        state.entries.append(entry)


def _take_back(state: InsiderState, entry: m.EntryKind) -> None:
    """Undo an entry. The word, the Traitor and turned cards have been seen, so they stay."""
    state.entries, state.undone = state.entries[:-1], entry
    state.accused, state.traitor_missed = None, False
    if entry != "accused":
        state.majority = None
    if entry == "guesser":
        state.undone_guesser, state.guess = state.guesser, None
        state.poll, state.ballots, state.tied = None, [], ()

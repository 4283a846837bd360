"""Zasvěcenec's moves and events. A `player` of None means "nobody"."""

from collections.abc import Sequence
from typing import Literal

from msgspec import UNSET, UnsetType

from hiddenroles.kit import CarryOn, Command, Event, PublicDeck, SeatNumber, SeatText, Struct, Undo

Role = Literal["leader", "insider", "civilian", "traitor"]
Reply = Literal["yes", "no", "dont_know"]
Poll = Literal["hands", "insider", "traitor", "last_chance"]
Phase = Literal[
    "custom_word", "word", "questions", "time_up", "announcement", "discussion",
    "vote", "tie_break", "verdict", "guesser",
]  # fmt: skip
EntryKind = Literal["guesser", "hands", "accused"]
"""The entries that the Leader or the host taps in for the room, and can take back."""


class SetWord(Command, frozen=True):
    text: str | None = None


class Confirm(Command, frozen=True):
    pass


class ChangeWord(Command, frozen=True):
    pass


class Ask(Command, frozen=True):
    text: str | None = None


class Guess(Command, frozen=True):
    """Its text is the X of "Is it X?"."""

    text: str | None = None


class Withdraw(Command, frozen=True):
    pass


class Strike(Command, frozen=True):
    number: int


class Suspect(Command, frozen=True):
    """Says in the discussion whom one suspects, and for which of their questions."""

    player: SeatNumber | None = None
    number: int | None = None


class Answer(Command, frozen=True):
    answer: Reply
    asker: SeatNumber | None = None
    number: int | UnsetType = UNSET
    """The typed question that it is meant for, which may have been withdrawn since."""


class Guessed(Command, frozen=True):
    player: SeatNumber


class NotGuessed(Command, frozen=True):
    pass


class Proceed(Command, frozen=True):
    pass


class EndDiscussion(Command, frozen=True):
    pass


class Hands(Command, frozen=True):
    majority: bool


class Accuse(Command, frozen=True):
    player: SeatNumber | None


class SkipVote(Command, frozen=True):
    pass


class RaiseHand(Command, frozen=True):
    raised: bool


class Vote(Command, frozen=True):
    player: SeatNumber | None


class BreakTie(Command, frozen=True):
    player: SeatNumber | None


class Reveal(Command, frozen=True):
    pass


Move = (
    SetWord | Confirm | ChangeWord | Answer | Undo | Guessed | NotGuessed | Proceed | EndDiscussion
    | Hands | Accuse | SkipVote | RaiseHand | Vote | BreakTie | Reveal | CarryOn
    | Ask | Guess | Withdraw | Strike | Suspect
)  # fmt: skip


class RoleDealt(Event, frozen=True):
    seat: int
    role: Role


class CardDiscarded(Event, frozen=True):
    role: Role


class PhaseBegan(Event, frozen=True):
    phase: Phase
    poll: Poll | None = None


class WordShown(Event, frozen=True):
    word: str


class WordChanged(Event, frozen=True):
    pass


class WordDrawn(Event, frozen=True):
    """The Leader has typed no custom word, so one comes from the deck."""


class Confirmed(Event, frozen=True):
    seat: int
    default: bool = False


class DeckNamed(Event, frozen=True):
    """With typed questions, the words that bots and the review count with."""

    deck: PublicDeck


class Asked(Event, frozen=True):
    number: int
    seat: int
    text: SeatText
    guess: bool
    seconds: float


class Withdrawn(Event, frozen=True):
    number: int


class Struck(Event, frozen=True):
    number: int


class Suspected(Event, frozen=True):
    seat: int
    player: int | None
    number: int | None


class Answered(Event, frozen=True, omit_defaults=True):
    answer: Reply
    asker: int | None
    seconds: float
    number: int | None = None
    """The typed question that it answers."""


class AnswerUndone(Event, frozen=True):
    pass


class TimeRanOut(Event, frozen=True):
    seconds: float


class WordGuessed(Event, frozen=True, omit_defaults=True):
    seat: int
    seconds: float
    number: int | None = None
    """The typed question that was the guess."""


class WordMissed(Event, frozen=True):
    pass


class TraitorAnnounced(Event, frozen=True):
    seat: int | None


class Ballot(Struct, frozen=True):
    """One seat's vote: `raised` in the show of hands, and `player` in the other polls."""

    seat: int
    poll: Poll
    player: int | None = None
    raised: bool | None = None

    def choice(self, names: Sequence[str]) -> str | None:
        """What it says, as the API and the table `votes` give it."""
        if self.poll == "hands":
            return "yes" if self.raised else "no"
        return None if self.player is None else names[self.player]


class BallotCast(Event, frozen=True):
    ballot: Ballot


class Voted(Event, frozen=True):
    seat: int


class BallotsOpened(Event, frozen=True):
    ballots: tuple[Ballot, ...]


class Tied(Event, frozen=True):
    players: tuple[int | None, ...]


class HandsCounted(Event, frozen=True):
    majority: bool


class CardTurned(Event, frozen=True):
    seat: int
    role: Role


class Accused(Event, frozen=True, omit_defaults=True):
    poll: Poll
    player: int | None
    by_lot: bool = False


class TraitorMissed(Event, frozen=True):
    """Play carries on with no pick from the Traitor."""


class EntryUndone(Event, frozen=True):
    """An entry is taken back, with all that followed from it. What was shown stays shown."""

    entry: EntryKind


class Revealed(Event, frozen=True):
    roles: tuple[Role, ...]
    discarded: Role | None
    word: str | None


EVENTS = (
    RoleDealt, CardDiscarded, PhaseBegan, WordShown, WordChanged, Confirmed, Answered,
    AnswerUndone, TimeRanOut, WordGuessed, WordMissed, TraitorAnnounced, BallotCast, Voted,
    BallotsOpened, Tied, HandsCounted, CardTurned, Accused, Revealed, TraitorMissed, EntryUndone,
    WordDrawn, DeckNamed, Asked, Withdrawn, Struck, Suspected,
)  # fmt: skip

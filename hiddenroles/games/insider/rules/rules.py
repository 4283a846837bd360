"""The rules of Zasvěcenec, in the order of play."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeVar

from msgspec import UNSET

from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules import typed
from hiddenroles.games.insider.rules.options import candidates, voters, waiting_for
from hiddenroles.games.insider.rules.state import InsiderState, Question
from hiddenroles.kit import (
    EVERYONE,
    REFEREE,
    Ended,
    Ending,
    Facts,
    Moment,
    Refusal,
    Undo,
    short_text,
)
from hiddenroles.words.wording import names_the_word

T = TypeVar("T")
GROUP: set[m.Role] = {"leader", "civilian"}


def decide(state: InsiderState, actor: int, move: m.Move, moment: Moment) -> Facts:
    match move:
        case m.SetWord():
            yield from show_word(short_text(move.text or ""), state.roles)
            yield EVERYONE, m.Confirmed(actor)
        case m.ChangeWord():
            yield EVERYONE, m.WordChanged()
            yield from show_word(moment.draw_word(), state.roles)
        case m.Confirm():
            yield from confirm(state, [actor])
        case m.Ask() | m.Guess():
            yield from typed.ask(state, actor, move, moment.seconds)
        case m.Withdraw():
            own = state.open_question_of(actor)
            assert own
            yield from remove_question(state, m.Withdrawn(own.number))
        case m.Strike():
            yield from remove_question(state, m.Struck(move.number))
        case m.Suspect():
            yield EVERYONE, m.Suspected(actor, move.player, move.number)
        case m.Answer() if state.is_typed:
            yield from answer_oldest(state, move, moment)
        case m.Answer():
            yield EVERYONE, m.Answered(move.answer, move.asker, moment.seconds)
        case Undo():
            yield from take_back(state)
        case m.Guessed():
            if state.phase == "questions" and (
                named := typed.accepted_question(state, move.player)
            ):
                yield from accept(state, named, moment)
            else:
                yield from word_guessed(state, move.player, moment)
        case m.NotGuessed():
            yield from word_missed(state)
        case m.Proceed():
            yield from after_announcement(state)
        case m.EndDiscussion():
            yield from end_discussion(state)
        case m.Hands():
            yield from count_hands(state, move.majority)
        case m.Accuse() | m.BreakTie():
            yield from accuse(state, move.player)
        case m.RaiseHand():
            yield from cast(state, m.Ballot(actor, "hands", raised=move.raised))
        case m.Vote():
            assert state.poll
            yield from cast(state, m.Ballot(actor, state.poll, move.player))
        case m.SkipVote():
            yield from reveal(state, "unrecorded")
        case m.Reveal():
            yield from turn_all_cards(state)


# The deal and the word


def begin(state: InsiderState, moment: Moment) -> Facts:
    settings, players = state.settings, len(state.names)
    cards: list[m.Role] = ["insider", "traitor"] if settings.traitor else ["insider"]
    while len(cards) < (players if settings.false_trail else players - 1):
        cards.append("civilian")
    moment.rng.shuffle(cards)
    if settings.false_trail:
        yield REFEREE, m.CardDiscarded(cards.pop())
    due = (settings.leaders_in_turn and moment.due_to_lead) or range(players)
    cards.insert(draw_lot(due, moment), "leader")
    for seat, role in enumerate(cards):
        yield EVERYONE if role == "leader" else (seat,), m.RoleDealt(seat, role)
    if state.is_typed:
        yield EVERYONE, m.DeckNamed(moment.deck)
    if settings.custom_word:
        yield EVERYONE, m.PhaseBegan("custom_word")
    else:
        yield from show_word(moment.draw_word(), dict(enumerate(cards)))


def draw_lot(among: Sequence[T], moment: Moment) -> T:
    return among[moment.rng.randrange(len(among))]


def show_word(word: str, roles: Mapping[int, m.Role]) -> Facts:
    """Show a word to those who know it. All confirm, or the Leader would see who looks down."""
    yield tuple(seat for seat, role in roles.items() if role != "civilian"), m.WordShown(word)
    yield EVERYONE, m.PhaseBegan("word")


def confirm(state: InsiderState, seats: list[int], default: bool = False) -> Facts:
    for seat in seats:
        yield EVERYONE, m.Confirmed(seat, default)
    if seats == waiting_for(state):
        yield EVERYONE, m.PhaseBegan("questions")


# Questions and discussion


def time_up(state: InsiderState, moment: Moment) -> Facts:
    """Go on when the sand runs out. That shows no word: a guess at 4:59 may be tapped at 5:01."""
    if state.phase == "questions":
        yield EVERYONE, m.TimeRanOut(moment.seconds)
        if state.is_typed and not any(question.guess for question in state.open_questions):
            yield from word_missed(state)
        else:
            yield EVERYONE, m.PhaseBegan("time_up")
    elif state.phase == "discussion":
        yield from end_discussion(state)
    else:
        yield from carry_on(state, moment)


def answer_oldest(state: InsiderState, move: m.Answer, moment: Moment) -> Facts:
    oldest, reply = state.open_questions[0], move.answer
    if move.number not in (UNSET, oldest.number):
        raise Refusal("stale", "That question is no longer open. Look at the next one.")
    if oldest.guess and reply == "yes":
        yield from accept(state, oldest, moment)
    else:
        yield from typed.answer(oldest, reply, state.ran_out_at or moment.seconds)
        yield from after_closing(state, oldest.number)


def remove_question(state: InsiderState, removal: m.Withdrawn | m.Struck) -> Facts:
    yield EVERYONE, removal
    yield from after_closing(state, removal.number)


def after_closing(state: InsiderState, number: int) -> Facts:
    """Once the sand has run out, the word is missed with the last open guess."""
    if state.phase == "time_up" and [each.number for each in state.open_questions] == [number]:
        yield from word_missed(state)


def accept(state: InsiderState, question: Question, moment: Moment) -> Facts:
    if not question.answer:
        yield from typed.answer(question, "yes", state.ran_out_at or moment.seconds)
    yield from word_guessed(state, question.asker, moment, question.number)


def settle_last_guesses(state: InsiderState, moment: Moment) -> Facts:
    """Answer the open guesses for a Leader who does not, so that a right one is never lost."""
    for guess in state.open_questions:
        if names_the_word(guess.text, state.word or ""):
            yield from accept(state, guess, moment)
            return
        yield from typed.answer(guess, "no", state.ran_out_at or 0.0)
    yield from word_missed(state)


def word_guessed(
    state: InsiderState, guesser: int, moment: Moment, number: int | None = None
) -> Facts:
    assert state.word
    seconds = state.guessed_at or state.ran_out_at or moment.seconds
    yield EVERYONE, m.WordGuessed(guesser, seconds, number)
    yield EVERYONE, m.WordShown(state.word)
    if state.settings.traitor:
        yield EVERYONE, m.TraitorAnnounced(state.holder("traitor"))
        yield EVERYONE, m.PhaseBegan("announcement")
    else:
        yield EVERYONE, m.PhaseBegan("discussion")


def word_missed(state: InsiderState) -> Facts:
    yield EVERYONE, m.WordMissed()
    if state.settings.traitor:  # The option, not the card: the flow must not betray a discard.
        yield EVERYONE, m.PhaseBegan("announcement")
    else:
        yield from reveal(state, "nobody")


def after_announcement(state: InsiderState) -> Facts:
    if state.guess and state.holder("traitor") is not None:
        yield EVERYONE, m.PhaseBegan("vote", "last_chance")
    else:
        yield EVERYONE, m.PhaseBegan("discussion")


def end_discussion(state: InsiderState) -> Facts:
    yield EVERYONE, m.PhaseBegan("vote", "hands" if state.guess else "traitor")


# Votes


def count_hands(state: InsiderState, majority: bool) -> Facts:
    assert state.guesser is not None
    card = state.roles[state.guesser]
    yield EVERYONE, m.HandsCounted(majority)
    yield EVERYONE, m.CardTurned(state.guesser, card)
    if majority or card == "insider":
        yield EVERYONE, m.PhaseBegan("verdict")
    else:
        yield EVERYONE, m.PhaseBegan("vote", "insider")


def accuse(state: InsiderState, player: int | None, by_lot: bool = False) -> Facts:
    assert state.poll
    yield EVERYONE, m.Accused(state.poll, player, by_lot)
    yield EVERYONE, m.PhaseBegan("verdict")


def cast(state: InsiderState, ballot: m.Ballot) -> Facts:
    yield (ballot.seat,), m.BallotCast(ballot)
    yield EVERYONE, m.Voted(ballot.seat)
    if waiting_for(state) == [ballot.seat]:
        yield from open_ballots(state, state.sealed | {ballot.seat: ballot})


def open_ballots(state: InsiderState, sealed: Mapping[int, m.Ballot]) -> Facts:
    ballots = tuple(sealed[seat] for seat in sorted(sealed))
    yield EVERYONE, m.BallotsOpened(ballots)
    if state.poll == "hands":
        raised = sum(bool(ballot.raised) for ballot in ballots)
        yield from count_hands(state, 2 * raised > len(voters(state)))
        return
    votes = Counter(ballot.player for ballot in ballots)
    most = max(votes.values(), default=0)
    leading = tuple(player for player in candidates(state) if votes[player] == most)
    if len(leading) == 1:
        yield from accuse(state, leading[0])
    else:
        yield EVERYONE, m.Tied(leading)
        yield EVERYONE, m.PhaseBegan("tie_break")


# Undoing and carrying on


def take_back(state: InsiderState) -> Facts:
    if state.phase == "questions":
        yield EVERYONE, m.AnswerUndone()
        return
    entry = state.entries[-1]
    yield EVERYONE, m.EntryUndone(entry)
    if entry == "guesser":
        yield EVERYONE, m.PhaseBegan("guesser")
    elif state.tied:
        yield EVERYONE, m.PhaseBegan("tie_break")
    else:
        yield EVERYONE, m.PhaseBegan("vote", "hands" if entry == "hands" else state.poll)


def carry_on(state: InsiderState, moment: Moment) -> Facts:
    """Finish a step without the players who are awaited."""
    match state.phase:
        case "custom_word":
            yield EVERYONE, m.WordDrawn()
            yield from show_word(moment.draw_word(), state.roles)
        case "word":
            yield from confirm(state, waiting_for(state), default=True)
        case "time_up":
            yield from settle_last_guesses(state, moment)
        case "guesser":
            assert state.undone_guesser is not None
            yield from word_guessed(state, state.undone_guesser, moment)
        case "announcement":
            yield from after_announcement(state)
        case "vote" if state.poll == "last_chance":
            yield EVERYONE, m.TraitorMissed()
            yield EVERYONE, m.PhaseBegan("verdict")
        case "vote" if state.ballots_are_open:
            yield from open_ballots(state, state.sealed)
        case "vote" if state.poll == "hands":
            yield from count_hands(state, majority=False)
        case "vote" | "tie_break":
            yield from accuse(state, draw_lot(state.tied or candidates(state), moment), by_lot=True)
        case _:
            yield from turn_all_cards(state)


# The reveal


def turn_all_cards(state: InsiderState) -> Facts:
    winners = find_winners(state)
    return reveal(state, "won" if winners else "nobody", winners)


def find_winners(state: InsiderState) -> tuple[int, ...]:
    """The winning seats, none if the winner was discarded. "Nobody" rightly names such a role."""
    insider, traitor = state.holder("insider"), state.holder("traitor")
    accused = state.accused.player if state.accused else None
    sides: set[m.Role]
    match state.poll:
        case "hands":
            sides = GROUP if state.majority and state.guesser == insider else {"insider"}
        case "insider":
            sides = GROUP if accused == insider else {"insider"}
        case "traitor":
            sides = GROUP | {"insider"} if accused == traitor else {"traitor"}
        case _:
            hit = accused == insider and not state.traitor_missed
            sides = {"traitor"} if hit else GROUP | {"insider"}
    return tuple(seat for seat in sorted(state.roles) if state.roles[seat] in sides)


def reveal(state: InsiderState, ending: Ending, winners: tuple[int, ...] = ()) -> Facts:
    roles = tuple(state.roles[seat] for seat in sorted(state.roles))
    yield EVERYONE, m.Revealed(roles, state.discarded, state.word)
    yield EVERYONE, Ended(ending, winners)


def abort(state: InsiderState) -> Facts:
    """Void the match. So does any leaver: playing on would tell what their role was not."""
    return reveal(state, "void")

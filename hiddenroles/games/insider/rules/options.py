"""Who may do what, and when. Everything here follows from public facts alone."""

from typing import Literal, get_args

from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.settings import Settings
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.games.insider.rules.typed import why_not_ask
from hiddenroles.kit import HOST, CarryOn, Undo

READING_SECONDS = 10
_ANSWERS = tuple(map(m.Answer, get_args(m.Reply)))


def player_counts(settings: Settings) -> range:
    return range(4 if settings.traitor else 3, 13)


def hourglass(view: InsiderState) -> int | None:
    match view.phase:
        case "questions":
            return view.settings.question_seconds
        case "discussion":
            return view.settings.discussion_seconds
    return None


def candidates(view: InsiderState) -> list[int | None]:
    """Who can be named in the current poll."""
    excluded = {view.leader}
    if view.poll == "insider":
        excluded.add(view.guesser)
    elif view.poll == "last_chance":
        excluded.add(view.holder("traitor"))
    players: list[int | None] = [seat for seat in view.seats if seat not in excluded]
    return [*players, None] if view.settings.false_trail else players


def voters(view: InsiderState) -> list[int]:
    match view.poll:
        case "hands":
            return [seat for seat in view.seats if seat != view.guesser]
        case "last_chance":
            return [seat for seat in view.seats if seat == view.holder("traitor")]
    return [seat for seat in view.seats if candidates(view) != [seat]]


def waiting_for(view: InsiderState) -> list[int]:
    seats: list[int | None]
    if view.phase == "word":
        seats = list(view.seats)
    elif view.ballots_are_open:
        seats = list(voters(view))
    elif view.phase == "tie_break":
        seats = [view.tie_breaker]
    else:
        seats = [view.leader]
    return [seat for seat in seats if seat is not None and seat not in view.done]


def patience(view: InsiderState) -> float | None:
    """The seconds to wait for players who sit out, or None where the host must tap in for them."""
    if view.undone:  # Or the entry would come straight back.
        return None
    if view.phase in ("custom_word", "word", "tie_break") or view.ballots_are_open:
        return 0
    return READING_SECONDS if view.phase in ("time_up", "announcement", "verdict") else None


def options(view: InsiderState, actor: int) -> list[m.Move]:
    if actor == HOST:
        carry_on: list[m.Move] = [] if hourglass(view) else [CarryOn()]
        return carry_on + _public_taps(view) + _said_aloud(view)
    moves = _own_moves(view, actor) if actor in waiting_for(view) else []
    if actor == view.leader:
        if view.phase == "word" and view.changes_left:
            moves.append(m.ChangeWord())
        moves += _public_taps(view)
    elif _is_asker(view, actor) and not why_not_ask(view, actor):
        moves += [m.Ask(), m.Guess()]
    return moves


def allows(view: InsiderState, actor: int, move: m.Move) -> bool:
    presides = actor in (HOST, view.leader)
    match move:
        case m.SetWord():
            return m.SetWord() in options(view, actor)
        case m.Ask() | m.Guess():  # A second one gets a refusal that says why.
            return _is_asker(view, actor)
        case m.Withdraw():
            return view.open_question_of(actor) is not None
        case m.Strike():
            return presides and move.number in view.questions
        case m.Suspect():
            return may_suspect(view, actor) and _is_possible(view, actor, move)
        case m.Answer():
            askers = [q.asker for q in view.open_questions[:1]] if view.is_typed else view.askers
            return m.Answer(move.answer) in options(view, actor) and move.asker in [None, *askers]
        case Undo():
            return presides and undoable(view) is not None
    return move in options(view, actor)


def may_suspect(view: InsiderState, actor: int) -> bool:
    """Whether a seat can still say whom it suspects. That is never awaited, so it is no option."""
    is_time = view.is_typed and view.phase == "discussion"
    return is_time and actor in view.seats and actor not in view.suspicions


def _is_possible(view: InsiderState, actor: int, claim: m.Suspect) -> bool:
    if claim.number is not None:
        question = view.questions.get(claim.number)
        if not question or question.asker != claim.player:
            return False
    return claim.player != actor and claim.player in [None, *view.askers]


def _is_asker(view: InsiderState, actor: int) -> bool:
    return view.is_typed and view.phase == "questions" and actor in view.askers


def undoable(view: InsiderState) -> m.EntryKind | Literal["answer"] | None:
    """What an undo would take back."""
    if view.phase == "questions":
        return "answer" if view.answers else None
    return view.entries[-1] if view.entries else None


def _own_moves(view: InsiderState, seat: int) -> list[m.Move]:
    """The moves that nobody else can make for a player."""
    match view.phase:
        case "custom_word":
            return [m.SetWord()]
        case "word":
            return [m.Confirm()]
        case "vote" if view.ballots_are_open:
            if view.poll == "hands":
                return [m.RaiseHand(True), m.RaiseHand(False)]
            return [m.Vote(player) for player in candidates(view) if player != seat]
        case "tie_break":
            return [m.BreakTie(player) for player in view.tied]
    return []


def _public_taps(view: InsiderState) -> list[m.Move]:
    """The moves that record what the whole room saw. The Leader and the host have them."""
    match view.phase:
        case "questions":
            is_asked = view.open_questions or not view.is_typed
            return [*map(m.Guessed, view.askers), *(_ANSWERS if is_asked else ())]
        case "time_up" if view.is_typed:
            return [*_ANSWERS]
        case "time_up":
            return [m.NotGuessed(), *map(m.Guessed, view.askers)]
        case "guesser":
            return [*map(m.Guessed, view.askers)]
        case "announcement":
            return [m.Proceed()]
        case "discussion":
            return [m.EndDiscussion()]
        case "vote" if not view.ballots_are_open:
            if view.poll == "hands":
                return [m.Hands(True), m.Hands(False), m.SkipVote()]
            return [*map(m.Accuse, candidates(view)), m.SkipVote()]
        case "verdict":
            return [m.Reveal()]
    return []


def _said_aloud(view: InsiderState) -> list[m.Move]:
    """The picks that one player says aloud, and the host taps in for them."""
    if view.phase == "tie_break":
        return [*map(m.BreakTie, view.tied)]
    if view.ballots_are_open and view.poll == "last_chance":
        return [*map(m.Accuse, candidates(view))]
    return []

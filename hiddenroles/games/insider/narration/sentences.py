"""Zasvěcenec's events and endings in words."""

from collections.abc import Sequence

from hiddenroles.games.insider import GAME
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.state import InsiderState, Question
from hiddenroles.kit import N_, Event, LeftRoom, Translator
from hiddenroles.kit.narration import result_in_words
from hiddenroles.words.wording import gist, named_word

ROLES = GAME.roles
REPLIES = {"yes": N_("Yes"), "no": N_("No"), "dont_know": N_("Don't know")}
PHASES = {
    "custom_word": N_("The Leader picks a word"),
    "word": N_("Roles and the word"),
    "questions": N_("Questions"),
    "time_up": N_("The sand has run out"),
    "guesser": N_("Who guessed it?"),
    "announcement": N_("Announcement"),
    "discussion": N_("Discussion"),
    "hands_vote": N_("Show of hands"),
    "insider_vote": N_("Who is the Insider?"),
    "traitor_vote": N_("Who is the Traitor?"),
    "last_chance_vote": N_("The Traitor's last chance"),
    "tie_break": N_("A tie"),
    "verdict": N_("The verdict"),
}
UNDONE = {
    "guesser": N_("The guesser is taken back."),
    "hands": N_("The show of hands is taken back."),
    "accused": N_("The pick is taken back."),
}
UNDO_QUESTIONS = {
    "guesser": N_("Take the guesser back? Everyone is told, and what was shown stays shown."),
    "hands": N_("Take the show of hands back? Everyone is told, and the card stays turned."),
    "accused": N_("Take the pick back? Everyone is told."),
}
UNDO_LABELS = {
    "guesser": N_("Undo the guesser"),
    "hands": N_("Undo the show of hands"),
    "accused": N_("Undo the pick"),
}
FINAL = N_("This ends the match, and cannot be undone.")
GUESSERS_CARD = N_("Everyone then sees the guesser's card.")


def name_or_nobody(player: int | None, names: Sequence[str], _: Translator) -> str:
    return _("Nobody") if player is None else names[player]


def phase_in_words(event: m.PhaseBegan, _: Translator) -> str:
    return _(PHASES[f"{event.poll}_vote" if event.poll else event.phase])


def ballot_in_words(ballot: m.Ballot, names: Sequence[str], _: Translator) -> str:
    if ballot.poll == "hands":
        return _("Hand up") if ballot.raised else _("Hand down")
    return name_or_nobody(ballot.player, names, _)


def question_in_parts(question: Question, _: Translator) -> tuple[str, str, str]:
    """What comes before a guessed word, the word, and what follows. A question is all first part.

    A guess reads "Is it X?", but a question that was accepted as one stays as it was asked.
    """
    text = question.text
    if not question.guess or text.endswith("?") or named_word(text) != gist(text):
        return text, "", ""
    before, after = _("Is it {word}?", word="\n").split("\n")
    return before, text, after


def question_in_words(question: Question, _: Translator) -> str:
    return "".join(question_in_parts(question, _))


def tie_in_words(players: Sequence[int | None], names: Sequence[str], _: Translator) -> str:
    tied = (_("“Nobody”") if player is None else names[player] for player in players)
    return _("Tied: {names}.", names=", ".join(tied))


def pick_in_words(pick: m.Accused, names: Sequence[str], _: Translator) -> str:
    if pick.player is not None:
        name = names[pick.player]
        if pick.by_lot:
            return _("The lot falls on: {name}.", name=name)
        return _("The pick: {name}.", name=name)
    if pick.by_lot:
        return _("The lot falls on “Nobody”.")
    if pick.poll == "last_chance":
        return _("The Traitor says that there is no Insider.")
    if pick.poll == "traitor":
        return _("The group says that there is no Traitor.")
    return _("The group says that there is no Insider.")


def tap_question(kind: str, state: InsiderState, _: Translator) -> str:
    """What the Leader or the host is asked before a tap that shows a secret or ends the match."""
    match kind:
        case "guessed" if state.is_guessed:
            return _("Who asked the deciding question?")
        case "guessed" if state.settings.traitor:
            return _("Did this player guess the word? Everyone then sees it, and any Traitor.")
        case "guessed":
            return _("Did this player guess the word? Everyone then sees it.")
        case "right_guess":
            ends = _("Is this the word? That ends the questions for good, and everyone sees it.")
            return f"{ends} {_('Any Traitor is named.')}" if state.settings.traitor else ends
        case "strike":
            return _("Strike this question? It disappears for everyone, with its answer.")
        case "not_guessed":
            return f"{_('Did nobody guess the word in time?')} {cost_of_a_miss(state, _)}"
        case "majority":
            return f"{_('Did a majority raise a hand?')} {_(GUESSERS_CARD)}"
        case "no_majority":
            return f"{_('Did half or fewer raise a hand?')} {_(GUESSERS_CARD)}"
        case "skip_vote":
            return f"{_('Reveal the roles without recording a winner?')} {_(FINAL)}"
    return f"{_('Turn all the cards?')} {_(FINAL)}"


def answer_question(state: InsiderState, reply: m.Reply, _: Translator) -> str:
    """What is asked before an answer to the oldest typed question, if anything."""
    oldest, *others = state.open_questions
    if reply == "yes":
        return tap_question("right_guess", state, _) if oldest.guess else ""
    return tap_question("not_guessed", state, _) if state.phase == "time_up" and not others else ""


def cost_of_a_miss(state: InsiderState, _: Translator) -> str:
    if state.settings.traitor:
        return _("You then look for the Traitor. This cannot be undone.")
    return f"{_('Everyone then loses.')} {_(FINAL)}"


def ballot_piles(state: InsiderState) -> list[list[m.Ballot]]:
    """The last opened poll's ballots, like with like, the tallest pile first."""
    piles: dict[object, list[m.Ballot]] = {}
    for ballot in state.ballots:
        if ballot.poll == state.ballots[-1].poll:
            piles.setdefault((ballot.player, ballot.raised), []).append(ballot)
    return sorted(piles.values(), key=len, reverse=True)


def winners_in_words(state: InsiderState, _: Translator) -> str:
    """The headline of an ended match."""
    if state.abandoned or not (state.outcome and state.outcome.winners):
        return result_in_words(state, _)
    roles = {state.roles[seat] for seat in state.outcome.winners}
    if "leader" in roles:
        return _("The group and the Insider win") if "insider" in roles else _("The group wins")
    return _("The Insider wins") if "insider" in roles else _("The Traitor wins")


def minutes(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def event_in_words(event: Event, names: Sequence[str], _: Translator) -> str | None:
    match event:
        case m.RoleDealt():
            return f"{_(ROLES[event.role])}: {names[event.seat]}"
        case m.CardDiscarded():
            return _("Discarded card: {role}", role=_(ROLES[event.role]))
        case m.PhaseBegan():
            return phase_in_words(event, _)
        case m.WordShown():
            return _("The word: {word}", word=event.word)
        case m.WordChanged():
            return _("The Leader changes the word.")
        case m.WordDrawn():
            return _("The word is drawn from the deck.")
        case m.Answered():
            answer = _("Answer: {answer}", answer=_(REPLIES[event.answer]))
            return answer if event.asker is None else f"{names[event.asker]} · {answer}"
        case m.AnswerUndone():
            return _("The last answer is taken back.")
        case m.Struck():
            return _("A question is struck.")
        case m.Suspected(player=int(player)):
            return f"{names[event.seat]}: {_('I suspect {name}.', name=names[player])}"
        case m.WordGuessed():
            name, time = names[event.seat], minutes(event.seconds)
            return _("{name} guesses the word at {time}.", name=name, time=time)
        case m.WordMissed():
            return _("The word was not guessed in time.")
        case m.TraitorAnnounced(seat=int(seat)):
            return f"{_(ROLES['traitor'])}: {names[seat]}"
        case m.TraitorAnnounced():
            return _("There is no Traitor in this match.")
        case m.BallotCast():
            return f"{names[event.ballot.seat]} → {ballot_in_words(event.ballot, names, _)}"
        case m.BallotsOpened():
            ballots = (f"{names[b.seat]} → {ballot_in_words(b, names, _)}" for b in event.ballots)
            return _("Ballots: {ballots}", ballots="; ".join(ballots) or "–")
        case m.Tied():
            return tie_in_words(event.players, names, _)
        case m.HandsCounted():
            return _("A majority raised a hand.") if event.majority else _("No majority.")
        case m.CardTurned():
            name, role = names[event.seat], _(ROLES[event.role])
            return _("{name} turns the card: {role}.", name=name, role=role)
        case m.Accused():
            return pick_in_words(event, names, _)
        case m.TraitorMissed():
            return _("The Traitor names nobody in time, and so has missed.")
        case m.EntryUndone():
            return _(UNDONE[event.entry])
        case LeftRoom():
            return _("{name} has left the room, so the match is void.", name=names[event.seat])
        case m.Revealed():
            cards = (f"{name}: {_(ROLES[r])}" for name, r in zip(names, event.roles, strict=True))
            return _("All cards are turned. {cards}", cards="; ".join(cards))
    return None

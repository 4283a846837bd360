"""The moments of a match of Zasvěcenec that are worth telling, to everyone and to one player."""

from collections.abc import Iterator

from hiddenroles.games.insider.narration.sentences import ROLES, minutes
from hiddenroles.games.insider.rules.options import candidates
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.i18n import Translator
from hiddenroles.kit.narration import Highlight, clear_leader


def highlights(state: InsiderState, _: Translator) -> Iterator[Highlight]:
    insider = state.holder("insider")
    if state.guess:
        seat, time = state.guess.seat, minutes(state.guess.seconds)
        if state.roles[seat] != "civilian":
            text = _("Knows the word all along, and “guesses” it at {time}.", time=time)
            yield Highlight(_("In plain sight"), seat, text)
        else:
            text = _("Finds the word at {time}.", time=time)
            yield Highlight(_("The deciding question"), seat, text)
    if state.accused and state.accused.player is not None:
        seat = state.accused.player
        wanted = "traitor" if state.accused.poll == "traitor" else "insider"
        title = _("Unmasked") if state.roles[seat] == wanted else _("Wrongly accused")
        yield Highlight(title, seat, _("The card: {role}", role=_(ROLES[state.roles[seat]])))
    votes = [ballot for ballot in state.ballots if ballot.poll == "insider"]
    if votes and insider is not None:
        right = [ballot.seat for ballot in votes if ballot.player == insider]
        if not right:
            yield Highlight(_("Above suspicion"), insider, _("The Insider gets no vote at all."))
        elif len(right) == 1:
            text = _("Casts the only vote against the Insider.")
            yield Highlight(_("The sharpest eye"), right[0], text)
    for seat, number in clear_leader(answer.asker for answer in state.answers):
        text = _("Tallied questions: {number}", number=number)
        yield Highlight(_("The most curious"), seat, text)


def personal_summary(state: InsiderState, seat: int, _: Translator) -> Iterator[str]:
    yield _("Your role: {role}", role=_(ROLES[state.roles[seat]]))
    if state.guess and state.guess.seat == seat:
        yield _("Your question finds the word at {time}.", time=minutes(state.guess.seconds))
    if asked := sum(answer.asker == seat for answer in state.answers):
        yield _("Your tallied questions: {number}", number=asked)
    named = [ballot for ballot in state.ballots if ballot.poll != "hands"]
    for ballot in named:
        if ballot.seat == seat and ballot.player is not None:
            name, role = state.names[ballot.player], _(ROLES[state.roles[ballot.player]])
            yield _("Your vote: {name}. Their card: {role}", name=name, role=role)
    if named and seat in candidates(state):
        yield _("Votes against you: {number}", number=sum(b.player == seat for b in named))

"""Zasvěcenec in words."""

from collections.abc import Iterable, Iterator, Sequence

from hiddenroles.games.insider.narration.prompts import hint, step_in_words
from hiddenroles.games.insider.narration.sentences import PHASES, ROLES, event_in_words, minutes
from hiddenroles.games.insider.rules import wire
from hiddenroles.games.insider.rules.messages import PhaseBegan
from hiddenroles.games.insider.rules.options import candidates
from hiddenroles.games.insider.rules.settings import Settings
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.kit import GameSettings, Highlight, LeftRoom, Narrator, Prompt, Translator
from hiddenroles.kit.narration import MOST_NAMES_AWAITED, clear_leader, waiting_in_words


class InsiderNarrator(Narrator[InsiderState]):
    heading_events = (PhaseBegan,)
    hint = staticmethod(hint)
    own_event = staticmethod(event_in_words)

    def pitch(self, settings: GameSettings, _: Translator) -> str:
        assert isinstance(settings, Settings)
        return f"{_('Guess the secret word with yes-or-no questions.')} {_goal(settings, _)}"

    def heading(self, view: InsiderState, _: Translator) -> str:
        return _(PHASES[wire.phase(view)])

    def prompt(self, view: InsiderState, awaited: Sequence[int], _: Translator) -> Prompt:
        step = step_in_words(view, _)
        if view.done and len(awaited) <= MOST_NAMES_AWAITED:
            return Prompt(waiting_in_words(view.names, awaited, _), after=step.text)
        return step

    def own_highlights(self, state: InsiderState, _: Translator) -> Iterator[Highlight]:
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
                text = _("The Insider gets no vote at all.")
                yield Highlight(_("Above suspicion"), insider, text)
            elif len(right) == 1:
                text = _("Casts the only vote against the Insider.")
                yield Highlight(_("The sharpest eye"), right[0], text)
        for seat, number in clear_leader(answer.asker for answer in state.answers):
            text = _("Tallied questions: {number}", number=number)
            yield Highlight(_("The most curious"), seat, text)

    def own_summary(self, state: InsiderState, seat: int, _: Translator) -> Iterator[str]:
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

    def own_ending(self, state: InsiderState, _: Translator) -> Iterable[str]:
        yield from filter(None, (self.event(LeftRoom(seat), state.names, _) for seat in state.gone))
        if state.outcome and state.outcome.ending == "nobody":
            missed = _("The word was not guessed in time.")
            yield _("A discarded role would have won.") if state.poll else missed


def _goal(settings: Settings, _: Translator) -> str:
    if settings.traitor and settings.false_trail:
        return _(
            "An Insider may be helping you, and a Traitor misleading you. "
            "Do not give the Insider away, unless you are told that there is no Traitor."
        )
    if settings.traitor:
        return _(
            "An Insider secretly helps you, and a Traitor misleads you. "
            "Do not give the Insider away: the Traitor wins by finding them."
        )
    if settings.false_trail:
        return _("Then work out who knew it all along and steered you there, if anyone did.")
    return _("Then unmask the player who knew it all along and steered you there.")


NARRATOR = InsiderNarrator()

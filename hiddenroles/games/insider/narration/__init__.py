"""Zasvěcenec's narrator: the board's prompts, a beginner's hints, and the highlights."""

from collections.abc import Iterable, Iterator, Sequence

from hiddenroles.games.insider.narration import questions, sentences
from hiddenroles.games.insider.narration.sentences import PHASES, ROLES, event_in_words, minutes
from hiddenroles.games.insider.narration.who_steered import own_questions
from hiddenroles.games.insider.rules import views
from hiddenroles.games.insider.rules.messages import Asked, PhaseBegan
from hiddenroles.games.insider.rules.options import candidates
from hiddenroles.games.insider.rules.settings import Settings
from hiddenroles.games.insider.rules.state import InsiderState, Question
from hiddenroles.kit import (
    Fact,
    GameSettings,
    Highlight,
    LeftRoom,
    Line,
    Narrator,
    Prompt,
    Translator,
)
from hiddenroles.kit.narration import MOST_NAMES_AWAITED, clear_leader, waiting_in_words


def step_in_words(view: InsiderState, _: Translator) -> Prompt:
    """What the board says in the present step. All of it is public."""
    leader, is_away = _name(view, view.leader, _), view.leader in view.away
    match view.phase:
        case "custom_word":
            typing = _("{name} is the Leader, and is typing the secret word.", name=leader)
            return Prompt(typing, after=_("Look at your role meanwhile."))
        case "word":
            leads = _("{name} is the Leader.", name=leader)
            before = _("The word has changed.") if view.word_changes else leads
            return Prompt(_("Everyone looks at their card in secret, and confirms."), before)
        case "questions" if view.is_typed:
            ask = _("Type questions on your phone, and {name} answers them.", name=leader)
            return Prompt(ask, after=_("To guess, ask “Is it …?”"))
        case "time_up" if view.is_typed:
            return Prompt(_("The guesses that came in time still count."), _("No more questions."))
        case "questions":
            ask = _("Ask out loud, and {name} answers only Yes, No or Don't know.", name=leader)
            return Prompt(ask, after=_("To guess, ask “Is it …?”"))
        case "time_up":
            by_host = _("Unless the host taps in a guess, the word counts as not guessed.")
            by_leader = _("{name} now says whether the word came in time.", name=leader)
            return Prompt(by_host if is_away else by_leader, _("No more questions."))
        case "guesser" if is_away:
            return Prompt(_("Who asked the deciding question?"))
        case "guesser":
            return Prompt(_("{name} now taps who asked the deciding question.", name=leader))
        case "announcement":
            return _announcement(view, _)
        case "discussion":
            return _discussion(view, _)
        case "vote":
            return _vote(view, _)
        case "tie_break":
            tied = sentences.tie_in_words(view.tied, view.names, _)
            if not any(ballot.poll == view.poll for ballot in view.ballots):
                tied = f"{_('Nobody has voted.')} {tied}"
            return Prompt(_("{name} breaks the tie.", name=_name(view, view.tie_breaker, _)), tied)
    if is_away:
        return Prompt(_("All the cards are turned next."), _verdict(view, _))
    return Prompt(_("{name} now turns all the cards.", name=leader), _verdict(view, _))


def _announcement(view: InsiderState, _: Translator) -> Prompt:
    goes_on = _("{name} taps Continue.", name=_name(view, view.leader, _))
    goes_on = "" if view.leader in view.away else goes_on
    if not view.guess:
        now = _("You can still win: talk it over, and find the Traitor.")
        after = f"{_maybe_no_traitor(view, _)} {goes_on}".strip()
        return Prompt(now, _("The word was not guessed."), after)
    if not view.announced or view.announced.seat is None:
        no_traitor = _("There is no Traitor in this match.")
        return Prompt(_("So there is an Insider, whom you must now unmask."), no_traitor, goes_on)
    traitor = view.names[view.announced.seat]
    now = _("{name} is the Traitor, and gets one last chance: to find the Insider.", name=traitor)
    return Prompt(now, after=f"{_is_there_an_insider(view, _)} {goes_on}".strip())


def _discussion(view: InsiderState, _: Translator) -> Prompt:
    if not view.guess:
        talk = _("Everyone talks it over: who kept leading you away from the word?")
        return Prompt(talk, after=_maybe_no_traitor(view, _))
    talk = _("Everyone talks it over: whose questions were a little too good?")
    guess = _("The deciding question: {name}.", name=_name(view, view.guesser, _))
    return Prompt(talk, guess, _is_there_an_insider(view, _))


def _vote(view: InsiderState, _: Translator) -> Prompt:
    by_hand, guesser = view.settings.voting == "table", _name(view, view.guesser, _)
    nobody = _("“Nobody” is a choice too.") if view.settings.false_trail else ""
    if view.traitor_is_discarded:
        nobody = _("There is an Insider for sure, so do not pick “Nobody”.")
    if view.poll == "hands":
        hands = (len(view.names) - 1) // 2 + 1
        majority = _.plural("A majority is {n} hand.", "A majority is {n} hands.", hands)
        return Prompt(
            _("Raise a hand, all at once, if you think that {name} is the Insider.", name=guesser)
            if by_hand
            else _("Everyone else votes on their phone: is {name} the Insider?", name=guesser),
            after=majority if by_hand else f"{_('A Yes counts as a raised hand.')} {majority}",
        )
    if view.poll == "last_chance":
        traitor = _name(view, view.announced.seat if view.announced else None, _)
        return Prompt(_("{name} now picks who the Insider is.", name=traitor), after=nobody)
    now = _("Everyone votes on their phone.")
    tie = _("{name} breaks a tie.", name=_name(view, view.tie_breaker, _))
    if len(suspects := candidates(view)) == 1:
        name = _name(view, suspects[0], _)
        now, tie = _("Only {name} is left, so the other two pick that player.", name=name), ""
    elif by_hand:
        now = _("Three, two, one, now: everyone points at their suspect.")
    elif view.tie_breaker in view.away:
        tie = _("A tie is broken by lot.")
    goes_on = _("{name} is a Civilian, so the search goes on.", name=guesser)
    return Prompt(now, goes_on if view.poll == "insider" else "", f"{nobody} {tie}".strip())


def _verdict(view: InsiderState, _: Translator) -> str:
    if view.traitor_missed:
        return _("The Traitor names nobody in time, and so has missed.")
    event = view.turned if view.poll == "hands" else view.accused
    told = (event and event_in_words(event, view.names, _)) or ""
    if view.poll == "hands":
        return f"{_('A majority raised a hand.') if view.majority else _('No majority.')} {told}"
    return told


def _is_there_an_insider(view: InsiderState, _: Translator) -> str:
    if view.traitor_is_discarded:
        return _("The Traitor's card was discarded, so there is an Insider for sure.")
    return _("With the False trail, there may be no Insider.") if view.settings.false_trail else ""


def _maybe_no_traitor(view: InsiderState, _: Translator) -> str:
    return _("With the False trail, there may be no Traitor.") if view.settings.false_trail else ""


def _name(view: InsiderState, seat: int | None, _: Translator) -> str:
    return sentences.name_or_nobody(seat, view.names, _)


def hint(view: InsiderState, seat: int, _: Translator) -> str:
    """A beginner's advice. It is the same for every hidden role, since a neighbour can read it."""
    leads = seat == view.leader
    match view.phase:
        case "custom_word" | "word":
            return _("Your card shows only while you hold the button below. Shield your screen.")
        case "questions" if view.is_typed and leads:
            return _("Tap each answer. If you are not sure, say Don't know.")
        case "questions" if view.is_typed:
            return _("There are no turns. Tap a question, type your own, or type your guess.")
        case "questions" if leads:
            return _("You need not tap the answers. Saying them is enough.")
        case "questions":
            return _("There are no turns. Begin broadly: is it alive, is it found at home?")
        case "discussion" if view.answered:
            return ""  # The list needs the room.
        case "discussion" | "vote" if not view.guess:
            return _("Who changed the topic when you were getting close? Anyone may bluff.")
        case "discussion":
            return _("Who jumped to the right topic out of nowhere? Anyone may bluff.")
        case "vote" if view.poll == "hands" and seat != view.guesser:
            return _("The group loses at once if it accuses a Civilian, or lets the Insider go.")
    return ""


class InsiderNarrator(Narrator[InsiderState]):
    heading_events = (PhaseBegan,)
    hint = staticmethod(hint)
    own_event = staticmethod(event_in_words)

    def lines(self, fact: Fact, names: Sequence[str], _: Translator) -> Iterator[Line]:
        """Only the replay quotes a question, since only it can leave out one that was struck."""
        audience, event = fact
        if isinstance(event, Asked):
            question = Question(event.number, event.seat, event.text, event.guess, event.seconds)
            yield Line(questions.with_asker(question, names, _), audience)
        else:
            yield from super().lines(fact, names, _)

    def standing_facts(self, facts: Iterable[Fact]) -> Iterable[Fact]:
        return questions.without_removed_questions(facts)

    def pitch(self, settings: GameSettings, _: Translator) -> str:
        assert isinstance(settings, Settings)
        return f"{_('Guess the secret word with yes-or-no questions.')} {_goal(settings, _)}"

    def heading(self, view: InsiderState, _: Translator) -> str:
        return _(PHASES[views.phase(view)])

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
            typed = _("Questions asked: {number}", number=number)
            text = typed if state.is_typed else _("Tallied questions: {number}", number=number)
            yield Highlight(_("The most curious"), seat, text)

    def own_summary(self, state: InsiderState, seat: int, _: Translator) -> Iterator[str]:
        yield _("Your role: {role}", role=_(ROLES[state.roles[seat]]))
        if state.guess and state.guess.seat == seat:
            yield _("Your question finds the word at {time}.", time=minutes(state.guess.seconds))
        if not state.is_typed and (asked := sum(each.asker == seat for each in state.answers)):
            yield _("Your tallied questions: {number}", number=asked)
        yield from own_questions(state, seat, _)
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

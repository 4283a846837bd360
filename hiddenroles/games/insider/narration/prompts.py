"""What the board says in each step of Zasvěcenec, and a beginner's hints. All of it is public."""

from hiddenroles.games.insider.narration import sentences
from hiddenroles.games.insider.rules.options import candidates
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.kit import Prompt, Translator


def step_in_words(view: InsiderState, _: Translator) -> Prompt:
    leader = _name(view, view.leader, _)
    match view.phase:
        case "custom_word":
            return Prompt(
                _("{name} is the Leader, and is typing the secret word.", name=leader),
                after=_("Look at your role meanwhile."),
            )
        case "word":
            return Prompt(
                _("Everyone looks at their card in secret, and confirms."),
                _("The word has changed.")
                if view.word_changes
                else _("{name} is the Leader.", name=leader),
            )
        case "questions":
            return Prompt(
                _("Ask out loud, and {name} answers only Yes, No or Don't know.", name=leader),
                after=_("To guess, ask “Is it …?”"),
            )
        case "time_up" if view.leader in view.away:
            return Prompt(
                _("Unless the host taps in a guess, the word counts as not guessed."),
                _("No more questions."),
            )
        case "time_up":
            return Prompt(
                _("{name} now says whether the word came in time.", name=leader),
                _("No more questions."),
            )
        case "guesser" if view.leader in view.away:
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
    if view.leader in view.away:
        return Prompt(_("All the cards are turned next."), _verdict(view, _))
    return Prompt(_("{name} now turns all the cards.", name=leader), _verdict(view, _))


def _announcement(view: InsiderState, _: Translator) -> Prompt:
    goes_on = _("{name} taps Continue.", name=_name(view, view.leader, _))
    goes_on = "" if view.leader in view.away else goes_on
    if not view.guess:
        return Prompt(
            _("You can still win: talk it over, and find the Traitor."),
            _("The word was not guessed."),
            f"{_maybe_no_traitor(view, _)} {goes_on}".strip(),
        )
    if not view.announced or view.announced.seat is None:
        no_traitor = _("There is no Traitor in this match.")
        return Prompt(_("So there is an Insider, whom you must now unmask."), no_traitor, goes_on)
    traitor = view.names[view.announced.seat]
    return Prompt(
        _("{name} is the Traitor, and gets one last chance: to find the Insider.", name=traitor),
        after=f"{_is_there_an_insider(view, _)} {goes_on}".strip(),
    )


def _discussion(view: InsiderState, _: Translator) -> Prompt:
    if not view.guess:
        return Prompt(
            _("Everyone talks it over: who kept leading you away from the word?"),
            after=_maybe_no_traitor(view, _),
        )
    return Prompt(
        _("Everyone talks it over: whose questions were a little too good?"),
        _("The deciding question: {name}.", name=_name(view, view.guesser, _)),
        _is_there_an_insider(view, _),
    )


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
    tie = (
        _("A tie is broken by lot.")
        if view.tie_breaker in view.away and not by_hand
        else _("{name} breaks a tie.", name=_name(view, view.tie_breaker, _))
    )
    now = (
        _("Three, two, one, now: everyone points at their suspect.")
        if by_hand
        else _("Everyone votes on their phone.")
    )
    if len(suspects := candidates(view)) == 1:
        name = _name(view, suspects[0], _)
        now, tie = _("Only {name} is left, so the other two pick that player.", name=name), ""
    return Prompt(
        now,
        _("{name} is a Civilian, so the search goes on.", name=guesser)
        if view.poll == "insider"
        else "",
        f"{nobody} {tie}".strip(),
    )


def _verdict(view: InsiderState, _: Translator) -> str:
    if view.traitor_missed:
        return _("The Traitor names nobody in time, and so has missed.")
    event = view.turned if view.poll == "hands" else view.accused
    told = (event and sentences.event_in_words(event, view.names, _)) or ""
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
        case "questions" if leads:
            return _("You need not tap the answers. Saying them is enough.")
        case "questions":
            return _("There are no turns. Begin broadly: is it alive, is it found at home?")
        case "discussion" | "vote" if not view.guess:
            return _("Who changed the topic when you were getting close? Anyone may bluff.")
        case "discussion":
            return _("Who jumped to the right topic out of nowhere? Anyone may bluff.")
        case "vote" if view.poll == "hands" and seat != view.guesser:
            return _("The group loses at once if it accuses a Civilian, or lets the Insider go.")
    return ""

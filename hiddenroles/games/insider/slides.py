"""How to play Zasvěcenec. With False trail, no sentence may take a hidden role for granted."""

from hiddenroles.games.insider.rules.settings import Settings
from hiddenroles.kit import Slide, Translator
from hiddenroles.kit.narration import lines, time_allowed


def slides(settings: Settings, _: Translator) -> list[Slide]:
    order = [_word, _questions, _insider]
    if settings.traitor:
        order.append(_traitor)
    if settings.false_trail:
        order.append(_false_trail)
    if not settings.traitor:
        order += [_discussion, _vote, _winners]
    elif settings.false_trail:
        order += [_last_chance, _vote, _traitor_vote]
    else:  # A Traitor who is certainly there replaces the votes on the Insider.
        order += [_last_chance, _traitor_vote]
    return [slide(settings, _) for slide in order]


def _word(settings: Settings, _: Translator) -> Slide:
    changes = 0 if settings.custom_word else settings.word_changes
    swaps = _.plural(
        "The Leader may first swap the word {n} time.",
        "The Leader may first swap the word {n} times.",
        changes,
    )
    return Slide(
        _("Guess the word"),
        _("One player, the Leader, makes up a secret word. The rest must guess it.")
        if settings.custom_word
        else _("One player, the Leader, gets a secret word. The rest must guess it."),
        "word",
        lines(
            _("Hold your phone's button to see your role. Show nobody."),
            settings.custom_word and _("The Leader types the word on their phone."),
            changes > 0 and swaps,
            settings.leaders_in_turn and _("You take turns as Leader."),
        ),
    )


def _questions(settings: Settings, _: Translator) -> Slide:
    rule = _("Ask the Leader anything. The answer is only Yes, No or Don't know.")
    return Slide(
        _("Ask away"),
        f"{rule} {time_allowed(settings.question_seconds, _)}",
        "questions",
        lines(
            _("Type on your phone, one question at a time. To guess, type the word.")
            if settings.questions == "typed"
            else _("Ask out loud, in any order. A guess is a question too."),
            not settings.traitor and _("If time runs out, everyone loses."),
        ),
    )


def _insider(settings: Settings, _: Translator) -> Slide:
    if settings.traitor and settings.false_trail:
        aim = _("The Insider sides with you against a Traitor, and otherwise plays alone.")
    elif settings.traitor:
        aim = _("The Insider is on your side, but must stay hidden from the Traitor.")
    else:
        aim = _("The Insider needs the word guessed, but must not be found out.")
    return Slide(
        _("Someone knows more"),
        _("There may be an Insider among you, who knows the word and secretly steers you to it.")
        if settings.false_trail
        else _("There is an Insider among you, who knows the word and secretly steers you to it."),
        "insider",
        (aim, _("Are you the Insider? Ask a few silly questions too.")),
    )


def _traitor(settings: Settings, _: Translator) -> Slide:
    return Slide(
        _("Beware of the Traitor"),
        _("There may be a Traitor too, who knows the word and leads you away from it.")
        if settings.false_trail
        else _("The Traitor knows the word too, and secretly leads you away from it."),
        "traitor",
        (_("The Traitor plays alone, and wants your time to run out."),),
    )


def _false_trail(settings: Settings, _: Translator) -> Slide:
    return Slide(
        _("False trail"),
        _("One card is discarded unseen. So the Insider or the Traitor may not be here at all.")
        if settings.traitor
        else _("One card is discarded unseen. So there may be no Insider at all."),
        "false_trail",
        (
            _("When you pick a suspect, you may say “Nobody”."),
            _("If a discarded role would win, everyone loses."),
        ),
    )


def _discussion(settings: Settings, _: Translator) -> Slide:
    rule = _("You have the word, but you have not won yet. Talk over who the Insider could be.")
    return Slide(
        _("Who helped you?"),
        f"{rule} {time_allowed(settings.discussion_seconds, _)}",
        "discussion",
        lines(
            _("Whose questions were a little too good? Who kept oddly quiet?"),
            settings.questions == "typed" and _("Tap a name to see only that player's questions."),
            _("Anyone may bluff. Nobody shows their card."),
        ),
    )


def _vote(settings: Settings, _: Translator) -> Slide:
    by_hand = _(
        "Vote by hand: is the guesser the Insider? If you rightly say no, point at a suspect."
    )
    phones = _("Vote on phones: is the guesser the Insider? If you rightly say no, pick a suspect.")
    return Slide(
        _("Guessed, and no Traitor?") if settings.traitor else _("Time to vote"),
        by_hand if settings.voting == "table" else phones,
        "vote",
        lines(
            settings.traitor and _("Then there is an Insider for sure. Discuss first."),
            _("The majority decides, and one wrong verdict loses the match."),
            not settings.traitor
            and _("The guesser sits out the first vote, and breaks a tie in the second."),
        ),
    )


def _winners(settings: Settings, _: Translator) -> Slide:
    return Slide(
        _("Who wins"),
        _("Guess the word and unmask the Insider, and you win. An Insider who fools you wins."),
        "winners",
        lines(
            settings.false_trail and _("No Insider in play? You win by saying “Nobody”."),
            _("The Leader wins and loses with the group."),
            _("No word, no winner: the Insider loses too."),
        ),
    )


def _last_chance(settings: Settings, _: Translator) -> Slide:
    return Slide(
        _("Word guessed?"),
        _("If there is a Traitor, they are unmasked, and get one try at naming the Insider.")
        if settings.false_trail
        else _("The Traitor is unmasked, and gets one try at naming the Insider."),
        "last_chance",
        lines(
            _("A hit wins. Otherwise everyone else does."),
            _("The Traitor points a finger.")
            if settings.voting == "table"
            else _("The Traitor picks on their phone."),
            settings.false_trail and _("With no Insider in play, “Nobody” is a hit."),
        ),
    )


def _traitor_vote(settings: Settings, _: Translator) -> Slide:
    rule = _("You can still win: work out who the Traitor is.")
    return Slide(
        _("Out of time?"),
        f"{rule} {time_allowed(settings.discussion_seconds, _)}",
        "traitor_vote",
        lines(
            _("Then everyone points at a suspect. The Leader breaks a tie.")
            if settings.voting == "table"
            else _("Then everyone votes on their phone. The Leader breaks a tie."),
            _("Get it right, and all but the Traitor win. “Nobody” can be right too.")
            if settings.false_trail
            else _("Get it right, and all but the Traitor win. Otherwise the Traitor does."),
        ),
    )

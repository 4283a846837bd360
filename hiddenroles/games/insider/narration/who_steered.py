"""Who steered, in words: the most telling question, and what each question gained."""

from collections.abc import Iterator
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from hiddenroles.games.insider.narration import sentences as say
from hiddenroles.games.insider.reasoning.steering import Steering, Step, steering
from hiddenroles.games.insider.rules.state import InsiderState, Question
from hiddenroles.kit import Translator

LUCKY_BITS = 1
"""A lucky question leaves at most half as many words as a Civilian could have expected."""
CLEAR_RISE = 0.1
"""A smaller rise in a player's chance of being the Insider is not worth telling."""
_ARROW = "\N{NO-BREAK SPACE}→\N{NO-BREAK SPACE}"


class Gain(NamedTuple):
    """One question's effect on the number of words that fit."""

    step: Step
    before: int
    expected: int | None
    """How many a Civilian could have expected it to leave."""
    is_lucky: bool

    @property
    def fall(self) -> str:
        return f"{self.before}{_ARROW}{self.step.words_left}"


class Punchline(NamedTuple):
    title: str
    question: Question | None
    lines: list[str]


@cached(
    LRUCache(maxsize=16),
    key=lambda s: (s.settings, s.deck, s.word, *sorted(s.roles.items()), *s.answered),
    lock=Lock(),
)
def _figures(state: InsiderState) -> Steering | None:
    """Remembered, since every phone draws its result anew whenever someone gets ready."""
    return steering(state)


def gains(figures: Steering) -> Iterator[Gain]:
    before = figures.words
    for step in figures.steps:
        if step.bits is None or step.expected_bits is None:
            yield Gain(step, before, None, is_lucky=False)
        else:
            expected = round(before / 2**step.expected_bits)
            yield Gain(step, before, expected, step.bits - step.expected_bits >= LUCKY_BITS)
        before = step.words_left


def gain_in_words(gain: Gain, _: Translator) -> str:
    if gain.step.is_disputed:
        return _("The bots would have answered otherwise, so it does not count.")
    if gain.expected is None:
        return _("The bots do not know this question, so it does not count.")
    return _("Words left: {fall} (expected {expected})", fall=gain.fall, expected=gain.expected)


def punchline(state: InsiderState, _: Translator) -> Punchline | None:
    """The most telling question of an ended match, or why there is none. None with no figures."""
    if not (figures := _figures(state)):
        return None
    insider, last = state.holder("insider"), figures.steps[-1].chances
    suspect, pointing = max(state.askers, key=last.__getitem__), []
    stands_out = last[suspect] - figures.prior[suspect] >= CLEAR_RISE
    if stands_out and suspect != insider:
        name, chance = state.names[suspect], _.percent(last[suspect])
        pointing = [_("The estimate wrongly suspects: {name}, {chance}.", name=name, chance=chance)]
    if insider is None:
        luck = _("So nobody steered you to the word.")
        return Punchline(_("There was no Insider"), None, [luck, *pointing])
    if telling := figures.most_telling:
        at = figures.steps.index(telling)
        before = (figures.steps[at - 1].chances if at else figures.prior)[insider]
        after = telling.chances[insider]
        if suspect == insider or after - before >= CLEAR_RISE:
            gain, rise = [*gains(figures)][at], _ARROW.join(map(_.percent, (before, after)))
            lines = [
                _("Words left: {fall}.", fall=gain.fall),
                _("A Civilian could have expected about {number}.", number=gain.expected),
                _("Estimated suspicion: {rise}.", rise=rise),
                *pointing,
            ]
            return Punchline(_("The most telling question"), telling.question, lines)
    if stands_out and suspect == insider:
        chance = _.percent(last[insider])
        total = _("Taken together, though, the estimate points to them: {chance}.", chance=chance)
        return Punchline(_("No one question gave the Insider away"), None, [total])
    if any(step.question.asker == insider for step in figures.steps):
        why = _("By the estimate, their questions looked like a Civilian's.")
    else:
        why = _("They did not ask a single question.")
    return Punchline(_("The Insider never gave themselves away"), None, [why, *pointing])


def own_questions(state: InsiderState, seat: int, _: Translator) -> Iterator[str]:
    """What a player's phone says of their typed questions, once the match has ended."""
    if not any(each.asker == seat for each in state.answered) or not (figures := _figures(state)):
        return
    own = [gain for gain in gains(figures) if gain.step.question.asker == seat]
    best = max(own, key=lambda gain: gain.before / gain.step.words_left)
    if best.step.words_left < best.before:
        text = say.question_in_words(best.step.question, _)
        yield _("Your best question: “{text}” Words left: {fall}.", text=text, fall=best.fall)
    chance = _.percent(figures.steps[-1].chances[seat])
    yield _(
        "How much your questions looked like the Insider's: an estimated {chance}.", chance=chance
    )

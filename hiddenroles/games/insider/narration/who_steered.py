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
    if gain.before == 1:
        return _("Only one word fitted by then.")
    return _("Words left: {fall} (expected {expected})", fall=gain.fall, expected=gain.expected)


def punchline(state: InsiderState, _: Translator) -> Punchline | None:
    """The most telling question of an ended match, or why there is none. None with no figures."""
    if not (figures := _figures(state)):
        return None
    title, question, lines = _of_the_insider(state, figures, _)
    suspect, last = _first_suspect(state, figures), figures.steps[-1]
    if suspect is not None and state.roles[suspect] != "insider":
        name, chance = state.names[suspect], _.percent(last.chances[suspect])
        lines.append(
            _("The estimate wrongly suspects {name}, at {chance}.", name=name, chance=chance)
        )
    if not state.is_guessed:
        lines.append(_("Words that still fitted at the end: {number}.", number=last.words_left))
    return Punchline(title, question, lines)


def _first_suspect(state: InsiderState, figures: Steering) -> int | None:
    """Who ends up looking the most like the Insider, if anyone stands out."""
    last = figures.steps[-1].chances
    seat = max(state.askers, key=last.__getitem__)
    return seat if last[seat] - figures.prior[seat] >= CLEAR_RISE else None


def _of_the_insider(state: InsiderState, figures: Steering, _: Translator) -> Punchline:
    insider, last = state.holder("insider"), figures.steps[-1].chances
    if insider is None:
        return Punchline(_("There was no Insider"), None, [_("Any lucky question was just luck.")])
    is_caught = _is_caught(state, insider)
    if telling := figures.most_telling:
        at = figures.steps.index(telling)
        before = (figures.steps[at - 1].chances if at else figures.prior)[insider]
        after = telling.chances[insider]
        if is_caught or last[insider] == max(last) or after - before >= CLEAR_RISE:
            gain, rise = [*gains(figures)][at], _ARROW.join(map(_.percent, (before, after)))
            usual = _("A Civilian could have expected about {number}.", number=gain.expected)
            lines = [f"{_cut(gain, _)} {usual}", _("Estimated suspicion: {rise}.", rise=rise)]
            return Punchline(_("The most telling question"), telling.question, lines)
    if _first_suspect(state, figures) == insider:
        chance = _.percent(last[insider])
        why = _("Taken together, though, the estimate points to them: {chance}.", chance=chance)
        return Punchline(_("No one question gave the Insider away"), None, [why])
    if any(step.question.asker == insider for step in figures.steps):
        why = _("By the estimate, their questions looked like a Civilian's.")
    else:
        why = _("They did not ask a single question.")
    if is_caught:
        return Punchline(_("The Insider was caught on a hunch"), None, [why])
    return Punchline(_("The Insider never gave themselves away"), None, [why])


def _is_caught(state: InsiderState, insider: int) -> bool:
    """Whether the group or the Traitor has named the Insider as such."""
    if accused := state.accused:
        return accused.player == insider and accused.poll != "traitor"
    return bool(state.majority) and state.guesser == insider


def _cut(gain: Gain, _: Translator) -> str:
    before, after = gain.before, gain.step.words_left
    return _("It cut the possible words from {before} to {after}.", before=before, after=after)


def own_questions(state: InsiderState, seat: int, _: Translator) -> Iterator[str]:
    """What a player's phone says of their typed questions, once the match has ended."""
    if not any(each.asker == seat for each in state.answered) or not (figures := _figures(state)):
        return
    own = [gain for gain in gains(figures) if gain.step.question.asker == seat]
    if state.roles[seat] == "traitor":  # They do well to tell the group nothing.
        duds = (gain for gain in own if gain.step.question.answer == "no" and not gain.is_lucky)
        decoys = (gain for gain in duds if gain.expected is not None and gain.before > 1)
        if best := min(decoys, key=_narrowing, default=None):
            text, left = say.question_in_words(best.step.question, _), best.step.words_left
            out = _("Words ruled out: {out} of {all}.", out=best.before - left, all=best.before)
            yield _("Your best decoy: “{text}”", text=text) + f" {out}"
    elif _narrowing(best := max(own, key=_narrowing)) > 1:
        if best.step.question == _of_the_insider(state, figures, _).question:
            yield _("The most telling question was also your best.")
        else:
            text = say.question_in_words(best.step.question, _)
            yield _("Your best question: “{text}”", text=text) + f" {_cut(best, _)}"
    chance = _.percent(figures.steps[-1].chances[seat])
    yield _("By the estimate, you looked {chance} likely to be the Insider.", chance=chance)


def _narrowing(gain: Gain) -> float:
    return gain.before / gain.step.words_left

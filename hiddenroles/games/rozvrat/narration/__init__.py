"""Rozvrat in words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from hiddenroles.engine.messages import COMMON_EVENTS
from hiddenroles.games.rozvrat.narration import highlights, lesson, prompts, sentences, summary
from hiddenroles.games.rozvrat.rules import RozvratState, Settings
from hiddenroles.games.rozvrat.rules import messages as m
from hiddenroles.kit import (
    N_,
    Event,
    Fact,
    GameSettings,
    Highlight,
    Line,
    Narrator,
    Prompt,
    Translator,
)

_NOT_UNDONE: tuple[type[Event], ...] = (m.Left, *COMMON_EVENTS)


class RozvratNarrator(Narrator[RozvratState]):
    announcements: ClassVar = {
        **Narrator.announcements,
        "uncovered": N_("The host uncovers the matrix."),
        "covered": N_("The matrix is covered again."),
    }

    def pitch(self, settings: GameSettings, _: Translator) -> str:
        premise = _(
            "You run a spy agency. "
            "Collect the others' state secrets (ST), and use them to topple their states."
        )
        if isinstance(settings, Settings) and settings.first_strike:
            return f"{premise} {_('The first successful Rozvrat wins the match.')}"
        return f"{premise} {_('The last one standing wins.')}"

    def heading(self, view: RozvratState, _: Translator) -> str:
        return _("Round {round}", round=view.round)

    def prompt(self, view: RozvratState, awaited: Sequence[int], _: Translator) -> Prompt:
        return prompts.prompt(view, awaited, _)

    def hint(self, view: RozvratState, seat: int, _: Translator) -> str:
        return prompts.hint(view, seat, _)

    def lesson(self, state: RozvratState, _: Translator) -> Sequence[Prompt]:
        return lesson.lesson(state, _)

    def own_event(self, event: Event, names: Sequence[str], _: Translator) -> str | None:
        return sentences.event_in_words(event, names, _)

    def own_highlights(self, state: RozvratState, _: Translator) -> Iterable[Highlight]:
        return highlights.highlights(state, _)

    def own_summary(self, state: RozvratState, seat: int, _: Translator) -> Iterable[str]:
        return summary.personal_summary(state, seat, _)

    def own_ending(self, state: RozvratState, _: Translator) -> Iterable[str]:
        return summary.ending_in_words(state, _)

    def lines(self, fact: Fact, names: Sequence[str], _: Translator) -> Iterator[Line]:
        audience, event = fact
        if isinstance(event, m.RoundResolved):
            for step in event.steps:
                yield Line(sentences.step_in_words(step, names, _, event.steps), audience)
        elif text := self.event(event, names, _):
            chosen = isinstance(event, m.Chose) and not event.default
            echo = chosen or isinstance(event, m.Learned | m.Reported)
            yield Line(text, audience, isinstance(event, m.RoundBegan), echo)

    def standing_facts(self, facts: Iterable[Fact]) -> Iterable[Fact]:
        """The facts without the rounds that were undone."""
        kept: list[Fact] = []
        starts: dict[int, int] = {}
        for fact in facts:
            event = fact[1]
            if isinstance(event, m.RoundUndone):
                start = starts[event.round]
                kept[start:] = [each for each in kept[start:] if isinstance(each[1], _NOT_UNDONE)]
                starts = {number: at for number, at in starts.items() if number < event.round}
                continue
            if isinstance(event, m.RoundBegan):
                starts.setdefault(event.round, len(kept))
            kept.append(fact)
        return kept


NARRATOR = RozvratNarrator()

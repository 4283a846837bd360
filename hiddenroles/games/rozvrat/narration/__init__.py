"""Rozvrat in words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from hiddenroles.engine.messages import COMMON_EVENTS
from hiddenroles.games.rozvrat.narration import highlights, lesson, prompts, sentences, summary
from hiddenroles.games.rozvrat.rules import RozvratState, Settings
from hiddenroles.games.rozvrat.rules import messages as m
from hiddenroles.kit import N_, Event, Fact, GameSettings, Line, Narrator, Translator

_NOT_UNDONE: tuple[type[Event], ...] = (m.Left, *COMMON_EVENTS)


class RozvratNarrator(Narrator[RozvratState]):
    announcements: ClassVar = {
        **Narrator.announcements,
        "uncovered": N_("The host uncovers the matrix."),
        "covered": N_("The matrix is covered again."),
    }
    prompt = staticmethod(prompts.prompt)
    hint = staticmethod(prompts.hint)
    lesson = staticmethod(lesson.lesson)
    own_event = staticmethod(sentences.event_in_words)
    own_highlights = staticmethod(highlights.highlights)
    own_summary = staticmethod(summary.personal_summary)
    own_ending = staticmethod(summary.ending_in_words)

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

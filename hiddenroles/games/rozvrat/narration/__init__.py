"""Rozvrat in words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from hiddenroles.engine.messages import COMMON_EVENTS
from hiddenroles.games.rozvrat.narration import hindsight, lesson, numbers, sentences
from hiddenroles.games.rozvrat.rules import RozvratState, Settings
from hiddenroles.games.rozvrat.rules import messages as m
from hiddenroles.kit import N_, Event, Fact, GameSettings, Line, Narrator, Prompt, Translator
from hiddenroles.kit.narration import MOST_NAMES_AWAITED, waiting_in_words

MOST_COUPS_SPOKEN = 2
_NOT_UNDONE: tuple[type[Event], ...] = (m.Left, *COMMON_EVENTS)


class RozvratNarrator(Narrator[RozvratState]):
    announcements: ClassVar = {
        **Narrator.announcements,
        "uncovered": N_("The host uncovers the matrix."),
        "covered": N_("The matrix is covered again."),
    }
    lesson = staticmethod(lesson.lesson)
    own_event = staticmethod(sentences.event_in_words)
    own_highlights = staticmethod(hindsight.highlights)
    own_summary = staticmethod(hindsight.personal_summary)
    own_ending = staticmethod(hindsight.ending_in_words)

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
        if view.committed and len(awaited) <= MOST_NAMES_AWAITED:
            return Prompt(waiting_in_words(view.names, awaited, _))
        fallen = [s for s, out in view.eliminated.items() if out == view.round - 1]
        falls = (_("{name} is out.", name=view.names[s]) for s in fallen if s not in view.left)
        news = sentences.news_in_words(view.latest_news[-MOST_COUPS_SPOKEN:], view.names, _)
        shown = f"{news or ' '.join(falls)} {self.heading(view, _)}.".strip()
        if view.settings.at_table:
            return Prompt(
                _("Everyone picks an action on their die, and hides it."),
                after=_("Then close your eyes, uncover the die, and point at your target."),
                shown=shown,
            )
        return Prompt(_("Everyone picks one action on their phone, in secret."), shown=shown)

    def hint(self, view: RozvratState, seat: int, _: Translator) -> str:
        hints = _hints(view.settings)
        return _(hints[view.round - 1]) if seat in view.alive and view.round <= len(hints) else ""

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


def _hints(settings: Settings) -> list[str]:
    """A hint for each of the first rounds."""
    if not numbers.can_fail(settings):
        return [N_("In this game, every Rozvrat succeeds, even with no ST.")]
    counting = [
        N_("Nobody tells you how many ST you hold. Keep count under “Notes”."),
        N_("A Save or a Steal can spoil your count unseen. See tells you the truth.")
        if settings.save_strength
        else N_("A Steal can spoil your count unseen. See tells you the truth."),
    ]
    return [
        N_("Not sure? Snoop on someone. Each ST of theirs makes your Rozvrat on them likelier."),
        *([] if settings.open_table else counting),
        N_("Do not attack too soon: each failed Rozvrat makes that target harder for everyone.")
        if numbers.has_disadvantage(settings)
        else N_("A failure costs only the round: the next attempt is no harder."),
    ]


NARRATOR = RozvratNarrator()

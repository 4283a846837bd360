"""What the replay of a match of Rozvrat tells, and what it leaves out."""

from collections.abc import Iterable, Sequence

from hiddenroles.engine.messages import COMMON_EVENTS
from hiddenroles.games.rozvrat.narration.sentences import choice_in_words, effect_in_words
from hiddenroles.games.rozvrat.rules import messages as m
from hiddenroles.kit import Event, Fact, Translator


def step_in_words(
    step: m.Step, names: Sequence[str], _: Translator, steps: Sequence[m.Step] = ()
) -> str:
    choice = choice_in_words(step.choice, names, _)
    return f"{names[step.seat]}: {choice} · {effect_in_words(step, _, steps)}"


def without_undone_rounds(facts: Iterable[Fact]) -> list[Fact]:
    kept: list[Fact] = []
    starts: dict[int, int] = {}
    for fact in facts:
        event = fact[1]
        if isinstance(event, m.RoundUndone):
            start = starts[event.round]
            kept[start:] = [older for older in kept[start:] if _outlasts_undo(older[1])]
            starts = {number: at for number, at in starts.items() if number < event.round}
            continue
        if isinstance(event, m.RoundBegan):
            starts.setdefault(event.round, len(kept))
        kept.append(fact)
    return kept


def _outlasts_undo(event: Event) -> bool:
    return isinstance(event, (m.Left, *COMMON_EVENTS))

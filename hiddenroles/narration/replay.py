"""A match told line by line, and each viewer's share of the lines."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hiddenroles.engine.match import hears
from hiddenroles.engine.messages import COMMON_EVENTS, Audience, Event, Fact
from hiddenroles.games.insider.messages import PhaseBegan
from hiddenroles.games.rozvrat import messages as m
from hiddenroles.i18n import Translator
from hiddenroles.narration.events import event_in_words
from hiddenroles.narration.rozvrat import choice_in_words, effect_in_words


class Line(NamedTuple):
    text: str
    audience: Audience
    heading: bool = False
    """Whether it opens a round or a phase. Those are public, so every viewer has the same."""
    echo: bool = False
    """Whether the round's resolution tells the referee the same."""


def transcript(facts: Iterable[Fact], names: Sequence[str], _: Translator) -> list[Line]:
    lines: list[Line] = []
    opened = None
    for audience, event in _without_undone_rounds(facts):
        if isinstance(event, m.RoundResolved):
            lines += (Line(_step_in_words(step, names, _), audience) for step in event.steps)
        elif event != opened and (text := event_in_words(event, names, _)):
            heading = isinstance(event, m.RoundBegan | PhaseBegan)
            opened = event if heading else opened  # A phase that begins anew keeps its heading.
            echo = isinstance(event, m.Learned) or (
                isinstance(event, m.Chose) and not event.default
            )
            lines.append(Line(text, audience, heading, echo))
    return lines


def heard_by(lines: Sequence[Line], seat: int | None) -> list[int]:
    """The numbers of the lines that a seat heard, or with None the referee."""
    if seat is None:
        return [number for number, line in enumerate(lines) if not line.echo]
    return [number for number, line in enumerate(lines) if hears(seat, line.audience)]


def _step_in_words(step: m.Step, names: Sequence[str], _: Translator) -> str:
    choice = choice_in_words(step.choice, names, _)
    return f"{names[step.seat]}: {choice} · {effect_in_words(step, _)}"


def _without_undone_rounds(facts: Iterable[Fact]) -> list[Fact]:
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

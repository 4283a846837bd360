"""Zasvěcenec in words."""

from collections.abc import Iterable, Iterator, Sequence

from hiddenroles.engine.messages import Event, Fact, LeftRoom
from hiddenroles.engine.settings import GameSettings
from hiddenroles.games.insider.narration import highlights, prompts, sentences
from hiddenroles.games.insider.rules import wire
from hiddenroles.games.insider.rules.messages import PhaseBegan
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.i18n import Translator
from hiddenroles.kit.narration import Highlight, Line, Narrator, Prompt


class InsiderNarrator(Narrator[InsiderState]):
    def pitch(self, settings: GameSettings, _: Translator) -> str:
        return _(
            "Guess the secret word with yes-or-no questions. "
            "Then unmask the player who knew it all along and steered you there."
        )

    def heading(self, view: InsiderState, _: Translator) -> str:
        return _(sentences.PHASES[wire.phase(view)])

    def prompt(self, view: InsiderState, awaited: Sequence[int], _: Translator) -> Prompt:
        return prompts.prompt(view, awaited, _)

    def hint(self, view: InsiderState, seat: int, _: Translator) -> str:
        return prompts.hint(view, seat, _)

    def own_event(self, event: Event, names: Sequence[str], _: Translator) -> str | None:
        return sentences.event_in_words(event, names, _)

    def own_highlights(self, state: InsiderState, _: Translator) -> Iterable[Highlight]:
        return highlights.highlights(state, _)

    def own_summary(self, state: InsiderState, seat: int, _: Translator) -> Iterable[str]:
        return highlights.personal_summary(state, seat, _)

    def own_ending(self, state: InsiderState, _: Translator) -> Iterable[str]:
        return filter(None, (self.own_event(LeftRoom(seat), state.names, _) for seat in state.gone))

    def lines(self, fact: Fact, names: Sequence[str], _: Translator) -> Iterator[Line]:
        audience, event = fact
        if text := self.event(event, names, _):
            yield Line(text, audience, heading=isinstance(event, PhaseBegan))


NARRATOR = InsiderNarrator()

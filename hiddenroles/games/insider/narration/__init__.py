"""Zasvěcenec in words."""

from collections.abc import Iterable, Iterator, Sequence

from hiddenroles.engine.messages import Event, Fact, LeftRoom
from hiddenroles.engine.settings import GameSettings
from hiddenroles.games.insider.narration import highlights, prompts, sentences
from hiddenroles.games.insider.rules import wire
from hiddenroles.games.insider.rules.messages import PhaseBegan
from hiddenroles.games.insider.rules.settings import Settings
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.i18n import Translator
from hiddenroles.kit.narration import Highlight, Line, Narrator, Prompt


class InsiderNarrator(Narrator[InsiderState]):
    def pitch(self, settings: GameSettings, _: Translator) -> str:
        assert isinstance(settings, Settings)
        return f"{_('Guess the secret word with yes-or-no questions.')} {_goal(settings, _)}"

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
        yield from filter(None, (self.event(LeftRoom(seat), state.names, _) for seat in state.gone))
        if state.outcome and state.outcome.ending == "nobody":
            yield (
                _("A discarded role would have won.")
                if state.poll
                else _("The word was not guessed in time.")
            )

    def lines(self, fact: Fact, names: Sequence[str], _: Translator) -> Iterator[Line]:
        audience, event = fact
        if text := self.event(event, names, _):
            yield Line(text, audience, heading=isinstance(event, PhaseBegan))


def _goal(settings: Settings, _: Translator) -> str:
    if settings.traitor and settings.false_trail:
        return _(
            "An Insider may be helping you, and a Traitor misleading you. "
            "Do not give the Insider away, unless you are told that there is no Traitor."
        )
    if settings.traitor:
        return _(
            "An Insider secretly helps you, and a Traitor misleads you. "
            "Do not give the Insider away: the Traitor wins by finding them."
        )
    if settings.false_trail:
        return _("Then work out who knew it all along and steered you there, if anyone did.")
    return _("Then unmask the player who knew it all along and steered you there.")


NARRATOR = InsiderNarrator()

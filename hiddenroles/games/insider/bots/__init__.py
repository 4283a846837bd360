"""Zasvěcenec without people: simulated by bots, or stepped through in a notebook."""

from collections.abc import Callable, Iterator

from hiddenroles.games.insider.bots.levels import Easy, Hard, Normal
from hiddenroles.games.insider.bots.pace import PACE
from hiddenroles.games.insider.bots.simulated import play_out
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.settings import Settings
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.games.insider.suggestions import build_indexes
from hiddenroles.kit import N_, GameBots, RandomBot, Stepping, Translator
from hiddenroles.words.knowledge import knowledge


def _fill_in(move: m.Move, draw_word: Callable[[], str]) -> m.Move:
    if isinstance(move, m.SetWord | m.Ask | m.Guess) and move.text is None:
        return type(move)(draw_word())
    return move


def _known_words(language: str) -> tuple[str, ...]:
    build_indexes(language)
    return knowledge(language).words


BOTS = GameBots(
    built_in=(RandomBot, Easy, Normal, Hard),
    levels={N_("Easy bot"): "easy", N_("Normal bot"): "normal", N_("Hard bot"): "hard"},
    pace=PACE,
    needs={"questions": "typed", "voting": "phones", "custom_word": False},
    needs_notice=N_("With bots at the table, you type your questions and vote on phones."),
    thinking_seconds=(2.5, 7.0),
    known_words=_known_words,
    demo_lineup=("normal",) * 4,
    demo_settings={"discussion_seconds": 120},
    caveat="Bots cannot talk or read faces, so people will play otherwise.",
    play_out=play_out,
    fill_in=_fill_in,
)


class InsiderStepping(Stepping[InsiderState, Settings]):
    def remarks(self, state: InsiderState, seat: int, _: Translator) -> Iterator[str]:
        if seat == state.leader and state.word:
            yield _("The word: {word}", word=state.word)


STEPPING = InsiderStepping()

"""Zasvěcenec's settings."""

from functools import partial
from typing import Annotated, Literal

from hiddenroles.kit import N_, About, GameSettings, Seconds, between

_time = partial(About, in_seconds=True, quick_values=(180, 300, 420))


class Settings(GameSettings, frozen=True):
    question_seconds: Annotated[
        Seconds, _time(N_("Time for questions"), N_("How long the group has to guess the word."))
    ] = 300
    discussion_seconds: Annotated[
        Seconds, _time(N_("Time for discussion"), N_("How long you may talk before the vote."))
    ] = 300
    word_changes: Annotated[
        int,
        between(0, 20),
        About(
            N_("Word changes"), N_("How often the Leader may swap the word before the questions.")
        ),
    ] = 2
    traitor: Annotated[
        bool,
        About(
            N_("Traitor"),
            N_("A secret role: knows the word, and wants it missed. Needs 4 players, best with 6."),
        ),
    ] = False
    false_trail: Annotated[
        bool,
        About(
            N_("False trail"),
            N_("One card is discarded unseen, so the Insider or any Traitor may be missing."),
        ),
    ] = False
    custom_word: Annotated[
        bool, About(N_("Custom word"), N_("The Leader types a word instead of drawing one."))
    ] = False
    voting: Annotated[
        Literal["table", "phones"],
        About(
            N_("Voting"),
            N_("By hand, as the rules say, or with sealed ballots that the app counts."),
            house_rule=True,
            choices={"table": N_("At the table"), "phones": N_("On phones")},
        ),
    ] = "table"
    leaders_in_turn: Annotated[
        bool,
        About(
            N_("Leaders in turn"),
            N_("The Leader is drawn from those who have gone longest without leading."),
            house_rule=True,
            added_later=True,
        ),
    ] = False
    questions: Annotated[
        Literal["aloud", "typed"],
        About(
            N_("Questions"),
            N_("Out loud, as the rules say, or typed, so that the debrief can show who steered."),
            house_rule=True,
            added_later=True,
            choices={"aloud": N_("Out loud"), "typed": N_("Typed")},
        ),
    ] = "aloud"

    @property
    def idle(self) -> tuple[str, ...]:
        return ("word_changes",) if self.custom_word else ()

    @property
    def types_words(self) -> bool:
        return self.custom_word

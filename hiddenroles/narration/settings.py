"""Each setting's name, and a sentence that explains it."""

from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from hiddenroles.i18n import N_, Translator


class SettingText(NamedTuple):
    label: str
    help: str
    house_rule: bool = False


SETTINGS = {
    "question_seconds": SettingText(
        N_("Seconds for questions"),
        N_("How long the group has to guess the word. 300 is five minutes."),
    ),
    "discussion_seconds": SettingText(
        N_("Seconds for discussion"), N_("How long you may talk before the vote.")
    ),
    "word_changes": SettingText(
        N_("Word changes"), N_("How often the Leader may swap the word before the questions.")
    ),
    "traitor": SettingText(
        N_("Traitor"),
        N_("One more player knows the word, and wants it missed. Needs 4 players, best with 6."),
    ),
    "false_trail": SettingText(
        N_("False trail"), N_("One card is discarded unseen, so there may be no Insider at all.")
    ),
    "custom_word": SettingText(
        N_("Custom word"), N_("The Leader types a word instead of drawing one.")
    ),
    "voting": SettingText(
        N_("Voting"),
        N_("By hand, as the rules say, or with sealed ballots that the app counts."),
        house_rule=True,
    ),
    "mode": SettingText(
        N_("Where you play"),
        N_("On phones the app is the game master. At a table a person is, with real dice."),
    ),
    "round_seconds": SettingText(
        N_("Seconds for a round"),
        N_("On phones, whoever has not chosen in time plays Save."),
        house_rule=True,
    ),
    "round_cap": SettingText(
        N_("Round limit"), N_("After this round the match ends with no winner."), house_rule=True
    ),
    "first_strike": SettingText(
        N_("First strike"), N_("The first successful Rozvrat wins the match."), house_rule=True
    ),
    "leaks_from": SettingText(
        N_("Leaks from round"),
        N_("From this round on, everyone gains 1 ST of everyone else each round."),
        house_rule=True,
    ),
    "instant_sabotage": SettingText(
        N_("Instant Sabotage"),
        N_("A block starts in the round in which it is played."),
        house_rule=True,
    ),
    "open_table": SettingText(
        N_("Open table"),
        N_("The board shows the matrix and each resolution all the time."),
        house_rule=True,
    ),
}

CHOICES = {"table": N_("At the table"), "phones": N_("On phones")}

PRESETS = {"book": N_("By the book"), "short": N_("Short game")}


def changed_settings(settings: Struct) -> dict[str, Any]:
    """The settings that differ from the rule text's."""
    default = msgspec.structs.asdict(type(settings)())
    return {k: v for k, v in msgspec.structs.asdict(settings).items() if v != default[k]}


def setting_in_words(name: str, value: object, _: Translator) -> str:
    label = _(SETTINGS[name].label)
    if value is True:
        return label
    return f"{label}: {_(CHOICES[value]) if isinstance(value, str) else value}"

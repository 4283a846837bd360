"""Zasvěcenec over many matches: the Explorer's summaries, and a person's habits."""

from functools import partial

import pandas as pd

from hiddenroles.games.insider.narration.who_steered import LUCKY_BITS
from hiddenroles.kit import N_, Habit, Summary
from hiddenroles.kit.summaries import BY_PLAYERS, By, group_keys, in_order, medians, rates
from hiddenroles.words.builtin import CATEGORY_LABELS, DIFFICULTY_LABELS


def accusations(matches: pd.DataFrame, insider: pd.DataFrame, by: By) -> pd.DataFrame:
    # The last chance is one Traitor's guess, not the group's.
    rows = insider[insider.deciding_vote != "last_chance"].merge(matches, on="match_id")
    return rates(rows, "correct", group_keys(rows, by=by))


def guess_times(matches: pd.DataFrame, insider: pd.DataFrame, by: By) -> pd.DataFrame:
    rows = insider[insider.guessed.notna()].merge(matches, on="match_id")
    rows = rows[~rows.abandoned]
    keys = group_keys(rows, by=by)
    summary = medians(rows, "guess_seconds", keys)
    asked = in_order(rows.groupby(keys, dropna=False).size().reset_index(name="n"), keys).n
    return summary.assign(missed=asked - summary.n)


SUMMARIES = {
    "guesses": Summary(
        title=N_("Time to guess the word"),
        measure=N_("Median seconds"),
        note=N_("Only guessed words count. Difficulties and categories are model-labelled."),
        compute=guess_times,
        tables=("matches", "insider"),
        by={
            "difficulty": N_("Difficulty"),
            "category": N_("Category"),
            "word": N_("Word"),
            **BY_PLAYERS,
        },
        value_labels={"difficulty": DIFFICULTY_LABELS, "category": CATEGORY_LABELS},
    ),
    "accusations": Summary(
        title=N_("Right accusations"),
        measure=N_("Share of right verdicts"),
        note=N_("The group's deciding vote counts. The Traitor's last chance does not."),
        compute=accusations,
        tables=("matches", "insider"),
        by=BY_PLAYERS,
    ),
}


def _guesses(role: str, seats: pd.DataFrame, insider: pd.DataFrame) -> pd.DataFrame:
    rows = seats[seats.role == role].merge(insider[insider.guessed.notna()], on="match_id")
    return rows.assign(did=rows.guesser == rows.player)


def _is_accused(seats: pd.DataFrame, insider: pd.DataFrame) -> pd.DataFrame:
    # The last chance is one Traitor's guess, not the group's suspicion.
    voted = insider[insider.deciding_vote.isin(["hands", "insider", "traitor"])]
    rows = seats[seats.role == "civilian"].merge(voted, on="match_id")
    suspect = rows.accused.mask(rows.deciding_vote == "hands", rows.guesser)
    return rows.assign(did=suspect == rows.player)


def _votes_right(seats: pd.DataFrame, votes: pd.DataFrame) -> pd.DataFrame:
    seat = ["match_id", "player"]
    ballots = votes[votes.vote == "insider"].merge(seats[seats.role == "civilian"], on=seat)
    insiders = seats[seats.role == "insider"].set_index("match_id").player.rename("sought")
    rows = ballots.join(insiders, on="match_id")  # With no Insider, "nobody" is right.
    return rows.assign(did=rows.choice.fillna("") == rows.sought.fillna(""))


def _questions_as(role: str, seats: pd.DataFrame, questions: pd.DataFrame) -> pd.DataFrame:
    asked = questions.rename(columns={"asker": "player"})
    return asked.merge(seats[seats.role == role], on=["match_id", "player"])


def _guesses_outright(seats: pd.DataFrame, questions: pd.DataFrame) -> pd.DataFrame:
    rows = _questions_as("civilian", seats, questions)
    return rows.assign(did=rows.guess)


def _splits_evenly(seats: pd.DataFrame, questions: pd.DataFrame) -> pd.DataFrame:
    rows = _questions_as("civilian", seats, questions).dropna(subset="bits")
    return rows.assign(did=rows.expected_bits >= _EVEN_BITS)


def _is_lucky(role: str, seats: pd.DataFrame, questions: pd.DataFrame) -> pd.DataFrame:
    rows = _questions_as(role, seats, questions).dropna(subset="bits")
    return rows.assign(did=rows.bits - rows.expected_bits >= LUCKY_BITS)


_EVEN_BITS = 0.8
"""What a question is worth if it splits the words by about one to three."""
_ASKED = "seats", "questions"
_CIVILIANS_QUESTIONS = N_("of the typed questions as a Civilian")
_CIVILIANS_ESTIMATES = N_("of the questions as a Civilian, by an estimate")
_INSIDERS_ESTIMATES = N_("of the questions as the Insider, by an estimate")
_TABLES, _VOTES = ("seats", "insider"), ("seats", "votes")
_AS_CIVILIAN, _AS_INSIDER = N_("of the matches as a Civilian"), N_("of the matches as the Insider")

HABITS = (
    Habit(N_("Guesses the word"), _AS_CIVILIAN, _TABLES, partial(_guesses, "civilian")),
    Habit(N_("Gives the word away as a guess"), _AS_INSIDER, _TABLES, partial(_guesses, "insider")),
    Habit(N_("Is wrongly accused"), N_("of the verdicts as a Civilian"), _TABLES, _is_accused),
    Habit(N_("Spots the Insider"), N_("of the phone votes as a Civilian"), _VOTES, _votes_right),
    Habit(N_("Goes straight for a word"), _CIVILIANS_QUESTIONS, _ASKED, _guesses_outright),
    Habit(N_("Splits the words well"), _CIVILIANS_ESTIMATES, _ASKED, _splits_evenly),
    Habit(N_("Has a lucky hunch"), _CIVILIANS_ESTIMATES, _ASKED, partial(_is_lucky, "civilian")),
    Habit(N_("Asks suspiciously well"), _INSIDERS_ESTIMATES, _ASKED, partial(_is_lucky, "insider")),
)

"""What a viewer of Zasvěcenec may learn, and their view as JSON, where players go by nickname."""

from typing import get_args

from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.games.insider.rules.typed import is_the_word
from hiddenroles.kit import Command, Event, JsonObject


def reveals(state: InsiderState, viewer: int | None, message: Event | m.Move) -> bool:
    """Who is meant to learn what. `check_game` holds the rules and the pages to this."""
    match message:
        case m.RoleDealt():
            return message.role == "leader"
        case m.WordShown():
            return state.is_guessed or (viewer is not None and state.roles[viewer] != "civilian")
        case m.TraitorAnnounced() | m.BallotsOpened() | m.CardTurned() | m.Accused():
            return True
        case m.Answered() | m.WordGuessed():  # Carrying on compares the last guesses with the word.
            return state.ran_out_at is not None
        case m.SetWord() | m.Vote() | m.RaiseHand():
            return False
    return isinstance(message, Command)


def phase(view: InsiderState) -> str:
    return f"{view.poll}_vote" if view.phase == "vote" else view.phase


def write_view(view: InsiderState) -> JsonObject:
    def name(seat: int | None) -> str | None:
        return None if seat is None else view.names[seat]

    return {
        "role": view.role,
        "word": view.word,
        "leader": name(view.leader),
        "guesser": name(view.guesser),
        "changes_left": view.changes_left,
        "answers": {r: sum(a.answer == r for a in view.answers) for r in get_args(m.Reply)},
        "questions": [
            {
                "number": question.number,
                "asker": name(question.asker),
                "text": question.text,
                "guess": question.guess,
                "answer": question.answer,
            }
            for question in view.questions.values()
        ],
        "names_the_word": [each.number for each in view.open_questions if is_the_word(view, each)],
        "suspicions": [
            {"player": name(said.seat), "suspect": name(said.player), "number": said.number}
            for said in view.suspicions.values()
        ],
        "ballots": [
            {"vote": ballot.poll, "player": name(ballot.seat), "choice": ballot.choice(view.names)}
            for ballot in view.ballots
        ],
        "tied": [*map(name, view.tied)],
        "roles": {name(seat): view.roles[seat] for seat in sorted(view.roles)},
        "discarded": view.discarded,
    }

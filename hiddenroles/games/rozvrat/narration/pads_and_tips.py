"""The pads beside the truth, and the predictions beside what happened."""

from collections.abc import Iterator
from typing import NamedTuple

from hiddenroles.games.rozvrat.rules import RozvratState
from hiddenroles.games.rozvrat.rules.messages import Predicted, SeeMode
from hiddenroles.kit import Translator


class PadEntry(NamedTuple):
    """A number as it last stood on a pad, and the true one at the end."""

    seat: int
    rival: int
    whose: SeeMode
    noted: int
    held: int

    @property
    def error(self) -> int:
        return abs(self.noted - self.held)


def pad_entries(state: RozvratState) -> list[PadEntry]:
    held = state.held_now()
    last = {(note.seat, note.rival, note.count): note.secrets for note in state.notes}
    return [
        PadEntry(x, y, whose, noted, held[x][y] if whose == "mine" else held[y][x])
        for (x, y, whose), noted in sorted(last.items())
    ]


def noted_secrets(
    state: RozvratState, seat: int, rival: int, round_number: int, *, after_choice: bool = False
) -> int | None:
    """How many of a rival's ST a seat's pad said that it held, as it chose in a round.

    A later note of that round may already count the choice, so only `after_choice` takes it.
    At a table, the moment of a choice is not known.
    """
    notes = state.notes
    if not (after_choice or state.settings.at_table):
        notes = notes[: state.notes_at_choice.get((round_number, seat), 0)]
    own = (n for n in reversed(notes) if n.seat == seat and n.rival == rival and n.count == "mine")
    return next((note.secrets for note in own if note.round <= round_number), None)


class Prophet(NamedTuple):
    name: str
    points: int
    judged: list[tuple[Predicted, bool]]
    """Each prediction that stood when its question was decided, and whether it was right."""


def prophets(state: RozvratState) -> list[Prophet]:
    """All who predicted, the best first. A right tip scores a point for each player then in."""
    own: dict[str, list[Predicted]] = {}
    for prediction in state.predictions:
        own.setdefault(prediction.player_id, []).append(prediction)
    found = []
    for made in own.values():
        judged = list(_judged(state, made))
        points = sum(prediction.among for prediction, is_right in judged if is_right)
        found.append(Prophet(made[-1].name, points, judged))
    return sorted(found, key=lambda prophet: -prophet.points)


def best_in_words(state: RozvratState, _: Translator) -> str:
    ranked = prophets(state)
    if not ranked or not ranked[0].points:
        return ""
    best = ", ".join(prophet.name for prophet in ranked if prophet.points == ranked[0].points)
    return _("The best prophet: {names}", names=best)


def prediction_in_words(prediction: Predicted, pick: str, _: Translator) -> str:
    if prediction.question == "wins":
        return _("{name} will win", name=pick)
    return _("{name} will fall next", name=pick)


def _judged(state: RozvratState, made: list[Predicted]) -> Iterator[tuple[Predicted, bool]]:
    falls = {seat: out for seat, out in state.eliminated.items() if seat not in state.left}
    rounds = sorted(set(falls.values()))
    for earlier, number in zip([0, *rounds], rounds, strict=False):
        tips = [p for p in made if p.question == "falls_next" and earlier < p.round <= number]
        yield from ((tip, falls.get(tip.pick) == number) for tip in tips[-1:])
    winners = state.outcome.winners if state.outcome else ()
    tips = [prediction for prediction in made if prediction.question == "wins"]
    yield from ((tip, tip.pick in winners) for tip in tips[-1:])

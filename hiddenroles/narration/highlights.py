"""The moments of a match that are worth telling. Each is computed, and left out if it has none."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from hiddenroles.engine.game import State
from hiddenroles.games.insider.state import InsiderState
from hiddenroles.games.rozvrat.state import RozvratState
from hiddenroles.i18n import Translator
from hiddenroles.narration import belief
from hiddenroles.narration.belief import Belief
from hiddenroles.narration.insider import minutes
from hiddenroles.narration.terms import ROLES

MOST = 4


class Highlight(NamedTuple):
    title: str
    seat: int
    """Whom it is about. The text does not repeat the name."""
    text: str


def highlights(state: State, _: Translator) -> list[Highlight]:
    """The best few, from the referee's state."""
    if isinstance(state, InsiderState):
        return list(islice(_insider(state, _), MOST))
    assert isinstance(state, RozvratState)
    attempts = belief.attempts(state)
    found = chain(_rolls(state, attempts, _), _best_save(state, attempts, _), _tallies(state, _))
    return list(islice(found, MOST))


def _rolls(state: RozvratState, attempts: list[Belief], _: Translator) -> Iterator[Highlight]:
    def told(title: str, attempt: Belief) -> Highlight:
        odds = _(
            "Needs {needed}, rolls {roll}. The chance: {chance}.",
            needed=attempt.step.needed,
            roll=attempt.roll,
            chance=belief.percent(attempt.chance, _),
        )
        moment = belief.moment_in_words(attempt, state.names, _)
        return Highlight(title, attempt.step.seat, f"{odds} {moment}")

    if hits := [a for a in attempts if a.step.success and a.chance < 1]:
        yield told(_("The luckiest roll"), min(hits, key=lambda a: a.chance))
    if misses := [a for a in attempts if not a.step.success and a.chance >= 0.5]:
        yield told(_("The unluckiest roll"), max(misses, key=lambda a: a.chance))


def _best_save(state: RozvratState, attempts: list[Belief], _: Translator) -> Iterator[Highlight]:
    """One that stopped the 1 ST that a later Rozvrat lacked, or else the one that stopped most."""
    title = _("The Save that mattered most")
    stops = [
        (resolved.round, step.choice.target, step)
        for resolved in state.rounds
        for step in resolved.steps
        if step.stopped and step.choice.target is not None
    ]
    near_misses = (a for a in reversed(attempts) if a.shortfall == 1)
    for miss in near_misses:
        for number, saver, step in reversed(stops):
            same = (step.seat, saver, step.choice.type) == (miss.holder, miss.subject, "snoop")
            if same and number < miss.round:
                text = _(
                    "Stops 1 ST in round {round}. In round {later}, {name} attacks and is 1 short.",
                    round=number,
                    later=miss.round,
                    name=state.names[miss.holder],
                )
                yield Highlight(title, saver, text)
                return
    for (number, saver), stopped in Counter(stop[:2] for stop in stops).most_common(1):
        text = _("Stops {number} ST in round {round}.", number=stopped, round=number)
        yield Highlight(title, saver, text)


def _tallies(state: RozvratState, _: Translator) -> Iterator[Highlight]:
    for gap in belief.worst_counts(state)[:1]:
        if gap.slips:
            text = _("Counts {counted} ST, holds {held}.", counted=gap.counted, held=gap.held)
            moment = belief.moment_in_words(gap, state.names, _)
            yield Highlight(_("The worst miscount"), gap.holder, f"{text} {moment}")
    steps = [step for resolved in state.rounds for step in resolved.steps]
    for seat, number in _clear_leader(step.choice.target for step in steps):
        text = _("Actions aimed at this player: {number}", number=number)
        yield Highlight(_("The favourite target"), seat, text)
    thefts = (step.seat for step in steps if step.choice.type == "steal" and step.amount)
    for seat, number in _clear_leader(thefts):
        yield Highlight(_("The best thief"), seat, _("Takes {number} ST back.", number=number))


def _insider(state: InsiderState, _: Translator) -> Iterator[Highlight]:
    insider = state.holder("insider")
    if state.guess:
        seat, time = state.guess.seat, minutes(state.guess.seconds)
        if seat == insider:
            text = _("Knows the word all along, and “guesses” it at {time}.", time=time)
            yield Highlight(_("In plain sight"), seat, text)
        else:
            text = _("Finds the word at {time}.", time=time)
            yield Highlight(_("The deciding question"), seat, text)
    if state.accused and state.accused.player is not None:
        seat = state.accused.player
        wanted = "traitor" if state.accused.poll == "traitor" else "insider"
        title = _("Unmasked") if state.roles[seat] == wanted else _("Wrongly accused")
        yield Highlight(title, seat, _("The card: {role}", role=_(ROLES[state.roles[seat]])))
    votes = [ballot for ballot in state.ballots if ballot.poll == "insider"]
    if votes and insider is not None:
        right = [ballot.seat for ballot in votes if ballot.player == insider]
        if not right:
            yield Highlight(_("Above suspicion"), insider, _("The Insider gets no vote at all."))
        elif len(right) == 1:
            text = _("Casts the only vote against the Insider.")
            yield Highlight(_("The sharpest eye"), right[0], text)
    for seat, number in _clear_leader(answer.asker for answer in state.answers):
        text = _("Tallied questions: {number}", number=number)
        yield Highlight(_("The most curious"), seat, text)


def _clear_leader(seats: Iterable[int | None]) -> list[tuple[int, int]]:
    """The seat that occurs most and its count, unless it is tied or occurs only once."""
    top = Counter(seat for seat in seats if seat is not None).most_common(2)
    runner_up = top[1][1] if len(top) == 2 else 1
    return [first for first in top[:1] if first[1] > runner_up]

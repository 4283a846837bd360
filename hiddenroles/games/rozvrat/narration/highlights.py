"""The moments of a match of Rozvrat that are worth telling. Each is left out if it has none."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from hiddenroles.games.rozvrat.narration import belief
from hiddenroles.games.rozvrat.narration.belief import Belief
from hiddenroles.games.rozvrat.rules import RozvratState
from hiddenroles.kit import Highlight, Translator
from hiddenroles.kit.narration import clear_leader


def highlights(state: RozvratState, _: Translator) -> Iterator[Highlight]:
    attempts = belief.attempts(state)
    return chain(_rolls(state, attempts, _), _best_save(state, attempts, _), _tallies(state, _))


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
    """The Save that stopped the ST that a later Rozvrat lacked, or else that stopped most."""
    title = _("The Save that mattered most")
    stops = [
        (resolved.round, step.choice.target, step)
        for resolved in state.rounds
        for step in resolved.steps
        if step.stopped and step.choice.target is not None
    ]
    strongest = max((step.stopped for *_when, step in stops), default=0)
    near_misses = (a for a in reversed(attempts) if a.would_succeed_with(strongest))
    for miss in near_misses:
        for number, saver, step in reversed(stops):
            same = (step.seat, saver, step.choice.type) == (miss.holder, miss.subject, "snoop")
            if same and number < miss.round and miss.would_succeed_with(step.stopped):
                text = _(
                    "Stops {number} ST in round {round}. "
                    "In round {later}, {name} attacks and is {short} short.",
                    number=step.stopped,
                    short=miss.shortfall,
                    round=number,
                    later=miss.round,
                    name=state.names[miss.holder],
                )
                yield Highlight(title, saver, text)
                return
    each_secret = (stop[:2] for stop in stops for _secret in range(stop[2].stopped))
    for (number, saver), stopped in Counter(each_secret).most_common(1):
        text = _("Stops {number} ST in round {round}.", number=stopped, round=number)
        yield Highlight(title, saver, text)


def _tallies(state: RozvratState, _: Translator) -> Iterator[Highlight]:
    if gap := belief.worst_miscount(state):
        text = _("Counts {counted} ST, holds {held}.", counted=gap.counted, held=gap.held)
        moment = belief.moment_in_words(gap, state.names, _)
        yield Highlight(_("The worst miscount"), gap.holder, f"{text} {moment}")
    steps = [step for resolved in state.rounds for step in resolved.steps]
    for seat, number in clear_leader(step.choice.target for step in steps):
        text = _("Actions aimed at this player: {number}", number=number)
        yield Highlight(_("The favourite target"), seat, text)
    thefts = (step.seat for step in steps if step.choice.type == "steal" and step.amount)
    for seat, number in clear_leader(thefts):
        yield Highlight(_("The best thief"), seat, _("Takes {number} ST back.", number=number))

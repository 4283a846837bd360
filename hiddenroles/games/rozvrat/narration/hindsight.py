"""What is said of an ended match: to each player, of its ending, and its highlights."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from hiddenroles.games.rozvrat.narration import belief
from hiddenroles.games.rozvrat.narration.belief import Belief
from hiddenroles.games.rozvrat.narration.staging import deciding_steps
from hiddenroles.games.rozvrat.rules import RozvratState
from hiddenroles.kit import Highlight, Translator
from hiddenroles.kit.narration import clear_leader


def personal_summary(state: RozvratState, seat: int, _: Translator) -> Iterator[str]:
    if seat in state.left:
        yield _("You leave in round {round}.", round=state.eliminated[seat])
    elif seat in state.eliminated:
        names = ", ".join(state.names[attacker] for attacker in eliminated_by(state, seat))
        out = state.eliminated[seat]
        yield _("You are out in round {round}. Attacker: {names}", round=out, names=names)
    for gap in belief.worst_counts(state, seat):
        if not gap.slips:
            yield _("Your own count is right all match long.")
            continue
        counted, held = gap.counted, gap.held
        told = _("You count {counted} ST and really hold {held}.", counted=counted, held=held)
        yield f"{belief.moment_in_words(gap, state.names, _)} {told}"
        if gap.false_hope:
            yield belief.false_hope_in_words(gap, _)
        yield _("The difference: {causes}", causes=belief.causes_in_words(gap, _))
    at_you = [s for r in state.rounds for s in r.steps if s.choice.target == seat]
    if stopped := sum(step.stopped for step in at_you):
        yield _("Your Saves stop {number} ST.", number=stopped)
    if failed := sum(step.success is False for step in at_you):
        yield _("Failed Rozvrat attempts against you: {number}", number=failed)


def ending_in_words(state: RozvratState, _: Translator) -> Iterator[str]:
    assert state.outcome
    deciding = deciding_steps(state)
    for step in deciding:
        assert step.choice.target is not None
        yield _(
            "{attacker} rolls {dice}, and needs {needed}. {target} is out.",
            attacker=state.names[step.seat],
            dice=", ".join(map(str, step.dice)),
            needed=step.needed,
            target=state.names[step.choice.target],
        )
    if state.outcome.winners and not deciding:
        last = next(reversed(state.eliminated))
        yield _("{name} has left the match, and no rival remains.", name=state.names[last])
    elif state.outcome.winners and state.settings.first_strike and len(state.alive) > 1:
        yield _("The first successful Rozvrat wins the match.")


def eliminated_by(state: RozvratState, seat: int) -> list[int]:
    last = (resolved for resolved in state.rounds if resolved.round == state.eliminated[seat])
    return [s.seat for r in last for s in r.steps if s.success and s.choice.target == seat]


def highlights(state: RozvratState, _: Translator) -> Iterator[Highlight]:
    """The moments that are worth telling. Each kind is left out if the match has none."""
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

"""A few sentences for one player's phone, once the match has ended."""

from collections.abc import Iterator

from hiddenroles.engine.game import State
from hiddenroles.games.insider.state import InsiderState
from hiddenroles.games.rozvrat.state import RozvratState
from hiddenroles.i18n import Translator
from hiddenroles.narration import belief
from hiddenroles.narration.insider import minutes
from hiddenroles.narration.terms import ROLES


def personal_summary(state: State, seat: int, _: Translator) -> list[str]:
    """`state` is the referee's. It tells secrets, so a running match gets no sentence."""
    if state.outcome is None:
        return []
    verdict = _("You win.") if seat in state.outcome.winners else _("You do not win this time.")
    if isinstance(state, InsiderState):
        return [verdict, *_insider(state, seat, _)]
    assert isinstance(state, RozvratState)
    return [verdict, *_fate(state, seat, _), *_count(state, seat, _), *_dealings(state, seat, _)]


def _insider(state: InsiderState, seat: int, _: Translator) -> Iterator[str]:
    yield _("Your role: {role}", role=_(ROLES[state.roles[seat]]))
    if state.guess and state.guess.seat == seat:
        yield _("Your question finds the word at {time}.", time=minutes(state.guess.seconds))
    if asked := sum(answer.asker == seat for answer in state.answers):
        yield _("Your tallied questions: {number}", number=asked)
    named = [ballot for ballot in state.ballots if ballot.poll != "hands"]
    for ballot in named:
        if ballot.seat == seat and ballot.player is not None:
            name, role = state.names[ballot.player], _(ROLES[state.roles[ballot.player]])
            yield _("Your vote: {name}. Their card: {role}", name=name, role=role)
    if named and seat != state.leader:
        yield _("Votes against you: {number}", number=sum(b.player == seat for b in named))


def _fate(state: RozvratState, seat: int, _: Translator) -> Iterator[str]:
    if seat in state.left:
        yield _("You leave in round {round}.", round=state.eliminated[seat])
    elif seat in state.eliminated:
        names = ", ".join(state.names[attacker] for attacker in eliminated_by(state, seat))
        yield _(
            "You are out in round {round}. Attacker: {names}",
            round=state.eliminated[seat],
            names=names,
        )


def eliminated_by(state: RozvratState, seat: int) -> list[int]:
    last = (resolved for resolved in state.rounds if resolved.round == state.eliminated[seat])
    return [s.seat for r in last for s in r.steps if s.success and s.choice.target == seat]


def _count(state: RozvratState, seat: int, _: Translator) -> Iterator[str]:
    for gap in belief.worst_counts(state, seat):
        if not gap.slips:
            yield _("Your own count is right all match long.")
            continue
        told = _(
            "You count {counted} ST and really hold {held}.", counted=gap.counted, held=gap.held
        )
        yield f"{belief.moment_in_words(gap, state.names, _)} {told}"
        if gap.false_hope:
            yield belief.false_hope_in_words(gap, _)
        yield _("The difference: {causes}", causes=belief.causes_in_words(gap, _))


def _dealings(state: RozvratState, seat: int, _: Translator) -> Iterator[str]:
    at_you = [s for r in state.rounds for s in r.steps if s.choice.target == seat]
    if stopped := sum(step.stopped for step in at_you):
        yield _("Your Saves stop {number} ST.", number=stopped)
    if failed := sum(step.success is False for step in at_you):
        yield _("Failed Rozvrat attempts against you: {number}", number=failed)

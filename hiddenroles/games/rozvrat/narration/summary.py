"""What a phone tells its player, once a match of Rozvrat has ended."""

from collections.abc import Iterator

from hiddenroles.games.rozvrat.narration import belief
from hiddenroles.games.rozvrat.rules.state import RozvratState
from hiddenroles.kit import Translator


def personal_summary(state: RozvratState, seat: int, _: Translator) -> list[str]:
    return [*_fate(state, seat, _), *_count(state, seat, _), *_dealings(state, seat, _)]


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

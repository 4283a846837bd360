"""What is said of an ended match: to each player, and of how it ended."""

from collections.abc import Iterator

from hiddenroles.games.rozvrat.narration import belief
from hiddenroles.games.rozvrat.narration.staging import deciding_steps
from hiddenroles.games.rozvrat.rules import RozvratState
from hiddenroles.kit import Translator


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
        told = _(
            "You count {counted} ST and really hold {held}.", counted=gap.counted, held=gap.held
        )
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

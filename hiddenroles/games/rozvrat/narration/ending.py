"""What decided a match of Rozvrat, and a round's steps with what matters first."""

from collections import Counter
from collections.abc import Iterator, Sequence

from hiddenroles.games.rozvrat.narration.sentences import ACTION_NAMES
from hiddenroles.games.rozvrat.rules.messages import Step
from hiddenroles.games.rozvrat.rules.state import RozvratState
from hiddenroles.kit import Translator

MOST_STEPS_SHOWN = 6
MOST_HITS_TOLD_IN_FULL = 2


def deciding_steps(state: RozvratState) -> list[Step]:
    """The successful attacks of the last round, if that round ended the match."""
    if not state.rounds or state.rounds[-1].round != state.round:
        return []
    return [step for step in state.rounds[-1].steps if step.success]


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


def has_many_hits(steps: Sequence[Step]) -> bool:
    """Whether so many attacks succeeded that the stage has only one line for each."""
    return sum(bool(step.success) for step in steps) > MOST_HITS_TOLD_IN_FULL


def foremost(steps: Sequence[Step]) -> tuple[list[Step], list[Step]]:
    """The steps to show, and the routine ones to fold. Attacks come first, and hits before all."""
    if has_many_hits(steps):
        return [s for s in steps if s.success], [s for s in steps if not s.success]
    ranked = sorted(steps, key=lambda step: (not step.success, step.success is None))
    if len(steps) <= MOST_STEPS_SHOWN:
        return ranked, []
    ranked.sort(key=_routine)
    telling = sum(step.choice.type != "save" or step.blocked for step in steps)
    shown = min(telling, MOST_STEPS_SHOWN - 1)
    return ranked[:shown], ranked[shown:]


def counts_in_words(steps: Sequence[Step]) -> str:
    counts = Counter(step.choice.type for step in steps)
    return ", ".join(f"{count}× {ACTION_NAMES[action]}" for action, count in counts.most_common())


def _routine(step: Step) -> int:
    if step.success is not None:
        return 0
    if step.blocked or step.stopped or step.dice or step.until:
        return 1
    return 3 if step.choice.type == "save" else 2

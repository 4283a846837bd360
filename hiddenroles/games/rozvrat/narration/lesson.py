"""A practice round explained: what each action did, and what its player would have known."""

from collections.abc import Sequence

from hiddenroles.games.rozvrat.narration import numbers
from hiddenroles.games.rozvrat.narration.sentences import ACTION_NAMES, choice_in_words, stopped_by
from hiddenroles.games.rozvrat.rules import RozvratState, Settings, Step
from hiddenroles.kit import N_, Prompt, Translator


def lesson(state: RozvratState, _: Translator) -> list[Prompt]:
    """A scene for each action, in the order of resolution."""
    steps, names = state.rounds[-1].steps if state.rounds else (), state.names
    return [
        Prompt(
            _effect(step, steps, state, _),
            f"{names[step.seat]}: {choice_in_words(step.choice, names, _)}.",
            _known(step, state.settings, _),
        )
        for step in steps
    ]


def _effect(step: Step, steps: Sequence[Step], state: RozvratState, _: Translator) -> str:
    names = state.names
    choice, name = step.choice, names[step.seat]
    if step.blocked:
        return _("{name} does nothing: a Sabotage blocks that action.", name=name)
    if choice.target is None:
        if stopped := stopped_by(step, steps):
            return _("{name} is on guard, and stops {number} ST.", name=name, number=stopped)
        return _("{name} is on guard, but no Snoop or Steal gets stopped.", name=name)
    told = {
        "name": name,
        "target": names[choice.target],
        "roll": ", ".join(map(str, step.dice)),
        "needed": state.settings.risky_needs if choice.risky else step.needed,
        "number": step.answer if choice.type == "see" else step.amount,
        "whole": step.amount + step.stopped,
        "secrets": step.secrets,
        "action": choice.blocks and ACTION_NAMES[choice.blocks],
        "round": step.until,
    }
    return _(_aimed_effect(step), **told)


def _aimed_effect(step: Step) -> str:
    if step.choice.risky and not step.amount + step.stopped:
        return N_("{name} takes a risk, rolls {roll} where {needed} is needed, and gets nothing.")
    match step.choice.type:
        case "snoop" if step.stopped:
            return N_("{target} plays Save, so {name} gains {number} ST instead of {whole}.")
        case "snoop":
            return N_("{name} gains {number} ST, and {target} loses none.")
        case "steal" if step.stopped:
            return N_("{target} plays Save, so {name} takes nothing back.")
        case "steal":
            return N_("{name} takes back {number} ST that {target} held.")
        case "see" if step.choice.see_mode == "mine":
            return N_("{name} learns that they hold {number} ST of the target.")
        case "see":
            return N_("{name} learns that {target} holds {number} ST of theirs.")
        case "sabotage":
            return N_("{target} cannot play {action} through round {round}.")
    if step.success:
        return N_("With {secrets} ST, {name} needs {needed} and rolls {roll}: {target} is out.")
    return N_("With {secrets} ST, {name} needs {needed} but rolls {roll}: {target} stands.")


def _known(step: Step, settings: Settings, _: Translator) -> str:
    match step.choice.type:
        case "save" if not settings.save_strength:
            return numbers.save_in_words(settings, _)
        case "save":
            return _("In a real match, you never learn whether a Save stopped anything.")
        case "snoop":
            return _("In a real match, nobody tells you what you gained. You have to count.")
        case "steal":
            return _("In a real match, the target never notices, and goes on with a wrong count.")
        case "see":
            return _("This is the only true number that a real match ever tells you.")
        case "sabotage":
            return _("In a real match, the target is not warned, and may waste a round.")
    if not numbers.can_fail(settings):
        return _("In this game, every Rozvrat succeeds, even with no ST.")
    if not numbers.has_disadvantage(settings):
        return _("A failure costs only the round: the next attempt is no harder.")
    return _("Each failure adds a die against that target, for everyone. The lowest die counts.")

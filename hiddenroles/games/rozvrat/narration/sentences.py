"""Rozvrat's choices, results and events in words."""

from collections.abc import Sequence

from hiddenroles.games.rozvrat.narration.pads_and_tips import prediction_in_words
from hiddenroles.games.rozvrat.rules import Choice, RozvratState, Step
from hiddenroles.games.rozvrat.rules import messages as m
from hiddenroles.kit import N_, Event, Translator

# The Czech rules use these very names, so they need no translation.
ACTION_NAMES = {action: action.title() for action in m.ACTIONS}
# What each does, to show beside its name wherever a player chooses or learns it.
ACTION_VERBS: dict[m.Action, str] = {
    "snoop": N_("spy"),
    "steal": N_("take back"),
    "save": N_("defend"),
    "see": N_("check"),
    "sabotage": N_("block"),
    "rozvrat": N_("attack"),
}


def action_in_words(choice: Choice, _: Translator) -> str:
    action = ACTION_NAMES[choice.type]
    return _("{action} (risky)", action=action) if choice.risky else action


def choice_in_words(choice: Choice, names: Sequence[str], _: Translator) -> str:
    words = action_in_words(choice, _)
    if choice.target is not None:
        words += f" → {names[choice.target]}"
    if choice.blocks:
        words += " · " + _("blocks {action}", action=ACTION_NAMES[choice.blocks])
    elif choice.see_mode == "mine":
        words += " · " + _("their ST that I hold")
    elif choice.see_mode == "theirs":
        words += " · " + _("my ST that they hold")
    return words


def default_in_words(
    state: RozvratState, number: int, seat: int | None, _: Translator
) -> str | None:
    """Why a seat played Save in a round, if it did not choose."""
    if seat is None or (number, seat) not in state.defaults:
        return None
    return _("Sitting out: Save") if state.defaults[number, seat] else _("No choice in time: Save")


def missed_round(view: RozvratState) -> int | None:
    """The latest resolved round, if this seat's time ran out in it and it played Save."""
    number = view.round if view.outcome else view.round - 1
    sat_out = None if view.seat is None else view.defaults.get((number, view.seat))
    return number if sat_out is False else None


def result_in_words(learned: m.Learned, _: Translator) -> str:
    """All that a player is told of their own action."""
    if learned.blocked:
        return _("Blocked")
    if learned.answer is not None:
        return _("Answer: {number} ST", number=learned.answer)
    return roll_in_words(learned.dice, _)


def stopped_by(save: Step, steps: Sequence[Step]) -> int:
    """The ST that a Save stopped among the steps of its round."""
    return sum(step.stopped for step in steps if step.choice.target == save.seat)


def effect_in_words(step: Step, _: Translator, steps: Sequence[Step] = ()) -> str:
    """What really happened, as only the referee knows. The round's `steps` tell what a Save did."""
    parts = [roll_in_words(step.dice, _)] if step.dice else []
    gained, taken, _counted = m.shift_of(step)
    played = "blocked" if step.blocked else step.choice.type
    if taken or played == "steal":
        parts.append(_("{number} ST taken back", number=taken))
    if gained or played == "snoop":
        parts.append(f"+{gained} ST")
    match played:
        case "blocked":
            parts.append(_("Blocked"))
        case "save" if stopped := stopped_by(step, steps):
            parts.append(_("Stops {number} ST", number=stopped))
        case "save":
            parts.append(_("On guard"))
        case "see" if step.choice.see_mode == "mine":
            parts.append(_("Holds {number} ST of the target", number=step.answer))
        case "see":
            parts.append(_("The target holds {number} ST of theirs", number=step.answer))
        case "sabotage" if step.choice.blocks and step.until:
            action = ACTION_NAMES[step.choice.blocks]
            parts.append(_("No {action} through round {round}", action=action, round=step.until))
        case "sabotage":
            parts.append(_("No effect"))
        case "rozvrat":
            parts.append(_("Needed: {number}", number=step.needed))
            parts.append(_("Success") if step.success else _("Failure"))
    if step.stopped:
        parts.append(_("Save stopped {number} ST", number=step.stopped))
    return " · ".join(parts)


def event_in_words(event: Event, names: Sequence[str], _: Translator) -> str | None:
    match event:
        case m.RoundBegan(leak=True):
            return _("Round {round} begins with a leak: +1 ST of everyone.", round=event.round)
        case m.RoundBegan():
            return _("Round {round} begins.", round=event.round)
        case m.Chose():
            choice = choice_in_words(event.choice, names, _)
            late = f" ({_('no choice in time')})" if event.default else ""
            return f"{names[event.seat]}: {choice}{late}"
        case m.Learned():
            return f"{names[event.seat]}: {result_in_words(event, _)}"
        case m.Eliminated():
            return _("{name} is out.", name=names[event.seat])
        case m.Left():
            return _("{name} leaves the match.", name=names[event.seat])
        case m.Reported():
            return news_in_words(event.coups, names, _)
        case m.BecameGhost():
            return _("{name} is a ghost now: sees all, and says nothing.", name=names[event.seat])
        case m.Predicted():
            return f"{event.name}: {prediction_in_words(event, names[event.pick], _)}"
        case m.RoundUndone():
            return _("Round {round} is taken back.", round=event.round)
    return None


def coup_in_words(coup: m.Coup, names: Sequence[str], _: Translator) -> str:
    target, roll = names[coup.target], roll_in_words(coup.dice, _)
    if coup.attacker is None:
        return f"{_('{target} survives a Rozvrat.', target=target)} {roll}."
    attacker = names[coup.attacker]
    fall = _("{target} falls, and {attacker} is behind it.", target=target, attacker=attacker)
    return f"{fall} {roll}."


def roll_in_words(dice: Sequence[int], _: Translator) -> str:
    faces = ", ".join(map(str, dice))
    return _.plural("Roll: {dice}", "Roll: {dice}", len(dice), dice=faces)


def news_in_words(coups: Sequence[m.Coup], names: Sequence[str], _: Translator) -> str:
    return " ".join(coup_in_words(coup, names, _) for coup in coups)


def step_in_words(
    step: Step, names: Sequence[str], _: Translator, steps: Sequence[Step] = ()
) -> str:
    choice = choice_in_words(step.choice, names, _)
    return f"{names[step.seat]}: {choice} · {effect_in_words(step, _, steps)}"

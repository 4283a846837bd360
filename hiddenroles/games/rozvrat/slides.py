"""How to play Rozvrat. What is read aloud says "secrets", since a voice would spell out "ST"."""

from hiddenroles.engine.settings import changed_settings
from hiddenroles.games.rozvrat.narration import numbers
from hiddenroles.games.rozvrat.narration.sentences import ACTION_NAMES, ACTION_VERBS
from hiddenroles.games.rozvrat.rules import ACTIONS, Settings
from hiddenroles.kit import Slide, Translator
from hiddenroles.kit.narration import lines, time_allowed


def slides(settings: Settings, _: Translator) -> list[Slide]:
    settings = settings.in_force
    order = [_goal, _round, _snoop, _rozvrat, _defence, _counting]
    if settings.at_table:
        order.append(_table)
    elif settings.ghosts and not settings.open_table:  # Or a ghost would see nothing new.
        order.append(_ghosts)
    facts = _facts(settings, _)
    return [slide(settings, _)._replace(facts=facts) for slide in order]


def _marked(note: str, _: Translator, is_house_rule: bool = True) -> str:
    return f"{note} ({_('house rule')})" if is_house_rule else note


def _is_changed(settings: Settings, *names: str) -> bool:
    return any(setting.name in names for setting, _value in changed_settings(settings))


def _facts(settings: Settings, _: Translator) -> dict[str, object]:
    return {
        "actions": {action: (ACTION_NAMES[action], _(ACTION_VERBS[action])) for action in ACTIONS},
        "risky_needs": settings.risky_needs,
        "risky_gain": settings.risky_gain,
        "odds": numbers.example_odds(settings),
        "leaks_from": settings.leaks_from,
    }


def _goal(settings: Settings, _: Translator) -> Slide:
    premise = _("You are spies. Dig up your rivals' secrets, then topple their states.")
    goal = _("The first to do it wins.") if settings.first_strike else _("The last one left wins.")
    return Slide(
        _("Topple a state") if settings.first_strike else _("Topple them all"),
        f"{premise} {goal}",
        "goal",
        lines(
            _marked(numbers.start_in_words(settings, _), _)
            if settings.starting_secrets
            else _("Everyone runs one state."),
            _("ST is short for a state secret."),
            settings.first_strike and _marked(_("First strike"), _),
            settings.round_cap is not None
            and _marked(
                _("No winner after round {round}? Nobody wins.", round=settings.round_cap), _
            ),
        ),
    )


def _round(settings: Settings, _: Translator) -> Slide:
    seconds = settings.round_seconds
    return Slide(
        _("One action a round"),
        _("In each round, secretly turn your die to one of six actions. They all happen at once.")
        if settings.at_table
        else _("In each round, secretly pick one action on your phone. They all happen at once."),
        "round",
        lines(
            _("Not sure? Snoop on one rival for a while, then try Rozvrat on them.")
            if numbers.can_fail(settings)
            else _("Not sure? Play Rozvrat before your rivals do."),
            seconds is not None
            and _marked(f"{time_allowed(seconds, _)} {_('Whoever has not chosen plays Save.')}", _),
        ),
    )


def _snoop(settings: Settings, _: Translator) -> Slide:
    risk = _(
        "Or take a risk: {gain} ST if you roll {faces}, otherwise nothing.",
        gain=settings.risky_gain,
        faces=numbers.risky_faces(settings, _),
    )
    leaks = _(
        "Leaks: from round {round}, everyone gets 1 ST of every rival each round.",
        round=settings.leaks_from,
    )
    return Slide(
        _("Gather secrets"),
        _("Snoop gets you one secret of a rival you choose. It works against that rival only."),
        "snoop",
        lines(
            _marked(risk, _, _is_changed(settings, "risky_needs", "risky_gain")),
            settings.leaks_from is not None and _marked(leaks, _),
        ),
    )


def _rozvrat(settings: Settings, _: Translator) -> Slide:
    news = (
        _("Every attempt makes the news.")
        if settings.open_table
        else _("Every attempt makes the news, but a failed attacker stays unknown.")
    )
    return Slide(
        _("Then strike"),
        _(
            "Rozvrat can topple a rival. The chance is {base}%, "
            "plus {step}% for each of their secrets that you hold.",
            base=numbers.odds(settings, 0).percent,
            step=numbers.percent_per_secret(settings),
        )
        if numbers.can_fail(settings)
        else _("Rozvrat topples a rival. In this game it always works, even with no secrets."),
        "rozvrat",
        lines(
            numbers.can_fail(settings)
            and not numbers.has_disadvantage(settings)
            and _("A failure costs only the round: the next attempt is no harder."),
            numbers.has_disadvantage(settings)
            and _(
                "Each failure adds a die for anyone who attacks that state, up to {dice}. "
                "The lowest counts.",
                dice=settings.max_dice,
            ),
            _is_changed(settings, "base_faces", "faces_per_secret", "max_dice")
            and _marked(_("Changed numbers"), _),
            settings.news and _marked(news, _),
        ),
    )


def _defence(settings: Settings, _: Translator) -> Slide:
    save = (
        _(
            "Save makes each Snoop and Steal against you {number} ST weaker. "
            "It does not stop a Rozvrat.",
            number=settings.save_strength,
        )
        if settings.save_strength
        else numbers.save_in_words(settings, _)
    )
    return Slide(
        _("Fight back"),
        _("Steal takes your secret back. Save fends off spies. Sabotage blocks a rival's action.")
        if settings.save_strength
        else _("Steal takes your secret back. Sabotage blocks a rival's action."),
        "defence",
        (
            _marked(save, _, _is_changed(settings, "save_strength")),
            _marked(_("Sabotage: name the action to block at once. Risky: two rounds, or none."), _)
            if settings.instant_sabotage
            else _("Sabotage: name the action to block next round. Risky: two rounds, or none."),
        ),
    )


def _counting(settings: Settings, _: Translator) -> Slide:
    if settings.open_table:
        return Slide(
            _("Nothing stays hidden"),
            _("The big screen shows who holds whose secrets, and what everyone did last round."),
            "open_table",
            (
                _("See tells you one of those numbers, so you will hardly need it."),
                _marked(_("Open table"), _),
            ),
        )
    return Slide(
        _("Keep count"),
        _("Nobody tells you how many secrets you hold. Only the action See shows a true number."),
        "counting",
        lines(
            _("See: your ST on a rival, or theirs on you."),
            _("Rivals spoil your count, and you are not told."),
            not settings.at_table and _marked(_("Keep a tally in your phone's private Notes."), _),
        ),
    )


def _table(settings: Settings, _: Translator) -> Slide:
    return Slide(
        _("Eyes closed"),
        _("Close your eyes, uncover your die and point at your target. Both hands mean a risk."),
        "table",
        (
            _("The game master taps your head when you are to roll or to signal."),
            _("For See, point first at whoever holds the ST: yourself, or the rival."),
        ),
    )


def _ghosts(settings: Settings, _: Translator) -> Slide:
    return Slide(
        _("Out? Be a ghost"),
        _("If your state falls, you may look at all the secrets. But ghosts do not talk!"),
        "ghosts",
        (_marked(_("Looking is up to you, and everyone is told if you do."), _),),
    )

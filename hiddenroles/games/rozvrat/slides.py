"""How to play Rozvrat. What is read aloud says "secrets", since a voice would spell out "ST"."""

from hiddenroles.engine.settings import changed_settings
from hiddenroles.games.rozvrat.narration import numbers
from hiddenroles.games.rozvrat.narration.sentences import ACTION_NAMES, ACTION_VERBS
from hiddenroles.games.rozvrat.rules import ACTIONS, Settings
from hiddenroles.kit import Slide, Translator
from hiddenroles.kit.narration import lines, time_allowed


def slides(settings: Settings, _: Translator) -> list[Slide]:
    settings = settings.in_force
    order = [_goal, _round, _snoop, _rozvrat, _defence]
    order.append(_open_table if settings.open_table else _counting)
    if settings.at_table:
        order.append(_table)
    elif settings.ghosts and not settings.open_table:  # Or a ghost would see nothing new.
        order.append(_ghosts)
    facts = {
        "actions": {action: (ACTION_NAMES[action], _(ACTION_VERBS[action])) for action in ACTIONS},
        "risky_needs": settings.risky_needs,
        "risky_gain": settings.risky_gain,
        "odds": numbers.example_odds(settings),
        "leaks_from": settings.leaks_from,
    }
    return [slide(settings, _)._replace(facts=facts) for slide in order]


def _marked(note: str, _: Translator, is_house_rule: bool = True) -> str:
    return f"{note} ({_('house rule')})" if is_house_rule else note


def _is_changed(settings: Settings, *names: str) -> bool:
    return any(setting.name in names for setting, _value in changed_settings(settings))


def _goal(settings: Settings, _: Translator) -> Slide:
    title = _("Topple a state") if settings.first_strike else _("Topple them all")
    premise = _("You are spies. Dig up your rivals' secrets, then topple their states.")
    goal = _("The first to do it wins.") if settings.first_strike else _("The last one left wins.")
    start = _marked(numbers.start_in_words(settings, _), _)
    limit = _("No winner after round {round}? Nobody wins.", round=settings.round_cap)
    notes = lines(
        start if settings.starting_secrets else _("Everyone runs one state."),
        _("ST is short for a state secret."),
        settings.first_strike and _marked(_("First strike"), _),
        settings.round_cap is not None and _marked(limit, _),
    )
    return Slide(title, f"{premise} {goal}", "goal", notes)


def _round(settings: Settings, _: Translator) -> Slide:
    text = _("In each round, secretly pick one action on your phone. They all happen at once.")
    if settings.at_table:
        text = _(
            "In each round, secretly turn your die to one of six actions. They all happen at once."
        )
    seconds, default = settings.round_seconds, _("Whoever has not chosen plays Save.")
    notes = lines(
        _("Not sure? Snoop on one rival for a while, then try Rozvrat on them.")
        if numbers.can_fail(settings)
        else _("Not sure? Play Rozvrat before your rivals do."),
        seconds is not None and _marked(f"{time_allowed(seconds, _)} {default}", _),
    )
    return Slide(_("One action a round"), text, "round", notes)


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
    text = _("Snoop gets you one secret of a rival you choose. It works against that rival only.")
    notes = lines(
        _marked(risk, _, _is_changed(settings, "risky_needs", "risky_gain")),
        settings.leaks_from is not None and _marked(leaks, _),
    )
    return Slide(_("Gather secrets"), text, "snoop", notes)


def _rozvrat(settings: Settings, _: Translator) -> Slide:
    text = _("Rozvrat topples a rival. In this game it always works, even with no secrets.")
    failure = None
    if numbers.can_fail(settings):
        text = _(
            "Rozvrat can topple a rival. The chance is {base}%, "
            "plus {step}% for each of their secrets that you hold.",
            base=numbers.odds(settings, 0).percent,
            step=numbers.percent_per_secret(settings),
        )
        failure = _("A failure costs only the round: the next attempt is no harder.")
    if numbers.has_disadvantage(settings):
        failure = _(
            "Each failure adds a die for anyone who attacks that state, up to {dice}. "
            "The lowest counts.",
            dice=settings.max_dice,
        )
    news = _("Every attempt makes the news, but a failed attacker stays unknown.")
    if settings.open_table:
        news = _("Every attempt makes the news.")
    is_changed = _is_changed(settings, "base_faces", "faces_per_secret", "max_dice")
    changes = is_changed and _marked(_("Changed numbers"), _), settings.news and _marked(news, _)
    return Slide(_("Then strike"), text, "rozvrat", lines(failure, *changes))


def _defence(settings: Settings, _: Translator) -> Slide:
    text = _("Steal takes your secret back. Sabotage blocks a rival's action.")
    save = numbers.save_in_words(settings, _)
    if settings.save_strength:
        text = _(
            "Steal takes your secret back. Save fends off spies. Sabotage blocks a rival's action."
        )
        save = _(
            "Save makes each Snoop and Steal against you {number} ST weaker. "
            "It does not stop a Rozvrat.",
            number=settings.save_strength,
        )
    notes = (
        _marked(save, _, _is_changed(settings, "save_strength")),
        _marked(_("Sabotage: name the action to block at once. Risky: two rounds, or none."), _)
        if settings.instant_sabotage
        else _("Sabotage: name the action to block next round. Risky: two rounds, or none."),
    )
    return Slide(_("Fight back"), text, "defence", notes)


def _open_table(settings: Settings, _: Translator) -> Slide:
    text = _("The big screen shows who holds whose secrets, and what everyone did last round.")
    see = _("See tells you one of those numbers, so you will hardly need it.")
    return Slide(_("Nothing stays hidden"), text, "open_table", (see, _marked(_("Open table"), _)))


def _counting(settings: Settings, _: Translator) -> Slide:
    text = _("Nobody tells you how many secrets you hold. Only the action See shows a true number.")
    notes = lines(
        _("See: your ST on a rival, or theirs on you."),
        _("Rivals spoil your count, and you are not told."),
        not settings.at_table and _marked(_("Keep a tally in your phone's private Notes."), _),
    )
    return Slide(_("Keep count"), text, "counting", notes)


def _table(settings: Settings, _: Translator) -> Slide:
    text = _("Close your eyes, uncover your die and point at your target. Both hands mean a risk.")
    taps = _("The game master taps your head when you are to roll or to signal.")
    see = _("For See, point first at whoever holds the ST: yourself, or the rival.")
    return Slide(_("Eyes closed"), text, "table", (taps, see))


def _ghosts(settings: Settings, _: Translator) -> Slide:
    text = _("If your state falls, you may look at all the secrets. But ghosts do not talk!")
    note = _marked(_("Looking is up to you, and everyone is told if you do."), _)
    return Slide(_("Out? Be a ghost"), text, "ghosts", (note,))

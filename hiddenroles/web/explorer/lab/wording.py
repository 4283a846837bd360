"""The lab's rules and figures as text."""

from collections.abc import Mapping
from math import isnan

from hiddenroles.engine.settings import SettingValue, read_settings
from hiddenroles.games import BOT_GAME
from hiddenroles.i18n import Translator
from hiddenroles.web.components.markup import Markup, markup
from hiddenroles.web.explorer import groups
from hiddenroles.web.templating import render

HouseRules = Mapping[str, SettingValue]
"""The settings that differ from the rule text's."""


def rules_in_words(rules: HouseRules, _: Translator) -> str:
    words = (BOT_GAME.settings[name].in_words(value, _) for name, value in rules.items())
    return " · ".join(words).replace(": ", ":\N{NO-BREAK SPACE}") or _("No house rules")


def remarks_on(
    rules: HouseRules, _: Translator, limits: HouseRules = BOT_GAME.bots.simulation_settings
) -> list[str]:
    """Where the rules cancel out, within a simulation's own limits."""
    settings = read_settings(BOT_GAME.rules.settings, {**limits, **rules})
    return list(BOT_GAME.lab.remarks(settings, _))


def lab_text(classes: str = "") -> Markup:
    return markup("", classes, sheets=("explorer.css", "lab.css"))


def drawn(template: str, _: Translator, **context: object) -> str:
    """One of `templates/lab`, which can write numbers, and a dash for one that is not known."""

    def number(value: float) -> str:
        return "–" if isnan(value) else groups.number(round(value, 1) + 0, _)

    def percent(share: float) -> str:
        return "–" if isnan(share) else groups.percent(share, _)

    helpers = {"number": number, "percent": percent, "isnan": isnan}
    return render(f"lab/{template}.html", _.language, BOT_GAME, **helpers, **context)

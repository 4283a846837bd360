"""The base of the lab's views, which knows their game and writes its rules and figures as text."""

from collections.abc import Mapping
from math import isnan

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.settings import SettingValue, read_settings
from hiddenroles.kit.game import AnyGame
from hiddenroles.web.components.markup import Markup, markup
from hiddenroles.web.explorer import formats
from hiddenroles.web.explorer.parts import View
from hiddenroles.web.explorer.store import ExplorerStore
from hiddenroles.web.templating import render

HouseRules = Mapping[str, SettingValue]
"""The settings that differ from the game's defaults."""


class LabView(View):
    """A part of one game's lab."""

    def __init__(self, store: ExplorerStore, game: AnyGame) -> None:
        super().__init__(store)
        self.game = game

    def in_words(self, rules: HouseRules) -> str:
        words = (self.game.settings[name].in_words(value, self._) for name, value in rules.items())
        return " · ".join(words).replace(": ", ":\N{NO-BREAK SPACE}") or self._("No house rules")

    def label_of(self, setting: str) -> str:
        return self._(self.game.settings[setting].about.label)

    def remarks_on(self, rules: HouseRules) -> list[str]:
        """The game's remarks on settings that cancel out, counting those that a simulation adds."""
        game = self.game
        settings = read_settings(game.rules.settings, {**game.bots.simulation_settings, **rules})
        return list(game.lab.remarks(settings, self._))

    def check_limits(self, rules: HouseRules) -> None:
        """Refuse rules under which one match could keep a worker from everyone else."""
        for name, most in self.game.lab.limits.items():
            if isinstance(value := rules.get(name), int) and value > most:
                raise Refusal(
                    "bad_settings",
                    "In the lab, “{name}” can be at most {most}.",
                    name=self.label_of(name),
                    most=most,
                )

    def render(self, template: str, **context: object) -> str:
        """Fill in one of `templates/lab`. Its helpers write an unknown number as a dash."""
        _ = self._

        def number(value: float) -> str:
            return "–" if isnan(value) else formats.number(round(value, 1) + 0, _)

        def percent(share: float) -> str:
            return "–" if isnan(share) else formats.percent(share, _)

        context |= {"number": number, "percent": percent, "isnan": isnan}
        context |= {"in_words": self.in_words, "remarks_on": self.remarks_on}
        context["footnote"] = self.game.lab.footnote(_)
        return render(f"lab/{template}.html", _.language, self.game, **context)


def lab_text(classes: str = "") -> Markup:
    return markup("", classes, sheets=("explorer.css", "lab.css"))

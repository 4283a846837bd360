"""The champion: the strategies that `tools/search` found, as a bot."""

from functools import cache, lru_cache
from importlib.resources import files
from typing import ClassVar

import msgspec

from hiddenroles.engine.settings import SettingValue
from hiddenroles.games.rozvrat.bots.champion.bot import FamilyBot
from hiddenroles.games.rozvrat.bots.champion.style import Strategy
from hiddenroles.games.rozvrat.rules import Settings
from hiddenroles.games.rozvrat.rules.messages import Action
from hiddenroles.kit import N_

FOUND = files(__name__) / "strategies.json"


class Found(msgspec.Struct, frozen=True):
    """A strategy, and the house rules that it was searched under."""

    settings: dict[str, SettingValue]
    strategy: Strategy


class Champion(FamilyBot):
    """Plays the strategy that was found under rules with the match's goal."""

    pitch = N_("is the hardest to outwit")
    _denied: ClassVar[Action | None] = None

    def strategy(self, settings: Settings) -> Strategy:
        return nearest_strategy(settings, self._denied)


def champion_without(action: Action) -> type[Champion]:
    return type(f"Without_{action}", (Champion,), {"_denied": action, "__module__": __name__})


@cache
def found() -> dict[str, Found]:
    return msgspec.json.decode(FOUND.read_bytes(), type=dict[str, Found])


@lru_cache(maxsize=256)
def nearest_strategy(settings: Settings, denied: Action | None = None) -> Strategy:
    """The strategy for the match's goal: to be the last one standing, or the first to strike."""
    strategy = found()["short" if settings.first_strike else "book"].strategy
    return strategy.without(denied) if denied else strategy

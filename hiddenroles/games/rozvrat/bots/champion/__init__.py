"""The champion: the strategies that `tools/search` found, as a bot."""

from functools import cache, lru_cache
from importlib.resources import files
from typing import ClassVar

import msgspec

from hiddenroles.engine.settings import SettingValue
from hiddenroles.games.rozvrat.bots.champion.bot import FamilyBot
from hiddenroles.games.rozvrat.bots.champion.style import Strategy
from hiddenroles.games.rozvrat.rules.messages import Action
from hiddenroles.games.rozvrat.rules.odds import best_attack
from hiddenroles.games.rozvrat.rules.settings import Settings
from hiddenroles.i18n import N_

FOUND = files(__name__) / "strategies.json"


class Found(msgspec.Struct, frozen=True):
    """A strategy, and the house rules that it was searched under."""

    settings: dict[str, SettingValue]
    strategy: Strategy


class Champion(FamilyBot):
    """Plays the strategy that was found under the rules most like the match's."""

    _pitch = N_("is the hardest to outwit")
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
    """The goal matters most, and then how long it takes to put someone out."""

    def distance(each: Found) -> tuple[bool, float]:
        theirs = msgspec.convert(each.settings, Settings)
        pace = best_attack(theirs).rounds - best_attack(settings).rounds
        return theirs.first_strike != settings.first_strike, abs(pace)

    strategy = min(found().values(), key=distance).strategy
    return strategy.without(denied) if denied else strategy

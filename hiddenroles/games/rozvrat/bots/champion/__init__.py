"""The champion: a bot that plays the strategies that `tools/search` found."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from random import Random
from typing import ClassVar

import msgspec

from hiddenroles.engine.settings import SettingValue
from hiddenroles.games.rozvrat.bots.champion import reasoning as r
from hiddenroles.games.rozvrat.bots.champion.style import Strategy
from hiddenroles.games.rozvrat.rules import RozvratState, Settings
from hiddenroles.games.rozvrat.rules.actions import NOBODY, Effects, effects, expected_effect
from hiddenroles.games.rozvrat.rules.messages import Action, Choice, SeeMode
from hiddenroles.kit import N_, Bot

CHOICES: dict[int, tuple[Action, SeeMode | None, Action | None]] = {
    r.SNOOP: ("snoop", None, None),
    r.STEAL: ("steal", None, None),
    r.SAVE: ("save", None, None),
    r.SEE_MINE: ("see", "mine", None),
    r.SEE_THEIRS: ("see", "theirs", None),
    r.BLOCK_SAVE: ("sabotage", None, "save"),
    r.BLOCK_SNOOP: ("sabotage", None, "snoop"),
    r.BLOCK_ROZVRAT: ("sabotage", None, "rozvrat"),
    r.ATTACK: ("rozvrat", None, None),
}
_MOVES = {parts: move for move, parts in CHOICES.items()}
FOUND = files(__name__) / "strategies.json"


@cache
def _choice(move: int, target: int, risky: bool) -> Choice:
    action, see_mode, blocks = CHOICES[move]
    return Choice(action, None if target == NOBODY else target, risky, see_mode, blocks)


class FamilyBot(Bot[RozvratState, Choice]):
    """Plays a strategy. It reads its past from the view, so a new instance can take over."""

    _strategy: Strategy
    _table: Effects
    _rivals: tuple[int, ...]

    def __init__(self) -> None:
        self._memory = r.Memory()
        self._dossiers: list[r.Dossier] = []
        self._alive: tuple[int, ...] = ()
        self._noted = self._last_out = 0

    @abstractmethod
    def strategy(self, settings: Settings) -> Strategy: ...

    def choose(self, view: RozvratState, options: Sequence[Choice], rng: Random) -> Choice:
        if view.alive is not self._alive:
            self._begin_stage(view)
        now, memory, dossiers, others = view.round, self._memory, self._dossiers, self._rivals
        while self._noted < now:
            self._note(view, self._noted)
            self._noted += 1
        if memory.target not in others:
            memory.target = NOBODY
        style, quiet = r.style_for(self._strategy, dossiers, others), now - self._last_out
        move, target, risky = r.decide(
            style, memory, dossiers, others, view.settings, self._table, now, quiet, rng
        )
        return _choice(move, target, risky)

    def _begin_stage(self, view: RozvratState) -> None:
        if not self._dossiers:
            self._strategy = self.strategy(view.settings)
            start = float(view.settings.starting_secrets)
            self._dossiers = [r.Dossier(mine=start, theirs=start) for _ in view.names]
            self._table = effects(view.settings)
        self._alive, self._rivals = view.alive, view.rivals()
        self._last_out = max(view.eliminated.values(), default=0)

    def _note(self, view: RozvratState, number: int) -> None:
        """Take in its move of that round, and the leak that begins the next."""
        settings, past, learned = view.settings, view.plays.get(number), view.learned.get(number)
        if past and not (learned and learned.blocked):
            shown = dice = 0
            if learned:
                dice = len(learned.dice)
                shown = min(learned.dice) if dice else learned.answer or 0
            # A Sabotage of another action is a person's, whose seat it plays on from.
            move = _MOVES.get((past.type, past.see_mode, past.blocks), r.BLOCK_SNOOP)
            target, table = past.target or 0, self._table
            start = number - 1 if settings.instant_sabotage and move == r.BLOCK_SAVE else number
            r.note(
                self._memory, self._dossiers[target], settings, table,
                expected_effect(past, learned, table, settings), start, move, target, shown, dice,
            )  # fmt: skip
        if settings.leaks_from and number + 1 >= settings.leaks_from:
            for rival in self._dossiers:
                rival.mine += 1
                rival.theirs += 1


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


@lru_cache(maxsize=256)
def nearest_strategy(settings: Settings, denied: Action | None = None) -> Strategy:
    """The strategy for the match's goal: to be the last one standing, or the first to strike."""
    found = msgspec.json.decode(FOUND.read_bytes(), type=dict[str, Found])
    strategy = found["short" if settings.first_strike else "book"].strategy
    return strategy.without(denied) if denied else strategy

"""A bot that uses what it knows, and cannot talk."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from hiddenroles.kit import N_, Bot, GameBots, RandomBot

from .rules import Move
from .state import Town


class Sensible(Bot[Town, Move]):
    """Spares its friends, goes for a known werewolf, and otherwise sides with those before it."""

    pitch = N_("uses what it knows")

    def choose(self, view: Town, options: Sequence[Move], rng: Random) -> Move:
        seen = {each.target: each.is_werewolf for each in view.inspections}
        if view.seat in view.werewolves:
            trust = dict.fromkeys(view.werewolves, 1)
        elif view.phase == "day":
            trust = {seat: -1 if is_werewolf else 1 for seat, is_werewolf in seen.items()}
        else:
            trust = dict.fromkeys(seen, 1)  # A seer looks at someone new.
        chosen = Counter(view.choices.values())

        def appeal(move: Move) -> tuple[int, float]:
            doubt = -2 if move.target is None else -trust.get(move.target, 0)
            return doubt, rng.random() * (1 + chosen[move.target])

        return max(options, key=appeal)


BOTS: GameBots[Town, Move] = GameBots(
    built_in=(Sensible, RandomBot), demo_lineup=("sensible",) * 8, thinking_seconds=(2, 6)
)

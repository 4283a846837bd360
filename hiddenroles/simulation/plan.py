"""What to simulate. A plan and an index fix a whole match, in whichever process it is played."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from random import Random, SystemRandom

from msgspec.structs import replace

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import Move, State
from hiddenroles.engine.settings import GameSettings, changed_settings
from hiddenroles.engine.text import MAX_LENGTH
from hiddenroles.kit.bots import AnyBot
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.record import Header, Participant
from hiddenroles.simulation.arguments import (
    Bots,
    distinct_names,
    read_lineup,
    read_player_count,
    simulated_settings,
)
from hiddenroles.simulation.bot_match import BotMatch
from hiddenroles.store.rows import to_json

MATCHES_AN_EVENING = 10
# A made-up calendar, so that a seed gives the same record on any day.
FIRST_START = 1_577_901_600  # 2020-01-01 18:00 UTC
SECONDS_APART = 1800


@dataclass(frozen=True)
class Plan:
    """The game, its settings, a bot for each seat, and the seed."""

    game: AnyGame
    settings: GameSettings
    bots: tuple[type[AnyBot], ...]
    seed: int
    room = "BOTS"

    @cached_property
    def bot_names(self) -> list[str]:
        names = distinct_names(self.game, self.bots)
        return [names[bot] for bot in self.bots]

    @cached_property
    def key(self) -> str:
        """A hash of the plan, which seeds its matches. A new setting leaves it unchanged."""
        settings = {
            name: value
            for name, setting in self.game.settings.items()
            if (value := getattr(self.settings, name)) != setting.default
            or not setting.about.added_later
        }
        parts = self.game.name, settings, self.bot_names, str(self.seed)
        return blake2b(to_json(parts).encode(), digest_size=6).hexdigest()

    @cached_property
    def players(self) -> tuple[Participant, ...]:
        return tuple(
            Participant(f"{bot[: MAX_LENGTH - 3].capitalize()} {n}", f"{self.key}-p{n}", n - 1, bot)
            for n, bot in enumerate(self.bot_names, 1)
        )

    def generators(self, index: int) -> list[Random]:
        """Make a generator for the rules and one a seat, so that no bot can foresee the dice."""
        first = int(self.key, 16) << 64 | index << 8
        return [Random(first + number) for number in range(1 + len(self.bots))]

    def match_id(self, index: int) -> str:
        return f"{self.key}-{index}"

    def session_id(self, index: int) -> str:
        return f"{self.key}-s{index // MATCHES_AN_EVENING}"

    def started_at(self, index: int) -> float:
        return FIRST_START + index * SECONDS_APART

    def header(self, index: int) -> Header:
        return Header(
            match_id=self.match_id(index),
            session_id=self.session_id(index),
            room=self.room,
            game=self.game,
            settings=self.settings,
            players=self.players,
            simulated=True,
            started_at=self.started_at(index),
        )

    def bot_match(self, index: int, record: bool = False) -> "BotMatch[State, Move]":
        simulated = BotMatch(self.header(index), self.bots, self.generators(index), record)
        simulated.moment.due_to_lead = [index % len(self.bots)]
        return simulated


def make_plan(
    game: AnyGame, players: int, bots: Bots, given: Mapping[str, object] | None, seed: int | None
) -> Plan:
    """Check a caller's arguments, and return their plan. With no seed, it draws one."""
    settings = simulated_settings(game, given)
    if settings.at_table:
        changed = [setting for setting, _value in changed_settings(settings)]
        to_reset = (s for s in changed if not replace(settings, **{s.name: s.default}).at_table)
        raise Refusal(
            "bad_settings",
            "Bots cannot play at a table with a game master. Use {settings}.",
            settings=", ".join(f"{setting.name}={setting.default}" for setting in to_reset),
        )
    lineup = read_lineup(game, bots, read_player_count(game, settings, players))
    return Plan(game, settings, lineup, SystemRandom().randrange(10**9) if seed is None else seed)

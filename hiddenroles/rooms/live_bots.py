"""Bots in a live room. They read their seat's view, and take a moment like anyone else."""

import logging
from collections.abc import Hashable
from math import inf
from random import Random

from hiddenroles.engine.rules import Move, State
from hiddenroles.kit.bots import AnyBot, RandomBot
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.commands.in_match import play
from hiddenroles.rooms.state import Change, RoomState

log = logging.getLogger(__name__)


class SeatedBot:
    """One seat's bot. Its waits have their own chance, so that no choice can change its pace."""

    def __init__(self, seat: int, name: str, rng: Random) -> None:
        self._seat, self._name = seat, name
        self._waits, self._choices = Random(rng.random()), Random(rng.random())
        self._bot: AnyBot | None = None
        self._cue: Hashable | None = None
        self._seconds_left = inf

    def has_waited(self, room: RoomState, seconds: float) -> bool:
        """Let some seconds of play pass. A new cue restarts the wait."""
        match, bots, seat = room.running_match(), room.game.bots, self._seat
        pace = bots.pace if self._name in bots.levels.values() else None
        cue: Hashable | None
        if seat in match.public.away:
            cue = None
        elif pace:
            cue = pace.cue(match.public, seat)
        else:
            cue = room.stamp(seat) if seat in match.to_move() else None
        if cue == self._cue:
            self._seconds_left -= seconds
        elif cue is None:
            self._seconds_left = inf
        elif pace:
            self._seconds_left = pace.seconds(match.public, seat, self._waits)
        else:
            limit = room.hourglass.seconds / 3 if room.hourglass else inf
            self._seconds_left = min(limit, self._waits.uniform(*bots.thinking_seconds))
        self._cue = cue
        return self._seconds_left <= 0

    def move(self, room: RoomState, now: Now) -> Change:
        """Play the bot's move. If that fails, it keeps still until its next cue.

        Where the match would then wait for it for ever, it moves at random.
        """
        cue, self._cue, self._seconds_left = self._cue, None, inf
        try:
            self._bot = self._bot or room.game.bots.named(self._name)()
            return self._play(self._bot, room, now)
        except Exception:
            log.exception("Room %s: the bot %s has failed", room.lobby.code, self._name)
        if not room.hourglass and self._seat in room.running_match().to_move():
            return self._play(RandomBot[State, Move](), room, now)
        self._cue = cue
        return Change()

    def _play(self, bot: AnyBot, room: RoomState, now: Now) -> Change:
        match, seat = room.running_match(), self._seat
        move = bot.choose(match.view(seat), match.options(seat), self._choices)
        if fill_in := room.game.bots.fill_in:
            deck = room.lobby.deck_in_force
            move = fill_in(move, lambda: self._choices.choice(deck.builtin_words()))
        return play(room, now, seat, move)


class LiveBots:
    """The bots of one room's running match. Nothing of them is stored."""

    def __init__(self) -> None:
        self._match_id: str | None = None
        self._bots: list[SeatedBot] = []
        self._last_asked = 0.0

    def due(self, room: RoomState, now: Now) -> SeatedBot | None:
        """A bot that has waited long enough, if there is one. A pause stops all waits."""
        seconds, self._last_asked = now.monotonic - self._last_asked, now.monotonic
        if not room.running or (room.hourglass and room.hourglass.paused_by):
            return None
        if self._match_id != room.lobby.match_id:
            self._match_id = room.lobby.match_id
            cast = enumerate(room.cast)
            self._bots = [SeatedBot(seat, who.bot, now.rng) for seat, who in cast if who.bot]
        ready = [bot for bot in self._bots if bot.has_waited(room, seconds)]
        return ready[0] if ready else None

"""Bots in a live room. They read their seat's view, and take a moment like anyone else."""

from functools import partial

from hiddenroles.engine.rules import Move
from hiddenroles.kit.bots import AnyBot
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.state import RoomState


class LiveBots:
    """The bots of one room's running match, and when each will have thought long enough."""

    def __init__(self) -> None:
        self._match_id: str | None = None
        self._bots: dict[int, AnyBot] = {}
        self._due: dict[int, tuple[str, float]] = {}

    def due_move(self, room: RoomState, now: Now) -> tuple[int, Move] | None:
        """The seat and the move of a bot that has thought long enough, if there is one."""
        match, game_bots = room.running, room.game.bots
        if not match or (room.hourglass and room.hourglass.paused_by):
            return None
        if self._match_id != room.lobby.match_id:
            self._match_id, self._due = room.lobby.match_id, {}
            self._bots = {
                seat: game_bots.named(participant.bot)()
                for seat, participant in enumerate(room.cast)
                if participant.bot
            }
        for seat in match.to_move() if self._bots else ():
            if seat in self._bots.keys() - match.public.away and self._has_thought(room, seat, now):
                move = self._bots[seat].choose(match.view(seat), match.options(seat), now.rng)
                if game_bots.fill_in:
                    words = room.lobby.deck.builtin_words()
                    move = game_bots.fill_in(move, partial(now.rng.choice, words))
                return seat, move
        return None

    def _has_thought(self, room: RoomState, seat: int, now: Now) -> bool:
        stamp = room.stamp(seat)
        if self._due.get(seat, ("", 0.0))[0] != stamp:
            seconds = now.rng.uniform(*room.game.bots.thinking_seconds)
            if room.hourglass:
                seconds = min(seconds, room.hourglass.seconds / 3)
            self._due[seat] = stamp, now.monotonic + seconds
        return now.monotonic >= self._due[seat][1]

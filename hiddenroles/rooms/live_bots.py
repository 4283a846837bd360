"""Bots in a live room. They read their seat's view, and take a moment like anyone else."""

from time import monotonic

from msgspec.structs import replace

from hiddenroles.bots import Bot, bot_named
from hiddenroles.rooms.room import Room, rng

THINKING_SECONDS = {"rozvrat": (0.8, 2.5), "insider": (2.5, 7.0)}


class LiveBots:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._match_id: str | None = None
        self._bots: dict[int, Bot] = {}
        self._due: dict[int, tuple[str, float]] = {}

    def tick(self) -> None:
        room, match = self._room, self._room.running
        if not match or (room.clock and room.clock.paused_by):
            return
        if self._match_id != room.lobby.match_id:
            self._match_id, self._due = room.lobby.match_id, {}
            self._bots = {
                seat: bot_named(match.game.name, participant.bot)()
                for seat, participant in enumerate(room.cast)
                if participant.bot
            }
        for seat in match.game.waiting_for(match.public) if self._bots else ():
            if seat in self._bots and self._has_thought(seat):
                move = self._bots[seat].choose(match.view(seat), match.options(seat), rng)
                if getattr(move, "text", "") is None:
                    move = replace(move, text=rng.choice(room.lobby.deck.builtin_words()))
                room.play(seat, move)
                return

    def _has_thought(self, seat: int) -> bool:
        room, stamp = self._room, self._room.stamp(seat)
        if self._due.get(seat, ("", 0.0))[0] != stamp:
            seconds = rng.uniform(*THINKING_SECONDS[room.lobby.game])
            if room.clock:
                seconds = min(seconds, room.clock.seconds / 3)
            self._due[seat] = stamp, monotonic() + seconds
        return monotonic() >= self._due[seat][1]

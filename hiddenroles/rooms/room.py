"""One room, and the one way to change it: check, decide, commit, adopt, notify."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from random import SystemRandom
from secrets import token_hex
from time import monotonic, time
from typing import Any

import msgspec
from msgspec.structs import replace

from hiddenroles.engine.game import Moment
from hiddenroles.engine.match import Match
from hiddenroles.engine.messages import EVERYONE, ConsoleOpened, Ended, Fact
from hiddenroles.engine.refusal import Refusal, not_allowed
from hiddenroles.rooms.clock import Clock
from hiddenroles.rooms.deck import draw
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.rooms.requests import Requests
from hiddenroles.rooms.secrets import Secrets
from hiddenroles.store.records import Entry, Header, Participant
from hiddenroles.store.writer import Store

COUNTDOWN_SECONDS = 3
DEMO_COUNTDOWN_SECONDS = 12  # Bots alone leave time to read the result, or to scan the code.

log = logging.getLogger(__name__)
rng = SystemRandom()


class Room:
    def __init__(self, store: Store, lobby: Lobby) -> None:
        self._store = store
        self.lobby = lobby
        self.secrets = Secrets()
        self.words: list[str] = []
        self.match: Match[Any] | None = None
        self.cast: tuple[Participant, ...] = ()
        self.clock: Clock | None = None
        self.starts_at: float | None = None
        self.closed = False
        self.commits = 0
        self.requests = Requests()
        self.connections: Counter[str] = Counter()
        self.listeners: list[Callable[[], None]] = []
        self._commands: Counter[int | None] = Counter()

    @classmethod
    def restored(cls, store: Store, row: dict[str, Any]) -> "Room":
        room = cls(store, msgspec.json.decode(row["lobby"], type=Lobby))
        room.secrets = msgspec.json.decode(row["secrets"] or "{}", type=Secrets)
        room.words = msgspec.json.decode(row["words"] or "[]", type=list[str])
        if room.lobby.match_id:
            record = store.record(room.lobby.match_id)
            room.match, room.cast = record.match, record.header.players
            room._commands.update(entry.actor for entry in record.entries)
        if row["clock"]:
            room.clock = msgspec.json.decode(row["clock"], type=Clock)
        room._set_timers()
        room.clock = room.clock and room.clock.as_stored(monotonic())
        return room

    @property
    def running(self) -> Match[Any] | None:
        return self.match if self.match and not self.match.public.outcome else None

    @property
    def step(self) -> str:
        return f"{self.lobby.matches}.{self.match.public.step if self.match else 0}"

    def stamp(self, actor: int) -> str:
        """Changes with the step and with this actor's own commands, and with nothing else."""
        return f"{self.step}.{self._commands[actor]}"

    def seat_of(self, player_id: str) -> int | None:
        for seat, participant in enumerate(self.cast):
            if participant.player_id == player_id:
                return seat
        return None

    def play(self, actor: int, move: Any) -> None:
        match = self.running
        if not match:
            raise not_allowed()
        clock = self.clock
        woken = clock.resumed(monotonic()) if clock and clock.paused_by == "restart" else None
        facts, secrets = self._decide(lambda moment: match.decide(actor, move, moment))
        self.commit(facts, actor, secrets=secrets, clock=woken)

    def tick(self) -> None:
        now, match = monotonic(), self.match
        if self.starts_at is not None and now >= self.starts_at:
            self._deal()
        elif match and self.clock and not self.clock.paused_by and self.clock.left(now) <= 0:
            facts, _ = self._decide(lambda moment: match.game.time_up(match.referee, moment))
            self.commit(facts)

    def commit(
        self,
        facts: Iterable[Fact] = (),
        actor: int | None = None,
        *,
        lobby: Lobby | None = None,
        secrets: Secrets | None = None,
        clock: Clock | None = None,
        words: list[str] | None = None,
        deal: Header | None = None,
        closing: bool = False,
    ) -> None:
        """Store a change whole, and only then adopt it and tell anyone.

        A part that is not given stays as it is. `deal` begins a new match, and a lobby with no
        `match_id` puts the ended one away.
        """
        if self.closed:
            raise Refusal("unknown_room", "This room is closed.")
        facts, at = list(facts), time()
        if facts and isinstance(outcome := facts[-1][1], Ended):
            lobby = (lobby or self.lobby).scored(outcome, self.cast)
        stored_clock = clock and clock.as_stored(monotonic())
        parts = {"lobby": lobby, "secrets": secrets, "clock": stored_clock, "words": words}
        lobby = lobby or self.lobby
        kept = self.match if lobby.match_id else None
        match = deal.new_match() if deal else kept

        with self._store.transaction():
            for part, value in parts.items():
                if value is not None:
                    self._store.save_room(lobby.session_id, part, value)
            if not self.clock:  # Or a crash would hand an old pause to the next hourglass.
                self._store.forget_clock(lobby.session_id)
            if deal:
                self._store.add_match(deal)
            if facts:
                assert match and lobby.match_id  # noqa: PT018
                entries = [Entry(at, None if n else actor, *fact) for n, fact in enumerate(facts)]
                self._store.add_entries(lobby.match_id, len(match.facts), entries)
            if closing:
                self._store.delete_room(lobby.session_id)

        if match is not self.match:
            self.cast, self._commands = deal.players if deal else (), Counter()
        if len(lobby.players) > len(self.lobby.players):
            self.starts_at = None
        self.commits += 1
        self.lobby, self.match, self.closed = lobby, match, closing
        self.secrets, self.clock = secrets or self.secrets, clock or self.clock
        self.words = self.words if words is None else words
        if match and facts:
            match.adopt(facts)
            self._commands[actor] += 1
        self._set_timers()
        self.notify()

    def notify(self) -> None:
        for listener in list(self.listeners):
            try:
                listener()
            except Exception:  # One broken page must not keep the others from hearing.
                log.exception("A page of room %s could not be updated", self.lobby.code)

    def _deal(self) -> None:
        lobby = self.lobby
        cast = tuple(Participant(p.name, p.player_id, p.colour, p.bot) for p in lobby.seated)
        header = Header(
            token_hex(8), lobby.session_id, lobby.code, lobby.game, lobby.settings, cast,
            lobby.simulated, time(),
        )  # fmt: skip
        blank = header.new_match()
        facts, secrets = self._decide(lambda moment: blank.game.begin(blank.referee, moment))
        if lobby.has_console and blank.game.coverable:
            facts.append((EVERYONE, ConsoleOpened()))
        lobby = replace(lobby, match_id=header.match_id, matches=lobby.matches + 1)
        lobby = lobby.with_everyone(ready=False, moved=False)
        self.commit(facts, lobby=lobby, secrets=secrets, deal=header)

    def _decide(
        self, rule: Callable[[Moment], Iterable[Fact]]
    ) -> tuple[list[Fact], Secrets | None]:
        """Run a rule now. If it draws a word, the secrets that remember it come back too."""
        used = self.secrets.used_words

        def draw_word() -> str:
            nonlocal used
            deck = self.lobby.deck
            word, used = draw(self.words if deck.own_words else deck.builtin_words(), used, rng)
            return word

        seconds = round(self.clock.elapsed(monotonic()), 1) if self.clock else 0.0
        facts = list(rule(Moment(rng, draw_word, seconds)))
        drew = used is not self.secrets.used_words
        return facts, replace(self.secrets, used_words=used) if drew else None

    def _set_timers(self) -> None:
        now, match, old = monotonic(), self.running, self.clock
        seconds = match.game.hourglass(match.public) if match else None
        if seconds is None:
            self.clock = None
        elif not old or old.step != self.step:
            self.clock = Clock(self.step, seconds, 0.0, now, old.paused_by if old else None)

        if match or not self.lobby.can_start:
            self.starts_at = None
        elif self.starts_at is None:
            only_bots = all(player.bot for player in self.lobby.seated)
            self.starts_at = now + (DEMO_COUNTDOWN_SECONDS if only_bots else COUNTDOWN_SECONDS)

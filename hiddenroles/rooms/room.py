"""An open room: its state, its listeners, and the one way to change it."""

import dataclasses
import logging
import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import nullcontext, suppress
from typing import Concatenate, ParamSpec

import msgspec
from msgspec.structs import replace

from hiddenroles.club.roster import nicknames_for, read_roster
from hiddenroles.engine.messages import EVERYONE, Abandoned, Ended
from hiddenroles.engine.refusal import Refusal, stale
from hiddenroles.kit.game import Preset
from hiddenroles.kit.record import Entry, Record
from hiddenroles.rooms.access import Secrets
from hiddenroles.rooms.bot_seats import with_stand_ins
from hiddenroles.rooms.clock import Clock, Hourglass, MatchClock, Now, start_after
from hiddenroles.rooms.commands import in_match, players
from hiddenroles.rooms.deck import PlayedWords
from hiddenroles.rooms.live_bots import LiveBots
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.rooms.state import Change, RoomState
from hiddenroles.store.club import Setup, put
from hiddenroles.store.damage import Damaged
from hiddenroles.store.edits import add_edit
from hiddenroles.store.places import vacate
from hiddenroles.store.rows import read_record, stored_game, to_json
from hiddenroles.store.writer import Database, StoredRoom

ACTIVITY_SECONDS = 600
"""How exactly a room's last activity is stored."""

P = ParamSpec("P")
Decide = Callable[Concatenate[RoomState, Now, P], Change]
"""A command: a function, or the method `decide` of one that has come as JSON."""

log = logging.getLogger(__name__)


class Room:
    """An open room. Every change is decided, stored, adopted and announced, in that order."""

    def __init__(self, database: Database, clock: Clock, state: RoomState) -> None:
        self.database, self.clock = database, clock
        self.state = state
        self.saved_variants: Mapping[str, Sequence[Preset]] = {}
        """By game, as the registry sets them. Their labels are users' text."""
        self.bots = LiveBots()
        self.resting_until = 0.0
        """When the ticker tries it again, after a fault."""
        self.commits = 0
        self.connections: Counter[str] = Counter()
        """Open sockets, by player."""
        self.listeners: list[Callable[[], None]] = []
        self.active_at = clock().wall
        """When it last got a command, or had a page open."""
        self._stored_active_at = self.active_at
        self._record: Record | None = None
        """The match as it is stored, in case the database disappears."""
        self._match_clock = MatchClock(self.active_at, clock())
        self._roster_version = 0
        self.on_new_people: Callable[[Room], None] = lambda room: None
        """Called when its people change, since the group's other rooms have the same members."""

    @classmethod
    def restored(cls, database: Database, clock: Clock, row: StoredRoom) -> "Room":
        decode, now, record = msgspec.json.decode, clock(), None
        state = RoomState(
            decode(row.lobby or "", type=Lobby),
            decode(row.secrets or "{}", type=Secrets),
            decode(row.words or "[]", type=list[str]),
            hourglass=decode(row.clock, type=Hourglass) if row.clock else None,
        )
        stored_game(state.lobby.game)
        state = replace(state, lobby=with_stand_ins(state.lobby))
        with_phones = {player.player_id for player in state.lobby.players if player.has_phone}
        has_all_links = with_phones <= set(state.secrets.seats.values())
        if row.session_id != state.lobby.session_id.encode() or not has_all_links:
            raise Damaged("The parts of its row do not belong together.")
        if state.lobby.match_id:
            record = read_record(database.connection, state.lobby.match_id)
            commands = Counter(entry.actor for entry in record.entries)
            cast = record.header.players
            state = replace(state, match=record.match, cast=cast, commands=commands)
        state = state.timed(now)
        paused = state.hourglass and state.hourglass.as_stored(now.monotonic)
        room = cls(database, clock, replace(state, hourglass=paused))
        room._record, room._stored_active_at = record, 0.0
        room.read_roster()
        if record:
            room._match_clock = MatchClock(max(now.wall, record.entries[-1].at), now)
        if row.active_at:
            room.active_at = room._stored_active_at = row.active_at
        return room

    @property
    def variants(self) -> Sequence[Preset]:
        return self.saved_variants.get(self.state.lobby.game, ())

    def run(self, decide: Decide[P], /, *args: P.args, **kwargs: P.kwargs) -> None:
        """Carry out a command, or raise its refusal."""
        if self.state.closed:
            raise Refusal("unknown_room", "This room is closed.")
        self._carry_out(decide, *args, **kwargs)
        self.active_at = self.clock().wall
        if self.state.carries_on_at is not None:
            with suppress(Refusal):  # The command itself is saved, and the ticker tries again.
                self.tick()

    def read_roster(self) -> None:
        lobby, database = self.state.lobby, self.database
        goes_on = lobby.played_at is not None and not lobby.had_a_break
        with suppress(sqlite3.Error):  # The room plays on with what it remembers.
            self._roster_version = database.outside_version
            evening_id = lobby.evening_id if goes_on else ""
            roster = read_roster(database.connection, lobby.session_id, evening_id)
            self.state = replace(self.state, roster=roster)

    def follow_roster(self) -> None:
        """Take in what has changed outside this room, such as the host's corrections."""
        before = self.state.roster
        self.read_roster()
        if (roster := self.state.roster) == before:
            return
        self.commits += 1
        for player in self.state.lobby.players:
            was, person = before.person(player.player_id), roster.person(player.player_id)
            if not was or not person or was.name == person.name:
                continue
            if person.named_by_host or player.name == next(nicknames_for(was.name)):
                with suppress(Refusal):  # With a full disk, the seat keeps its nickname.
                    self._carry_out(players.take_members_name, player.player_id)
        self.notify()

    def pause_as_after_restart(self) -> None:
        hourglass = self.state.hourglass
        if hourglass and not hourglass.paused_by:
            self.commit(Change(hourglass=hourglass.as_stored(self.clock().monotonic)))

    def store_activity(self) -> None:
        if abs(self.active_at - self._stored_active_at) > ACTIVITY_SECONDS:
            with self.database.transaction():
                self.database.note_activity(self.state.lobby.session_id, self.active_at)
            self._stored_active_at = self.active_at

    def tick(self) -> None:
        while not self.state.closed and (command := _due_command(self.state, self.clock())):
            with self.database.housekeeping() if command is _end_evening else nullcontext():
                self._carry_out(command)

    def _carry_out(self, decide: Decide[P], /, *args: P.args, **kwargs: P.kwargs) -> None:
        now = self.clock()._replace(played_words=self._played_words, variants=self.variants)
        self.commit(_with_scores(self.state, now, decide(self.state, now, *args, **kwargs)))

    def _played_words(self) -> PlayedWords:
        game = self.state.game
        words = self.database.played_words(game.name, game.word_event or "")
        return PlayedWords(
            [word.casefold() for word, has_ended in words if has_ended],
            {word.casefold() for word, has_ended in words if not has_ended},
        )

    def commit(self, change: Change) -> None:
        """Store a change whole, and only then adopt it and tell anyone."""
        now = self.clock()
        at = self._match_clock.at(now)
        if change.deal:
            last = self._record.entries[-1].at if self._record else 0.0
            at = start_after(last, change.deal.started_at)
            change = replace(change, deal=dataclasses.replace(change.deal, started_at=at))
        entries = [Entry(at, None if n else change.actor, *f) for n, f in enumerate(change.facts)]
        stored, lobby = change, change.lobby if change.deal else self.state.lobby
        if lobby and lobby.is_practice:
            stored, entries = replace(change, facts=(), deal=None), []
        if stored.facts or stored.lobby or stored.secrets or stored.closes:
            with self.database.transaction():
                self._write(stored, entries, now)
        if stored.deal:
            self._record = Record(stored.deal, [])
            self._match_clock = MatchClock(at, now)
        if self._record:
            self._record.entries.extend(entries)
        has_new_people = change.people or change.closes or self._leavers(change)
        self.state = self.state.after(change, now)
        self.commits += 1
        if has_new_people:
            self.read_roster()
            self.on_new_people(self)
        self.notify()

    def _leavers(self, change: Change) -> set[str]:
        if not change.lobby or len(change.lobby.players) >= len(self.state.lobby.players):
            return set()
        stay = {player.player_id for player in change.lobby.players}
        return {player.player_id for player in self.state.lobby.players} - stay

    def adopt_stored(self, change: Change, rewritten: Collection[str]) -> None:
        """Adopt a change that is stored already, with the matches that it rewrote or deleted."""
        state = self.state.after(change, self.clock())
        if self._record and (match_id := self._record.header.match_id) in rewritten:
            self._record = None
            if state.lobby.match_id == match_id:
                self._record = record = read_record(self.database.connection, match_id)
                state = replace(state, match=record.match, cast=record.header.players)
        self.state = state
        self.read_roster()
        self.commits += 1
        self.notify()

    def notify(self) -> None:
        for listener in list(self.listeners):
            try:
                listener()
            except Exception:  # One broken page must not keep the others from hearing.
                log.exception("A page of room %s could not be updated", self.state.lobby.code)

    def write_whole(self, database: Database) -> None:
        """Write the room and its latest match, inside a transaction."""
        state = self.state
        everything = Change((), None, state.lobby, state.secrets, state.hourglass, state.words)
        self._write_parts(database, everything, self.clock())
        put(database.connection, state.roster.rows(state.lobby.session_id))
        self._keep_setup(database.connection, state.lobby, state.words)
        if self._record:
            database.complete_match(self._record, state.lobby.evening_id)
        if state.lobby.title:
            database.save_title(state.lobby.session_id, state.lobby.title)

    def _write(self, change: Change, entries: list[Entry], now: Now) -> None:
        database, state = self.database, self.state
        self._write_parts(database, change, now)
        self._write_people(change)
        lobby = change.lobby or state.lobby
        if change.deal:
            database.add_match(change.deal, lobby.evening_id)
            database.add_entries(change.deal.match_id, 0, entries)
        elif entries and state.match and state.lobby.match_id:
            database.add_entries(state.lobby.match_id, len(state.match.facts), entries)
        if lobby.title != ("" if change.deal else state.lobby.title):
            database.save_title(lobby.session_id, lobby.title)
        if change.closes:
            database.delete_room(lobby.session_id)

    def _write_people(self, change: Change) -> None:
        db, state = self.database.connection, self.state
        if change.people and self.database.outside_version != self._roster_version:
            raise stale()  # Another program has written between the check and the lock.
        put(db, change.people)
        if change.edit:
            add_edit(db, change.edit)
        if leavers := self._leavers(change):
            vacate(db, state.lobby.session_id, leavers)
        if state.roster.group and (lobby := change.lobby):
            is_set_up = lobby.kept_setup != state.lobby.kept_setup or change.words is not None
            if is_set_up or change.deal:
                self._keep_setup(db, lobby, state.words if change.words is None else change.words)

    def _keep_setup(self, db: sqlite3.Connection, lobby: Lobby, words: Sequence[str]) -> None:
        if group := self.state.roster.group:
            put(db, [Setup(group.group_id, to_json(lobby.kept_setup), to_json(words))])

    def _write_parts(self, database: Database, change: Change, now: Now) -> None:
        session_id = self.state.lobby.session_id
        parts = {
            "lobby": change.lobby and change.lobby.as_stored(),
            "secrets": change.secrets,
            "clock": change.hourglass and change.hourglass.as_stored(now.monotonic),
            "words": change.words,
        }
        for part, value in parts.items():
            if value is not None:
                database.save_room(session_id, part, value)
        if change.lobby:
            database.note_activity(session_id, self.active_at)
        if not self.state.hourglass:  # Or a crash would hand an old pause to the next hourglass.
            database.forget_hourglass(session_id)


def _due_command(room: RoomState, now: Now) -> Decide[[]] | None:
    """The command that a room gives itself, if the time has come for one."""
    if room.starts_at is not None and now.monotonic >= room.starts_at:
        return in_match.deal
    hourglass = room.hourglass
    has_run_out = hourglass and not hourglass.paused_by and hourglass.left(now.monotonic) <= 0
    if has_run_out or (room.carries_on_at is not None and now.monotonic >= room.carries_on_at):
        return in_match.time_up
    if room.showing.is_due(now.monotonic):
        return lambda room, now: Change(showing=room.showing.turned(1, now.monotonic))
    if room.requests and (pending := room.pending_requests(now)) != room.requests:
        return lambda room, now: Change(requests=pending)  # Or a phone would show a dead number.
    if room.lobby.is_after_a_break(now.wall) and not room.running:
        return _end_evening
    return None


def _end_evening(room: RoomState, now: Now) -> Change:
    return Change(lobby=room.lobby.with_evening_over())


def _with_scores(room: RoomState, now: Now, change: Change) -> Change:
    """A change, with the lobby's new scores if it ends a match."""
    outcome = change.facts[-1][1] if change.facts else None
    if not isinstance(outcome, Ended) or room.lobby.is_practice:
        return change
    lobby = (change.lobby or room.lobby).ended(now.wall)
    is_abandoned = change.facts[0] == (EVERYONE, Abandoned())
    return replace(change, lobby=lobby if is_abandoned else lobby.scored(outcome, room.cast))

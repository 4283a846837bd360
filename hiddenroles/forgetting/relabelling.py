"""Erasing a person in one database. Their seats stay, under a label."""

from collections import defaultdict
from contextlib import suppress

from msgspec.structs import replace

from hiddenroles.club.roster import nicknames_for
from hiddenroles.club.row_changes import new_id
from hiddenroles.engine.messages import Event, Renamed, Signed
from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import Refusal
from hiddenroles.forgetting.finding import RoomParts, texts_in
from hiddenroles.forgetting.rewriting import Rewriting
from hiddenroles.games import GAMES
from hiddenroles.kit.record import Header
from hiddenroles.rooms.lobby import Player
from hiddenroles.store.club import Apart, Person, Seating, select
from hiddenroles.store.damage import DAMAGE, as_text, from_json
from hiddenroles.store.event_values import with_open_values, with_seat_texts
from hiddenroles.store.rows import HeaderRow, MatchRow, to_json

ERASED_TEXT = "…"


class Relabelling(Rewriting):
    def change_matches_and_people(self) -> None:
        erasure, now, stored = self.erasure, self.now, self.stored
        self.seats = {seat for seat, owner in now.seated.items() if owner == erasure.target}
        held = {key for key, owner in now.holders.items() if owner == erasure.target}
        self._player_ids = {*erasure.player_ids, *held, *(key for _, key in self.seats)}
        self._links = held | (self._player_ids - set(now.holders))
        """Their `player_id`s that have not been given to someone else since."""
        seats, player_ids = defaultdict(list), defaultdict(set)
        for seat, person_id in stored.seated.items():
            seats[person_id].append(seat)
            player_ids[person_id].add(seat[1])
        for place in stored.places:
            player_ids[place.person_id].add(place.player_id)
        for key, person in stored.people.items():
            # A member who left before any deal, and came again, had another id the first time.
            is_gone = key not in now.people and erasure.home in ("", self.home(person.home))
            is_named = is_gone and self.names.is_name(person.name)
            if key in erasure.ids or is_named or player_ids[key] & self._player_ids:
                self._erase(person, seats[key], player_ids[key])
        self.dropped += (a for a in select(self.db, Apart) if {a.person_id, a.other_id} & self.ids)

        running = {match.match_id for match in stored.matches if not match.has_ended}
        self._in_play = {key for match_id, key in self.seats if match_id in running}
        self.dropped += (p for p in stored.places if p.player_id in self._links - self._in_play)
        played = {match_id for match_id, _ in self.seats}
        for match in stored.matches:
            if match.match_id in played:  # Even if the room has gone on in another group.
                self.homes[match.session_id] = erasure.home
            if match.match_id in played or self.names.reaches(self.home(match.match_id)):
                self._erase_in_match(match)

    def _erase(self, person: Person, seats: list[tuple[str, str]], player_ids: set[str]) -> None:
        """Erase a row of `people`. In a backup it can also be another's, who was parted later."""
        label, heir = self.erasure.label, self.heir(person, seats)
        if not heir:
            self.seats.update(seats)
            self._links |= {k for k in player_ids if self.stored.holders[k] == person.person_id}
            self.ids.add(person.person_id)
            if not seats:
                self.dropped.append(person)
            elif not person.erased:
                self.rename(replace(person, named_by_host=False, erased=True), label)
            return
        if own := self.seats.intersection(seats):
            self.rename(erased := Person(new_id(), person.home, "", erased=True), label)
            self.changed += (Seating(*seat, erased.person_id) for seat in own)
        if person.name != heir.name and self.names.is_name(person.name):
            self.ids.add(person.person_id)
            self.rename(person, heir.name)

    def change_room(self, parts: RoomParts) -> RoomParts:
        """The room without the person. A seat of a running match stays, with no link."""
        lobby, secrets, label = parts.lobby, parts.secrets, self.erasure.label

        def without_them(players: tuple[Player, ...]) -> tuple[Player, ...]:
            return tuple(
                Player(p.player_id, label, p.colour, named_by_host=True)
                if name == label
                else replace(p, name=name)
                for p in players
                for name in [self._nickname(lobby.session_id, p.player_id, p.name)]
                if name != label or p.player_id in self._in_play
            )

        players, former = without_them(lobby.players), without_them(lobby.former)
        staying = {player.player_id for player in players if player.name != label}
        for player_id in set(secrets.seats.values()) - staying:
            secrets = secrets.without_seat(player_id, "erased")
        return parts._replace(lobby=replace(lobby, players=players, former=former), secrets=secrets)

    def _is_theirs(self, where: str, player_id: str) -> bool:
        seat = where, player_id
        return seat in self.seats or (seat not in self.stored.seated and player_id in self._links)

    def _nickname(self, where: str, player_id: str, name: str) -> str:
        """What a player is called afterwards in a match or a room."""
        seat = where, player_id
        if self._is_theirs(*seat):
            return self.erasure.label
        if not self.names.is_name(name):
            return name
        owner, holder = self.now.person_at(*seat), self.stored.holders.get(player_id)
        # One of the two has handed the other a phone, or a backup's room has them as one person.
        was_theirs = seat not in self.stored.seated and holder in self.erasure.ids
        if owner and (was_theirs or player_id in self._player_ids):
            return next(nicknames_for(owner.name))
        # Of someone who only watched and has left, nothing is stored but the name.
        is_at_home = self.erasure.home in ("", self.home(where))
        return self.erasure.label if is_at_home and not (owner or holder) else name

    def _erase_in_match(self, match: MatchRow) -> None:
        row, header = match.header_row(), match.header
        home, before = self.home(match.match_id), len(self.statements)
        if row:
            dealt = row.players
            players = [
                p if p.bot else replace(p, name=self._nickname(match.match_id, p.player_id, p.name))
                for p in dealt
            ]
            self.update("matches", "players", to_json(dealt), to_json(players), id=match.key)
        else:
            self.update_text("matches", "players", match.key, match.columns[5], home)
        for seq, data, event in texts_in(self.db, match):
            text = as_text(data)
            if row and header and event:
                text, after = to_json(event), to_json(self._event(event, row, header, home))
            elif row and not header and (changed := self._without_game(data, event, row, home)):
                after = changed
            else:
                after = self.names.without_names(text, home)
            self.update("events", "data", text, after, match=match.key, seq=seq)
        if len(self.statements) > before:
            self.matches.append(match)

    def _new_name(self, event: Event | None, row: HeaderRow) -> dict[str, str]:
        """The fields of an event that names one player, as they are afterwards."""
        if isinstance(event, Renamed) and event.seat in range(len(players := row.players)):
            return {"name": self._nickname(row.match_id, players[event.seat].player_id, event.name)}
        if isinstance(event, Signed):
            name = self._nickname(row.match_id, event.player_id, event.name)
            return {"player_id": event.player_id, "name": name}
        return {}

    def _event(self, event: Event, row: HeaderRow, header: Header, home: str) -> Event:
        own_texts = header.game.tables.own_texts(header.settings)

        def value(found: object) -> object:
            is_typed = isinstance(found, str) and found not in own_texts
            return self.names.without_names(found, home) if is_typed else found

        theirs = [
            n for n, p in enumerate(row.players) if self._is_theirs(row.match_id, p.player_id)
        ]
        if getattr(event, "seat", None) in theirs:
            before, event = event, with_seat_texts(event, lambda text: ERASED_TEXT)
            self.lost_texts += event != before
        return replace(with_open_values(event, value), **self._new_name(event, row))

    def _without_game(self, data: bytes, event: Event | None, row: HeaderRow, home: str) -> str:
        """An event of a game that is not installed, afterwards. It is empty for a damaged one.

        Only the game can tell a typed text from a label of its own, which must not change.
        """
        with suppress(*DAMAGE):
            body, named = from_json(data, JsonObject), self._new_name(event, row)
            rest = to_json([value for key, value in body.items() if key not in ("type", *named)])
            if self.names.without_names(rest, home) != rest:
                raise Refusal(
                    "unknown_game",
                    "The name is in the match {id}, and only its game can take it out. {why} "
                    "Install it, or delete that match first.",
                    id=row.match_id,
                    why=GAMES.why_missing(row.game),
                )
            return as_text(data) if body | named == body else to_json(body | named)
        return ""

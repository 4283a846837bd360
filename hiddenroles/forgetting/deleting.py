"""Deleting a match, or a group with all of its matches, in one database."""

from collections import defaultdict

from msgspec.structs import replace

from hiddenroles.forgetting.finding import RoomParts
from hiddenroles.forgetting.rewriting import Rewriting
from hiddenroles.rooms.lobby import Lobby, Player
from hiddenroles.store.club import Apart, RoomGroup, Seating, select
from hiddenroles.store.rows import MatchRow, who_won


class Deleting(Rewriting):
    def change_matches_and_people(self) -> None:
        stored = self.stored
        self.ids |= {key for key in self.homes if self.goes(key)}
        self.matches = [match for match in stored.matches if match.match_id in self.ids]
        for match in self.matches:
            self.delete("events", "match", match.key)
            self.delete("matches", "id", match.key)
        sessions = {match.session_id for match in stored.matches if match.match_id not in self.ids}
        for session_id in {match.session_id for match in self.matches} - sessions:
            self.delete("titles", "session_id", session_id)
        self.dropped += (deal for deal in stored.deals.values() if deal.match_id in self.ids)
        self.dropped += (row for row in select(self.db, RoomGroup) if self.goes(row.session_id))
        self.dropped += (row for row in stored.places if self.goes(row.session_id))
        self._drop_people()
        for group in (each for key, each in stored.groups.items() if self.goes(key)):
            # In a backup it can still have evenings that were moved into another group later.
            keeps = group.group_id in (h for key, h in stored.homes.items() if not self.goes(key))
            self.dropped.append(group)
            self.changed += [replace(group, name=self.erasure.label)] * keeps

    def _drop_people(self) -> None:
        """Delete the people who have no seat left, unless they are listed or still in a room."""
        stored, target, left = self.stored, self.erasure.target, defaultdict(list)
        seated = self.erasure.seated
        concerned = {*seated.values(), *map(stored.holders.get, seated)}
        for seat, person_id in stored.seated.items():
            if seat[0] in self.ids:
                self.dropped.append(Seating(*seat, person_id))
                concerned.add(person_id)
            else:
                left[person_id].append(seat)
        in_rooms = {place.person_id for place in stored.places if not self.goes(place.session_id)}
        in_rooms -= concerned - self.now.people.keys()  # A backup's room has closed since.
        gone = set()
        for key, person in stored.people.items():
            is_member = key in self.ids or self.home(person.home) == target
            is_listed = (
                person.named_by_host and key in self.now.people and person.home in stored.groups
            )
            if left[key] or key in in_rooms:
                if is_member and (heir := self.heir(person, left[key])):
                    self.rename(person, heir.name)
            elif is_member or (key in concerned and not is_listed):
                self.dropped.append(person)
                gone.add(key)
        self.ids |= gone
        self._leavers = {player_id for player_id, key in stored.holders.items() if key in gone}
        self.dropped += (place for place in stored.places if place.person_id in gone)
        self.dropped += (a for a in select(self.db, Apart) if {a.person_id, a.other_id} & self.ids)

    def change_room(self, parts: RoomParts) -> RoomParts:
        """The room without the deleted matches in its score, and without the deleted people."""
        lobby, secrets, hourglass = parts.lobby, parts.secrets, parts.hourglass
        for match in self.matches[::-1]:
            if match.session_id == lobby.session_id:
                lobby = self._without(lobby, match)
        if hourglass and hourglass.step.startswith(f"{parts.lobby.matches}."):
            step = hourglass.step.partition(".")[2]  # Or a running one would start afresh.
            hourglass = replace(hourglass, step=f"{lobby.matches}.{step}")
        for player_id in self._leavers.intersection(secrets.seats.values()):
            secrets = secrets.without_seat(player_id, "erased")
        players, former = (
            tuple(player for player in each if player.player_id not in self._leavers)
            for each in (lobby.players, lobby.former)
        )
        lobby = replace(lobby, players=players, former=former)
        return parts._replace(lobby=lobby, secrets=secrets, hourglass=hourglass)

    def _without(self, lobby: Lobby, match: MatchRow) -> Lobby:
        own = (each for each in self.stored.matches if each.session_id == match.session_id)
        number = sum(each.key <= match.key for each in own)
        deal = self.stored.deals.get(match.match_id)
        is_scored = deal and deal.evening_id == lobby.evening_id
        won = who_won(self.db, match.match_id) if is_scored else {}

        def uncounted(player: Player) -> Player:
            return replace(
                player,
                played=max(0, player.played - (player.player_id in won)),
                wins=max(0, player.wins - won.get(player.player_id, False)),
                led=player.led - (player.led >= number),
            )

        return replace(
            lobby,
            matches=max(0, lobby.matches - 1),
            match_id=None if lobby.match_id == match.match_id else lobby.match_id,
            players=tuple(map(uncounted, lobby.players)),
            former=tuple(map(uncounted, lobby.former)),
        )

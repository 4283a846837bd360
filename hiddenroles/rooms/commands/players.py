"""The commands for who is in a room: joining, names, being ready, sitting out and leaving."""

from msgspec.structs import replace

from hiddenroles.club.names import MAX_NAME_LENGTH, member_has
from hiddenroles.club.roster import nicknames_for
from hiddenroles.engine import messages as m
from hiddenroles.engine.messages import EVERYONE, Command
from hiddenroles.engine.refusal import Refusal, not_allowed
from hiddenroles.engine.text import identity, short_text, tidy
from hiddenroles.rooms.access import LinkEnd
from hiddenroles.rooms.bot_seats import bots_nickname
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.lobby import Lobby, Player
from hiddenroles.rooms.state import Change, RoomState
from hiddenroles.store.club import Person, Place
from hiddenroles.store.edits import Edit, RowChange


def join(room: RoomState, now: Now, name: str, token_digest: str, is_new: bool) -> Change:
    if room.lobby.locked:
        raise Refusal("room_locked", "This room is locked. Ask the host to unlock it.")
    lobby, people = _admit(room, name, now, has_phone=True, is_new=is_new)
    secrets = room.secrets.with_seat(lobby.players[-1].player_id, token_digest)
    if room.match and all(participant.bot for participant in room.cast):
        # A demo's bots stop their own match for a visitor, who then sees the lobby.
        lobby = replace(lobby, match_id=None)
        return Change(room.abandonment(), lobby=lobby, secrets=secrets, people=people)
    return Change(lobby=lobby, secrets=secrets, people=people)


class AddPlayers(Command, frozen=True):
    """Seats players who have no phone, for a match that a game master runs."""

    names: str | list[str]
    """A list, or one text with commas between them."""

    def decide(self, room: RoomState, now: Now) -> Change:
        people: list[Person | Place] = []
        typed = self.names.split(",") if isinstance(self.names, str) else self.names
        for text in [name for name in typed if name.strip()] or [""]:
            try:
                lobby, rows = _admit(room, text, now, has_phone=False)
            except Refusal as refusal:
                if refusal.code == "name_taken" or not text:
                    raise
                named = {"name": text.strip()[:40], "cause": refusal}
                raise Refusal(refusal.code, "“{name}”: {cause}", **named) from None
            room = replace(room, lobby=lobby, roster=room.roster.with_rows(rows))
            people += rows
        return Change(lobby=room.lobby, people=people)


class AddBot(Command, frozen=True):
    bot: str

    def decide(self, room: RoomState, now: Now) -> Change:
        return _with_bots(room, now, self.bot, 1)


class FillWithBots(Command, frozen=True):
    """Seats as many bots as make a good table with the people who are here, or with one to come."""

    bot: str

    def decide(self, room: RoomState, now: Now) -> Change:
        return _with_bots(room, now, self.bot, room.lobby.bots_to_fill)


def _with_bots(room: RoomState, now: Now, name: str, number: int) -> Change:
    if not room.lobby.takes_bots:
        raise Refusal("not_allowed", "Bots cannot play this game with these settings.")
    bot = room.game.bots.named(name).name
    for _ in range(number):
        player = Player(now.new_id(), bots_nickname(bot, _taken(room, "")), 0, bot)
        room = replace(room, lobby=room.lobby.joined_by(player))
    return Change(lobby=room.lobby)


def person_meant(room: RoomState, text: str) -> Person | None:
    """Whom a typed name would seat: an absent member, or someone who left under that nickname."""
    roster, wanted = room.roster, identity(text)
    if len(wanted) > 4 * MAX_NAME_LENGTH:  # Folding the case can lengthen a name.
        return None
    if not roster.owner_of(text):
        for player in reversed(room.lobby.former):
            person = roster.person(player.player_id)
            if identity(player.name) == wanted and person in roster.absent:
                return person
    return roster.meant_by(text)


def _admit(
    room: RoomState, text: str, now: Now, *, has_phone: bool, is_new: bool = False
) -> tuple[Lobby, tuple[Person, Place]]:
    """Seat the person of a typed name last. Return the new lobby, and the rows to store.

    With `is_new`, they have said that they are not the member whose name is like theirs.
    Someone with no phone is seated by the host.
    """
    lobby, roster = room.lobby, room.roster
    player = Player(now.new_id(), "", 0, has_phone=has_phone)
    person = None if is_new else person_meant(room, text)
    if not person:
        _refuse_if_taken(room, player.player_id, text)
        person = roster.newcomer(player.player_id, text, by_host=not has_phone)
        name = person.name
    else:
        left = (p for p in reversed(lobby.former) if roster.person(p.player_id) == person)
        if before := next(left, None):
            player = before.returning(has_phone)
        keeps_nickname = player.named_by_host or identity(player.name) == identity(text)
        name = _free_nickname(room, player.player_id, person, *[player.name] * keeps_nickname)
    place = Place(player.player_id, lobby.session_id, person.person_id)
    return lobby.joined_by(replace(player, name=name)), (person, place)


class Rename(Command, frozen=True):
    name: str

    def decide(self, room: RoomState, now: Now, player: Player) -> Change:
        if room.running:
            raise not_allowed()
        return _renamed(room, player.player_id, self.name, by_host=False)


class RenamePlayer(Command, frozen=True):
    player_id: str
    name: str

    def decide(self, room: RoomState, now: Now) -> Change:
        return _renamed(room, self.player_id, self.name, by_host=True)


def take_members_name(room: RoomState, now: Now, player_id: str) -> Change:
    """Rename a seat after its person, once the host has corrected who that is or their name."""
    person = room.roster.person(player_id)
    if not person:
        return Change()
    name = _free_nickname(room, player_id, person)
    return _with_nickname(room, player_id, name, named_by_host=False)


def is_named_by_host(room: RoomState, player_id: str) -> bool:
    """Whether the host has named this seat or its person, so that its player cannot rename it."""
    person = room.roster.person(player_id)
    return room.lobby.player(player_id).named_by_host or bool(person and person.named_by_host)


def _renamed(room: RoomState, player_id: str, text: str, by_host: bool) -> Change:
    """Rename a seat. Its person is renamed too, unless the seat may be someone else's by now."""
    roster, player = room.roster, room.lobby.player(player_id)
    person = roster.person(player_id)
    if not by_host and is_named_by_host(room, player_id):
        raise Refusal("not_allowed", "The host has set your name, and only the host can change it.")
    _refuse_if_taken(room, player_id, name := short_text(text))
    owner = roster.owner_of(name)
    if owner not in (None, person):
        if by_host and owner in roster.to_pick_from:
            raise Refusal(
                "name_taken",
                "“{name}” is another member. If that is this player, remove them, "
                "and let them tap their name.",
                name=name,
            )
        raise member_has(name)
    change = _with_nickname(room, player_id, name, named_by_host=by_host)
    if not person or person.erased or (player.has_returned and not by_host):
        return change
    after = replace(person, name=name, named_by_host=by_host)
    if not roster.group or not (person.named_by_host or person.person_id in roster.known_elsewhere):
        return replace(change, people=(after,))
    if by_host and player.name == person.name:  # Not a nickname, nor a shortened name.
        edit = Edit("rename", person.name, name, (person.home,), (RowChange(person, after),))
        return replace(change, people=(after,), edit=edit)
    return change


def _with_nickname(room: RoomState, player_id: str, name: str, named_by_host: bool) -> Change:
    seat = room.seat_in_play(player_id)
    facts: list[m.Fact] = [] if seat is None else [(EVERYONE, m.Renamed(seat, name))]
    lobby = room.lobby.with_player(player_id, name=name, named_by_host=named_by_host)
    return Change(facts, lobby=lobby)


def _free_nickname(room: RoomState, player_id: str, person: Person, *wanted: str) -> str:
    taken = _taken(room, player_id)
    return next(n for n in (*wanted, *nicknames_for(person.name)) if identity(n) not in taken)


def _refuse_if_taken(room: RoomState, player_id: str, name: str) -> None:
    if identity(name) in _taken(room, player_id):
        raise Refusal(
            "name_taken", "“{name}”: someone here has that nickname. Pick another.", name=tidy(name)
        )


def _taken(room: RoomState, player_id: str) -> set[str]:
    """The identities of others' nicknames. Whoever leaves a match keeps theirs until it ends."""
    names = [(player.name, player.player_id) for player in room.lobby.players]
    if match := room.running:
        names += zip(match.public.names, (who.player_id for who in room.cast), strict=True)
    return {identity(name) for name, owner in names if owner != player_id}


class Ready(Command, frozen=True):
    """Ready for the next match. It also ends sitting out, even during a match."""

    def decide(self, room: RoomState, now: Now, player: Player) -> Change:
        if player.away and room.running:
            return SetAway(False).decide(room, now, player)
        return _set_ready(room, player, ready=True, away=False)


class Unready(Command, frozen=True):
    def decide(self, room: RoomState, now: Now, player: Player) -> Change:
        return _set_ready(room, player, ready=False)


def _set_ready(room: RoomState, player: Player, **changes: bool) -> Change:
    if room.running:
        raise not_allowed()
    return Change(lobby=room.lobby.with_player(player.player_id, taps=player.taps + 1, **changes))


class SetAway(Command, frozen=True, tag="sit_out"):
    away: bool = True

    def decide(self, room: RoomState, now: Now, player: Player) -> Change:
        if player.away == self.away:
            return Change()
        seat = room.seat_in_play(player.player_id)
        changes = {"away": self.away, "ready": False, "taps": player.taps + 1}
        facts: list[m.Fact] = [] if seat is None else [(EVERYONE, m.SatOut(seat, self.away))]
        return Change(facts, lobby=room.lobby.with_player(player.player_id, **changes))


class SitOut(Command, frozen=True):
    player: str
    """A nickname."""
    away: bool = True

    def decide(self, room: RoomState, now: Now) -> Change:
        return SetAway(self.away).decide(room, now, room.lobby.player_named(self.player))


class PutHintsAway(Command, frozen=True):
    def decide(self, room: RoomState, now: Now, player: Player) -> Change:
        knows = player.knowing(room.lobby.game).knows
        return Change(lobby=room.lobby.with_player(player.player_id, knows=knows))


def note_phone_address(room: RoomState, now: Now, player_id: str, address: str | None) -> Change:
    return Change(lobby=room.lobby.with_player(player_id, phone_address=address))


class Leave(Command, frozen=True):
    def decide(self, room: RoomState, now: Now, player: Player) -> Change:
        return _without(room, player.player_id, "left")


class RemovePlayer(Command, frozen=True):
    player_id: str

    def decide(self, room: RoomState, now: Now) -> Change:
        return _without(room, self.player_id, "removed")


def _without(room: RoomState, player_id: str, why: LinkEnd) -> Change:
    match, seat, facts = room.running, room.seat_of(player_id), list[m.Fact]()
    lobby, secrets = room.lobby.without(player_id), room.secrets.without_seat(player_id, why)
    if match and seat is not None:
        facts = [(EVERYONE, m.LeftRoom(seat)), *match.rules.leave(match.referee, seat)]
    return Change(facts, lobby=lobby, secrets=secrets)

"""Which person a typed name seats, and when renaming a seat renames its person too."""

from dataclasses import replace as with_parts

from msgspec.structs import replace

from hiddenroles.club.names import MAX_NAME_LENGTH, member_has
from hiddenroles.club.roster import nicknames_for
from hiddenroles.engine.messages import EVERYONE, Fact, Renamed
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.lobby import Lobby, Player
from hiddenroles.rooms.state import Change, RoomState
from hiddenroles.store.club import Person, Place
from hiddenroles.store.edits import Edit, RowChange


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


def admit(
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
        lobby.refuse_if_taken(text, room.names_in_play)
        person = roster.newcomer(player.player_id, text, by_host=not has_phone)
        name = person.name
    else:
        left = (p for p in reversed(lobby.former) if roster.person(p.player_id) == person)
        if before := next(left, None):
            player = before.returning(has_phone)
        keeps_nickname = player.named_by_host or identity(player.name) == identity(text)
        name = free_nickname(room, player.player_id, person, *[player.name] * keeps_nickname)
    place = Place(player.player_id, lobby.session_id, person.person_id)
    return lobby.joined_by(replace(player, name=name)), (person, place)


def is_named_by_host(room: RoomState, player_id: str) -> bool:
    """Whether the host has named this seat or its person, so that its player cannot rename it."""
    person = room.roster.person(player_id)
    return room.lobby.player(player_id).named_by_host or bool(person and person.named_by_host)


def renamed(room: RoomState, player_id: str, text: str, by_host: bool) -> Change:
    """Rename a seat. Its person is renamed too, unless the seat may be someone else's by now."""
    roster, player = room.roster, room.lobby.player(player_id)
    person = roster.person(player_id)
    if not by_host and is_named_by_host(room, player_id):
        raise Refusal("not_allowed", "The host has set your name, and only the host can change it.")
    name = room.lobby.free_name(text, _other_names(room, player_id), keeper=player_id)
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
    change = with_nickname(room, player_id, name, named_by_host=by_host)
    if not person or person.erased or (player.has_returned and not by_host):
        return change
    after = replace(person, name=name, named_by_host=by_host)
    if not roster.group or not (person.named_by_host or person.person_id in roster.known_elsewhere):
        return with_parts(change, people=(after,))
    if by_host and player.name == person.name:  # Not a nickname, nor a shortened name.
        edit = Edit("rename", person.name, name, (person.home,), (RowChange(person, after),))
        return with_parts(change, people=(after,), edit=edit)
    return change


def with_nickname(room: RoomState, player_id: str, name: str, named_by_host: bool) -> Change:
    seat = room.seat_in_play(player_id)
    facts: list[Fact] = [] if seat is None else [(EVERYONE, Renamed(seat, name))]
    lobby = room.lobby.with_player(player_id, name=name, named_by_host=named_by_host)
    return Change(facts, lobby=lobby)


def free_nickname(room: RoomState, player_id: str, person: Person, *wanted: str) -> str:
    taken = set(map(identity, _other_names(room, player_id)))
    return next(n for n in (*wanted, *nicknames_for(person.name)) if identity(n) not in taken)


def _other_names(room: RoomState, player_id: str) -> list[str]:
    """The nicknames that others hold, including those who have left the running match."""
    in_play = zip(room.names_in_play, room.cast, strict=False)
    return [
        *(player.name for player in room.lobby.players if player.player_id != player_id),
        *(name for name, who in in_play if who.player_id != player_id),
    ]

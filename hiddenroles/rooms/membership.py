"""People come, go and change their names. None of it shifts anyone else's seat."""

from collections.abc import Sequence

from msgspec.structs import replace

from hiddenroles.engine import messages as m
from hiddenroles.engine.refusal import Refusal
from hiddenroles.rooms.room import Room
from hiddenroles.rooms.secrets import digest, new_token


def join(room: Room, text: str) -> str:
    """Seat a new player, and return their token."""
    if room.lobby.locked:
        raise Refusal("room_locked", "This room is locked. Ask the host to unlock it.")
    name = room.lobby.free_name(text, _names_in_play(room))
    lobby, token, match = room.lobby.joined_by(name, has_phone=True), new_token(), room.running
    secrets = room.secrets.with_seat(lobby.players[-1].player_id, digest(token))
    # In a demo the bots stop their own match for a visitor.
    bots_alone = room.match and all(participant.bot for participant in room.cast)
    facts = match.game.abort(match.referee) if match and bots_alone else ()
    room.commit(facts, lobby=lobby, secrets=secrets)
    if bots_alone:
        room.commit(lobby=replace(room.lobby, match_id=None))  # Its result would be no welcome.
    return token


def add_by_name(room: Room, names: Sequence[str]) -> None:
    """Players at a table, who need no phone."""
    lobby = room.lobby
    for text in names:
        lobby = lobby.joined_by(lobby.free_name(text, _names_in_play(room)))
    room.commit(lobby=lobby)


def add_bot(room: Room, bot: str) -> None:
    taken = {player.name.casefold() for player in room.lobby.players} | {*_names_in_play(room)}
    name = next(name for n in range(1, 99) if (name := f"{bot}-{n}") not in taken)
    room.commit(lobby=room.lobby.joined_by(room.lobby.free_name(name), bot=bot))


def rename(room: Room, player_id: str, text: str) -> None:
    seat = room.seat_of(player_id) if room.running else None
    others = [name for other, name in enumerate(_names_in_play(room)) if other != seat]
    name = room.lobby.free_name(text, others, keeper=player_id)
    facts: list[m.Fact] = [] if seat is None else [(m.EVERYONE, m.Renamed(seat, name))]
    room.commit(facts, lobby=room.lobby.with_player(player_id, name=name))


def remove(room: Room, player_id: str) -> None:
    lobby, match, seat = room.lobby.without(player_id), room.running, room.seat_of(player_id)
    facts = match.game.leave(match.referee, seat) if match and seat is not None else ()
    room.commit(facts, lobby=lobby, secrets=room.secrets.with_seat(player_id, None))


def ask(room: Room, player_id: str | None) -> str:
    """Ask for a seat or the console. The token works once the host approves."""
    if player_id is not None and room.lobby.player(player_id).bot:
        raise Refusal("not_allowed", "A bot's seat cannot be taken over.")
    token = new_token()
    room.requests.add(digest(token), player_id)
    room.notify()
    return token


def approve(room: Room, number: int) -> None:
    token_digest, request = room.requests.numbered(number)
    if request.player_id is None:
        set_console(room, token_digest)
    else:
        seat = room.seat_of(request.player_id) if room.running else None
        room.commit(
            [] if seat is None else [(m.EVERYONE, m.SeatMoved(seat))],
            lobby=room.lobby.with_player(request.player_id, has_phone=True, moved=True),
            secrets=room.secrets.with_seat(request.player_id, token_digest),
        )
    dismiss(room, number)


def dismiss(room: Room, number: int) -> None:
    room.requests.remove(room.requests.numbered(number)[0])
    room.notify()


def set_console(room: Room, token_digest: str | None) -> None:
    grant = m.ConsoleOpened() if token_digest else m.ConsoleClosed()
    room.commit(
        [(m.EVERYONE, grant)] if room.running and room.running.game.coverable else [],
        lobby=replace(room.lobby, has_console=token_digest is not None),
        secrets=replace(room.secrets, console=token_digest),
    )


def _names_in_play(room: Room) -> list[str]:
    """Someone who has left keeps their nickname until the match ends."""
    return room.running.public.names if room.running else []

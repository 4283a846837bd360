"""An erasure's first step on a server: the open rooms, whose memory would write the names back."""

from collections.abc import Sequence

from hiddenroles.engine.refusal import Refusal
from hiddenroles.forgetting.carrying_out import interruptions
from hiddenroles.forgetting.erasure import Erasure, note_beginning
from hiddenroles.forgetting.preview import still_playing
from hiddenroles.forgetting.rewriting import Rewriting
from hiddenroles.forgetting.stored import RoomParts
from hiddenroles.rooms.room import Room
from hiddenroles.rooms.state import Change
from hiddenroles.store.held_folder import HeldFolder
from hiddenroles.store.reader import reading

LARGEST_BESIDE_PLAY = 100_000_000
"""In bytes. Taps wait while the database is rebuilt, and this many take about a second."""


def forget_in_rooms(held: HeldFolder, rooms: Sequence[Room], erasure: Erasure) -> None:
    """Change the rooms and their matches at once, in the database and in memory. Or refuse."""
    with reading(held.path) as db:
        rewriting = Rewriting(db, erasure, [room.state.lobby.session_id for room in rooms])
    changed = {match.header.match_id for match in rewriting.matches if match.header}
    for state in (room.state for room in rooms if room.state.running):
        is_seated = any(each.player_id in erasure.player_ids for each in state.cast)
        if is_seated or state.lobby.match_id in changed:
            raise still_playing(state.lobby.code)
        if held.database.path.stat().st_size > LARGEST_BESIDE_PLAY:
            raise Refusal(
                "match_running",
                "Nothing was changed: the database is so large that this would hold up the match "
                "in room {code}. Try again when nobody is playing.",
                code=state.lobby.code,
            )
    with interruptions():
        note_beginning(held.path, erasure)
        with held.database.transaction():
            held.database.run(rewriting.statements)
    for room in rooms:
        state = room.state
        before = RoomParts(state.lobby, state.secrets, state.hourglass, list(state.words))
        lobby, secrets, hourglass, words = after = rewriting.room(before)
        if any(each.player_id in erasure.player_ids for each in state.cast):
            lobby = lobby.as_stored()  # An ended practice round is only in memory, and goes.
        if after != before or changed:
            room.adopt_stored(Change((), None, lobby, secrets, hourglass, words), changed)

"""What all the pages of one server share, and who may open which."""

import asyncio
import time
from collections.abc import Mapping

from hiddenroles.background.debriefs import Debriefs
from hiddenroles.background.pool import Lane, Pool
from hiddenroles.background.seasons import Seasons
from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import N_, translator
from hiddenroles.rooms.access import new_token, same
from hiddenroles.rooms.handles import Board, Console, Host
from hiddenroles.rooms.lobby import Lobby, Player
from hiddenroles.rooms.registry import TICK_SECONDS, RoomRegistry
from hiddenroles.rooms.seat import Seat
from hiddenroles.store.folder import PACKS
from hiddenroles.web.server.addresses import Addresses, host_and_port
from hiddenroles.web.server.compat import server_loop
from hiddenroles.web.server.limits import Allowance, ScreenQueue
from hiddenroles.words.reader import packs_in, read_file, read_words

SHOWN_REMARKS = 50
DESERTED_SECONDS = 600
"""A match in which nothing has happened for so long keeps no worker waiting."""
HOST_COOKIE = "host"
ROOM_COOKIE = "room_{code}"
CONSOLE_COOKIE = "console_{code}"

LINK_ENDS = {
    "left": N_(
        "This link no longer works: you have left the room. "
        "Join again under the same nickname, and you get your score back."
    ),
    "removed": N_(
        "This link no longer works: the host has removed you from the room. "
        "Join again under the same nickname, and you get your score back."
    ),
    "moved": N_("This link no longer works: the seat has moved to another phone."),
    "erased": N_(
        "This link no longer works: the host has erased your name. You can join as a new player."
    ),
    None: N_(
        "This link no longer works: its room is closed, or it was mistyped. "
        "Scan the QR code again, or type the room's code."
    ),
}


class Site:
    """One running server: its rooms, its addresses, its workers and its limits."""

    def __init__(self, rooms: RoomRegistry, addresses: Addresses) -> None:
        self.rooms, self.addresses = rooms, addresses
        self.pool, self.screens = Pool(self._is_match_on), ScreenQueue()
        self.seasons = Seasons(rooms, self.pool)
        self.debriefs = Debriefs(rooms, self.pool, self.seasons)
        self.secret = new_token()
        """This run's secret. Whoever can read the note in the data folder knows it."""
        self.erasing = asyncio.Lock()
        self.commands = Allowance(burst=1000, per_second=200)
        self._wrong_codes = Allowance(burst=120, per_second=1)
        self.loop = server_loop()
        self._ticker = self.loop.call_soon(self._tick)

    def _tick(self) -> None:
        # Not a PeriodicCallback: that follows the wall clock, and stops when it is set back.
        self._ticker = self.loop.call_later(TICK_SECONDS, self._tick)
        self.rooms.tick()
        self.seasons.tick()

    def _is_match_on(self) -> bool:
        since = time.time() - DESERTED_SECONDS
        return any(board.running and board.active_at > since for board in self.rooms.boards())

    def forget_results(self) -> None:
        """After an erasure: drop all that the workers have found, and let every page ask anew."""
        self.pool.forget_everything()
        for board in self.rooms.boards():
            board.tell_listeners()

    def close(self) -> None:
        """End the ticker and the workers. Whoever opened the rooms closes them, after this."""
        self._ticker.cancel()
        self.pool.close()

    def board(self, code: str, client: str) -> Board:
        self._wrong_codes.check(client)
        try:
            return self.rooms.board(code)
        except Refusal:
            self._wrong_codes.spend(client)
            raise

    def known_board(self, code: str, client: str) -> Board:
        """As `board`, but a wrong code is not counted, since the page that follows counts it."""
        self._wrong_codes.check(client)
        return self.rooms.board(code)

    def seat(self, token: str) -> Seat:
        if seat := self.rooms.seat(token):
            return seat
        room, why = self.rooms.ended_link(token) or ("", None)
        raise Refusal("unknown_seat", LINK_ENDS[why], room=room)

    def has_host_key(self, cookies: Mapping[str, str]) -> bool:
        keys = self.rooms.keys
        return same(cookies.get(HOST_COOKIE), keys.cookie(keys.host))

    def is_host_of(self, lobby: Lobby, cookies: Mapping[str, str]) -> bool:
        keys = self.rooms.keys
        expected = keys.cookie(keys.room(lobby.session_id))
        given = cookies.get(ROOM_COOKIE.format(code=lobby.code))
        return self.has_host_key(cookies) or same(given, expected)

    def host(self, code: str, cookies: Mapping[str, str], client: str) -> Host:
        if self.has_host_key(cookies) or self.is_host_of(self.board(code, client).lobby, cookies):
            return self.rooms.host(code)
        raise needs_host_link()

    def console(self, code: str, cookies: Mapping[str, str]) -> Console | None:
        return self.rooms.console(code, cookies.get(CONSOLE_COOKIE.format(code=code), ""))

    async def use_words(self, host: Host, data: bytes, pack: str, language: str) -> str:
        """Give a room a pack, or else the list in `data`. The report has counts and no words."""
        if pack:
            path = packs_in(self.rooms.folder / PACKS).get(pack)
            if not path:
                raise Refusal("not_found", "That pack is no longer in the data folder.")
            read = await self.pool.run(Lane.PAGE, read_file, path)
        else:
            read = await self.pool.run(Lane.PAGE, read_words, data)
        host.use_own_words([word.text for word in read.words], pack)
        _ = translator(language)
        lines = [_.plural("{n} word is ready.", "{n} words are ready.", len(read.words))]
        lines += [remark.text(_) for remark in read.remarks[:SHOWN_REMARKS]]
        if (more := len(read.remarks) - SHOWN_REMARKS) > 0:
            lines.append(_("More remarks: {count}. “hiddenroles words” prints all.", count=more))
        return "\n".join(lines)

    def origin(self, lobby: Lobby, seen_as: str) -> str:
        origins = self.addresses.origins(seen_as)
        return lobby.address if lobby.address and lobby.address in origins else origins[0]

    def note_phone_address(self, seat: Seat, origin: str) -> None:
        """Note where a phone finds the server, unless that address (`localhost`) cannot change."""
        address = host_and_port(origin)
        seat.note_phone_address(address if address in self.addresses.own(origin) else None)

    def stranded(self, lobby: Lobby, seen_as: str) -> list[Player]:
        """The players whose phones look for the server at an address that it no longer has."""
        reachable = {None, *self.addresses.own(seen_as)}
        return [player for player in lobby.players if player.phone_address not in reachable]


def needs_host_link() -> Refusal:
    return Refusal(
        "unauthorized",
        "This page is the host's. Open the link that the server printed at its start.",
    )

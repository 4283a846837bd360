"""What a notebook needs of its server beyond the JSON API. These routes are private."""

import time

from msgspec import Struct

from hiddenroles.engine.parsing import convert
from hiddenroles.i18n import first_language, translator
from hiddenroles.kit.record import BREAK_SECONDS
from hiddenroles.web.dashboard.snapshot import take_snapshot
from hiddenroles.web.overview.class_lists import ListChange, change_class_list, group_id_of
from hiddenroles.web.server.api import room_links
from hiddenroles.web.server.base import Route
from hiddenroles.web.server.limits import read_object
from hiddenroles.words.reader import MAX_BYTES


class OpenRooms(Route):
    def get(self) -> None:
        self.require_key()
        site = self.site
        self.answer([room_links(site, board.lobby, self.seen_as) for board in site.rooms.boards()])


class CurrentRoom(Route):
    """The room to go on with: this evening's before an older one, and a match before a lobby."""

    def get(self) -> None:
        self.require_key()
        boards, since = self.site.rooms.boards(), time.time() - BREAK_SECONDS
        board = max(
            (each for each in boards if each.running or each.active_at > since),
            key=lambda each: (each.active_at > since, each.running, each.active_at),
            default=None,
        )
        self.answer(board and room_links(self.site, board.lobby, self.seen_as))


class WantedFolder(Struct, forbid_unknown_fields=True):
    path: str


class DataFolder(Route):
    """Tells where the data is, and takes another folder once that one has disappeared."""

    def get(self) -> None:
        self.require_key()
        self.answer({"path": str(self.site.rooms.folder)})

    def post(self) -> None:
        self.require_key()
        notice = self.site.rooms.save_to(self.read(WantedFolder).path)
        self.answer({"message": notice.text(translator(self.language))})


class RoomSnapshot(Route):
    """All that the host's dashboard shows, and what is left of the hourglass."""

    def get(self, code: str) -> None:
        host = self.host_by_key(code)
        language = first_language(self.query("lang"))
        self.answer([take_snapshot(self.site, host, self.seen_as, language), host.time_left])


class ClassListChanges(Route):
    """Changes the class list of a room's own group. A list to add comes as the body."""

    max_body = MAX_BYTES

    async def post(self, code: str) -> None:
        group_id = group_id_of(self.host_by_key(code))
        asked = self.query("change")
        change = convert(read_object(asked), ListChange) if asked else ListChange(self.body)
        self.answer(await change_class_list(self.site, group_id, change, translator(self.language)))


class Words(Route):
    """Takes a host's own list, or the name of a pack."""

    max_body = MAX_BYTES

    async def post(self, code: str) -> None:
        if self.bearer:
            host = self.host_by_key(code)
        else:
            host = self.site.host(code, self.cookie_values, self.client)
        report = await self.site.use_words(host, self.body, self.query("pack"), self.language)
        self.answer({"message": report})

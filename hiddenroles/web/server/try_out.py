"""Drawing a stored room's pages at the start: damage that is valid JSON shows only then."""

from hiddenroles.i18n import translator
from hiddenroles.rooms.handles import Host
from hiddenroles.rooms.seat import Seat
from hiddenroles.web.dashboard.snapshot import draw_board
from hiddenroles.web.phone.screen import PhoneScreen


def draw_every_page(host: Host, seats: list[Seat]) -> None:
    _ = translator(host.lobby.language)
    host.heading(_), host.menu(_), draw_board(host, _)
    for seat in seats:
        PhoneScreen(seat, _.language).frame()

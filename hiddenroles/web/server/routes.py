"""Every address that is not a Panel page."""

import re

from hiddenroles.web.app import ScreenPage, ScreenSocket
from hiddenroles.web.assets import PHONE_BUNDLES, Assets
from hiddenroles.web.phone import joining, reading, seat
from hiddenroles.web.server import api, forgetting, host_routes, running
from hiddenroles.web.server.base import Missing
from hiddenroles.web.server.compat import replace_panel_routes
from hiddenroles.web.server.limits import limit_requests
from hiddenroles.web.server.site import Site

ROUTES = {
    "/": joining.Home,
    "/j/CODE": joining.Join,
    "/ask/CODE": joining.Ask,
    "/console/CODE": joining.AskForConsole,
    "/rules/GAME": reading.Rules,
    "/slides/GAME": reading.Slides,
    "/p/TOKEN": seat.SeatPage,
    "/p/TOKEN/history": seat.History,
    "/p/TOKEN/renamed": seat.Renamed,
    "/p/TOKEN/returned": seat.Returned,
    "/p/TOKEN/live": seat.LivePhone,
    "/api/rooms": api.Rooms,
    "/api/rooms/CODE": api.HostedRoom,
    "/api/rooms/CODE/players": api.Players,
    "/api/seats/TOKEN": api.Seats,
    "/api/seats/TOKEN/live": api.LiveSeat,
    "/enter": host_routes.HostLink,
    "/board/CODE": host_routes.BoardLink,
    "/analysis": host_routes.AnalysisLink,
    "/language/LANG": host_routes.ChooseLanguage,
    "/debrief/CODE": host_routes.DebriefPage,
    "/tab/CODE": host_routes.TabLabel,
    "/backup": host_routes.Backup,
    "/words/CODE": api.Words,
    "/notebook/current": api.CurrentRoom,
    "/notebook/folder": api.DataFolder,
    "/notebook/rooms": api.OpenRooms,
    "/notebook/rooms/CODE": api.RoomSnapshot,
    "/notebook/rooms/CODE/class-list": api.ClassListChanges,
    "/ping": host_routes.Ping,
    running.PROOF_PATH: running.Proof,
    forgetting.FORGET_PATH: forgetting.Forget,
}


def patterns(site: Site) -> list[tuple[object, ...]]:
    """The routes as Tornado takes them. It also sets the limits of servers made from now on."""
    limit_requests()
    ScreenPage.site = ScreenSocket.site = site  # Panel gives a route no arguments of ours.
    replace_panel_routes(ScreenPage, ScreenSocket)
    shared = {"site": site}
    return [
        *((re.sub("[A-Z]+", "([^/]+)", path) + "/?", h, shared) for path, h in ROUTES.items()),
        (f"/assets/({'|'.join(map(re.escape, PHONE_BUNDLES))})", Assets),
        # Tornado's own 404 would log the whole address, a mistyped personal link included.
        ("/(?!static/|components/).*", Missing, shared),
        (".*%00.*", Missing, shared),  # Bokeh 3.10 would look for such a file, and raise.
    ]

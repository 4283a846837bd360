"""Every address that is not a Panel page."""

import re
from typing import Any

from hiddenroles.web import api, host_routes
from hiddenroles.web.assets import BUNDLES, Assets
from hiddenroles.web.base import Missing
from hiddenroles.web.panel_routes import narrow_panel_routes
from hiddenroles.web.phone import joining, seat
from hiddenroles.web.site import Site

ROUTES = {
    "/": joining.Home,
    "/j/CODE": joining.Join,
    "/ask/CODE": joining.Ask,
    "/console/CODE": joining.AskForConsole,
    "/rules/GAME": joining.Rules,
    "/p/TOKEN": seat.SeatPage,
    "/p/TOKEN/history": seat.History,
    "/p/TOKEN/live": seat.LivePhone,
    "/api/rooms": api.Rooms,
    "/api/rooms/CODE/players": api.Players,
    "/api/seats/TOKEN": api.Seats,
    "/api/seats/TOKEN/live": api.LiveSeat,
    "/enter": host_routes.Enter,
    "/board/CODE": host_routes.BoardLink,
    "/analysis": host_routes.AnalysisLink,
    "/language/LANG": host_routes.ChooseLanguage,
    "/debrief/CODE": host_routes.Debrief,
    "/words/CODE": host_routes.Words,
    "/ping": host_routes.Ping,
}


def patterns(site: Site) -> list[tuple[Any, ...]]:
    narrow_panel_routes()  # They would be matched before any of these.
    shared = {"site": site}
    return [
        *((re.sub("[A-Z]+", "([^/]+)", path) + "/?", h, shared) for path, h in ROUTES.items()),
        (f"/assets/({'|'.join(map(re.escape, BUNDLES))})", Assets),
        # Tornado's own 404 would log the whole address, a mistyped personal link included.
        ("/(?!static/|components/).*", Missing, shared),
        (".*%00.*", Missing, shared),  # Bokeh 3.10 would look for such a file, and raise.
    ]

"""What the browser's tab says on a room's pages. It goes by the lobby, so it holds no secret."""

from markupsafe import Markup

from hiddenroles.games import GAMES
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.web.assets import script


def tab_title(room: str, game: str, page: str = "") -> str:
    """The tab's text. The room comes first, since a narrow tab shows only the beginning."""
    return " · ".join(filter(None, [room, GAMES[game].title, page]))


def with_room_in_tab(page: str, lobby: Lobby, live: bool) -> str:
    """A finished page, with the room before its own title. A `live` one follows a new title."""
    opening = Markup('<title data-room="{0}" data-label="{1}">{1} · ')
    page = page.replace("<title>", opening.format(lobby.code, lobby.label), 1)
    follower = f"<script>{script('tab_title.js')}</script>" if live else ""
    return page.replace("</title>", f"</title>{follower}", 1)

"""From a room's code to a seat or the console."""

from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import GAMES, game_named
from hiddenroles.i18n import translator
from hiddenroles.rooms.handles import Board
from hiddenroles.web.base import STATUS, Page
from hiddenroles.web.site import CONSOLE_COOKIE

SEAT_COOKIE = "seat"
ASKING_COOKIE = "asking"


class Home(Page):
    def get(self) -> None:
        if code := self.query("code"):
            self.redirect(f"/j/{self.board(code).lobby.code}")
        else:
            self.show("phone/code.html", problem=None)


class Join(Page):
    def get(self, code: str) -> None:
        if not self._returns_to_seat():
            board = self.board(code)
            if code != board.lobby.code:  # The seat's cookie goes to the exact path alone.
                self.redirect(f"/j/{board.lobby.code}")
            else:
                self._show_form(board)

    def post(self, code: str) -> None:
        if self._returns_to_seat():
            return
        board = self.board(code)
        try:
            self.redirect(f"/p/{board.join(self.form('name'))}", status=303)
        except Refusal as refusal:
            self.set_status(STATUS.get(refusal.code, 400))
            self._show_form(board, refusal.text(translator(self.language)), self.form("name"))

    def _returns_to_seat(self) -> bool:
        token = self.get_cookie(SEAT_COOKIE)
        if not token or not self.site.rooms.seat(token):
            return False
        self.redirect(f"/p/{token}", status=303)
        return True

    def _show_form(self, board: Board, problem: str | None = None, name: str = "") -> None:
        self.show("phone/join.html", board.game, lobby=board.lobby, problem=problem, name=name)


class Ask(Page):
    """A device that has asked waits here, with its number on show."""

    def post(self, code: str) -> None:
        board = self.board(code)
        path = f"/ask/{board.lobby.code}"
        self.remember(ASKING_COOKIE, board.ask(self.form("player_id") or None), path)
        self.redirect(path, status=303)

    def get(self, code: str) -> None:
        board, token = self.board(code), self.get_cookie(ASKING_COOKIE) or ""
        code = board.lobby.code
        if self.site.rooms.seat(token):
            self.redirect(f"/p/{token}")
        elif self.site.rooms.console(code, token):
            self.remember(CONSOLE_COOKIE.format(code=code), token)
            self.redirect(f"/host?console={code}")
        else:
            self.show(
                "phone/ask.html", board.game, lobby=board.lobby, request=board.request_of(token)
            )


class AskForConsole(Page):
    def get(self, code: str) -> None:
        lobby = self.board(code).lobby
        token = self.get_cookie(CONSOLE_COOKIE.format(code=lobby.code)) or ""
        if self.site.rooms.console(lobby.code, token):
            self.redirect(f"/host?console={lobby.code}")
        else:
            is_host = self.site.hosts(lobby, self.cookie_values)
            self.show("phone/console.html", GAMES[lobby.game], lobby=lobby, is_host=is_host)

    def post(self, code: str) -> None:
        host = self.site.host(code, self.cookie_values, self.client)
        self.remember(CONSOLE_COOKIE.format(code=host.lobby.code), host.open_console())
        self.redirect(f"/host?console={host.lobby.code}", status=303)


class Rules(Page):
    def get(self, game: str) -> None:
        lobby = self.board(self.query("room")).lobby if self.query("room") else None
        if lobby and game in (lobby.game, "current"):  # The host may switch games under a link.
            game, settings = lobby.game, lobby.settings
        else:
            settings = game_named(game).rules.settings()
        self.show("phone/rules.html", GAMES[game], settings=settings, lobby=lobby)

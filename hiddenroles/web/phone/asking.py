"""A device asks the host for a seat that is taken, or for the console."""

from collections.abc import Collection
from urllib.parse import urlencode

from hiddenroles.engine.rules import MAX_PLAYERS
from hiddenroles.games import GAMES
from hiddenroles.rooms.access import Request
from hiddenroles.rooms.handles import Board
from hiddenroles.web.phone.device import Device
from hiddenroles.web.server.base import Page
from hiddenroles.web.server.site import CONSOLE_COOKIE

ASKING_COOKIE = "asking"


class Ask(Page):
    """A device that has asked waits here, with its number on show. A shared one has several."""

    def post(self, code: str) -> None:
        board, player_id = self.board(code), self.form("player_id") or None
        waiting, path = self._waiting(board), f"/ask/{board.lobby.code}"
        query = self.request.query
        if self.form("no_cookies"):  # The address keeps the token, as a personal link does.
            query = urlencode({"token": board.ask(player_id), "lang": self.language})
        elif self.form("also"):
            if all(request.player_id != player_id for request in waiting.values()):
                self.remember(ASKING_COOKIE, ".".join([*self._tokens, board.ask(player_id)]), path)
        else:  # A wrong or a second tap must not stay on as a claim.
            self.remember(ASKING_COOKIE, board.ask(player_id, instead_of=waiting), path)
        self.redirect(f"{path}?{query}".rstrip("?"), status=303)

    def get(self, code: str) -> None:
        board = self.board(code)
        code, waiting = board.lobby.code, self._waiting(board)
        if not waiting and (approved := self._approved()):
            if not self.query("token"):  # Or a link could add a seat to someone's phone.
                self._keep(Device(self, code), approved)
            self.redirect(f"/p/{approved[-1]}")
        elif not self.query("token") and self.site.rooms.console(code, self._tokens[-1]):
            self.remember(CONSOLE_COOKIE.format(code=code), self._tokens[-1])
            self.redirect(f"/host?console={code}")
        else:
            self._show_numbers(board, waiting.values())

    def _keep(self, device: Device, approved: list[str]) -> None:
        if all(token in device.seats for token in approved):
            return
        leaver = device.leaver
        device.keep(*approved, instead_of=self.query("instead") or self.query("leaving"))
        if leaver:
            leaver.submit({"type": "leave"})
        device.sit_out_elsewhere()

    @property
    def _tokens(self) -> list[str]:
        tokens = self.query("token") or self.get_cookie(ASKING_COOKIE) or ""
        return tokens.split(".")[-MAX_PLAYERS:]

    def _waiting(self, board: Board) -> dict[str, Request]:
        return {token: asked for token in self._tokens if (asked := board.request_of(token))}

    def _approved(self) -> list[str]:
        return [token for token in self._tokens if self.site.rooms.seat(token)]

    def _show_numbers(self, board: Board, requests: Collection[Request]) -> None:
        lobby, asked = board.lobby, {request.player_id for request in requests}
        names = {player.player_id: player.name for player in lobby.players}
        stranded = [] if None in asked else self.site.stranded(lobby, self.seen_as)
        self.show(
            "phone/ask.html", board.game, lobby=lobby, again="", also=True,
            token=self.query("token"),
            requests=[(names.get(each.player_id or ""), each.number) for each in requests],
            people=[player for player in stranded if player.player_id not in asked],
        )  # fmt: skip


class AskForConsole(Page):
    def get(self, code: str) -> None:
        lobby = self.board(code).lobby
        if self.site.console(lobby.code, self.cookie_values):
            self.redirect(f"/host?console={lobby.code}")
        else:
            is_host = self.site.is_host_of(lobby, self.cookie_values)
            self.show("phone/console.html", GAMES[lobby.game], lobby=lobby, is_host=is_host)

    def post(self, code: str) -> None:
        host = self.site.host(code, self.cookie_values, self.client)
        self.remember(CONSOLE_COOKIE.format(code=host.lobby.code), host.open_console())
        self.redirect(f"/host?console={host.lobby.code}", status=303)

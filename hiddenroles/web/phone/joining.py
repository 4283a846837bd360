"""From a room's code to a seat or the console."""

from collections.abc import Collection
from urllib.parse import urlencode

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import MAX_PLAYERS
from hiddenroles.games import GAMES
from hiddenroles.i18n import translator
from hiddenroles.rooms.handles import Board
from hiddenroles.rooms.requests import Request
from hiddenroles.web.base import STATUS, Page
from hiddenroles.web.phone.device import Device
from hiddenroles.web.site import CONSOLE_COOKIE

ASKING_COOKIE = "asking"


class Home(Page):
    def get(self) -> None:
        if code := self.query("code"):
            self.redirect(f"/j/{self.board(code).lobby.code}")
        else:
            self.show("phone/code.html", problem=None, code="")


class Join(Page):
    """The join page. A phone with a seat returns to it, unless it adds, replaces or chooses one."""

    def get(self, code: str) -> None:
        device = Device(self, code)
        if token := device.token_of(self.query("to")):
            self.redirect(f"/p/{token}", status=303)
        elif not self._returns(device):
            board = self.board(code)
            if code != board.lobby.code:  # The seats' cookie goes to the exact path alone.
                self.redirect(f"/j/{board.lobby.code}")
            elif not self._wishes and (people := self.site.stranded(board.lobby, self.seen_as)):
                self.show(
                    "phone/returning.html", board.game, lobby=board.lobby, people=people, again=""
                )
            else:
                self._show_form(board, device)

    def post(self, code: str) -> None:
        device, name = Device(self, code), self.form("name")
        if self._returns(device):
            return
        board = self.board(code)
        try:
            token = board.join(name)
        except Refusal as refusal:
            self.set_status(STATUS.get(refusal.code, 400))
            self._show_form(board, device, refusal.text(translator(self.language)), name)
            return
        device = Device(self, board.lobby.code)
        if not device.seats:
            device.names.drop_owner_for(name)
        device.keep(token, instead_of=self.query("instead"))
        device.hand_to(self.site.seat(token))
        language = self._unkept_language
        self.redirect(f"/p/{token}?{urlencode(language)}".rstrip("?"), status=303)

    @property
    def _unkept_language(self) -> dict[str, str]:
        """The language that the address asks for, unless a cookie carries it on."""
        is_kept = not self.query("lang") or self.get_cookie("lang") == self.language
        return {} if is_kept else {"lang": self.language}

    @property
    def _wishes(self) -> dict[str, str]:
        return {wish: self.query(wish) for wish in ("add", "instead") if self.query(wish)}

    def _returns(self, device: Device) -> bool:
        if not device.seats or self._wishes:
            return False
        (token, seat), *others = device.seats.items()
        if others or self.query("choose"):
            device.hand_to(None)
            self.show("phone/whose.html", seat.game, lobby=seat.lobby, seats=device.seats.values())
        else:
            self.redirect(f"/p/{token}", status=303)
        return True

    def _show_form(
        self, board: Board, device: Device, problem: str | None = None, name: str = ""
    ) -> None:
        owner, others = device.names.offers(board.lobby)
        is_passed_on = bool(device.seats) and "add" in self._wishes
        if is_passed_on:  # The guest who types a nickname must not get Back to the owner's card.
            device.hand_to(None)
        if device.seats:  # The owner's name is no likelier than the rest for a second seat.
            owner, others = "", [*filter(None, [owner]), *others]
        self.show(
            "phone/join.html", board.game, lobby=board.lobby, problem=problem, name=name or owner,
            offers=others, is_passed_on=is_passed_on, unkept_language=self._unkept_language,
            wishes=self._wishes, own=[seat.player_id for seat in device.seats.values()],
        )  # fmt: skip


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
                Device(self, code).keep(*approved, instead_of=self.query("instead"))
            self.redirect(f"/p/{approved[-1]}")
        elif not self.query("token") and self.site.rooms.console(code, self._tokens[-1]):
            self.remember(CONSOLE_COOKIE.format(code=code), self._tokens[-1])
            self.redirect(f"/host?console={code}")
        else:
            self._show_numbers(board, waiting.values())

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

"""From a room's code to a seat: joining, or asking the host for a taken seat or the console."""

from collections.abc import Collection
from urllib.parse import urlencode

from hiddenroles.club.names import MAX_NAME_LENGTH
from hiddenroles.club.roster import Roster
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import MAX_PLAYERS
from hiddenroles.engine.text import identity, plain
from hiddenroles.games import GAMES
from hiddenroles.rooms.access import Request
from hiddenroles.rooms.handles import Board
from hiddenroles.web.phone.device import Device, LastNames
from hiddenroles.web.server.base import STATUS, Page
from hiddenroles.web.server.site import CONSOLE_COOKIE

WISHES = "add", "instead", "leaving"
MOST_AT_ONCE = 48
MOST_FOUND = 150
ASKING_COOKIE = "asking"


class Home(Page):
    def get(self) -> None:
        if code := self.query("code"):
            self.redirect(f"/j/{self.board(code).lobby.code}")
        else:
            self.show("phone/code.html", problem=None, code="")


class Join(Page):
    """The join page. A phone with a seat returns to it, unless it adds, replaces or chooses one.

    Its forms post a `name`, and may add an `answer` to “Are you…?”, which is `yes` for a tapped
    name too. After a `no`, they repeat the name that was asked about as `declined`.
    """

    def get(self, code: str) -> None:
        device = Device(self, code)
        if token := device.token_of(self.query("to")):
            self.redirect(f"/p/{token}", status=303)
        elif not self._returns(device):
            board = self.board(code)
            if code != board.lobby.code:  # The seats' cookie is named by the exact code.
                self.redirect(f"/j/{board.lobby.code}")
            elif self._wishes or self.query("letter"):
                self._show_form(board, device)
            elif people := self.site.stranded(board.lobby, self.seen_as):
                self.show(
                    "phone/returning.html", board.game, lobby=board.lobby, people=people, again=""
                )
            else:
                self._show_form(board, device)

    def post(self, code: str) -> None:
        board, name = self.board(code), self.form("name")
        device = Device(self, board.lobby.code)
        if self._returns(device):
            return
        is_new = bool(name) and identity(name) == identity(self.form("declined"))
        try:
            if self.form("answer") == "no":
                self._show_form(board, device, name, declined=name)
            elif is_new or board.lobby.locked or not self._asks(board, name):
                self._join(board, device, name, is_new)
        except Refusal as refusal:
            self._refuse_name(board, device, name, refusal)

    def _asks(self, board: Board, name: str) -> bool:
        """Ask “Are you…?”, if the name is or may be someone's and the player has yet to say so."""
        person, roster = board.person_meant(name), board.roster
        is_sure, more = self.form("answer") == "yes", 0
        if not person:
            if is_sure:
                raise Refusal("stale", "“{name}” is no longer on offer.", name=name[:40])
            names, more = ([], 0) if roster.owner_of(name) else NameList(roster).like(name)
        elif roster.is_public:
            names = [] if is_sure and person.name == name else [person.name]
        else:  # Their own spelling would name someone who is absent.
            names = [] if is_sure or LastNames(self, board).has_been(person) else [name]
        if names:
            asked = {"names": names, "more": more, "typed": name, "is_meant": bool(person)}
            self._show("phone/are_you.html", board, **asked)
        return bool(names)

    def _join(self, board: Board, device: Device, name: str, is_new: bool) -> None:
        leaver, is_first = device.leaver, not device.seats
        token = leaver.hand_over(name, is_new) if leaver else board.join(name, is_new)
        replaced = self.query("instead") or self.query("leaving")
        device.keep(token, instead_of=replaced, drops_owner=is_first)
        device.hand_to(self.site.seat(token))
        device.sit_out_elsewhere()
        self.redirect(f"/p/{token}?{urlencode(self._unkept_language)}".rstrip("?"), status=303)

    def _refuse_name(self, board: Board, device: Device, name: str, refusal: Refusal) -> None:
        """Show the form with the refusal. A member who is seated already is told how to go on."""
        roster, declined = board.roster, self.form("declined")
        owner = roster.owner_of(name) if refusal.code in ("name_taken", "stale") else None
        is_seated = bool(roster.group and owner and not owner.erased and owner not in roster.absent)
        if is_seated:
            refusal = Refusal(
                "name_taken",
                "“{name}” is in this room already. If that is you, ask for your seat. "
                "If not, pick another name.",
                name=name,
            )
        self.set_status(STATUS.get(refusal.code, 400))
        typed = "" if self.form("answer") else name
        self._show_form(board, device, typed, self.in_words(refusal), declined, is_seated)

    @property
    def _unkept_language(self) -> dict[str, str]:
        """The language that the address asks for, unless a cookie carries it on."""
        is_kept = not self.query("lang") or self.get_cookie("lang") == self.language
        return {} if is_kept else {"lang": self.language}

    @property
    def _wishes(self) -> dict[str, str]:
        return {wish: self.query(wish) for wish in WISHES if self.query(wish)}

    def _returns(self, device: Device) -> bool:
        """Lead a phone back to its seats, unless it wishes for a change. Says whether it did."""
        leaving = self.query("leaving")
        is_handed_over = leaving and not device.token_of(leaving)  # Back has led here again.
        if not device.seats or (self._wishes and not is_handed_over):
            return False
        (token, seat), *others = device.seats.items()
        if others or self.query("choose"):
            device.hand_to(None)
            self.show("phone/whose.html", seat.game, lobby=seat.lobby, seats=device.seats.values())
        else:
            self.redirect(f"/p/{token}", status=303)
        return True

    def _show_form(
        self,
        board: Board,
        device: Device,
        typed: str = "",
        problem: str | None = None,
        declined: str = "",
        is_seated: bool = False,
    ) -> None:
        is_locked = board.lobby.locked
        owner, others = ("", []) if is_locked else LastNames(self, board).offers()
        is_passed_on = bool(device.seats) and "add" in self._wishes
        if is_passed_on:  # The guest who types a nickname must not get Back to the owner's card.
            device.hand_to(None)
        if device.seats or board.roster.group:  # Then no name is likely enough to be filled in.
            owner, others = "", [*filter(None, [owner]), *others]
        self._show(
            "phone/join.html", board, problem=problem, name=typed or owner, offers=others,
            is_passed_on=is_passed_on, own=[seat.player_id for seat in device.seats.values()],
            leaver=device.leaver, declined=declined, is_seated=is_seated,
            listed=None if is_locked else NameList(board.roster), letter=self.query("letter"),
        )  # fmt: skip

    def _show(self, template: str, board: Board, **context: object) -> None:
        query = urlencode(self._wishes | self._unkept_language)
        self.show(
            template, board.game, lobby=board.lobby, group=board.roster.group, wishes=self._wishes,
            again=f"?{query}".rstrip("?"), **context,
        )  # fmt: skip


class NameList:
    """The names to pick from. A long list is shown by first letters, and can be searched."""

    def __init__(self, roster: Roster) -> None:
        self.names = [person.name for person in roster.to_pick_from]
        self.is_long = len(self.names) > MOST_AT_ONCE

    @property
    def letters(self) -> list[str]:
        return list(dict.fromkeys(map(_first_letter, self.names)))[:MOST_AT_ONCE]

    def starting_with(self, letter: str) -> tuple[list[str], int]:
        return _cut([name for name in self.names if _first_letter(name) == letter])

    def like(self, typed: str) -> tuple[list[str], int]:
        """The names with each typed word: “Anna Malá” for “anna”, and in a long list for “an”."""
        wanted = set(_words(typed[: 2 * MAX_NAME_LENGTH]))
        fits = str.startswith if self.is_long else str.__eq__

        def is_like(name: str) -> bool:
            words = _words(name)
            return all(any(fits(word, part) for word in words) for part in wanted)

        return _cut(list(filter(is_like, self.names)) if wanted else [])


def _cut(names: list[str]) -> tuple[list[str], int]:
    """The names that a page shows, and how many more there are."""
    return names[:MOST_FOUND], len(names[MOST_FOUND:])


def _first_letter(name: str) -> str:
    return name[0].upper() if name[0].isalpha() else "#"


def _words(name: str) -> list[str]:
    return plain(name).replace(",", " ").replace("-", " ").split()


class Ask(Page):
    """The page where a device waits for approval, with a number for each seat it asks for."""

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

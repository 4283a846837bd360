"""From a room's code to a seat."""

from urllib.parse import urlencode

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity
from hiddenroles.rooms.handles import Board
from hiddenroles.web.phone.device import Device
from hiddenroles.web.phone.last_names import LastNames
from hiddenroles.web.phone.name_list import NameList
from hiddenroles.web.server.base import STATUS, Page

WISHES = "add", "instead", "leaving"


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
            self._show(
                "phone/are_you.html",
                board,
                names=names,
                more=more,
                typed=name,
                is_meant=bool(person),
            )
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
        """For a member who is seated already, the way on may be to ask for that seat."""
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

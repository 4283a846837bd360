"""A phone's screen, in regions. One tap reaches every phone, so each draws only what changed."""

from asyncio import Future
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date
from functools import partial
from hashlib import blake2b
from html import escape
from typing import NamedTuple

from hiddenroles.background.jobs import Weighed
from hiddenroles.club.tonight import OwnRecord
from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.rules import MAX_PLAYERS, State
from hiddenroles.i18n import Translator, translator
from hiddenroles.kit.game import AnyGame
from hiddenroles.rooms import stamps
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.rooms.season_start import season_in_words
from hiddenroles.rooms.seat import Seat
from hiddenroles.web.templating import render, tab_title

CARD_LINES = "<!--card lines-->"


class PublicPart(NamedTuple):
    """What all of a room's phones are told alike, for one version of the room."""

    version: object
    regions: Mapping[str, str]
    lobby: Lobby
    game: AnyGame
    translator: Translator
    phase: str
    step: str
    running: bool
    teaches: bool
    buzzing: Collection[int]
    """The seats whose phones buzz as this step begins."""
    suspense: float
    """For how many seconds the phones hold this step back, so that the board tells it first."""


def _public_part(seat: Seat, language: str) -> PublicPart:
    if (known := _shared.get(language)) and known.version == seat.version:
        return known
    lobby, game, view, phase, running = seat.lobby, seat.game, seat.public, seat.phase, seat.running
    _, waiting = translator(language, game.package), seat.waiting_for
    moved = [player.name for player in lobby.players if player.moved]
    shown = {"lobby": lobby, "phase": phase, "view": view, "waiting": waiting, "moved": moved}
    status = render("phone/status.html", language, game, cast=seat.cast, **shown)
    regions = {"title": f"<h1>{escape(seat.heading(_))}</h1>", "status": status}
    buzzing = waiting if running and game.screens.waits_for_everyone(view) else ()
    suspense = 0 if phase == "lobby" else game.screens.suspense_seconds(view)
    _shared[language] = PublicPart(
        seat.version, regions, lobby, game, _, phase, seat.step, running, seat.showing.teaches,
        buzzing, suspense,
    )  # fmt: skip
    return _shared[language]


# The latest one, by language. A room's phones hear one after another.
_shared: dict[str, PublicPart] = {}


class PhoneScreen:
    """Draws one phone's frames, and remembers what that phone has been sent."""

    def __init__(
        self,
        seat: Seat,
        language: str,
        sharing: Sequence[Seat] = (),
        must_ask: Callable[[], bool] = lambda: False,
    ) -> None:
        """`sharing` has the phone's other seats. Only what is public is read of them.

        While `must_ask()`, the pass screen takes the place of all that is this seat's own.
        """
        self._seat, self._language, self._sharing = seat, language, sharing
        self._must_ask = must_ask
        self._drawn_for: dict[str, object] = {}
        self._sent: dict[str, int] = {}
        """The hash of each region that the phone has. The texts would take 50 kB a phone."""
        self._marks: object = None
        self._moment: object = None
        self._step: str | None = None
        self._secret = ""
        self.record: OwnRecord | None = None
        """This player's season, between matches, once the worker has it."""
        self._drawn_record: tuple[OwnRecord | None, str] = None, ""
        self.wants_host_menu = False
        """Whether the phone has it open. It is drawn only then."""
        self._typed: tuple[str, bool] | None = None
        self.advice: Future[Weighed | None] | None = None
        """The review of this player's moves, if the match that has just ended has one."""

    def frame(self) -> JsonObject | None:
        """What has changed since the last frame, if anything has."""
        seat, public = self._seat, _public_part(self._seat, self._language)
        lobby, stamp, time_left = public.lobby, seat.stamp, seat.time_left
        screens, view = public.game.screens, seat.view if public.running else None
        regions = dict(public.regions)
        beside = public.teaches, seat.signed, seat.request_number, self.record, self._weighed()
        setting = lobby, public.phase, beside, seat.is_named_by_host, seat.may_resume
        menu = view and screens.menu_depends_on(view)
        moves = stamp, seat.last_heard if screens.shows_moves_of_others else menu
        moment = setting, moves, self._sharing and public.version
        if is_passing := self._must_ask():
            regions |= self._pass_screen()
        elif moment != self._moment:
            regions |= self._own_regions(public, view, setting, moves, menu)
            self._moment = moment
        if self.wants_host_menu or "hosting" in self._sent:
            regions["hosting"] = self._host_menu()
        if self._typed and public.running and not is_passing:
            regions["suggestions"] = self._suggestions(*self._typed)
        changed = {
            name: html for name, html in regions.items() if hash(html) != self._sent.get(name)
        }
        counters = screens.counters(view) if view and not is_passing else {}
        marks = stamp, time_left and (time_left.seconds, time_left.paused), counters, public.step
        if not changed and marks == self._marks:
            return None
        frame: JsonObject = {
            "regions": changed,
            "stamp": stamp,
            "hourglass": time_left,
            "game": lobby.game,
            "running": public.running,
            "home": screens.first_panel(view) if view else "home",
            "news": public.step if view and screens.is_time_to_look(view) else "",
            "counters": counters,
            "step": public.step,
        }
        if public.step != self._step:
            frame["suspense"] = public.suspense
            frame["buzz"] = any(
                each.seat in public.buzzing and not each.player.away
                for each in (seat, *self._present)
            )
        self._sent |= {name: hash(html) for name, html in changed.items()}
        self._marks, self._step = marks, public.step
        return frame

    def suggest_for(self, text: str, is_unclear: bool = False) -> None:
        """Draw suggestions for what the phone's field holds, from the next frame on."""
        self._typed = text, is_unclear
        self._sent.pop("suggestions", None)  # The field may be a new one.

    @property
    def fingerprint(self) -> str:
        """A mark of all that has been drawn, by which a page can say that it has it already."""
        return blake2b(repr(self._sent).encode(), digest_size=8).hexdigest()

    @property
    def _(self) -> Translator:
        return translator(self._language, self._seat.game.package)

    @property
    def _present(self) -> list[Seat]:
        return [other for other in self._sharing if other.valid]

    def _weighed(self) -> Weighed | bool:
        """The review of this player's moves, or else whether one is on its way."""
        task = self.advice
        if task is None or task.cancelled():
            return False
        return not task.done() or task.result() or False

    def _host_menu(self) -> str:
        seat = self._seat
        items = seat.host_menu(self._) if self.wants_host_menu else ()
        stamp = partial(stamps.shortened, seat.host_stamp)
        return self._render("host_menu", items=items, stamp=stamp) if items else ""

    def _suggestions(self, text: str, is_unclear: bool) -> str:
        """They are drawn from the public's state, so that they cannot depend on a secret."""
        shown = {"view": self._seat.public, "cast": self._seat.cast}
        return self._render("suggestions", text=text, is_unclear=is_unclear, **shown)

    def _pass_screen(self) -> dict[str, str]:
        """The screen that says whom to pass the phone to: if possible, an awaited player."""
        seat, seats = self._seat, [self._seat, *self._present]
        due = max(seats, key=lambda each: (each.is_awaited, each.seat is not None))
        self._moment, self._drawn_for = None, {}
        return {
            "me": escape(f"{seat.lobby.code} · {seat.game.title}"),
            "remote": self._render("remote", me=seat),
            "main": self._render("passing", lobby=seat.lobby, player=due.player),
            "turn": "",
            "secret": "",
        }

    def _own_regions(
        self, public: PublicPart, view: State | None, setting: object, moves: object, menu: object
    ) -> dict[str, str]:
        """Draw this seat's regions whose inputs have changed, and always its secret card."""
        seat, lobby, screens = self._seat, public.lobby, public.game.screens
        has_card = view and view.seat is not None
        lines = screens.card_lines(view, public.translator) if has_card else None
        grounds = {
            "main": (setting, moves if menu is None else menu),
            "me": lobby,
            "remote": lobby,
            "more": (setting, seat.cost_of_leaving(seat.player_id)),
            "turn": (setting, self._hint(), self._sharing and public.version),
            "secret": (lobby, public.phase, moves if lines is None else menu),
        }
        stale = (name for name, now in grounds.items() if now != self._drawn_for.get(name))
        regions = {name: self._own_region(name) for name in stale}
        if "me" in regions:
            regions["tab"] = escape(tab_title(lobby.label, lobby.game))
        self._drawn_for, self._secret = grounds, regions.get("secret", self._secret)
        regions["secret"] = self._secret.replace(CARD_LINES, lines or "")
        return regions

    def _own_region(self, name: str) -> str:
        seat, others = self._seat, self._present
        # Seats stay awaited after a secret move, so the phone goes round in their order.
        due = [] if seat.must_move else [other for other in others if other.is_awaited]
        own = seat.seat or 0
        next_up = min(due, key=lambda each: ((each.seat or 0) - own) % MAX_PLAYERS, default=None)
        return self._render(
            name, me=seat, view=seat.view, summary=self._summary, ending=self._ending,
            others=[other.player for other in others], next_up=next_up and next_up.player,
            hint=self._hint, record=self._record_card, weighed=self._weighed(),
        )  # fmt: skip

    def _render(self, region: str, **context: object) -> str:
        return render(f"phone/{region}.html", self._language, self._seat.game, **context)

    def _record_card(self) -> str:
        if self.record is not self._drawn_record[0]:
            _ = self._
            season = season_in_words(self._seat.lobby.season, date.today(), _)
            html = self._render("record", record=self.record, season=season) if self.record else ""
            self._drawn_record = self.record, html
        return self._drawn_record[1]

    def _hint(self) -> str:
        seat, player = self._seat, self._seat.player
        if seat.lobby.game in player.knows or player.away or not seat.running or seat.seat is None:
            return ""
        return seat.game.narrator.hint(seat.public, seat.seat, self._)

    def _summary(self) -> list[str]:
        seat = self._seat
        if seat.seat is None:
            return []
        return seat.game.narrator.summary(seat.hindsight, seat.seat, self._)

    def _ending(self) -> list[str]:
        return self._seat.game.narrator.ending(self._seat.hindsight, self._)

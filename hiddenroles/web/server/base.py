"""The bases of routes and sockets: private headers, one origin, bounded bodies, and refusals."""

import logging
from collections.abc import Sequence
from typing import ClassVar, TypeVar
from urllib.parse import parse_qsl

import msgspec
from tornado.web import HTTPError, RequestHandler, stream_request_body
from tornado.websocket import WebSocketHandler

from hiddenroles.engine.parsing import JsonObject, convert
from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import LANGUAGES, first_language, translator
from hiddenroles.kit.game import AnyGame
from hiddenroles.rooms.access import same
from hiddenroles.rooms.handles import Board, Host
from hiddenroles.rooms.seat import Seat
from hiddenroles.web.assets import BOOT_HASH
from hiddenroles.web.server import compat, limits
from hiddenroles.web.server.site import Site
from hiddenroles.web.templating import render

T = TypeVar("T")
STATUS = {
    "unauthorized": 401,
    "forbidden": 403, "room_locked": 403, "not_listed": 403,
    "not_found": 404, "unknown_room": 404, "unknown_seat": 404,
    "stale": 409, "not_allowed": 409, "name_taken": 409, "room_full": 409, "match_running": 409,
    "too_large": 413,
    "too_many": 429,
    "internal": 500,
    "storage": 503,
}  # fmt: skip
CONTENT_POLICY = (
    "default-src 'self'; img-src 'self' data:; media-src 'self' data: blob:;"
    " style-src 'self' 'unsafe-inline';"
    f" script-src 'self' '{BOOT_HASH}'; connect-src 'self' ws: wss:; frame-ancestors 'self'"
)
COOKIE_DAYS = 30
LINK_DEAD, TOO_MANY = 4404, 4429

log = logging.getLogger(__name__)


def as_refusal(error: BaseException | None) -> Refusal:
    """What to tell a browser. The details of a fault go to the log alone."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, HTTPError) and error.status_code < 500:
        return Refusal("bad_request", "The server does not understand this request.")
    log.error("A request failed", exc_info=error)
    return Refusal("internal", "Something went wrong on the server. Try again.")


class Visit(RequestHandler):
    """What a request says about whoever has sent it."""

    site: Site

    @property
    def language(self) -> str:
        """The language that the address names, or else the cookie's, browser's or server's."""
        accepted = self.request.headers.get("Accept-Language", "").replace("sk", "cs").split(",")
        wishes = [self.query("lang"), self.get_cookie("lang"), *(w.strip()[:2] for w in accepted)]
        return first_language(*wishes) or self.site.rooms.language

    @property
    def client(self) -> str:
        return limits.client_address(self.request.remote_ip, self.request.headers)

    @property
    def seen_as(self) -> str:
        return f"{self.request.protocol}://{self.request.host}"

    @property
    def cookie_values(self) -> dict[str, str]:
        return {name: morsel.value for name, morsel in self.request.cookies.items()}

    def query(self, name: str) -> str:
        return dict(parse_qsl(self.request.query)).get(name, "")

    def in_words(self, refusal: Refusal) -> str:
        return refusal.text(translator(self.language))


class Guarded(Visit, compat.UnloggedAddress):
    """The base of every page and socket."""

    def initialize(self, site: Site) -> None:
        self.site = site

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Content-Security-Policy", CONTENT_POLICY)

    def prepare(self) -> None:
        origin = self.request.headers.get("Origin")
        if origin is not None and origin.lower().partition("://")[2] != self.request.host.lower():
            raise Refusal("forbidden", "Requests from other sites are refused.")

    def compute_etag(self) -> str | None:
        return None

    @property
    def bearer(self) -> str:
        """The key in the header `Authorization`, if there is one."""
        scheme, _, key = self.request.headers.get("Authorization", "").partition(" ")
        return key if scheme.lower() == "bearer" else ""

    def board(self, code: str) -> Board:
        return self.site.board(code, self.client)

    def require_key(self, code: str | None = None) -> None:
        """Refuse a script that has not sent the host key, or else the key of the room `code`."""
        keys = self.site.rooms.keys
        if not same(self.bearer, keys.host) and not (
            code and same(self.bearer, keys.room(self.board(code).lobby.session_id))
        ):
            raise Refusal("unauthorized", "Send the host key as “Authorization: Bearer KEY”.")

    def host_by_key(self, code: str) -> Host:
        self.require_key(code)
        return self.site.rooms.host(code)

    def remember(self, name: str, value: str, path: str = "/", days: int = COOKIE_DAYS) -> None:
        # Not `set_cookie`, which keeps one path for each name.
        secure = "; Secure" * (self.request.headers.get("X-Forwarded-Proto") == "https")
        lasting = f"Max-Age={days * 86_400}; Path={path}"
        self.add_header("Set-Cookie", f"{name}={value}; HttpOnly; {lasting}; SameSite=Lax{secure}")

    def answer(self, body: object, status: int = 200) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "application/json")
        self.finish(body if isinstance(body, bytes) else msgspec.json.encode(body))

    def refuse(self, refusal: Refusal) -> None:
        self.answer({"error": refusal.code, "message": self.in_words(refusal)}, self.get_status())

    def write_error(self, status_code: int, **kwargs: tuple[type, BaseException, object]) -> None:
        error = kwargs["exc_info"][1] if "exc_info" in kwargs else HTTPError(status_code)
        refusal = as_refusal(error)
        if not isinstance(error, HTTPError):
            self.set_status(STATUS.get(refusal.code, 400))
        self.refuse(refusal)


@stream_request_body
class Route(Guarded):
    """A route that answers in JSON. The body is streamed, so an oversized one is never held."""

    max_body: ClassVar[int] = limits.MAX_MESSAGE_BYTES

    def prepare(self) -> None:
        self._body, self._received = bytearray(), 0
        compat.allow_body(self, limits.MAX_DISCARDED_BYTES)
        super().prepare()
        length = self.request.headers.get("Content-Length", "")[:20]
        if length.isdecimal() and int(length) > limits.MAX_DISCARDED_BYTES:
            raise limits.too_large(self.max_body)

    def data_received(self, chunk: bytes) -> None:
        self._received += len(chunk)
        if self._received <= self.max_body:
            self._body += chunk

    @property
    def body(self) -> bytes:
        if self._received > self.max_body:
            raise limits.too_large(self.max_body)
        return bytes(self._body)

    def read(self, kind: type[T]) -> T:
        """The JSON body, checked against a type."""
        return convert(limits.read_object(self.body), kind)


class Page(Route):
    """A route that answers people, in HTML."""

    def form(self, name: str) -> str:
        return dict(parse_qsl(self.body.decode(errors="replace"))).get(name, "")

    def show(self, template: str, game: AnyGame | None = None, **context: object) -> None:
        if self.query("lang") in LANGUAGES:
            self.remember("lang", self.language)
        self.finish(render(template, self.language, game, **context))

    def refuse(self, refusal: Refusal) -> None:
        code = refusal.values.get("room", "")
        self.show("phone/code.html", problem=self.in_words(refusal), code=code)


class Missing(Page):
    def prepare(self) -> None:
        raise Refusal("not_found", "There is no such page. Type the room's code to join.")

    def refuse(self, refusal: Refusal) -> None:
        for_scripts = self.request.path.startswith("/api/")
        (Route if for_scripts else Page).refuse(self, refusal)


class SeatSocket(Guarded, WebSocketHandler):
    """A seat's live connection. The phone page and the JSON API differ only in what they send."""

    # Pings find a phone that has silently gone, so that the board can show it.
    ping_interval = ping_timeout = 10
    max_message_size = 1_000_000  # Below this, an oversized message gets a refusal, not a close.
    sharing: Sequence[Seat] = ()
    """The other seats of the same phone."""

    def prepare(self) -> None:
        super().prepare()
        self.seat = self.site.seat(self.path_args[0])

    def open(self, *args: str, **kwargs: str) -> None:
        self.set_nodelay(True)
        try:
            self.seat.connect(self.push, [other.player_id for other in self.sharing])
        except Refusal as refusal:
            self._refuse_command(refusal)
            self.close(TOO_MANY)

    def on_close(self) -> None:
        if hasattr(self, "seat"):
            self.seat.disconnect(self.push)

    def on_message(self, message: str | bytes) -> None:
        try:
            self.site.commands.spend(self.seat.player_id)
            self.handle_command(limits.read_object(message))
        except Exception as error:
            self._refuse_command(as_refusal(error))

    def handle_command(self, body: JsonObject) -> None:
        self.seat.submit(body)

    def news(self) -> bytes | None:
        """What this client has not seen yet. A change that it may not know of sends nothing."""
        raise NotImplementedError

    def push(self) -> None:
        if not self.seat.valid:
            self.close(LINK_DEAD)
        elif message := self.news():
            self.send(message)

    def send(self, message: bytes) -> None:
        if not compat.drop_if_stuck(self, limits.MAX_UNSENT_BYTES):  # A reconnect resends all.
            compat.send_text(self, message)

    def _refuse_command(self, refusal: Refusal) -> None:
        self.send(msgspec.json.encode({"error": refusal.code, "message": self.in_words(refusal)}))

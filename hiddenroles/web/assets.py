"""Styles and scripts, joined so that a page or a component needs one of each."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

from tornado.web import RequestHandler

from hiddenroles.games import GAMES
from hiddenroles.theme import css_variables

PHONE_BUNDLES = {
    "phone.css": ("base.css", "too_old.css", "phone.css"),
    "phone.js": (
        "morph.js", "hourglass.js", "watchdog.js", "taps.js", "awake.js", "live.js",
        "counters.js", "tab_title.js", "phone.js",
    ),
    "typing.js": ("typing.js",),
}  # fmt: skip
_COMMENT_LINE = re.compile(r"^ *(//.*|/\*.*\*/)\n", re.MULTILINE)


def _read(part: str) -> str:
    static = files("hiddenroles.web") / "static"
    text = (static / part).read_text("utf-8")
    if part == "awake.js":
        # Four black seconds of H.264, with a silent AAC track. It is embedded, since Safari
        # plays a file only from a route that serves byte ranges.
        video = b64encode((static / "awake.mp4").read_bytes()).decode()
        return f'const AWAKE_VIDEO = "data:video/mp4;base64,{video}";\n{text}'
    return text


BOOT_SCRIPT = _COMMENT_LINE.sub("", _read("too_old.js") + _read("boot.js"))
BOOT_HASH = "sha256-" + b64encode(sha256(BOOT_SCRIPT.encode()).digest()).decode()


@cache
def _bundle(name: str, game: str, games: tuple[str, ...]) -> str:
    """One of the files that a phone loads. The styles have only this game's, so none can clash."""
    parts = PHONE_BUNDLES[name]
    if name.endswith(".css"):
        text = _tokens(":root") + script(*parts) + "".join(_of_game(game, part) for part in parts)
    else:
        text = script(*parts)
    return _COMMENT_LINE.sub("", text)


@cache
def script(*parts: str) -> str:
    return "\n".join(map(_read, parts))


def component_style(*parts: str, game: str = "") -> str:
    """Styles for the shadow root of a Panel component. The `game`'s of the same names follow them.

    A screen scales with its box, in a notebook too, so each `rem` becomes its own `--rem`.
    """
    return _component_style(parts, game, tuple(GAMES))  # A game may have been installed since.


@cache
def _component_style(parts: tuple[str, ...], game: str, games: tuple[str, ...]) -> str:
    text = _tokens(":where(#app)") + "".join(_read(part) + _of_game(game, part) for part in parts)
    text = re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)
    return re.sub(r"(-?[\d.]+)rem\b", r"calc(\1*var(--rem))", text)


def page_style() -> str:
    """Styles for the page around a big screen."""
    return _tokens(":root") + script("base.css", "too_old.css", "page.css")


def _tokens(root: str) -> str:
    return css_variables({name: game.theme_colours for name, game in GAMES.items()}, root)


def _of_game(game: str, name: str) -> str:
    return GAMES[game].asset(name) if game else ""


class Assets(RequestHandler):
    def get(self, name: str) -> None:
        kind = "css" if name.endswith(".css") else "javascript"
        self.set_header("Content-Type", f"text/{kind}; charset=utf-8")
        self.set_header("Cache-Control", "no-cache")
        game = self.get_query_argument("game", "")
        self.finish(_bundle(name, game if game in GAMES else "", tuple(GAMES)))

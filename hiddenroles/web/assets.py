"""Styles and scripts, joined so that a page needs one of each."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

from tornado.web import RequestHandler

from hiddenroles.games import GAMES
from hiddenroles.theme import css_variables

BUNDLES = {
    "phone.css": ("base.css", "phone.css"),
    "board.css": ("base.css", "board.css", "console.css"),
    "analysis.css": ("base.css", "analysis.css"),
    "phone.js": ("morph.js", "live.js", "phone.js"),
    "board.js": ("morph.js", "live.js", "board.js"),
}


def _read(part: str) -> str:
    return (files("hiddenroles.web") / "static" / part).read_text("utf-8")


BOOT_SCRIPT = _read("boot.js")
BOOT_HASH = "sha256-" + b64encode(sha256(BOOT_SCRIPT.encode()).digest()).decode()


@cache
def bundle(name: str) -> str:
    parts = [_read(part) for part in BUNDLES[name]]
    return "\n".join(
        [css_variables({name: game.mood for name, game in GAMES.items()}), *parts]
        if name.endswith(".css")
        else parts
    )


class Assets(RequestHandler):
    def get(self, name: str) -> None:
        kind = "css" if name.endswith(".css") else "javascript"
        self.set_header("Content-Type", f"text/{kind}; charset=utf-8")
        self.set_header("Cache-Control", "no-cache")
        self.finish(bundle(name))

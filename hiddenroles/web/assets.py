"""Styles and scripts, joined so that a page needs one of each."""

from functools import cache
from importlib.resources import files

from tornado.web import RequestHandler

from hiddenroles.theme import css_variables

BUNDLES = {
    "phone.css": ("base.css", "phone.css"),
    "board.css": ("base.css", "board.css", "console.css"),
    "analysis.css": ("base.css", "analysis.css"),
    "phone.js": ("morph.js", "live.js", "phone.js"),
    "board.js": ("morph.js", "live.js", "board.js"),
}


@cache
def bundle(name: str) -> str:
    parts = [
        (files("hiddenroles.web") / "static" / part).read_text("utf-8") for part in BUNDLES[name]
    ]
    return "\n".join([css_variables(), *parts] if name.endswith(".css") else parts)


class Assets(RequestHandler):
    def get(self, name: str) -> None:
        kind = "css" if name.endswith(".css") else "javascript"
        self.set_header("Content-Type", f"text/{kind}; charset=utf-8")
        self.set_header("Cache-Control", "no-cache")
        self.finish(bundle(name))

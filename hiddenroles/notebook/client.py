"""How a notebook talks to its server: a handshake over pipes, and then HTTP."""

import json
from collections.abc import Callable
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from typing import Annotated
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct

from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import Language

TIMEOUT_SECONDS = 60
_AS_IT_CAME = "{message}"


class ServeOptions(Struct, frozen=True):
    """The arguments of `serve`."""

    port: Annotated[int, Meta(ge=0, le=65535)]
    address: str | None
    public_url: str | None
    data_dir: str
    lang: Language


class Listening(Struct, tag=True):
    url: str
    key: str
    notices: list[str]


class Failed(Struct, tag=True):
    error: str
    message: str


def relayed(code: str, message: str) -> Refusal:
    """A refusal from the server, which is already in its reader's language."""
    return Refusal(code, _AS_IT_CAME, message=message)


class Client:
    """Calls one server with its host key. It is no struct, so that no `repr` shows the key."""

    def __init__(self, url: str, key: str, is_running: Callable[[], bool]) -> None:
        self.url, self._key, self.is_running = url, key, is_running

    def call(self, path: str, body: object = None, language: str = "en") -> bytes:
        """Get a path, or post `body` to it. Any answer but a success raises a refusal."""
        data = body if body is None or isinstance(body, bytes) else _encoded(body)
        if not self.is_running():  # Another program may have its port by now.
            raise stopped()
        headers = {
            "Authorization": f"Bearer {self._key}".encode(),
            "Accept-Language": language.encode(),
        }
        # Not urllib, which would go through the system's proxy.
        address = urlsplit(self.url).netloc
        try:
            with closing(HTTPConnection(address, timeout=TIMEOUT_SECONDS)) as server:
                server.request("GET" if data is None else "POST", path, data, headers)
                reply = server.getresponse()
                answer = reply.read()
        except (OSError, HTTPException) as error:
            raise Refusal(
                "unreachable", "The server does not answer: {cause}.", cause=error
            ) from None
        if reply.status < 300:
            return answer
        if reply.headers.get_content_type() != "application/json":
            raise relayed("not_found", reply.reason)
        refusal = json.loads(answer)
        raise relayed(refusal["error"], refusal["message"])


def stopped() -> Refusal:
    return Refusal(
        "unreachable", "The server has stopped. Start it again with hiddenroles.serve()."
    )


def _encoded(body: object) -> bytes:
    try:
        return msgspec.json.encode(body, enc_hook=_plain)
    except (TypeError, ValueError) as error:
        raise Refusal("bad_request", "The request is malformed: {detail}", detail=error) from None


def _plain(value: object) -> object:
    """Turn a NumPy number, such as a frame's cell, into a Python one."""
    if not hasattr(value, "item"):
        raise TypeError(f"JSON has no {type(value).__name__}.")
    return value.item()

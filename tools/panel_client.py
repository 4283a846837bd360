"""A big screen's Panel connection without a browser, so it can send what no button offers."""

import json
import re
from contextlib import contextmanager, suppress
from itertools import chain, count, takewhile
from urllib.parse import urlsplit

from tools.server import HOST_KEY

SESSION_TOKEN = re.compile(r'"token":\s*"([\w.-]+)"')
PATIENT = {"max_queue": None, "max_size": None, "ping_interval": None}  # As a browser is.
STAMP = r'"stamp": ?"([^"]*)"|"attr": ?"stamp", ?"new": ?"([^"]*)"'
ERROR = r'\["error", ?"(\w+)"\]'


def cookie_from(reply):
    return {"Cookie": reply.headers["Set-Cookie"].split(";")[0]}


def host_cookie(server, room=None):
    """What a browser holds after the host link of the server, or of one room."""
    query = urlsplit(room.links["host_url"]).query if room else f"key={HOST_KEY}"
    return cookie_from(server.request("GET", f"/enter?{query}"))


def session_token(server, path, cookie=None):
    return SESSION_TOKEN.search(server.request("GET", path, headers=cookie).text)[1]


@contextmanager
def big_screen(server, path, cookie=None):
    token = session_token(server, path, cookie)
    with server.socket("/host/ws", subprotocols=["bokeh", token], **PATIENT) as socket:
        yield BigScreen(socket)


class BigScreen:
    def __init__(self, socket):
        self._socket, self.stamp = socket, None
        self.next_with('"ACK"')
        self.document = self.fetch_page()
        roots = json.loads(self.document)["doc"]["roots"]
        self._screen = next(root["id"] for root in roots if root["attributes"]["name"] == "screen")
        self._send_event("document_ready", {"type": "map"})

    def fetch_page(self):
        self._send("PULL-DOC-REQ", {})
        return self.next_with('"roots"')

    def drop(self):
        """Go without the closing handshake, which would wait behind all that was sent."""
        self._socket.close_socket()

    def post(self, command):
        values = _encoded({"data": command})
        values["entries"].append(["model", {"id": self._screen}])
        self._send_event("data_event", values)

    def refusal_of(self, command):
        """The code that the command is refused with. If it is obeyed, this times out."""
        self.post(command)
        return re.search(ERROR, self.next_with('["error",'))[1]

    def refusals_so_far(self):
        """The code of each refusal. One oversized command marks the end."""
        self.post({"type": "x" * 20_000})
        codes = (re.findall(ERROR, self.next_with('["error",')) for _ in count())
        return list(takewhile("too_large".__ne__, chain.from_iterable(codes)))

    def drain(self):
        """All that has arrived so far."""
        messages = []
        with suppress(TimeoutError):
            while True:
                messages.append(str(self._socket.recv(0)))
        return "".join(messages)

    def _send_event(self, name, values):
        event = {"type": "event", "name": name, "values": values}
        sent = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
        self._send("PATCH-DOC", {"events": [sent]})

    def _send(self, kind, content):
        for part in {"msgid": "1", "msgtype": kind}, {}, content:
            self._socket.send(json.dumps(part))

    def next_with(self, text):
        while True:
            message = str(self._socket.recv(20))
            if stamp := re.search(STAMP, message):
                self.stamp = stamp[1] or stamp[2]
            if text in message:
                return message


def _encoded(value):
    if isinstance(value, set):
        return {"type": "set", "entries": list(value)}
    if isinstance(value, dict):
        return {"type": "map", "entries": [[key, _encoded(item)] for key, item in value.items()]}
    return list(map(_encoded, value)) if isinstance(value, list) else value

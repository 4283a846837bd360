"""Every byte between one device and the server, recorded by a relay on loopback."""

import re
import socket
import threading
from contextlib import suppress

from bokeh.util.token import get_token_payload

from tools.panel_client import SESSION_TOKEN

# Misspelt on their way, so that the server compresses nothing.
COMPRESSION = re.compile(rb"(?im)^(Accept-Encoding|Sec-WebSocket-Extensions):")
COMPRESSED = re.compile(rb"(?im)^(Content-Encoding|Sec-WebSocket-Extensions): ")


class Wiretap:
    """A device that opens `url` gets the server, and all that passes is kept."""

    def __init__(self, server):
        self._server, self._sockets = server, []
        self._down, self._up = [], []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://party.test:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def link(self, url):
        return re.sub(r"^https?://[^/]+", self.url, url)

    @property
    def received(self):
        """Headers, bodies, frames and binary buffers, with Bokeh's session tokens unpacked."""
        raw = b"\n".join(map(bytes, self._down))
        assert not COMPRESSED.search(raw)
        text = raw.decode(errors="replace")
        return text + "".join(map(repr, map(get_token_payload, SESSION_TOKEN.findall(text))))

    @property
    def sent(self):
        return b"\n".join(map(bytes, self._up)).decode(errors="replace")

    def forget(self):
        for recording in self._down:
            recording.clear()

    def close(self):
        for connection in (self._listener, *self._sockets):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
            connection.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                device, _ = self._listener.accept()
                server = socket.create_connection(("127.0.0.1", self._server.port))
                self._sockets += device, server
                self._up.append(bytearray())
                self._down.append(bytearray())
                for way in (device, server, self._up[-1], True), (server, device, self._down[-1]):
                    threading.Thread(target=_relay, args=way, daemon=True).start()


def _relay(source, sink, recording, is_request=False):
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        while chunk := source.recv(1 << 16):
            recording += chunk
            sink.sendall(COMPRESSION.sub(rb"Not-\1:", chunk) if is_request else chunk)
        sink.shutdown(socket.SHUT_WR)

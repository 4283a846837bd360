"""A SOCKS proxy on loopback that leads each name under .test to one server, and nothing elsewhere.

Firefox and WebKit lack Chromium's flag for mapping names.
"""

import socket
import struct
import threading
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer

NO_PASSWORD = b"\x05\x00"
BY_NAME = 3
GRANTED, REFUSED = (bytes([5, code, 0, 1]) + bytes(6) for code in (0, 2))


class NameProxy(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.port, self.target_port = self.server_address[1], server.port

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Connection(StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError, struct.error):  # A browser drops connections that it opened ahead.
            if not self._asks_for_the_server():
                self.request.sendall(REFUSED)
                return
            with socket.create_connection(("127.0.0.1", self.server.target_port)) as server:
                server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self.request.sendall(GRANTED)
                threading.Thread(target=_carry, args=[self.request, server], daemon=True).start()
                _carry(server, self.request)

    def _asks_for_the_server(self):
        [methods] = self._read("xB")
        self._read(f"{methods}x")
        self.request.sendall(NO_PASSWORD)
        kind, length = self._read("3xBB")
        if kind != BY_NAME:
            return False
        name, port = self._read(f"!{length}sH")
        return name.endswith(b".test") and port == self.server.target_port

    def _read(self, layout):
        return struct.unpack(layout, self.request.recv(struct.calcsize(layout), socket.MSG_WAITALL))


def _carry(source, target):
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)

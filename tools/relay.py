"""A network that can fail: a TCP relay on loopback between the browser and the server."""

import socket
import struct
import threading
from contextlib import suppress


class Link:
    def __init__(self, *ends):
        self.ends = ends
        self.muted = set()
        """The ends whose bytes, and whose closing, no longer reach the other one."""


class Relay:
    """A connection that has once been hit stays dead, as after a change of network."""

    def __init__(self, server):
        self._server, self._links, self._lock = server, [], threading.RLock()
        self._fault = self._trap = None
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://party.test:{self._listener.getsockname()[1]}"
        self.sprung, self.downloaded = False, 0

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *error):
        self.reset()
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def to(self, url):
        return url.replace(self._server.url, self.url)

    def swallow(self):
        """Nothing gets through, and neither side is told."""
        self._fail(lambda link: link.muted.update(link.ends))

    def swallow_answers(self):
        self._fail(lambda link: link.muted.add(link.ends[1]))

    def reset(self):
        self._fail(_reset)

    def restore(self):
        self._fault = None

    def on_request_for(self, path, fault):
        """Fail in the middle of a page's load."""
        self._trap, self.sprung = (f"GET {path}".encode(), fault), False

    def _fail(self, fault):
        with self._lock:
            self._fault = fault
            for link in self._links:
                fault(link)

    def _accept(self):
        with suppress(OSError):
            while True:
                browser, _ = self._listener.accept()
                try:
                    server = socket.create_connection(("127.0.0.1", self._server.port))
                except OSError:
                    browser.close()
                    continue
                link = Link(browser, server)
                with self._lock:
                    self._links.append(link)
                    if fault := self._fault:
                        fault(link)
                for ends in (link.ends, link.ends[::-1]):
                    threading.Thread(target=self._carry, args=[link, *ends], daemon=True).start()

    def _carry(self, link, source, target):
        with suppress(OSError):
            source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                if (trap := self._trap) and data.startswith(trap[0]):
                    self._trap = None
                    trap[1]()
                    self.sprung = True
                if source not in link.muted:
                    self.downloaded += len(data) * (source is link.ends[1])
                    target.sendall(data)
        if source not in link.muted:
            with suppress(OSError):
                target.shutdown(socket.SHUT_WR)


def _reset(link):
    link.muted.update(link.ends)
    for end in link.ends:
        with suppress(OSError):
            end.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            end.shutdown(socket.SHUT_RD)  # Wakes its reader, which would keep it open.
        end.close()

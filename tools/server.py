"""The real server in a process of its own, and a client for its JSON API."""

import http.client
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from typing import NamedTuple

from websockets.sync.client import connect

HOST_KEY = "the-host-key-of-the-tests"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def until(condition, seconds=20):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.02)
    return value


def delete_in_use(folder):
    """Delete a folder into which a server may be writing a backup at this moment."""

    def is_deleted():
        shutil.rmtree(folder, ignore_errors=True)
        return not folder.exists()

    until(is_deleted)


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Server:
    """`hiddenroles serve` on loopback. Browsers reach it as party.test, as if on a LAN."""

    def __init__(self, folder, *flags, command="serve", env=None):
        self.folder, self.port = folder, free_port()
        self.url = f"http://party.test:{self.port}"
        self.log = folder.with_name(folder.name + ".log")
        self.env = os.environ | {"HIDDENROLES_HOST_KEY": HOST_KEY} | (env or {})
        self.command = [
            sys.executable, "-m", "hiddenroles", *command.split(), "--address", "127.0.0.1",
            "--port", str(self.port), "--data-dir", str(folder), "--no-browser", "--lang", "en",
            *flags,
        ]  # fmt: skip

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()

    def start(self, **popen):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, env=self.env, stdout=log, stderr=log, **popen
            )
        until(self._answers, 90)
        return self

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def assert_clean_log(self):
        assert "Traceback" not in (log := self.log.read_text()), log

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return self.request("GET", "/ping")
        except OSError:
            return None

    def request(self, method, path, body=None, headers=None):
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, path, body, headers or {})
            reply = connection.getresponse()
            # To malformed HTTP, Tornado sends only a status, and may then reset the connection.
            text = reply.read().decode() if reply.headers else ""
            return Reply(reply.status, reply.headers, text)
        finally:
            connection.close()

    def socket(self, path, **options):
        return connect(f"ws://127.0.0.1:{self.port}{path}", proxy=None, **options)

    def open_room(self, game, names=(), group=None, **settings):
        body = {"game": game, "settings": settings} | ({"group": group} if group else {})
        reply = self.request("POST", "/api/rooms", body, {"Authorization": f"Bearer {HOST_KEY}"})
        assert reply.status == 201, reply.text
        room = Room(self, reply.json)
        for name in names:
            room.join(name)
        return room


class PanelServe(Server):
    """`panel serve` on loopback. The arguments name one of the dashboards."""

    def __init__(self, folder, *arguments):
        super().__init__(folder, env={"HIDDENROLES_DATA": os.fspath(folder)})
        self.command = [
            sys.executable, "-m", "panel", "serve", *arguments,
            "--address", "127.0.0.1", "--port", str(self.port),
        ]  # fmt: skip

    def stop(self):
        # Bokeh 3.10 logs tracebacks of its own when it stops with a page open.
        self.log_before_stop = self.log.read_text()
        super().stop()


class Room:
    def __init__(self, server, links):
        self.server, self.links, self.code = server, links, links["code"]
        self.players, self.bearer = [], {"Authorization": f"Bearer {HOST_KEY}"}

    def link(self, name):
        """One of the API's links, under the name that the test browser uses."""
        return re.sub(r"^https?://[^/]+", self.server.url, self.links[name])

    def join(self, name):
        reply = self.server.request("POST", f"/api/rooms/{self.code}/players", {"name": name})
        assert reply.status == 201, reply.text
        self.players.append(Player(self.server, name, reply.json["token"]))
        return self.players[-1]

    def call(self, command=None, key=HOST_KEY):
        """The host's API: a command's reply, or with none the room's."""
        method, headers = "GET" if command is None else "POST", {"Authorization": f"Bearer {key}"}
        return self.server.request(method, f"/api/rooms/{self.code}", command, headers)

    def send(self, kind, **fields):
        reply = self.call({"type": kind, **fields})
        assert reply.status == 200, reply.text
        return reply.json

    def get_ready(self):
        for player in self.players:
            if player.options("ready"):
                player.play("ready")

    def start(self):
        self.get_ready()
        until(lambda: self.players[0].phase not in ("lobby", "finished"))
        return self

    def with_role(self, role):
        return next(player for player in self.players if player.view["role"] == role)

    def everyone_plays(self, kind, **fields):
        for player in self.players:
            if player.options(kind, **fields):
                player.play(kind, **fields)


class Player:
    def __init__(self, server, name, token):
        self.server, self.name, self.token = server, name, token
        self.path, self.url = f"/api/seats/{token}", f"{server.url}/p/{token}"

    @property
    def document(self):
        reply = self.server.request("GET", self.path)
        assert reply.status == 200, reply.text
        return reply.json

    @property
    def phase(self):
        return self.document["phase"]

    @property
    def view(self):
        return self.document["view"]

    @property
    def seconds_left(self):
        return float(self.server.request("GET", self.path).headers["Seconds-Left"])

    def options(self, kind, **fields):
        wanted = {"type": kind, **fields}.items()
        return [option for option in self.document["options"] if wanted <= option.items()]

    def post(self, command):
        return self.server.request("POST", self.path, command)

    def play(self, kind, text=None, **fields):
        reply = self.post(self.options(kind, **fields)[0] | ({"text": text} if text else {}))
        assert reply.status == 200, reply.text
        return reply.json

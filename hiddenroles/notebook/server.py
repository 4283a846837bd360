"""`serve` and its rooms. The server is a child process, so phones never wait for a busy cell."""

import atexit
import json
import os
import subprocess
import sys
import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

import msgspec

from hiddenroles.engine.parsing import JsonObject, convert
from hiddenroles.engine.refusal import Refusal, check_language
from hiddenroles.i18n import system_language
from hiddenroles.notebook.client import Client, Failed, Listening, ServeOptions, relayed
from hiddenroles.store.moving import folder_to_serve

if TYPE_CHECKING:
    from panel.viewable import Viewable

    from hiddenroles.archive import Archive

STOP_SECONDS = 15
_START = (
    "import sys; sys.path[:] = sys.argv[1:]; from hiddenroles.notebook.child import main; main()"
)
_ARGUMENTS = {
    "--port": "the argument port, where 0 picks a free one",
    "--data-dir": "the argument data_dir",
}
_servers: dict[str, "Server"] = {}
"""The last server of each data folder."""


def serve(
    port: int = 5006,
    address: str | None = None,
    public_url: str | None = None,
    data_dir: str | os.PathLike[str] | None = None,
    lang: str | None = None,
) -> "Server":
    """Start the server, and return once it listens. It ends with this process, or at `stop`.

    The arguments are the flags of `hiddenroles serve`, and `port=0` picks a free port. The same
    call again gives the server that already runs, so its cell can safely run twice.
    """
    found, notices = folder_to_serve(None if data_dir is None else Path(data_dir))
    for notice in notices:
        warnings.warn(str(notice), stacklevel=2)
    folder = found.resolve()
    given = {"port": port, "address": address, "public_url": public_url, "data_dir": str(folder)}
    if lang is not None:
        check_language(lang)
    options = convert(given | {"lang": lang or system_language()}, ServeOptions)
    running = _servers.get(options.data_dir)
    if running and running._client.is_running():
        if running._options != options:
            raise Refusal(
                "folder_in_use",
                "The server at {url} already uses the data folder {path}, with other arguments. "
                "Call its stop() first, or pass another data_dir.",
                url=running.url,
                path=folder,
            )
        return running
    server = _servers[options.data_dir] = Server(options)
    return server


class NotebookRoom:
    """One open room. As a cell's last line, it shows the host's live dashboard."""

    def __init__(self, client: Client, links: Mapping[str, str]) -> None:
        self._client, self._links = client, links

    @property
    def code(self) -> str:
        return self._links["code"]

    @property
    def join_url(self) -> str:
        """Where players join: the link in the QR code."""
        return self._links["join_url"]

    @property
    def host_url(self) -> str:
        """Opens the dashboard in a tab of its own. It holds the room's key, so do not show it."""
        return self._links["host_url"]

    def send(self, command: Mapping[str, object]) -> JsonObject:
        """Give one of the host's commands, and return the room's document after it."""
        answer = self._client.call(f"/api/rooms/{self.code}", command or {})
        return msgspec.json.decode(answer, type=JsonObject)

    def add_bot(self, bot: str) -> None:
        """Seat a built-in bot, by its name."""
        self.send({"type": "add_bot", "bot": bot})

    def dashboard(self, lang: str | None = None) -> "Viewable":
        """The host's live dashboard, as a Panel object. Its language is the room's unless given."""
        from hiddenroles.notebook.link import PolledRoom  # Panel is slow to import.

        if lang is not None:
            check_language(lang)
        return PolledRoom(self._client, self.code, lang).screen

    def __panel__(self) -> "Viewable":
        return self.dashboard()

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> object:
        return self.dashboard()._repr_mimebundle_(include, exclude)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NotebookRoom) and other.host_url == self.host_url

    def __hash__(self) -> int:
        return hash(self.code)

    def __repr__(self) -> str:
        return f"<Room {self.code}. Players join at {self.join_url}>"


class Server:
    """A running server. In a `with` block, it stops at the block's end."""

    def __init__(self, options: ServeOptions) -> None:
        self._options, self._folder = options, options.data_dir
        # In a group of its own, or interrupting a cell would end the evening.
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, *map(os.path.abspath, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        try:
            listening = self._handshake()
        except BaseException:
            self.stop()
            raise
        self._client = Client(listening.url, listening.key, lambda: self._process.poll() is None)
        atexit.register(self.stop)
        for notice in listening.notices:
            warnings.warn(notice, stacklevel=3)

    @property
    def url(self) -> str:
        """The server's address on this computer. It holds no key."""
        return self._client.url

    def open_room(
        self,
        game: str | None = None,
        settings: Mapping[str, object] | None = None,
        group: str | None = None,
    ) -> NotebookRoom:
        """Open a room, for the group of that name if one is given. A new name makes a group.

        A group's room has its last game and settings, but for those that are given.
        """
        wanted = {"game": game, "settings": settings, "group": group}
        return NotebookRoom(self._client, json.loads(self._client.call("/api/rooms", wanted)))

    def rooms(self) -> list[NotebookRoom]:
        """The open rooms, oldest first, those from before a restart too."""
        rooms = json.loads(self._client.call("/notebook/rooms"))
        return [NotebookRoom(self._client, links) for links in rooms]

    def current_room(self) -> NotebookRoom | None:
        """The room to go on with after a restart, or None if the evening has yet to begin.

        It is one that has a running match, or was used in the last eight hours.
        """
        links = json.loads(self._client.call("/notebook/current"))
        return NotebookRoom(self._client, links) if links else None

    def archive(self) -> "Archive":
        """The matches that have ended in the data folder."""
        from hiddenroles.archive import load  # pandas is slow to import.

        with suppress(Refusal):  # The host may have picked another, and the server may be stopped.
            self._folder = json.loads(self._client.call("/notebook/folder"))["path"]
        return load(self._folder)

    def stop(self) -> None:
        """End the server. Its rooms stay in the data folder, and the next one opens them again."""
        process = self._process
        atexit.unregister(self.stop)
        assert process.stdin and process.stdout  # noqa: PT018
        with suppress(OSError, ValueError), process.stdin:
            process.stdin.write(b"\n")  # A forked process may hold the pipe open.
        try:
            process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        process.stdout.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        state = "at" if self._client.is_running() else "stopped, was at"
        return f"<Server {state} {self.url}. Data folder: {self._folder}>"

    def _handshake(self) -> Listening:
        process, options = self._process, self._options
        assert process.stdin and process.stdout  # noqa: PT018
        process.stdin.write(json.dumps(msgspec.to_builtins(options)).encode() + b"\n")
        process.stdin.flush()
        line = process.stdout.readline()
        match line and msgspec.json.decode(line, type=Listening | Failed):
            case Listening() as listening:
                return listening
            case Failed(error, message):  # It names the command's flags, which are arguments here.
                for flag, argument in _ARGUMENTS.items():
                    message = message.replace(flag, argument)
                raise relayed(error, message)
        raise Refusal("internal", "The server ended as it started. Its own output says why.")

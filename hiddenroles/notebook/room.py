"""The object through which a notebook controls one room."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import check_language
from hiddenroles.notebook.client import Client

if TYPE_CHECKING:
    from panel.viewable import Viewable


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
        document: JsonObject = json.loads(
            self._client.call(f"/api/rooms/{self.code}", command or {})
        )
        return document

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

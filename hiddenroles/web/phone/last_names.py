"""The nicknames that a phone has played under, kept in a cookie to offer them again."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from urllib.parse import quote, unquote

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import MAX_PLAYERS
from hiddenroles.engine.text import identity, short_text
from hiddenroles.rooms.lobby import Lobby, Player
from hiddenroles.web.base import Guarded

NAMES_COOKIE = "names"
NAMES_DAYS = 400  # The longest that browsers allow. A club takes the summer off.


class LastNames:
    """The first is its owner's. Each is kept by its last `player_id`, so a rename replaces it."""

    def __init__(self, route: Guarded) -> None:
        self._route = route
        self._names: dict[str, str] = {}
        for entry in (route.get_cookie(NAMES_COOKIE) or "").split("|")[:MAX_PLAYERS]:
            player_id, _, name = entry.partition(":")
            with suppress(Refusal):
                self._names[unquote(player_id)[:32]] = short_text(unquote(name))

    def offers(self, lobby: Lobby) -> tuple[str, list[str]]:
        """The owner's name, and those of whoever has shared the phone, unless they are taken."""
        taken = {identity(player.name) for player in lobby.players}
        owner, *others = ["" if identity(n) in taken else n for n in self._names.values()] or [""]
        return owner, [name for name in others if name]

    def drop_owner_for(self, name: str) -> None:
        """Whoever types over the offered name wants another from now on."""
        if identity(name) not in map(identity, self._names.values()):
            self._names = dict(list(self._names.items())[1:])

    def keep(self, players: Iterable[Player], without: Collection[str | None] = ()) -> None:
        """Put the phone's present players first, and forget those with an id in `without`."""
        names = {player.player_id: player.name for player in players}
        present = set(map(identity, names.values()))
        for player_id, name in self._names.items():
            if player_id not in without and identity(name) not in present:
                names.setdefault(player_id, name)
        self._store(names)

    def update(self, players: Iterable[Player]) -> None:
        """Follow any renames, and keep the order."""
        self._store(self._names | {player.player_id: player.name for player in players})

    def _store(self, names: dict[str, str]) -> None:
        self._names = names
        entries = [f"{quote(key, safe='')}:{quote(name, safe='')}" for key, name in names.items()]
        value = "|".join(entries[:MAX_PLAYERS])
        if value != (self._route.get_cookie(NAMES_COOKIE) or ""):
            # Not for the whole site: Panel would repeat it in the source of a projected page.
            for path in "/j/", "/ask/", "/p/":
                self._route.remember(NAMES_COOKIE, value, path, NAMES_DAYS)

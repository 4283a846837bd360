"""The search for leaks: viewers who may know the same must be given the same.

A viewer's knowledge is their role, their own moves, the host's deeds, and what `Game.reveals`
allows them. Whatever they are given is noted under that knowledge, across all the twins of a
match. Two different notes under one key are a leak.
"""

from collections.abc import Hashable, Mapping
from os.path import commonprefix
from random import Random
from typing import cast

import msgspec

from hiddenroles.checking.play import Happening, RandomPlay
from hiddenroles.engine.declaring import BrokenGame
from hiddenroles.engine.match import hears
from hiddenroles.engine.messages import HOST, Event
from hiddenroles.engine.rules import Move, State
from hiddenroles.i18n import Language, translator
from hiddenroles.kit.narration import Narrator
from hiddenroles.kit.record import Participant
from hiddenroles.rooms.access import Secrets
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.deck import Deck
from hiddenroles.rooms.handles import Host
from hiddenroles.rooms.lobby import Lobby, Player
from hiddenroles.rooms.room import Room
from hiddenroles.rooms.seat import Seat
from hiddenroles.rooms.state import RoomState
from hiddenroles.store.writer import Database
from hiddenroles.web.dashboard.snapshot import draw_board
from hiddenroles.web.phone.screen import PhoneScreen
from hiddenroles.web.templating import render

Viewer = int | None
"""A seat, or None for the public."""
Notes = dict[Hashable, str]
NOW = Now(0.0, 0.0, Random(0))


class Witness:
    """Follows what each viewer of one match may know, and compares what they get with `notes`."""

    def __init__(self, play: RandomPlay, notes: Notes) -> None:
        self._game, self._referee, self._notes = play.setup.game, play.match.referee, notes
        viewers: list[Viewer] = [None, *range(play.setup.players)]
        # Each history is kept as a hash of its last entry and the hash before.
        self._known, self._heard = dict.fromkeys(viewers, 0), dict.fromkeys(viewers, 0)
        self._roles: dict[Viewer, str | None] = dict.fromkeys(viewers)

    def hear(self, happening: Happening) -> None:
        """Take in what has happened, and check each event that a viewer hears of it."""
        actor, deed, facts, refusal = happening
        told = [(audience, event, repr(event)) for audience, event in facts]
        self.see(None if actor == HOST else actor, {f"reply to {deed}": refusal or "accepted"})
        for viewer in self._known:
            heard = [(event, text) for audience, event, text in told if hears(viewer, audience)]
            news: list[Hashable] = [text for event, text in heard if self._may_know(viewer, event)]
            if actor in (HOST, viewer) or isinstance(deed, str) or self._may_know(viewer, deed):
                news.append((actor, deed))
            role = None if viewer is None else self._referee.role_of(viewer)
            if role != self._roles[viewer]:
                self._roles[viewer] = role
                news.append(role)
            if news:
                self._known[viewer] = hash((self._known[viewer], *news))
            for _event, text in heard:
                if (other := self._note(viewer, "next event", text)) != text:
                    raise BrokenGame(
                        f"Leak: {_who(viewer)} hears {other} in one match and {text} in its twin, "
                        "though nothing that they may know differs. Send the event to fewer "
                        "viewers, or take the secret out of it. If they are meant to learn this, "
                        "say so in `Game(reveals=…)`."
                    )
                self._heard[viewer] = hash((self._heard[viewer], text))

    def see(self, viewer: Viewer, outputs: Mapping[str, str]) -> None:
        """Check what is made for a viewer now, such as their options and their page."""
        for name, text in outputs.items():
            if (other := self._note(viewer, name, text)) != text:
                at = len(commonprefix([other, text]))  # noqa: RUF071
                one, two = (each[max(0, at - 60) : at + 40] for each in (other, text))
                raise BrokenGame(
                    f"Leak: {_who(viewer)} has heard the same events twice, but the {name} differs:"
                    f"\n  …{one}…\n  …{two}…\nMake it from that viewer's state alone. Look for a "
                    "value that states share, such as a global or a class attribute."
                )

    def _may_know(self, viewer: Viewer, message: Event | Move) -> bool:
        reveals, state = self._game.reveals, self._referee
        return reveals(state, None, message) or (
            viewer is not None and reveals(state, viewer, message)
        )

    def _note(self, viewer: Viewer, name: str, text: str) -> str:
        """Note a text, and return the first one that was noted under the same knowledge."""
        key = viewer, name, self._known[viewer], self._heard[viewer]
        return self._notes.setdefault(key, text)


def _who(viewer: Viewer) -> str:
    return "the public" if viewer is None else f"seat {viewer}"


def outputs(play: RandomPlay, viewer: int | None, language: Language) -> dict[str, str]:
    """What a seat or the public gets just now, by what a designer would call it."""
    match, game = play.match, play.setup.game
    actor, _ = HOST if viewer is None else viewer, translator(language, game.package)
    view, room = match.view(actor), _room(play, language)
    made = {
        "state": state_as_text(view),
        "list of options": repr(list(match.options(actor))),
        "result of `write_view`": msgspec.json.encode(game.rules.write_view(view)).decode(),
    }
    if viewer is None:
        host = Host(room)
        board = repr((draw_board(host, _), host.menu(_)))
        made["result of `waiting_for`"] = repr(list(host.waiting_for))
        return made if host.granted else made | {"board": board}
    has_own_secret = type(game.narrator).secret is not Narrator.secret
    if has_own_secret and not view.outcome and isinstance(game.narrator.secret(view, _), str):
        raise BrokenGame("The narrator's `secret` must give a list of lines, not one string.")
    seat = Seat(room, str(viewer))
    history = render(
        "phone/history.html", language, game, lobby=seat.lobby, view=view, me=seat, token="",
        others=(), holder="",
    )  # fmt: skip
    return made | {"phone's page": repr(PhoneScreen(seat, language).frame()), "history": history}


def state_as_text(state: State) -> str:
    """Every field, also those that `repr` leaves out or shows as an address."""
    return repr(msgspec.to_builtins(state, enc_hook=lambda each: each.__getstate__() or repr(each)))


def _room(play: RandomPlay, language: Language) -> Room:
    """A room around the match as it stands. It takes no commands, so it needs no database."""
    game, names = play.setup.game.name, play.match.public.names
    players = [Player(str(seat), name, seat, has_phone=True) for seat, name in enumerate(names)]
    lobby = Lobby(
        "check", "TEST", language, Deck(language), game,
        {game: msgspec.to_builtins(play.setup.settings)}, tuple(players), matches=1, match_id="1",
    )  # fmt: skip
    state = RoomState(
        lobby,
        Secrets({player.player_id: player.player_id for player in players}),
        match=play.match,
        cast=tuple(Participant(each.name, each.player_id, each.colour) for each in players),
    )
    return Room(cast(Database, None), lambda: NOW, state.timed(NOW))

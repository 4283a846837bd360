"""All that a viewer is given of a match, made by the code that serves a real room."""

from random import Random
from typing import cast

import msgspec

from hiddenroles.checking.play import RandomPlay
from hiddenroles.engine.messages import HOST
from hiddenroles.engine.rules import State
from hiddenroles.i18n import Language, translator
from hiddenroles.kit.record import Participant
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.deck import Deck
from hiddenroles.rooms.handles import Host
from hiddenroles.rooms.lobby import Lobby, Player
from hiddenroles.rooms.room import Room
from hiddenroles.rooms.seat import Seat
from hiddenroles.rooms.secrets import Secrets
from hiddenroles.rooms.state import RoomState
from hiddenroles.store.writer import Database
from hiddenroles.web.dashboard.snapshot import draw_board
from hiddenroles.web.phone.screen import PhoneScreen
from hiddenroles.web.templating import render

NOW = Now(0.0, 0.0, Random(0))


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
    seat = Seat(room, str(viewer))
    history = render(
        "phone/history.html", language, game, lobby=seat.lobby, view=view, me=seat, token="",
        others=(), holder="",
    )  # fmt: skip
    return made | {"phone's page": repr(PhoneScreen(seat, language).frame()), "history": history}


def state_as_text(state: State) -> str:
    """Every field, also those that `repr` leaves out or shows as an address."""

    def attributes(value: object) -> object:
        return value.__getstate__() or repr(value)

    return repr(msgspec.to_builtins(state, enc_hook=attributes))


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

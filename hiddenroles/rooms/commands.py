"""Every command of a room. Each is a pure function from the room's state and a moment to a change.

A handle checks who may give which. The host's give extra control, and no extra knowledge.
"""

import dataclasses
from functools import partial
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict, replace

from hiddenroles.engine import messages as m
from hiddenroles.engine.match import AnyMatch
from hiddenroles.engine.messages import EVERYONE, HOST, Command
from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import Refusal, not_allowed
from hiddenroles.engine.rules import Move
from hiddenroles.engine.settings import Seconds
from hiddenroles.i18n import Language
from hiddenroles.kit.record import Header, Participant
from hiddenroles.rooms import requests
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.hourglass import Hourglass
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.rooms.secrets import LinkEnd
from hiddenroles.rooms.state import Change, RoomState


class RoomCommand(Command, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        raise NotImplementedError


def decide(room: RoomState, command: RoomCommand, now: Now) -> Change:
    """The change that a command makes, with the scores if it ends a match. Or a refusal."""
    change = command.decide(room, now)
    if change.facts and isinstance(outcome := change.facts[-1][1], m.Ended):
        scored = (change.lobby or room.lobby).scored(outcome, room.cast)
        return dataclasses.replace(change, lobby=scored)
    return change


# The clock's


def due_command(room: RoomState, now: Now) -> RoomCommand | None:
    if room.starts_at is not None and now.monotonic >= room.starts_at:
        return Deal()
    hourglass = room.hourglass
    if hourglass and not hourglass.paused_by and hourglass.left(now.monotonic) <= 0:
        return TimeUp()
    if room.carries_on_at is not None and now.monotonic >= room.carries_on_at:
        return CarryOnAlone()
    return None


class Deal(RoomCommand, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        lobby, game = room.lobby, room.game
        cast = tuple(Participant(p.name, p.player_id, p.colour, p.bot) for p in lobby.seated)
        header = Header(
            now.new_id(), lobby.session_id, lobby.code, game, lobby.settings, cast,
            lobby.simulated, now.wall,
        )  # fmt: skip
        longest_ago = min(player.led for player in lobby.seated)
        due = [seat for seat, player in enumerate(lobby.seated) if player.led == longest_ago]
        dealt = header.blank_state()
        facts, secrets = room.run_rule(
            lambda moment: game.rules.begin(dealt, dataclasses.replace(moment, due_to_lead=due)),
            now,
        )
        for _audience, event in facts:
            game.rules.evolve(dealt, event)
        if dealt.leader is not None:
            lobby = lobby.with_player(cast[dealt.leader].player_id, led=lobby.matches + 1)
        if lobby.has_console and game.has_console:
            facts.append((EVERYONE, m.ConsoleOpened()))
        lobby = replace(lobby, match_id=header.match_id, matches=lobby.matches + 1)
        lobby = lobby.with_everyone(ready=False, moved=False)
        return Change(facts, lobby=lobby, secrets=secrets, deal=header)


class TimeUp(RoomCommand, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        match = _running(room)
        facts, secrets = room.run_rule(partial(match.rules.time_up, match.referee), now)
        return Change(facts, secrets=secrets)


class CarryOnAlone(RoomCommand, frozen=True):
    """Play goes on without those who sit out, as if the host had carried on."""

    def decide(self, room: RoomState, now: Now) -> Change:
        facts, secrets = room.run_rule(partial(_running(room).decide, HOST, m.CarryOn()), now)
        return Change(facts, secrets=secrets)


# Players' and visitors'


class Play(RoomCommand, frozen=True):
    """A move in the match, by a seat, the host or the game master."""

    actor: int
    move: Move

    def decide(self, room: RoomState, now: Now) -> Change:
        match, hourglass, lobby = _running(room), room.hourglass, None
        facts, secrets = room.run_rule(partial(match.decide, self.actor, self.move), now)
        if self.actor in match.public.away:  # Whoever moves is back.
            facts.insert(0, (EVERYONE, m.SatOut(self.actor, away=False)))
            lobby = room.lobby.with_player(room.cast[self.actor].player_id, away=False)
        resumed = None
        if hourglass and hourglass.paused_by == "restart":
            resumed = hourglass.resumed(now.monotonic)
        return Change(facts, self.actor, lobby, secrets, resumed)


class Join(RoomCommand, frozen=True):
    name: str
    token_digest: str

    def decide(self, room: RoomState, now: Now) -> Change:
        if room.lobby.locked:
            raise Refusal("room_locked", "This room is locked. Ask the host to unlock it.")
        name = room.name_for_newcomer(self.name, room.lobby)
        lobby = room.lobby.joined_by(now.new_id(), name, has_phone=True)
        secrets = room.secrets.with_seat(lobby.players[-1].player_id, self.token_digest)
        if room.match and all(participant.bot for participant in room.cast):
            # A demo's bots stop their own match for a visitor, who then sees the lobby.
            return Change(_abort(room), lobby=replace(lobby, match_id=None), secrets=secrets)
        return Change(lobby=lobby, secrets=secrets)


class SetReady(RoomCommand, frozen=True):
    player_id: str
    ready: bool

    def decide(self, room: RoomState, now: Now) -> Change:
        taps = room.lobby.player(self.player_id).taps + 1
        back = {"away": False} if self.ready else {}
        lobby = room.lobby.with_player(self.player_id, ready=self.ready, taps=taps, **back)
        return Change(lobby=lobby)


class SetAway(RoomCommand, frozen=True):
    player_id: str
    away: bool

    def decide(self, room: RoomState, now: Now) -> Change:
        player, seat = room.lobby.player(self.player_id), room.seat_in_play(self.player_id)
        if player.away == self.away:
            return Change()
        changes = {"away": self.away, "ready": False, "taps": player.taps + 1}
        facts: list[m.Fact] = [] if seat is None else [(EVERYONE, m.SatOut(seat, self.away))]
        return Change(facts, lobby=room.lobby.with_player(self.player_id, **changes))


class NotePhoneAddress(RoomCommand, frozen=True):
    player_id: str
    address: str | None

    def decide(self, room: RoomState, now: Now) -> Change:
        return Change(lobby=room.lobby.with_player(self.player_id, phone_address=self.address))


class Leave(RoomCommand, frozen=True):
    player_id: str

    def decide(self, room: RoomState, now: Now) -> Change:
        return _without(room, self.player_id, "left")


def _without(room: RoomState, player_id: str, why: LinkEnd) -> Change:
    seat = room.seat_in_play(player_id)
    lobby, secrets = room.lobby.without(player_id), room.secrets.without_seat(player_id, why)
    return Change([] if seat is None else _leaving(room, seat), lobby=lobby, secrets=secrets)


def _leaving(room: RoomState, seat: int) -> list[m.Fact]:
    match = _running(room)
    return [(EVERYONE, m.LeftRoom(seat)), *match.rules.leave(match.referee, seat)]


class RecordLeaver(RoomCommand, frozen=True):
    """Tells a match of the first release that one of its players is no longer in the room."""

    seat: int

    def decide(self, room: RoomState, now: Now) -> Change:
        return Change(_leaving(room, self.seat))


class Ask(RoomCommand, frozen=True):
    """A device asks for a player's seat, or with None for the console."""

    player_id: str | None
    token_digest: str
    withdrawn_digests: tuple[str, ...] = ()

    def decide(self, room: RoomState, now: Now) -> Change:
        if self.player_id is not None and room.lobby.player(self.player_id).bot:
            raise Refusal("not_allowed", "A bot's seat cannot be taken over.")
        kept = (each for each in room.requests if each.token_digest not in self.withdrawn_digests)
        return Change(requests=requests.with_request(kept, self.player_id, self.token_digest, now))


# The host's, between matches


class SwitchGame(RoomCommand, frozen=True):
    game: str

    def decide(self, room: RoomState, now: Now) -> Change:
        settings = room.lobby.settings_by_game.get(self.game, {})
        return _set_up(room, room.lobby.set_up(self.game, settings).with_everyone(ready=False))


class ChangeSettings(RoomCommand, frozen=True):
    settings: JsonObject
    """Those left out stay as they are."""

    def decide(self, room: RoomState, now: Now) -> Change:
        lobby = room.lobby
        settings = {**lobby.settings_by_game[lobby.game], **self.settings}
        return _set_up(room, lobby.set_up(lobby.game, settings))


class ChooseDeck(RoomCommand, frozen=True):
    """The built-in deck's words. A list of the host's own stays in use."""

    categories: tuple[str, ...] = ()
    difficulties: tuple[str, ...] = ()
    language: Language | None = None

    def decide(self, room: RoomState, now: Now) -> Change:
        deck = replace(room.lobby.deck, categories=self.categories, difficulties=self.difficulties)
        if self.language:
            deck = replace(deck, language=self.language, language_chosen=True)
        if not deck.builtin_words():
            raise Refusal("empty_deck", "Keep at least one category and one difficulty.")
        return _set_up(room, replace(room.lobby, deck=deck))


class UseBuiltInDeck(RoomCommand, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        return UseOwnWords([], "").decide(room, now)


class UseOwnWords(RoomCommand, frozen=True):
    words: list[str]
    title: str

    def decide(self, room: RoomState, now: Now) -> Change:
        deck = replace(room.lobby.deck, own_words=len(self.words), title=self.title)
        return _set_up(room, replace(room.lobby, deck=deck), self.words)


class ShowLobby(RoomCommand, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        return _set_up(room, room.lobby)


class StartAtTable(RoomCommand, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        if not room.lobby.at_table or room.lobby.missing_players:
            raise not_allowed()
        if room.starts_at is not None:
            return Change()  # The host and the game master may both tap it.
        return _set_up(room, replace(room.lobby, held=False).with_everyone(ready=True))


def _set_up(room: RoomState, lobby: Lobby, words: list[str] | None = None) -> Change:
    if room.running:
        raise Refusal("match_running", "That can only change between matches.")
    if room.starts_at is not None:  # They were ready for something else.
        lobby = lobby.with_everyone(ready=False)
    return Change(lobby=replace(lobby, match_id=None), words=words)


# The host's, at any time


class ChangeRoom(RoomCommand, frozen=True):
    held: bool | None = None
    locked: bool | None = None
    language: Language | None = None
    address: Annotated[str, Meta(max_length=64)] | None = None

    def decide(self, room: RoomState, now: Now) -> Change:
        changes = {name: value for name, value in asdict(self).items() if value is not None}
        lobby, deck = room.lobby, room.lobby.deck
        if self.language and deck.language == lobby.language and not deck.language_chosen:
            changes["deck"] = replace(deck, language=self.language)
        return Change(lobby=replace(lobby, **changes))


class AddPlayers(RoomCommand, frozen=True):
    """Players at a table, who need no phone."""

    names: str
    """Separated by commas."""

    def decide(self, room: RoomState, now: Now) -> Change:
        lobby = room.lobby
        for text in [name for name in self.names.split(",") if name.strip()] or [""]:
            try:
                lobby = lobby.joined_by(now.new_id(), room.name_for_newcomer(text, lobby))
            except Refusal as refusal:
                if refusal.code == "name_taken" or not text:
                    raise
                named = {"name": text.strip()[:40], "cause": refusal}
                raise Refusal(refusal.code, "“{name}”: {cause}", **named) from None
        return Change(lobby=lobby)


class AddBot(RoomCommand, frozen=True):
    bot: str

    def decide(self, room: RoomState, now: Now) -> Change:
        lobby = room.lobby
        if not lobby.takes_bots:
            raise Refusal("not_allowed", "Bots cannot play this game with these settings.")
        bot = room.game.bots.named(self.bot).name
        taken = {player.name.casefold() for player in lobby.players} | {*room.names_in_play}
        name = next(name for n in range(1, 99) if (name := f"{bot}-{n}") not in taken)
        return Change(lobby=lobby.joined_by(now.new_id(), lobby.free_name(name), bot=bot))


class RenamePlayer(RoomCommand, frozen=True):
    player_id: str
    name: str

    def decide(self, room: RoomState, now: Now) -> Change:
        seat = room.seat_in_play(self.player_id)
        others = [name for other, name in enumerate(room.names_in_play) if other != seat]
        name = room.lobby.free_name(self.name, others, keeper=self.player_id)
        facts: list[m.Fact] = [] if seat is None else [(EVERYONE, m.Renamed(seat, name))]
        return Change(facts, lobby=room.lobby.with_player(self.player_id, name=name))


class RemovePlayer(RoomCommand, frozen=True):
    player_id: str

    def decide(self, room: RoomState, now: Now) -> Change:
        return _without(room, self.player_id, "removed")


class SitOut(RoomCommand, frozen=True):
    player: str
    """A nickname."""
    away: bool = True

    def decide(self, room: RoomState, now: Now) -> Change:
        return SetAway(room.lobby.player_named(self.player).player_id, self.away).decide(room, now)


class AnswerRequest(RoomCommand, frozen=True):
    number: int
    approve: bool

    def decide(self, room: RoomState, now: Now) -> Change:
        request = requests.numbered(room.requests, self.number, now)
        if not self.approve:
            change = Change()
        elif request.player_id is None:
            change = _set_console(room, request.token_digest)
        else:
            change = _move_seats(room, {request.player_id: request.token_digest})
        others = tuple(other for other in room.requests if other is not request)
        return dataclasses.replace(change, requests=others)


class AnswerRequests(RoomCommand, frozen=True):
    """One answer for several devices, each the only one that asks for its seat."""

    numbers: tuple[int, ...]
    approve: bool

    def decide(self, room: RoomState, now: Now) -> Change:
        waiting = requests.pending(room.requests, now)
        chosen = [requests.numbered(waiting, number, now) for number in self.numbers]
        others = tuple(other for other in waiting if other not in chosen)
        if not self.approve or not chosen:
            return Change(requests=others)
        if not all(requests.is_sole_claim(request, waiting) for request in chosen):
            raise Refusal(
                "not_allowed", "Two devices ask for the same seat. Approve that one by its number."
            )
        tokens = {str(request.player_id): request.token_digest for request in chosen}
        return dataclasses.replace(_move_seats(room, tokens), requests=others)


def _move_seats(room: RoomState, token_digests: dict[str, str]) -> Change:
    lobby, secrets = room.lobby, room.secrets
    for player_id, token_digest in token_digests.items():
        lobby = lobby.with_player(player_id, has_phone=True, moved=True, phone_address=None)
        secrets = secrets.with_seat(player_id, token_digest)
    seats = [seat for seat in map(room.seat_in_play, token_digests) if seat is not None]
    return Change([(EVERYONE, m.SeatMoved(seat)) for seat in seats], lobby=lobby, secrets=secrets)


class OpenConsole(RoomCommand, frozen=True):
    token_digest: str

    def decide(self, room: RoomState, now: Now) -> Change:
        return _set_console(room, self.token_digest)


class CloseConsole(RoomCommand, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        return _set_console(room, None)


def _set_console(room: RoomState, token_digest: str | None) -> Change:
    grant = m.ConsoleOpened() if token_digest else m.ConsoleClosed()
    return Change(
        [(EVERYONE, grant)] if room.running and room.game.has_console else [],
        lobby=replace(room.lobby, has_console=token_digest is not None),
        secrets=replace(room.secrets, console=token_digest),
    )


class Close(RoomCommand, frozen=True):
    """Closes the room for good. Its matches stay recorded."""

    def decide(self, room: RoomState, now: Now) -> Change:
        return Change(_abandon(room), closes=True)


# The host's, during a match


class Pause(RoomCommand, frozen=True):
    paused: bool

    def decide(self, room: RoomState, now: Now) -> Change:
        hourglass, at = _hourglass(room), now.monotonic
        if self.paused:
            return Change([(EVERYONE, m.Paused())], HOST, hourglass=hourglass.paused(at, "host"))
        return Change([(EVERYONE, m.Resumed())], HOST, hourglass=hourglass.resumed(at))


class AddTime(RoomCommand, frozen=True):
    seconds: Seconds

    def decide(self, room: RoomState, now: Now) -> Change:
        hourglass = _hourglass(room)
        longer = replace(hourglass, seconds=hourglass.seconds + self.seconds)
        return Change([(EVERYONE, m.TimeAdded(self.seconds))], HOST, hourglass=longer)


class Uncover(RoomCommand, frozen=True):
    uncovered: bool

    def decide(self, room: RoomState, now: Now) -> Change:
        if not room.running or not room.game.has_console:
            raise not_allowed()
        return Change([(EVERYONE, m.Uncovered() if self.uncovered else m.Covered())], HOST)


class EndMatch(RoomCommand, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        _running(room)
        return Change(_abandon(room), HOST)


def _running(room: RoomState) -> AnyMatch:
    if not room.running:
        raise not_allowed()
    return room.running


def _hourglass(room: RoomState) -> Hourglass:
    if not room.hourglass:
        raise not_allowed()
    return room.hourglass


def _abort(room: RoomState) -> list[m.Fact]:
    match = room.running
    return list(match.rules.abort(match.referee)) if match else []


def _abandon(room: RoomState) -> list[m.Fact]:
    return [(EVERYONE, m.Abandoned()), *_abort(room)] if room.running else []


DuringMatch = Pause | AddTime | Uncover | EndMatch
HostCommand = (
    SwitchGame | ChangeSettings | ChooseDeck | ShowLobby | StartAtTable | ChangeRoom | AddPlayers
    | AddBot | RenamePlayer | RemovePlayer | AnswerRequest | CloseConsole | Close | SitOut
    | UseBuiltInDeck | AnswerRequests | DuringMatch
)  # fmt: skip
"""Those that a host can send as JSON."""

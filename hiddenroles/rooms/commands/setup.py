"""The host's commands for the room, and for its next match."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict, replace

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import Refusal, not_allowed
from hiddenroles.i18n import Language
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.commands.base import RoomCommand, abandon
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.rooms.state import Change, RoomState


class SwitchGame(RoomCommand, frozen=True):
    game: str

    def decide(self, room: RoomState, now: Now) -> Change:
        settings = room.lobby.settings_by_game.get(self.game, {})
        return set_up(room, room.lobby.set_up(self.game, settings).with_everyone(ready=False))


class ChangeSettings(RoomCommand, frozen=True):
    settings: JsonObject
    """Those left out stay as they are."""

    def decide(self, room: RoomState, now: Now) -> Change:
        lobby = room.lobby
        settings = {**lobby.settings_by_game[lobby.game], **self.settings}
        return set_up(room, lobby.set_up(lobby.game, settings))


class ChooseDeck(RoomCommand, frozen=True):
    """The built-in deck's words. A list of the host's own stays in use."""

    categories: tuple[str, ...] = ()
    difficulties: tuple[str, ...] = ()
    language: Language | None = None
    school: bool | None = None
    """Whether to keep to the words that are fit for school. Left out, it stays as it is."""

    def decide(self, room: RoomState, now: Now) -> Change:
        deck = replace(room.lobby.deck, categories=self.categories, difficulties=self.difficulties)
        if self.language:
            deck = replace(deck, language=self.language, language_chosen=True)
        if self.school is not None:
            deck = replace(deck, school=self.school)
        if not deck.builtin_words():
            raise Refusal("empty_deck", "Keep at least one category and one difficulty.")
        return set_up(room, replace(room.lobby, deck=deck))


class UseBuiltInDeck(RoomCommand, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        return UseOwnWords([], "").decide(room, now)


class UseOwnWords(RoomCommand, frozen=True):
    words: list[str]
    title: str

    def decide(self, room: RoomState, now: Now) -> Change:
        deck = replace(room.lobby.deck, own_words=len(self.words), title=self.title)
        return set_up(room, replace(room.lobby, deck=deck), self.words)


class ShowLobby(RoomCommand, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        return set_up(room, room.lobby)


class StartAtTable(RoomCommand, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        if not room.lobby.at_table or room.lobby.missing_players:
            raise not_allowed()
        if room.starts_at is not None:
            return Change()  # The host and the game master may both tap it.
        return set_up(room, replace(room.lobby, held=False).with_everyone(ready=True))


def set_up(room: RoomState, lobby: Lobby, words: list[str] | None = None) -> Change:
    if room.running:
        raise Refusal("match_running", "That can only change between matches.")
    if room.starts_at is not None:  # They were ready for something else.
        lobby = lobby.with_everyone(ready=False)
    return Change(lobby=replace(lobby, match_id=None), words=words)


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


class Close(RoomCommand, frozen=True):
    """Closes the room for good. Its matches stay recorded."""

    def decide(self, room: RoomState, now: Now) -> Change:
        return Change(abandon(room), closes=True)

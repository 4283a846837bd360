"""The host's commands for the room, and for its next match."""

from datetime import date
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict, replace

from hiddenroles.engine.messages import Command
from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import Refusal, not_allowed
from hiddenroles.engine.text import identity
from hiddenroles.i18n import Language
from hiddenroles.rooms.bot_seats import switched
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.lobby import Lobby, room_title
from hiddenroles.rooms.season_start import checked_start
from hiddenroles.rooms.showing import NOTHING, OFFER, Showing
from hiddenroles.rooms.state import Change, RoomState


class SwitchGame(Command, frozen=True):
    game: str

    def decide(self, room: RoomState, now: Now) -> Change:
        return prepare(room, switched(room.lobby, self.game).with_everyone(ready=False))


class ChangeSettings(Command, frozen=True):
    settings: JsonObject | None = None
    """The settings to change. The others stay as they are."""
    variant: str | None = None
    """The name of a saved variant. It sets every house rule, and `settings` then apply."""

    def decide(self, room: RoomState, now: Now) -> Change:
        lobby, game, given, name = room.lobby, room.game, self.settings, self.variant
        if name is not None:
            variant = next((v for v in now.variants if identity(v.label) == identity(name)), None)
            if not variant:
                raise Refusal("not_found", "There is no variant “{name}”.", name=name[:40])
            given = {**game.whole_preset(variant), **(given or {})}
            lobby = replace(lobby, variant=variant.label)
        elif given is None:
            raise Refusal("bad_request", "Give the “settings”, or the name of a “variant”.")
        elif any(s.about.in_presets and s.name in given for s in game.settings.values()):
            lobby = replace(lobby, variant="")
        settings = {**lobby.settings_by_game[lobby.game], **given}
        showing = OFFER if room.showing == OFFER else NOTHING
        return prepare(room, lobby.set_up(lobby.game, settings), showing=showing)


class ChooseDeck(Command, frozen=True):
    """Picks which words of the built-in deck are drawn. A host's own list stays in use."""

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
        return prepare(room, replace(room.lobby, deck=deck))


class UseBuiltInDeck(Command, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        return use_own_words(room, now, [], "")


def use_own_words(room: RoomState, now: Now, words: list[str], title: str) -> Change:
    deck = replace(room.lobby.deck, own_words=len(words), title=title)
    return prepare(room, replace(room.lobby, deck=deck), words)


class ShowLobby(Command, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        return prepare(room, room.lobby)


class Start(Command, frozen=True):
    """Begins the countdown, with everyone who is seated counted as ready."""

    def decide(self, room: RoomState, now: Now) -> Change:
        if not room.lobby.can_deal:
            raise not_allowed()
        if room.starts_at is not None:
            return Change()  # The host and the game master may both tap it.
        lobby = replace(room.lobby, held=False)
        for player in lobby.seated:
            lobby = lobby.with_player(player.player_id, ready=True)
        return prepare(room, lobby)


class StartAtTable(Command, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        if not room.lobby.at_table:
            raise not_allowed()
        return Start().decide(room, now)


def prepare(
    room: RoomState, lobby: Lobby, words: list[str] | None = None, showing: Showing = NOTHING
) -> Change:
    """Change the lobby for the next match, and put away whatever was on show."""
    if room.running:
        raise Refusal("match_running", "That can only change between matches.")
    if room.starts_at is not None:  # They were ready for something else.
        lobby = lobby.with_everyone(ready=False)
    return Change(lobby=replace(lobby, match_id=None), words=words, showing=showing)


class ChangeRoom(Command, frozen=True):
    held: bool | None = None
    locked: bool | None = None
    language: Language | None = None
    address: Annotated[str, Meta(max_length=64)] | None = None
    title: str | None = None
    """An empty text removes the title."""
    season: str | None = None

    def decide(self, room: RoomState, now: Now) -> Change:
        changes = {name: value for name, value in asdict(self).items() if value is not None}
        lobby, deck = room.lobby, room.lobby.deck
        if self.title is not None:
            changes["title"] = room_title(self.title)
        if self.season is not None:
            changes["season"] = checked_start(self.season, date.fromtimestamp(now.wall))
        if self.language and deck.language == lobby.language and not deck.language_chosen:
            changes["deck"] = replace(deck, language=self.language)
        return Change(lobby=replace(lobby, **changes))


class Close(Command, frozen=True):
    """Closes the room for good. Its matches stay recorded."""

    def decide(self, room: RoomState, now: Now) -> Change:
        return Change(room.abandonment(), closes=True)

"""The host's commands. They give extra control, and no extra knowledge."""

from time import monotonic
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from hiddenroles.bots import bot_named
from hiddenroles.engine import messages as m
from hiddenroles.engine.messages import EVERYONE, HOST, Command
from hiddenroles.engine.parsing import Seconds
from hiddenroles.engine.refusal import Refusal, not_allowed
from hiddenroles.i18n import Language
from hiddenroles.rooms import membership
from hiddenroles.rooms.deck import Deck
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.rooms.room import Room


class SwitchGame(Command, frozen=True):
    game: str


class ChangeSettings(Command, frozen=True):
    settings: dict[str, Any]
    """Those left out stay as they are."""


class ChooseDeck(Command, frozen=True):
    language: Language
    categories: tuple[str, ...] = ()
    difficulties: tuple[str, ...] = ()


class ShowLobby(Command, frozen=True):
    pass


class StartAtTable(Command, frozen=True):
    pass


class ChangeRoom(Command, frozen=True):
    held: bool | None = None
    locked: bool | None = None
    language: Language | None = None
    address: Annotated[str, Meta(max_length=64)] | None = None


class AddPlayers(Command, frozen=True):
    names: str
    """Separated by commas."""


class AddBot(Command, frozen=True):
    bot: str


class RenamePlayer(Command, frozen=True):
    player_id: str
    name: str


class RemovePlayer(Command, frozen=True):
    player_id: str


class AnswerRequest(Command, frozen=True):
    number: int
    approve: bool


class CloseConsole(Command, frozen=True):
    pass


class Pause(Command, frozen=True):
    paused: bool


class AddTime(Command, frozen=True):
    seconds: Seconds


class Uncover(Command, frozen=True):
    uncovered: bool


class EndMatch(Command, frozen=True):
    pass


BetweenMatches = SwitchGame | ChangeSettings | ChooseDeck | ShowLobby | StartAtTable
AnyTime = (
    ChangeRoom | AddPlayers | AddBot | RenamePlayer | RemovePlayer | AnswerRequest | CloseConsole
)
DuringMatch = Pause | AddTime | Uncover | EndMatch
HostCommand = BetweenMatches | AnyTime | DuringMatch


def obey(room: Room, command: HostCommand) -> None:
    if isinstance(command, BetweenMatches):
        _between_matches(room, command)
    elif isinstance(command, DuringMatch):
        _during_match(room, command)
    else:
        _any_time(room, command)


def use_own_words(room: Room, words: list[str], title: str) -> None:
    deck = replace(room.lobby.deck, own_words=len(words), title=title)
    _set_up(room, replace(room.lobby, deck=deck), words)


def _between_matches(room: Room, command: BetweenMatches) -> None:
    lobby = room.lobby
    match command:
        case SwitchGame():
            settings = lobby.settings_by_game.get(command.game, {})
            _set_up(room, lobby.set_up(command.game, settings).with_everyone(ready=False))
        case ChangeSettings():
            settings = lobby.settings_by_game[lobby.game] | command.settings
            _set_up(room, lobby.set_up(lobby.game, settings))
        case ChooseDeck():
            deck = Deck(command.language, command.categories, command.difficulties)
            if not deck.size:
                raise Refusal("empty_deck", "Keep at least one category and one difficulty.")
            _set_up(room, replace(lobby, deck=deck), [])
        case ShowLobby():
            _set_up(room, lobby)
        case StartAtTable() if lobby.at_table and room.starts_at is not None:
            pass  # The host and the game master may both tap it.
        case StartAtTable() if lobby.at_table and not lobby.missing_players:
            _set_up(room, replace(lobby, held=False).with_everyone(ready=True))
        case _:
            raise not_allowed()


def _set_up(room: Room, lobby: Lobby, words: list[str] | None = None) -> None:
    if room.running:
        raise Refusal("match_running", "That can only change between matches.")
    if room.starts_at is not None:  # They were ready for something else.
        lobby = lobby.with_everyone(ready=False)
    room.commit(lobby=replace(lobby, match_id=None), words=words)


def _any_time(room: Room, command: AnyTime) -> None:
    match command:
        case ChangeRoom():
            given = {name: getattr(command, name) for name in command.__struct_fields__}
            changes = {name: value for name, value in given.items() if value is not None}
            room.commit(lobby=replace(room.lobby, **changes))
        case AddPlayers():
            names = [name for name in command.names.split(",") if name.strip()]
            membership.add_by_name(room, names or [""])
        case AddBot() if room.lobby.takes_bots:
            membership.add_bot(room, bot_named(room.lobby.game, command.bot).name)
        case RenamePlayer():
            membership.rename(room, command.player_id, command.name)
        case RemovePlayer():
            membership.remove(room, command.player_id)
        case AnswerRequest():
            (membership.approve if command.approve else membership.dismiss)(room, command.number)
        case CloseConsole():
            membership.set_console(room, None)
        case _:
            raise not_allowed()


def _during_match(room: Room, command: DuringMatch) -> None:
    match, clock = room.running, room.clock
    match command:
        case Pause(paused=True) if clock:
            room.commit([(EVERYONE, m.Paused())], HOST, clock=clock.paused(monotonic(), "host"))
        case Pause() if clock:
            room.commit([(EVERYONE, m.Resumed())], HOST, clock=clock.resumed(monotonic()))
        case AddTime() if clock:
            longer = replace(clock, seconds=clock.seconds + command.seconds)
            room.commit([(EVERYONE, m.TimeAdded(command.seconds))], HOST, clock=longer)
        case Uncover() if match and match.game.coverable:
            room.commit([(EVERYONE, m.Uncovered() if command.uncovered else m.Covered())], HOST)
        case EndMatch() if match:
            room.commit(match.game.abort(match.referee), HOST)
        case _:
            raise not_allowed()

"""The board's one large sentence, whatever the room is doing."""

from hiddenroles.i18n import Translator
from hiddenroles.kit.narration import Prompt
from hiddenroles.rooms.handles import Board
from hiddenroles.rooms.lobby import Lobby


def board_prompt(room: Board, _: Translator) -> Prompt:
    lobby, narrator, showing, public = room.lobby, room.game.narrator, room.showing, room.public
    if showing.kind == "slides":
        return Prompt(room.game.slides(lobby.settings, _)[showing.position].text)
    if showing.kind == "standings":
        return Prompt(_("Standings"))
    if showing.kind == "offer" and lobby.can_deal:
        return Prompt(_("A practice round first? The host decides."))
    if room.phase == "lobby" or not public:
        return Prompt(_gathering(lobby, _))
    if not public.outcome:
        return narrator.prompt(public, room.waiting_for, _)
    if showing.kind == "lesson":
        return narrator.lesson(room.view, _)[showing.position]
    if lobby.is_practice:
        return Prompt(_gathering(lobby, _), _("That was practice. The real match starts afresh."))
    is_plain = lobby.can_deal and not (lobby.held or lobby.at_table)
    return Prompt(
        _("For another match, everyone taps “Play again”.") if is_plain else _gathering(lobby, _),
        shown=narrator.result(room.view, _) + ".",
    )


def spoken_prompt(room: Board, _: Translator) -> str:
    """The sentence that the voice says. During a finale it is only the result."""
    prompt = board_prompt(room, _)
    return (room.showing.kind == "finale" and prompt.shown) or prompt.spoken


def _gathering(lobby: Lobby, _: Translator) -> str:
    if lobby.can_start:
        return _("Everyone is ready. Here we go!")
    if lobby.surplus_players:
        return lobby.surplus_in_words(_)
    if lobby.at_table and lobby.missing_players:
        return _("Nobody needs a phone: the host types the names under “Players”.")
    if lobby.missing_players or lobby.only_bots:
        return _("Scan the code with your phone, and pick a nickname.")
    if lobby.held:
        return _("The host is holding the start.")
    if lobby.at_table:
        return _("The host or the game master starts the match.")
    return _("Everyone taps “I'm ready” on their phone.")

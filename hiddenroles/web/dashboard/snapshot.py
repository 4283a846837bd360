"""All that a big screen shows of a room, read through one viewer's handle."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Literal

import msgspec
from msgspec import Struct

from hiddenroles import theme
from hiddenroles.background.pool import Lane
from hiddenroles.engine.settings import SettingValue
from hiddenroles.i18n import Translator, translator
from hiddenroles.kit.narration import Prompt
from hiddenroles.kit.screens import LiveHeatmap
from hiddenroles.rooms.deck import Deck
from hiddenroles.rooms.handles import Board, Console, Host
from hiddenroles.rooms.host_menu import HostMenu
from hiddenroles.rooms.lobby import Lobby, Player
from hiddenroles.rooms.showing import Showing
from hiddenroles.simulation.results import Estimate, expected_rounds
from hiddenroles.store.folder import PACKS
from hiddenroles.web.dashboard.standings import draw_standings
from hiddenroles.web.server.site import Site
from hiddenroles.web.templating import render
from hiddenroles.words.reader import packs_in

FEED_LINES = 4
Status = Literal["", "away", "waits", "out", "waited", "ready", "done"]


class RosterRow(Struct, frozen=True):
    """One player, as the roster shows them."""

    player_id: str
    name: str
    colour: int
    bot: str | None
    status: Status
    away: bool
    offline: bool
    moved: bool
    crown: str | None
    played: int
    wins: int
    cost_of_leaving: str | None
    hosts: bool


class WaitingDevice(Struct, frozen=True):
    """A device that waits for the host's approval."""

    number: int
    seat: str | None
    """The nickname whose seat it asks for. None asks for the console."""
    is_returning: bool
    """Whether the seat's phone was cut off by a new address, and no other device asks for it."""
    to_host: bool
    """Whether it has the seat, and asks for the host's menu."""


class Snapshot(Struct, frozen=True, kw_only=True):
    """One moment of a room. `DashboardState` gets a parameter for each field."""

    code: str
    title: str
    group: str
    members_only: bool
    season: str  # When the season of its standings begins.
    game: str
    language: str
    phase: str  # As in the JSON API, or `closed`.
    heading: str  # The phase in words.
    running: bool
    step: str  # Changes with each public step of a match.
    stamp: str  # What this viewer's next command must carry.
    simulated: bool
    locked: bool
    at_table: bool  # Whether a game master runs the match.
    has_console: bool  # Whether a game master's console is open.
    has_debrief: bool
    origin: str  # The address that the QR code leads to.
    is_offline: bool  # Whether the server has no address that a phone could reach.
    settings: dict[str, SettingValue]
    bots_needs: tuple[str, ...]  # The settings that are fixed while bots are at the table.
    players: tuple[RosterRow, ...]
    hourglass: tuple[float, bool] | None  # Its length, and whether it is paused.
    talking: bool  # Whether the hourglass is large.
    reveal_seconds: float  # How long the stage takes to tell the ending or the news.
    showing: Showing
    is_practice: bool
    spoken: str  # What happens now and who acts, for the voice.
    stage: str  # HTML.
    aside: str  # The HTML that the console shows in place of the roster.
    heatmap: LiveHeatmap | None  # None while the secrets are covered.

    # Only the host's snapshot fills these.
    menu: HostMenu
    requests: tuple[WaitingDevice, ...]
    origins: tuple[str, ...]  # The addresses that the QR code could lead to.
    stranded: tuple[str, ...]  # Who has yet to scan the code of a new address.
    suggested_folder: str  # Where to save, once the data folder has disappeared.
    deck: Deck | None  # None unless the words can be chosen now. It holds no word.
    bots_words: str  # What bots at the table make of that deck, as HTML.
    packs: tuple[str, ...]
    absent: tuple[str, ...]  # The members whom the host can seat at a table.


def take_snapshot(site: Site, handle: Board, seen_as: str, language: str | None = None) -> Snapshot:
    """Read the room now, through the handle alone, so that no other viewer's secret gets in."""
    lobby, game, phase, public = handle.lobby, handle.game, handle.phase, handle.public
    _, time_left = translator(language or lobby.language, handle.game.package), handle.time_left
    origins = site.addresses.origins(seen_as)
    origin = site.origin(lobby, seen_as)
    host = handle if isinstance(handle, Host) else None
    stranded = site.stranded(lobby, seen_as) if host else []
    asked = {each.player_id for each in host.requests if not each.to_host} if host else set()
    picks_words = host and game.uses_deck and not handle.running
    estimate = None if isinstance(handle, Console) else _estimate(site, handle)
    unreachable = site.addresses.warning_about(origin)
    stage, aside, players, heatmap = draw_board(handle, _, origin, unreachable, estimate)
    is_talk = handle.running and game.screens.runs_on_the_clock(public)
    heading, group = handle.heading(_), handle.roster.group
    absent = handle.roster.to_pick_from if host and lobby.at_table else []
    if handle.showing.kind == "standings" and not isinstance(handle, Console):
        stage, heatmap = draw_standings(handle, site.seasons.table(handle), _), None
        heading = _("Standings")
    return Snapshot(
        code=lobby.code,
        title=lobby.title,
        group=group.name if group else "",
        members_only=bool(group and group.members_only),
        season=lobby.season,
        game=lobby.game,
        language=_.language,
        phase=phase,
        heading=heading,
        running=handle.running,
        step=handle.step,
        stamp=handle.stamp,
        simulated=lobby.simulated,
        locked=lobby.locked,
        at_table=lobby.at_table,
        has_console=lobby.has_console,
        has_debrief=handle.has_debrief,
        origin=origin,
        settings=msgspec.structs.asdict(lobby.settings),
        bots_needs=tuple(lobby.bots_needs),
        players=players,
        hourglass=time_left and (time_left.seconds, time_left.paused),
        talking=is_talk and game.screens.shows_feed(public),
        reveal_seconds=0 if phase == "lobby" else game.screens.reveal_seconds(public),
        showing=handle.showing,
        is_practice=lobby.is_practice,
        spoken=spoken_prompt(handle, _),
        stage=stage,
        aside=aside,
        heatmap=heatmap,
        menu=host.menu(_) if host else HostMenu(),
        requests=tuple(_requests(host, stranded)) if host else (),
        origins=tuple(origins) if host else (),
        stranded=tuple(p.name for p in stranded if not p.away and p.player_id not in asked),
        is_offline=not site.addresses.own(seen_as),
        suggested_folder=str(site.rooms.storage.suggested_folder or "") if host else "",
        deck=lobby.deck if picks_words else None,
        bots_words=_draw(handle, _, "board/bots_words.html").strip() if picks_words else "",
        packs=tuple(packs_in(site.rooms.folder / PACKS)) if picks_words else (),
        absent=tuple(person.name for person in absent),
    )


def draw_board(
    handle: Board,
    _: Translator,
    origin: str = "",
    unreachable: str | None = None,
    estimate: Estimate | None = None,
) -> tuple[str, str, tuple[RosterRow, ...], LiveHeatmap | None]:
    """The stage, the console's side, the roster and the heatmap."""
    draw = partial(_draw, handle, _)
    if isinstance(handle, Console):
        stage, aside = draw("console/stage.html"), draw("console/side.html")
    else:
        events, dealt = handle.public_events(), [who.name for who in handle.cast]
        feed = list(islice(handle.game.narrator.latest(events, dealt, _), FEED_LINES))
        stage = draw(
            "board/stage.html", origin=origin, unreachable=unreachable, estimate=estimate,
            feed=feed, prompt=board_prompt(handle, _), is_host=isinstance(handle, Host),
        )  # fmt: skip
        aside = ""
    return stage, aside, tuple(_roster(handle, _)), _heatmap(handle, _)


def _draw(handle: Board, _: Translator, template: str, **context: object) -> str:
    shown = {"room": handle, "lobby": handle.lobby, "phase": handle.phase, "view": handle.view}
    return render(template, _.language, handle.game, **shown, **context)


def _roster(handle: Board, _: Translator) -> Iterator[RosterRow]:
    screens, seated = handle.game.screens, handle.lobby.seated
    view = handle.public if handle.running else None
    seats = {who.player_id: seat for seat, who in enumerate(handle.cast)}
    awaited = handle.waiting_for if view and not screens.runs_on_the_clock(view) else ()

    def status(player: Player, seat: int | None) -> Status:
        if view and seat is not None and view.round_eliminated(seat) is not None:
            return "out"
        if player.away:
            return "away"
        if not view:
            return (
                "waits" if player not in seated else "ready" if player.ready or player.bot else ""
            )
        if seat is None:
            return "waits"
        return "waited" if seat in awaited else "done" if screens.has_moved(view, seat) else ""

    for player in handle.lobby.players:
        seat = seats.get(player.player_id)
        crown = screens.crown(view, seat) if view and seat is not None else None
        cost = handle.cost_of_leaving(player.player_id)
        yield RosterRow(
            player.player_id, player.name, player.colour, player.bot, status(player, seat),
            player.away, handle.is_offline(player), player.moved, crown and _(crown), player.played,
            player.wins, cost and _(cost), player.hosts,
        )  # fmt: skip


def _requests(host: Host, stranded: Sequence[Player]) -> Iterator[WaitingDevice]:
    names = {player.player_id: player.name for player in host.lobby.players}
    waiting, cut_off = host.requests, {player.player_id for player in stranded}
    for request in waiting:
        if request.player_id is None or request.player_id in names:
            is_returning = request.player_id in cut_off and request.is_sole_claim(waiting)
            name = names.get(request.player_id or "")
            yield WaitingDevice(request.number, name, is_returning, request.to_host)


def _heatmap(handle: Board, _: Translator) -> LiveHeatmap | None:
    if not handle.granted or handle.phase == "lobby":
        return None
    colours = [theme.PLAYER_COLOURS[who.colour] for who in handle.cast]
    screens, view = handle.game.screens, handle.view
    if handle.showing.kind == "lesson":
        view = screens.after_scene(view, handle.showing.position)
    return screens.heatmap(view, colours, _)


def _estimate(site: Site, handle: Board) -> Estimate | None:
    """The match's expected length, once the worker has it. Screens ask again within seconds."""
    lobby, game = handle.lobby, handle.game
    if not game.bots.typical or handle.phase != "lobby" or not lobby.can_deal:
        return None
    job = expected_rounds, game, len(lobby.seated), lobby.settings
    task = site.pool.results.remembered(job, lambda: site.pool.run(Lane.ESTIMATE, *job))
    return task.result() if task.done() and not task.cancelled() and not task.exception() else None


def board_prompt(room: Board, _: Translator) -> Prompt:
    """The board's one large sentence, whatever the room is doing."""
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

"""The host's commands that are open now, each with its label and whether it asks first.

The dashboard's buttons, the host's phone and the API's `options` are all drawn from this one list.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hiddenroles.engine.match import AnyMatch
from hiddenroles.engine.messages import HOST, CarryOn, Command
from hiddenroles.engine.parsing import JsonObject
from hiddenroles.games import GAMES
from hiddenroles.i18n import LANGUAGE_NAMES, N_, Translator
from hiddenroles.kit.game import Preset
from hiddenroles.kit.screens import MenuItem, Style, commands_in
from hiddenroles.rooms.commands import devices, in_match, players, presenting, setup
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.rooms.season_start import STARTS
from hiddenroles.rooms.showing import OFFER, Showing
from hiddenroles.rooms.state import RoomState

EXTRA_SECONDS = 30


class HostMenu(Struct, frozen=True):
    """The commands, by where a screen offers them. It goes by public facts alone."""

    main: tuple[MenuItem, ...] = ()
    games: tuple[MenuItem, ...] = ()
    presets: tuple[MenuItem, ...] = ()
    variants: tuple[MenuItem, ...] = ()
    """The saved variants. Their labels are users' text."""
    levels: tuple[MenuItem, ...] = ()
    """The bots that a screen offers, from the easiest."""
    bots: tuple[MenuItem, ...] = ()
    """Every bot by its name, for the API."""
    room: tuple[MenuItem, ...] = ()
    seasons: tuple[MenuItem, ...] = ()
    """The season's usual starts, while its table is on show."""

    def commands(self) -> list[JsonObject]:
        main = (item for item in self.main if item.listed)
        groups = main, self.games, self.presets, self.variants, self.bots, self.room
        return list(commands_in(chain(*groups, self.seasons)))


def host_menu(room: RoomState, variants: Sequence[Preset], _: Translator) -> HostMenu:
    if room.closed:
        return HostMenu()
    lobby, game, bots = room.lobby, room.game, tuple(_bots(room, _))
    levels = tuple(_levels(room, players.AddBot, _)) or bots
    menu = HostMenu(levels=levels, bots=bots, room=tuple(_room(room, _)))
    if room.running:
        return replace(menu, main=tuple(_during_match(room, room.running, _)))
    variant = lobby.variant_in_force(variants)
    in_use = variant or game.preset_in(lobby.chosen_settings)

    def setting_up(label: str, preset: Preset, name: str | None = None) -> MenuItem:
        change = setup.ChangeSettings({**game.whole_preset(preset)}, name)
        return _choice(label, change, preset is in_use)

    starts = STARTS.items() if room.showing.kind == "standings" else ()
    return replace(
        menu,
        main=tuple(_between_matches(room, _)),
        games=tuple(_choice(g.title, setup.SwitchGame(g.name), g is game) for g in GAMES.values()),
        presets=tuple(setting_up(_(each.label), each) for each in game.presets.values()),
        variants=tuple(setting_up(each.label, each, each.label) for each in variants),
        seasons=tuple(
            _choice(_(label), setup.ChangeRoom(season=start), start == lobby.season)
            for start, label in starts
        ),
    )


def phone_menu(room: RoomState, variants: Sequence[Preset], _: Translator) -> list[MenuItem]:
    """The part of the menu that the host's own phone gets: nothing that could show it a secret."""
    menu = host_menu(room, variants, _)
    main = (item for item in menu.main if item.command != _json(in_match.Uncover(True)))
    sitting_out = (
        replace(_choice(p.name, players.SitOut(p.name, not p.away), p.away), lasts="match")
        for p in room.lobby.players
    )
    groups = [
        MenuItem(_("The season's start"), items=menu.seasons),
        MenuItem(_("The debrief on the big screen"), items=tuple(_debrief_tabs(room, _))),
        MenuItem(_("Game and settings"), items=menu.games + menu.presets),
        MenuItem(_("Saved variants"), items=menu.variants),
        MenuItem(_("Add a bot"), items=menu.levels),
        MenuItem(_("Remove a bot"), items=tuple(_removals(room, _, bots=True))),
        MenuItem(_("Who sits out"), items=tuple(sitting_out)),
        MenuItem(_("Remove a player"), items=tuple(_removals(room, _, bots=False))),
        MenuItem(_("Room"), items=tuple(i for i in menu.room if i.command != _json(setup.Close()))),
    ]
    return [*main, *(group for group in groups if group.items)]


def _between_matches(room: RoomState, _: Translator) -> Iterator[MenuItem]:
    lobby, game = room.lobby, room.game
    if room.showing.teaches:
        yield from _scenes(room.showing, lobby, _)
        return
    if room.showing.kind == "standings":
        yield from _standings(room, _)
        return
    if room.showing.kind == "finale":
        yield MenuItem(_("Skip the show"), _json(presenting.StopShowing()), key="escape")
    if lobby.at_table:
        start, ready = _json(setup.StartAtTable()), lobby.can_deal
        yield MenuItem(_("Start the match"), start, style="primary", enabled=ready, key="s")
    elif lobby.awaited and lobby.can_deal:
        question = _("Start now? Those who are not ready are dealt in too.")
        awaited = ", ".join(player.name for player in lobby.awaited)
        yield MenuItem(_("Start now"), _json(setup.Start()), question, awaited, key="s")
    elif lobby.missing_players and lobby.bots_to_fill and game.bots.levels:
        yield MenuItem(_("Play against bots"), items=tuple(_levels(room, players.FillWithBots, _)))
    if room.showing == OFFER:
        yield MenuItem(_("Skip the practice"), _json(presenting.StopShowing()), key="escape")
    elif room.match and room.starts_at is None:
        yield MenuItem(_("Show the lobby"), _json(setup.ShowLobby()), key="l")
    elif game.slides(lobby.settings, _):
        style: Style = "" if lobby.matches else "primary"
        yield MenuItem(_("How to play"), _json(presenting.ShowSlides()), style=style, key="t")
    if game.practice is not None and not (room.ended and room.starts_at is None):
        yield _practice(lobby, _, "primary" if room.showing == OFFER else "")
    if not lobby.simulated and room.showing != OFFER:  # In its place, the match would start.
        yield MenuItem(_("Standings"), _json(presenting.ShowStandings()), key="b")
    label = _("Allow the start") if lobby.held else _("Hold the start")
    yield _choice(label, setup.ChangeRoom(held=not lobby.held), lobby.held, "h")


def _practice(lobby: Lobby, _: Translator, style: Style = "") -> MenuItem:
    label = _("Practise again") if lobby.is_practice else _("Practice round")
    return MenuItem(label, _json(in_match.Practise()), style=style, enabled=lobby.can_deal, key="x")


def _scenes(showing: Showing, lobby: Lobby, _: Translator) -> Iterator[MenuItem]:
    back, on = _json(presenting.TurnScene(-1)), _json(presenting.TurnScene(1))
    yield MenuItem(_("Previous"), back, enabled=showing.position > 0, key="arrowleft")
    # One tap too many must not land on whatever the lobby has in its place.
    goes_on = showing.position + 1 < showing.count
    style: Style = "primary" if goes_on else ""
    yield MenuItem(_("Next"), on, style=style, enabled=goes_on, key="arrowright")
    label = _("Let it run") if showing.since is None else _("Pause")
    yield MenuItem(label, _json(presenting.RunScenes(showing.since is None)), key="p")
    if showing.leads_to_practice:
        yield _practice(lobby, _)
    stop = _json(presenting.StopShowing())
    yield MenuItem(_("Enough, let's play"), stop, style="" if goes_on else "primary", key="escape")


def _standings(room: RoomState, _: Translator) -> Iterator[MenuItem]:
    is_of_game = bool(room.showing.tab)
    yield _choice(_("All games"), presenting.ShowStandings(False), not is_of_game, "arrowleft")
    yield _choice(room.game.title, presenting.ShowStandings(True), is_of_game, "arrowright")
    yield MenuItem(_("Close the standings"), _json(presenting.StopShowing()), key="escape")


def _debrief_tabs(room: RoomState, _: Translator) -> Iterator[MenuItem]:
    if not room.has_debrief or room.showing.teaches or room.showing == OFFER:
        return
    tabs = {**room.debrief_tabs, "replay": N_("Replay")}
    if any(player.played for player in room.lobby.players):
        tabs["evening"] = N_("Evening")
    for tab, label in tabs.items():
        yield _choice(_(label), presenting.ShowDebrief(tab), tab == room.showing.tab)
    if room.showing.kind == "debrief":
        yield MenuItem(_("Close the debrief"), _json(presenting.StopShowing()), style="quiet")


def _removals(room: RoomState, _: Translator, *, bots: bool) -> Iterator[MenuItem]:
    for player in room.lobby.players:
        if bool(player.bot) == bots and not player.hosts:
            cost = room.cost_of_leaving(player.player_id)
            question = removal_question(cost and _(cost), _) if cost or not bots else ""
            remove = _json(players.RemovePlayer(player.player_id))
            yield MenuItem(player.name, remove, question, player.name, lasts="step")


def removal_question(cost: str | None, _: Translator) -> str:
    warning = f" {cost} {_('With “Sit out”, play goes on instead.')}" if cost else ""
    return _("Remove this player?") + warning


def _during_match(room: RoomState, match: AnyMatch, _: Translator) -> Iterator[MenuItem]:
    view, options, screens = match.public, match.options(HOST), room.game.screens
    in_any_step = partial(MenuItem, lasts="match")
    if room.hourglass:
        if room.hourglass.paused_by:
            yield in_any_step(_("Resume"), _json(in_match.Pause(False)), style="on", key="p")
        else:
            yield in_any_step(_("Pause"), _json(in_match.Pause(True)), key="p")
        more = _json(in_match.AddTime(EXTRA_SECONDS))
        yield MenuItem(f"+{EXTRA_SECONDS} s", more, lasts="step", repeats=True, key="+")
    yield from screens.host_moves(view, [move for move in options if move != CarryOn()], _)
    if CarryOn() in options:
        seats = () if screens.runs_on_the_clock(view) else match.rules.waiting_for(view)
        awaited = ", ".join(view.names[seat] for seat in seats)
        question = f"{_('Carry on without waiting?')} {screens.carrying_on(view, _)}".strip()
        yield MenuItem(_("Carry on"), _json(CarryOn()), question, awaited, key="c")
    if view.uncovered:
        yield in_any_step(_("Cover"), _json(in_match.Uncover(False)), style="on")
    elif room.game.has_console and not view.settings.secrets_on_show:
        question = _("Show the secrets on this screen? Every phone is told.")
        yield in_any_step(_("Uncover"), _json(in_match.Uncover(True)), question)
    if room.lobby.is_practice:
        yield in_any_step(_("End the practice"), _json(in_match.EndMatch()))
        return
    question = _(
        "End the match now? It will count as abandoned: nobody wins or loses, and all secrets open."
    )
    yield in_any_step(_("End the match"), _json(in_match.EndMatch()), question, style="danger")


def _levels(room: RoomState, add: Callable[[str], Command], _: Translator) -> Iterator[MenuItem]:
    by_name = {item.label: item for item in _bots(room, _)}
    for label, name in room.game.bots.levels.items() if by_name else ():
        item = by_name[name]
        detail = f"{name}: {item.detail}" if item.detail else name
        yield replace(item, label=_(label), command=_json(add(name)), detail=detail)


def _bots(room: RoomState, _: Translator) -> Iterator[MenuItem]:
    if room.lobby.takes_bots:
        has_room = not room.lobby.is_full
        for bot, pitch in room.game.bots.pitches.items():
            add, about = _json(players.AddBot(bot)), pitch and _(pitch)
            yield MenuItem(bot, add, detail=about, enabled=has_room, repeats=True)


def _room(room: RoomState, _: Translator) -> Iterator[MenuItem]:
    lobby = room.lobby
    label = _("Unlock the room") if lobby.locked else _("Lock the room")
    yield _choice(label, setup.ChangeRoom(locked=not lobby.locked), lobby.locked)
    if lobby.has_console:
        yield MenuItem(_("Close the console"), _json(devices.CloseConsole()))
    if any(player.hosts for player in lobby.players):
        yield MenuItem(_("Revoke the host's phone"), _json(devices.RevokeHostsPhone()))
    for language, name in LANGUAGE_NAMES.items():
        if language != lobby.language:
            yield MenuItem(name, _json(setup.ChangeRoom(language=language)))
    question = closing_question(lobby, bool(room.running), _)
    yield MenuItem(_("Close the room"), _json(setup.Close()), question, lobby.label, "danger")


def closing_question(lobby: Lobby, running: bool, _: Translator) -> str:
    if running and not lobby.is_practice:
        return _(
            "A match is running! Close the room anyway? The match will count as abandoned, "
            "and the room's links stop working."
        )
    return _("Close this room? Its links stop working. Its matches stay recorded.")


def _choice(label: str, command: Command, is_on: bool, key: str = "") -> MenuItem:
    """An entry that is lit while what it stands for is in force."""
    return MenuItem(label, _json(command), style="on" if is_on else "", key=key)


def _json(command: Command) -> JsonObject:
    fields: JsonObject = msgspec.to_builtins(command)
    return {name: value for name, value in fields.items() if value is not None}

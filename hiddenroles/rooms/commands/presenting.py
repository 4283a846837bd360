"""The host's commands for what the big screens present between matches."""

from typing import Annotated, Literal

from msgspec import Meta

from hiddenroles.engine.messages import Command
from hiddenroles.engine.refusal import not_allowed
from hiddenroles.i18n import translator
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.commands.setup import prepare
from hiddenroles.rooms.showing import ALL_SLIDES_SECONDS, NOTHING, Showing
from hiddenroles.rooms.state import Change, RoomState


class ShowSlides(Command, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        lobby = room.lobby
        count = len(room.game.slides(lobby.settings, translator(lobby.language)))
        if not count:
            raise not_allowed()
        slides = Showing(
            "slides", count, ALL_SLIDES_SECONDS / count, since=now.monotonic,
            leads_to_practice=room.game.practice is not None and not lobby.simulated,
        )  # fmt: skip
        return prepare(room, lobby, showing=slides)


class TurnScene(Command, frozen=True):
    """Turns one scene on or back, and pauses. Turning past the last ends the presentation."""

    by: Literal[-1, 1]

    def decide(self, room: RoomState, now: Now) -> Change:
        if not room.showing.teaches:  # It has just run out.
            return Change()
        return Change(showing=room.showing.turned(self.by, None))


class RunScenes(Command, frozen=True):
    running: bool

    def decide(self, room: RoomState, now: Now) -> Change:
        if not room.showing.teaches:
            return Change()
        return Change(showing=room.showing.turned(0, now.monotonic if self.running else None))


class ShowDebrief(Command, frozen=True):
    tab: Annotated[str, Meta(max_length=40)]

    def decide(self, room: RoomState, now: Now) -> Change:
        if not room.has_debrief:
            raise not_allowed()
        return Change(showing=Showing("debrief", tab=self.tab, since=now.monotonic))


class ShowStandings(Command, frozen=True):
    """Shows the season's standings until the next deal. People can get ready meanwhile."""

    this_game: bool = False

    def decide(self, room: RoomState, now: Now) -> Change:
        if room.running or room.lobby.simulated:
            raise not_allowed()
        since = room.showing.since if room.showing.kind == "standings" else now.monotonic
        game = room.lobby.game if self.this_game else ""
        return Change(showing=Showing("standings", tab=game, since=since))


class StopShowing(Command, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        showing = room.showing
        is_seen_whole = showing.teaches and showing.position + 1 == showing.count
        return Change(showing=showing.turned(1, None) if is_seen_whole else NOTHING)

"""The one state that every component of a room's big screen draws from."""

import msgspec
import param

from hiddenroles.rooms.hourglass import TimeLeft
from hiddenroles.web.dashboard.snapshot import Snapshot


class DashboardState(param.Parameterized):
    """A room as one viewer may see it now. No browser gets it, and none can write to it.

    `show` fills it from a snapshot, so it never holds what that viewer may not know.
    """

    code = param.String(doc="The room's code.")
    title = param.String(doc="The room's title, if it has one.")
    group = param.String(doc="The name of its group, if it has one.")
    members_only = param.Boolean(doc="Whether its group admits members only.")
    season = param.String(doc="When the season of its standings begins.")
    game = param.String(doc="The name of the game.")
    language = param.String(doc="The language of every text here.")
    phase = param.String(doc="As in the JSON API, or `closed`.")
    heading = param.String(doc="The phase in words.")
    running = param.Boolean(doc="Whether a match is on.")
    step = param.String(doc="Changes with each public step of a match.")
    stamp = param.String(doc="What this viewer's next command must carry.")
    simulated = param.Boolean(doc="Whether it is a demo.")
    locked = param.Boolean(doc="Whether newcomers are kept out.")
    at_table = param.Boolean(doc="Whether a game master runs the match.")
    has_console = param.Boolean(doc="Whether a game master's console is open.")
    has_debrief = param.Boolean(doc="Whether the last match's debrief can be opened.")
    origin = param.String(doc="The address that the QR code leads to.")
    is_offline = param.Boolean(doc="Whether the server has no address that a phone could reach.")
    settings = param.Dict(default={}, doc="The game's settings, by name.")
    players = param.Parameter(default=(), doc="A `RosterRow` for everyone in the room.")
    hourglass = param.Parameter(doc="Its length and whether it is paused, or None.")
    time_left = param.Parameter(doc="The hourglass's `TimeLeft` at its last reading, or None.")
    talking = param.Boolean(doc="Whether the players talk against the hourglass.")
    reveal_seconds = param.Number(doc="How long the stage takes to tell the ending or the news.")
    showing = param.Parameter(doc="The `Showing`: what is presented between matches.")
    is_practice = param.Boolean(doc="Whether the match is a practice round.")
    spoken = param.String(doc="What happens now and who acts, for the voice.")
    stage = param.String(doc="The game's own typography, as HTML.")
    aside = param.String(doc="What the console shows in place of the roster, as HTML.")
    heatmap = param.Parameter(doc="The secrets as a `LiveHeatmap`, or None while they are covered.")

    # Only the host's state has these.
    menu = param.Parameter(doc="The `HostMenu` of commands that are open now.")
    requests = param.Parameter(default=(), doc="Each `WaitingDevice`.")
    origins = param.Parameter(default=(), doc="The addresses that the QR code could lead to.")
    stranded = param.Parameter(default=(), doc="Who has yet to scan the code of a new address.")
    suggested_folder = param.String(doc="Where to save, once the data folder has disappeared.")
    deck = param.Parameter(doc="The `Deck`, which holds no word, while it can be chosen.")
    packs = param.Parameter(default=(), doc="The names of the word packs in the data folder.")
    absent = param.Parameter(default=(), doc="The members whom the host can seat at a table.")

    def show(self, snapshot: Snapshot, time_left: TimeLeft | None) -> None:
        """Set what has changed. Param takes any two structs for different, so compare here."""
        values = msgspec.structs.asdict(snapshot) | {"time_left": time_left}
        self.param.update({name: new for name, new in values.items() if new != getattr(self, name)})

"""What the parts of a room's screen share: the state, the way back to the room, and dialogs."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Protocol

import msgspec
import panel as pn
import param

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.games import GAMES
from hiddenroles.i18n import Translator, translator
from hiddenroles.kit.game import AnyGame
from hiddenroles.rooms import stamps
from hiddenroles.rooms.clock import TimeLeft
from hiddenroles.web.components.dialogs import Debrief, Dialog
from hiddenroles.web.components.screen import Pending, Screen
from hiddenroles.web.components.widgets import Markup, button
from hiddenroles.web.dashboard.snapshot import Snapshot
from hiddenroles.web.overview.class_lists import ListChange, ListReport
from hiddenroles.web.templating import render

if TYPE_CHECKING:  # A type checker cannot see parameters that are made at run time.
    _Fields = Snapshot
else:
    _Fields = param.parameterized_class(
        "Fields", {name: param.Parameter() for name in Snapshot.__struct_fields__}
    )


class DashboardState(_Fields, param.Parameterized):  # type: ignore[metaclass,misc]
    """Each field of the latest `Snapshot`, as a parameter that components can watch.

    It stays on the server, so no browser can read or write it.
    """

    time_left = param.Parameter(doc="The hourglass's `TimeLeft` at its last reading, or None.")

    if TYPE_CHECKING:  # Unlike a `Snapshot`, it starts empty.

        def __init__(self) -> None: ...

    def show(self, snapshot: Snapshot, time_left: TimeLeft | None) -> None:
        """Set the fields that differ. Param itself would take any two structs for a change."""
        values = msgspec.structs.asdict(snapshot) | {"time_left": time_left}
        self.param.update({name: new for name, new in values.items() if new != getattr(self, name)})


class RoomLink(Protocol):
    """How a screen reaches its room: by a handle on the server, or by HTTP from a notebook."""

    base_url: str
    """What goes before the path of a link to the server's other pages."""

    def send(self, command: JsonObject) -> None:
        """Submit a command, and refresh the state. It raises the refusal."""

    def use_words(self, data: bytes, pack: str) -> Pending[str]:
        """Give the room a pack, or else a list. The result is a report with no word in it."""

    def change_class_list(self, change: ListChange) -> Pending[ListReport]:
        """Change the class list of the room's group."""

    def debrief(self) -> Debrief: ...

    def save_to(self, folder: str) -> str:
        """Replace the data folder that has disappeared. The result is what to tell the host."""


class Desk:
    """One screen's state, link and dialogs, as each of its parts gets them."""

    def __init__(self, state: DashboardState, link: RoomLink, screen: Screen) -> None:
        self.state, self.link, self.screen = state, link, screen
        self.sheet, self.question = Dialog(screen), Dialog(screen)
        self.drafts: dict[str, str] = {}
        """What was typed into a dialog that closed before it was used."""
        self._asked_at: object = None
        self._watchers: list[param.parameterized.Watcher] = []
        state.param.watch(self._drop_outdated_question, ["stamp", "running"])

    def send(self, command: JsonObject, question: str = "", detail: str = "") -> None:
        """Send a command, after the answer to `question` if there is one."""
        if question:
            self._asked_at = command.get("stamp")
            self.question.ask(question, detail, partial(self.link.send, command))
        else:
            self.link.send(command)

    def send_after(self, wording: Callable[[], str], detail: str, command: JsonObject) -> None:
        """Send a command after a question whose wording changes if a match begins or ends."""
        self._asked_at = None
        self.question.ask_until_current(wording, detail, partial(self.link.send, command))

    def open_sheet(self, kind: str, heading: str, build: Callable[[], Sequence[object]]) -> None:
        """Build a dialog's content and show it. Its parts follow the state until it closes."""
        own: list[param.parameterized.Watcher] = []
        self._watchers = own  # Parts call `follow` only while they are built.

        def release() -> None:
            for watcher in own:
                self.state.param.unwatch(watcher)

        self.sheet.open(kind, heading, *build(), on_close=release)

    def follow(self, draw: Callable[[], None], *names: str) -> None:
        """Draw now, and again whenever the language or one of these parameters changes."""
        draw()
        self._watchers.append(self.state.param.watch(lambda *events: draw(), [*names, "language"]))

    def follow_template(self, shown: Markup, template: str, *names: str) -> Markup:
        """Keep `shown` drawn from a template that reads these parameters."""
        self.follow(lambda: setattr(shown, "html", self.render(template)), *names)
        return shown

    def render(self, template: str) -> str:
        state = self.state
        return render(f"board/{template}.html", state.language, GAMES[state.game], state=state)

    def _drop_outdated_question(self, *events: object) -> None:
        """Close a question about a match once its command would be refused."""
        is_current = self.state.running and stamps.covers(self._asked_at, self.state.stamp)
        if self._asked_at is not None and not is_current:
            self._asked_at = None
            self.question.close()


class Part(pn.viewable.Viewer):
    """A piece of a screen. A subclass sets `layout`, and calls `follow` to keep it drawn."""

    layout: pn.viewable.Viewable

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.state = desk, desk.state
        self._drawing = False

    def __panel__(self) -> pn.viewable.Viewable:
        return self.layout

    @property
    def _(self) -> Translator:
        return translator(self.state.language, self.game.package)

    @property
    def game(self) -> AnyGame:
        return GAMES[self.state.game]

    def follow(self, draw: Callable[[], None], *names: str) -> None:
        self.desk.follow(partial(self.redraw, draw), *names)

    def redraw(self, draw: Callable[[], None]) -> None:
        """Draw, without taking the widgets' new values for the host's changes."""
        self._drawing = True
        try:
            draw()
        finally:
            self._drawing = False

    def button(self, label: str, act: Callable[[], object], classes: str = "") -> pn.widgets.Button:
        return button(label, partial(self.desk.screen.run, act), classes)

    def on_change(
        self, widget: pn.widgets.Widget, act: Callable[[], object], name: str = "value"
    ) -> None:
        """Act when the host changes a widget, and not when a drawing does."""
        self.on_pick(widget, lambda value: act(), name)

    def on_pick(
        self, widget: pn.widgets.Widget, act: Callable[[str], object], name: str = "value"
    ) -> None:
        """As `on_change`, with the picked value, since a drawing may reset it before `act` runs."""

        def picked(event: param.parameterized.Event) -> None:
            if not self._drawing:
                self.desk.screen.run(partial(act, event.new))

        widget.param.watch(picked, name)

"""What the parts of a room's screen share: the state, the way back to the room, and dialogs."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

import panel as pn
import param

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.games import GAMES
from hiddenroles.i18n import Translator, translator
from hiddenroles.kit.game import AnyGame
from hiddenroles.rooms import stamps
from hiddenroles.web.components.dialogs import Debrief, Dialog, ask, ask_until_current
from hiddenroles.web.components.markup import Markup
from hiddenroles.web.components.screen import Pending, Screen
from hiddenroles.web.components.widgets import button
from hiddenroles.web.dashboard.state import DashboardState
from hiddenroles.web.overview.class_lists import ListChange, ListReport
from hiddenroles.web.templating import render


class RoomLink(Protocol):
    """The way from a screen to its room: a handle on the server, or HTTP from a notebook."""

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
        state.param.watch(self._drop_outdated_question, ["stamp", "running"])

    def send(self, command: JsonObject, question: str = "", detail: str = "") -> None:
        """Send a command, after the answer to `question` if there is one."""
        if question:
            self._asked_at = command.get("stamp")
            ask(self.question, self.screen, question, detail, partial(self.link.send, command))
        else:
            self.link.send(command)

    def send_after(self, wording: Callable[[], str], detail: str, command: JsonObject) -> None:
        """Send a command after a question whose wording changes if a match begins or ends."""
        self._asked_at = None
        send = partial(self.link.send, command)
        ask_until_current(self.question, self.screen, wording, detail, send)

    def _drop_outdated_question(self, *events: object) -> None:
        """Close a question about a match once its command would be refused."""
        is_current = self.state.running and stamps.covers(self._asked_at, self.state.stamp)
        if self._asked_at is not None and not is_current:
            self._asked_at = None
            self.question.close()


class Part(pn.viewable.Viewer):
    """A small view of the state. Subclasses set `layout`, and `follow` what they draw from."""

    layout: pn.viewable.Viewable

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.state = desk, desk.state
        self._drawing = False
        self._watchers: list[param.parameterized.Watcher] = []

    def __panel__(self) -> pn.viewable.Viewable:
        return self.layout

    @property
    def _(self) -> Translator:
        return translator(self.state.language, self.state.game and self.game.package)

    @property
    def game(self) -> AnyGame:
        return GAMES[self.state.game]

    def follow(self, draw: Callable[[], None], *names: str) -> None:
        """Draw now, and again whenever one of these parameters changes."""
        self.redraw(draw)
        watcher = self.state.param.watch(lambda *events: self.redraw(draw), [*names, "language"])
        self._watchers.append(watcher)

    def follow_template(self, shown: Markup, template: str, *names: str) -> Markup:
        """Keep `shown` drawn from a template that reads these parameters."""
        self.follow(lambda: setattr(shown, "html", self.render(template)), *names)
        return shown

    def redraw(self, draw: Callable[[], None]) -> None:
        self._drawing = True
        try:
            draw()
        finally:
            self._drawing = False

    def release(self) -> None:
        """Stop following the state, once a dialog's content has gone."""
        while self._watchers:
            self.state.param.unwatch(self._watchers.pop())

    def render(self, template: str) -> str:
        return render(f"board/{template}.html", self.state.language, self.game, state=self.state)

    def button(self, label: str, act: Callable[[], object], classes: str = "") -> pn.widgets.Button:
        return button(label, partial(self.desk.screen.run, act), classes)

    def on_change(
        self, widget: pn.widgets.Widget, act: Callable[[], object], name: str = "value"
    ) -> None:
        """Act when the host changes a widget, and not when a drawing does."""

        def changed(event: object) -> None:
            if not self._drawing:
                self.desk.screen.run(act)

        widget.param.watch(changed, name)

    def on_pick(self, choices: pn.widgets.Widget, act: Callable[[str], object]) -> None:
        """Act on what the host picked, even if a drawing resets the list before its turn comes."""

        def picked(event: param.parameterized.Event) -> None:
            if not self._drawing:
                self.desk.screen.run(partial(act, event.new))

        choices.param.watch(picked, "value")

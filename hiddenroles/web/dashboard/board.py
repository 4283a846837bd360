"""The parts that every screen of a room has. None of them is a widget."""

import panel as pn
import param
from panel.custom import JSComponent

from hiddenroles.kit.charts.canvas import blend_in
from hiddenroles.kit.charts.heatmap import Heatmap
from hiddenroles.kit.screens import HeatmapLayout
from hiddenroles.web.assets import component_style, script
from hiddenroles.web.components.markup import markup
from hiddenroles.web.dashboard.part import Desk, Part

PATIENCE_SECONDS = 10


class Title(Part):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        room = "title", "group", "members_only", "game", "simulated", "locked", "origin"
        moment = "phase", "heading", "is_practice", "showing"
        self.layout = self.follow_template(markup(region="title"), "title", *room, *moment)


class GamePart(Part):
    """HTML from the game's templates, with that game's styles and no other's."""

    def __init__(self, desk: Desk, field: str, region: str, *sheets: str) -> None:
        super().__init__(desk)
        self.layout = shown = markup(region=region)

        def restyle() -> None:
            shown.stylesheets = [component_style("base.css", *sheets, game=self.state.game)]

        self.follow(restyle, "game")
        self.follow(lambda: setattr(shown, "html", getattr(self.state, field)), field)


class Stage(GamePart):
    """The lobby, or the game's own picture of the match."""

    def __init__(self, desk: Desk) -> None:
        sheets = "board.css", "prompt.css", "slides.css", "standings.css"
        super().__init__(desk, "stage", "stage", *sheets)


class Roster(Part):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        shown = "players", "phase", "reveal_seconds", "origin"
        self.layout = self.follow_template(markup(region="roster"), "roster", *shown)


class ConsoleAside(GamePart):
    """What the game master sees in place of the roster."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "aside", "roster", "board.css")


class SecretsHeatmap(Part):
    """The matrix of secrets, as a Bokeh figure whose data changes in place.

    While the secrets are covered it is absent, since Panel sends hidden panes too.
    """

    layout: pn.Column

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.layout = pn.Column(sizing_mode="stretch_both", css_classes=["heatmap"], margin=0)
        self._drawn: tuple[HeatmapLayout, Heatmap] | None = None
        self.follow(self._draw, "heatmap")

    def _draw(self) -> None:
        live = self.state.heatmap
        if not live:
            self._drawn = None
            self.layout.clear()
        elif self._drawn and self._drawn[0] == live.layout:
            self._drawn[1].show(live.numbers, live.alive)
            pn.io.push_notebook(self.layout)  # A served page needs no such push, and gets none.
        else:
            heatmap = Heatmap(live.layout)
            blend_in(heatmap.figure, titled=True)
            heatmap.show(live.numbers, live.alive)  # First, or it would overtake the figure.
            self._drawn = live.layout, heatmap
            self.layout[:] = [pn.pane.Bokeh(heatmap.figure, sizing_mode="stretch_both", margin=0)]


class TimekeeperView(JSComponent):
    html = param.String()
    time_left = param.List(default=None, allow_None=True)
    step = param.String()
    speech = param.List(default=["", 0], doc="A text, and the seconds to wait before saying it.")

    _esm = script("hourglass.js", "preference.js", "voice.js", "timekeeper.js")


class Timekeeper(Part):
    """The hourglass, which the browser runs between readings, its sounds, and the voice."""

    layout: TimekeeperView

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        style = component_style("base.css", "board.css", "timekeeper.css")
        self.layout = TimekeeperView(stylesheets=[style], css_classes=["timekeeper"], margin=0)
        self.follow(lambda: setattr(self.layout, "html", self.render("timekeeper")))
        self.follow(self._set, "time_left", "step")
        self._spoken_at = ""
        self.follow(self._speak, "spoken", "step")

    def _speak(self) -> None:
        """Announce a new step once the stage has shown it, and later who is still awaited."""
        state, is_new = self.state, self.state.step != self._spoken_at
        wait = state.reveal_seconds if is_new else PATIENCE_SECONDS if state.running else 0
        self.layout.speech, self._spoken_at = [state.spoken, wait], state.step

    def _set(self) -> None:
        time_left = self.state.time_left
        self.layout.param.update(time_left=time_left and list(time_left), step=self.state.step)

"""The Explorer's Lab tab."""

from functools import cache, partial
from typing import Annotated, Literal

import panel as pn
from msgspec import Meta, Struct

from hiddenroles.engine.parsing import JsonObject, convert
from hiddenroles.engine.rules import MAX_PLAYERS
from hiddenroles.games import game_named
from hiddenroles.kit.game import AnyGame
from hiddenroles.simulation.lab.experiments import measures_worth
from hiddenroles.simulation.lab.trials import LabSeating, lab_games
from hiddenroles.web.components.dialogs import Dialog
from hiddenroles.web.components.widgets import select, widget
from hiddenroles.web.explorer.lab.base import LabView, Runner
from hiddenroles.web.explorer.lab.house_rules import RulesForm, VariantList
from hiddenroles.web.explorer.lab.questions import Comparison, Duels, LabQuestion, Worth
from hiddenroles.web.explorer.lab.sweeps import Sweep, sweepable
from hiddenroles.web.explorer.parts import SHEETS, View, box, text
from hiddenroles.web.explorer.store import ExplorerStore

MATCHES = (10, 50, 100, 200, 500, 1000, 2000)


class TrialOptions(Struct, frozen=True):
    """Who plays, and how often. It has its own limits, since a browser can change a widget's."""

    players: Annotated[int, Meta(ge=1, le=MAX_PLAYERS)]
    matches: Annotated[int, Meta(ge=1, le=MATCHES[-1])]
    bots: tuple[str, ...]
    """The names of built-in bots."""


class LabTap(Struct, frozen=True):
    """What a button of a compared row or of a saved variant sends."""

    type: Literal["load_row", "save_row", "remove_row", "load_variant", "delete_variant"]
    row: int = -1
    name: str = ""


class Lab(View):
    """The tab. It offers a choice of game if there are several, and keeps each one's results."""

    def __init__(self, store: ExplorerStore, dialog: Dialog) -> None:
        super().__init__(store)
        games = lab_games()
        self._bench_of = cache(lambda game: Bench(store, game, dialog))
        self._bench = self._bench_of(games[0])
        choice = select(self._("Game"), {game.title: game.name for game in games})
        choice.param.watch(lambda e: store.screen.run(partial(self._turn_to, e.new)), "value")
        self._choice = [box("fields game", choice)] if len(games) > 1 else []
        self.layout = box("stack", *self._choice, self._bench.layout)

    def handle_tap(self, body: JsonObject) -> None:
        self._bench.handle_tap(body)

    def _turn_to(self, name: str) -> None:
        self._bench.runner.stop()
        self._bench = self._bench_of(game_named(name))
        self.layout[:] = [*self._choice, self._bench.layout]


class Bench(LabView):
    """One game's lab: its rules on the left, and a question with its answer on the right."""

    def __init__(self, store: ExplorerStore, game: AnyGame, dialog: Dialog) -> None:
        super().__init__(store, game)
        _ = self._
        self._saved = VariantList(store, game, dialog)
        self._form = RulesForm(store, game, self._saved.ask_for_a_name)
        self._comparison = Comparison(store, game, self._saved.name_of)
        self._saved.on_change = self._comparison.draw
        applies = {
            Sweep: bool(sweepable(game)),
            Worth: measures_worth(game),
            Duels: len(game.bots.built_in) > 1,
        }
        questions = [self._comparison, *(kind(store, game) for kind in applies if applies[kind])]
        self._buttons = {q: self.button(_(q.label), partial(self._turn_to, q)) for q in questions}
        label = _("Matches a trial")
        self._matches = {q: select(label, [*MATCHES], value=q.usual_matches) for q in questions}
        counts, bots = game.rules.player_counts(game.rules.settings()), list(game.bots.pitches)
        self._players = select(_("Players"), list(counts), value=LabSeating.of(game.name).players)
        usual = [bot for bot in bots if bot in game.bots.demo_lineup] or bots[:1]
        self._bots = widget(
            pn.widgets.CheckBoxGroup, "chips close", SHEETS, options=bots, value=usual
        )
        self._bots_field = box("stack bots", text('<p class="help">{}</p>', _("Bots")), self._bots)
        self.runner = Runner(store, game, self._start)
        self._who_plays, self._fields, self._answer = box("seating"), box("ranges"), box("stack")
        tabs = box("questions", *self._buttons.values())
        asking = box("stack card", tabs, self._who_plays, self._fields, self.runner.layout)
        rules = box("rules", self._form.layout, self._saved.layout)
        self.layout = box("aside", rules, box("stack in-sight", asking, self._answer))
        self._turn_to(self._comparison)
        store.screen.on_close(self.runner.abandon)

    def handle_tap(self, body: JsonObject) -> None:
        tap = convert(body, LabTap)
        match tap.type:
            case "load_row":
                self._form.load(self._comparison.rules_of(tap.row))
            case "save_row":
                self._saved.ask_for_a_name(self._comparison.rules_of(tap.row))
            case "remove_row":
                self._comparison.remove(tap.row)
            case "load_variant":
                self._form.load(self._saved.rules_of(tap.name))
            case "delete_variant":
                self._saved.ask_to_delete(tap.name)

    def _turn_to(self, question: LabQuestion) -> None:
        self._question = question
        for each, button in self._buttons.items():
            button.css_classes = ["on"] if each is question else ["quiet"]
        bots = [self._bots_field] if question.takes_bots else []
        self._who_plays[:] = [self._players, self._matches[question], *bots]
        self._fields.param.update(objects=list(question.fields), visible=bool(question.fields))
        self._answer[:] = [question.layout]

    def _start(self) -> None:
        rules = self._form.rules()
        self.check_limits(rules)
        matches, bots = self._matches[self._question].value, sorted(set(self._bots.value))
        chosen = {"players": self._players.value, "matches": matches, "bots": bots}
        options = convert(chosen, TrialOptions)
        seating = LabSeating(self.game, options.players, options.bots, seed=0)
        self._question.start(rules, seating, options.matches, self.runner)

"""The lab put together: the rules on the left, and the question and its answer on the right."""

from functools import partial
from typing import Any, Literal

import panel as pn
from msgspec import Struct

from hiddenroles.engine.parsing import JsonObject, convert
from hiddenroles.games import BOT_GAME
from hiddenroles.web.components.dialogs import Dialog
from hiddenroles.web.components.widgets import select, widget
from hiddenroles.web.explorer.lab.comparison import Comparison
from hiddenroles.web.explorer.lab.duels import Duels
from hiddenroles.web.explorer.lab.question import MATCHES, Question, Seating, check_limits
from hiddenroles.web.explorer.lab.rules_form import RulesForm
from hiddenroles.web.explorer.lab.running import Run, Runner
from hiddenroles.web.explorer.lab.saved import SavedVariants
from hiddenroles.web.explorer.lab.sweeps import Sweep
from hiddenroles.web.explorer.lab.worth import Worth
from hiddenroles.web.explorer.parts import SHEETS, View, box, text
from hiddenroles.web.explorer.store import ExplorerStore


class Tap(Struct, frozen=True):
    """On a button of a row, or of a saved variant."""

    type: Literal["load_row", "save_row", "remove_row", "load_variant", "delete_variant"]
    row: int = -1
    name: str = ""


class Lab(View):
    def __init__(self, store: ExplorerStore, dialog: Dialog) -> None:
        super().__init__(store)
        _, game = self._, BOT_GAME
        self._saved = SavedVariants(store, dialog)
        self._form = RulesForm(store, self._saved.ask_for_a_name)
        self._comparison = Comparison(store, self._saved.name_of)
        self._saved.on_change = self._comparison.draw
        worth = [Worth(store)] if game.bots.without else []
        questions = self._comparison, Sweep(store), *worth, Duels(store)
        self._buttons = {q: self.button(_(q.label), partial(self._turn_to, q)) for q in questions}
        self._matches = {
            each: select(_("Matches a trial"), [*MATCHES], value=each.usual_matches)
            for each in questions
        }
        counts, bots = game.rules.player_counts(game.rules.settings()), list(game.bots.pitches)
        self._players = select(_("Players"), list(counts), value=5)
        usual = [bot for bot in bots if bot in game.bots.demo_lineup]
        self._bots = widget(
            pn.widgets.CheckBoxGroup, "chips close", SHEETS, options=bots, value=usual
        )
        self._bots_field = box("stack bots", text('<p class="help">{}</p>', _("Bots")), self._bots)
        self._runner = Runner(store, self._prepare)
        self._seating, self._fields, self._answer = box("seating"), box("ranges"), box("stack")
        asking = box(
            "stack card",
            box("questions", *self._buttons.values()),
            self._seating,
            self._fields,
            self._runner.layout,
        )
        self.layout = box(
            "aside",
            box("rules", self._form.layout, self._saved.layout),
            box("stack in-sight", asking, self._answer),
        )
        self._turn_to(self._comparison)
        store.screen.on_close(self._runner.abandon)

    def handle_tap(self, body: JsonObject) -> None:
        tap = convert(body, Tap)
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

    def _turn_to(self, question: Question) -> None:
        self._question = question
        for each, button in self._buttons.items():
            button.css_classes = ["on"] if each is question else ["quiet"]
        bots = [self._bots_field] if question.takes_bots else []
        self._seating[:] = [self._players, self._matches[question], *bots]
        self._fields.param.update(objects=list(question.fields), visible=bool(question.fields))
        self._answer[:] = [question.layout]

    def _prepare(self) -> Run[Any]:
        rules = self._form.rules()
        check_limits(rules, self._)
        chosen = {
            "players": self._players.value,
            "matches": self._matches[self._question].value,
            "bots": sorted(set(self._bots.value)),
        }
        return self._question.prepare(rules, convert(chosen, Seating))

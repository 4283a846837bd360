"""The host's dialogs that set the next match up: the game, its settings and its words."""

from collections.abc import Callable, Mapping
from functools import partial

import panel as pn

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import Refusal, stale
from hiddenroles.engine.settings import Setting, SettingValue
from hiddenroles.web.components import widgets
from hiddenroles.web.components.widgets import box, escaped, line, markup, select, widget
from hiddenroles.web.dashboard.menus import MenuButtons
from hiddenroles.web.dashboard.part import Desk, Part
from hiddenroles.words.builtin import CATEGORY_LABELS, DIFFICULTY_LABELS
from hiddenroles.words.reader import MAX_BYTES


class SettingsSheet(Part):
    """The game, its presets and variants, and a widget for each of its declared settings.

    The advanced ones lie under a fold, which opens by itself when one is changed.
    """

    layout: pn.Column

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._cards, self._advanced = box("pairs settings"), box("pairs settings advanced")
        self._fold = self.button("", self._toggle_fold, "quiet fold")
        self._is_open = self._was_tuned = False
        self._inputs: dict[str, widgets.SettingInput] = {}
        self._card_of: dict[str, pn.Column] = {}
        self._drawn: Mapping[str, SettingValue] = {}
        games = MenuButtons(desk, lambda menu: menu.games, "row grow")
        presets = MenuButtons(desk, lambda menu: menu.presets, "row fitted")
        self._top = box("row", games, presets, VariantPicker(desk))
        self.layout = box("stack")
        self._needs = markup()
        self.follow(self._draw, "settings", "bots_needs")

    def _draw(self) -> None:
        values, declared = self.state.settings, self.game.settings
        if self._drawn.keys() != values.keys():
            self._inputs, self._is_open = {}, False
            self._cards[:] = [self._card(s) for s in declared.values() if not s.about.advanced]
            self._advanced.clear()
        advanced = [setting for setting in declared.values() if setting.about.advanced]
        tuned = sum(values[setting.name] != setting.default for setting in advanced)
        self._is_open |= bool(tuned) and not self._was_tuned
        self._was_tuned = bool(tuned)
        if self._is_open and not self._advanced.objects:
            self._advanced[:] = [self._card(setting) for setting in advanced]
        for name, each in self._inputs.items():
            if values[name] != self._drawn.get(name):  # Another may hold a change on its way here.
                each.value = values[name]
            each.widget.disabled = is_fixed = name in self.state.bots_needs
            card = self._card_of[name]
            card.css_classes = [c for c in card.css_classes if c != "fixed"] + ["fixed"] * is_fixed
        why = self._("The greyed settings are the bots'. Yours come back when the bots leave.")
        self._needs.html = escaped('<p class="muted">{}</p>', why)
        self._drawn = values
        self._draw_fold(bool(advanced), tuned)

    def _draw_fold(self, exists: bool, tuned: int) -> None:
        _ = self._
        label = _("Advanced: the numbers of the rules")
        if tuned:
            label += " · " + _("changed: {number}", number=tuned)
        self._fold.label = f"{'▾' if self._is_open else '▸'} {label}"
        self.layout.css_classes = ["stack", "unfolded" if self._is_open else "wide"]
        parts = [self._top, *[self._needs] * bool(self.state.bots_needs), self._cards]
        parts += [*[self._fold] * exists, *[self._advanced] * self._is_open]
        if parts != self.layout.objects:
            self.layout[:] = parts

    def _toggle_fold(self) -> None:
        self._is_open = not self._is_open
        self.redraw(self._draw)

    def _card(self, setting: Setting) -> pn.Column:
        _, about = self._, setting.about
        field = widgets.SettingInput(setting, self.state.settings[setting.name], _)
        self._inputs[setting.name] = field
        self.on_change(field.widget, partial(self._change, setting.name, field))
        if about.advanced:
            tag = _("book: {value}", value=setting.default)
        else:
            tag = _("house rule") if about.house_rule else ""
        tagged = ' <span class="tag">{}</span>' if tag else ""
        html = f'<p class="help">{{}}{tagged}</p>'
        classes = "card sunken listed" if setting.lengths else "card sunken"
        self._card_of[setting.name] = box(classes, field.layout, line(html, _(about.help), tag))
        return self._card_of[setting.name]

    def _change(self, name: str, field: widgets.SettingInput) -> None:
        if field is self._inputs.get(name) and field.value != self.state.settings[name]:
            try:
                self.desk.send({"type": "change_settings", "settings": {name: field.checked()}})
            except Refusal:
                field.value = self.state.settings[name]
                raise


class VariantPicker(Part):
    """A list of the saved variants, which shows the one in force. With none saved, it is absent."""

    layout: pn.widgets.Select

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.layout = select(self._("Saved variants"), {"": ""})
        self.on_pick(self.layout, self._pick)
        self.follow(self._draw, "menu")

    def _draw(self) -> None:
        items = self.state.menu.variants
        in_force = next((item.label for item in items if item.style == "on"), "")
        # The space, which no name ends in, keeps it apart from a variant of the same name.
        heading = {f"{self._('Saved variants')}… ": ""}
        self.layout.param.update(
            options=heading | {item.label: item.label for item in items},
            value=in_force,
            visible=bool(items),
            css_classes=["unlabelled", "variants", *["on"] * bool(in_force)],
        )

    def _pick(self, name: str) -> None:
        commands = {item.label: item.command for item in self.state.menu.variants}
        try:
            if command := commands.get(name):
                self.desk.send(command)
            elif name:
                raise stale()
        finally:
            self.redraw(self._draw)


class WordsSheet(Part):
    """The choice of built-in words, or of an own list. It is projected, so it shows no word."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        _ = self._
        self._status, self._report = markup(), markup(region="word-report")
        self._drawn: dict[pn.widgets.Widget, object] = {}
        own_list = line("<h3>{}</h3>", _("Your own list")), *self._own_list()
        self.layout = box("stack wide", self._status, self._built_in(), *own_list, self._report)
        self.follow(self._draw, "deck", "bots_words")

    def _built_in(self) -> pn.Column:
        _ = self._
        languages = {_("Czech words"): "cs", _("English words"): "en"}
        self._language = widget(pn.widgets.RadioBoxGroup, "chips grow", options=languages)
        self._difficulties, self._categories = (
            widgets.checkboxes({_(label): name for name, label in labels.items()}, "chips")
            for labels in (DIFFICULTY_LABELS, CATEGORY_LABELS)
        )
        self.on_change(self._language, lambda: self._choose(self._language.value))
        self._school = widgets.checkboxes({_("Fit for school"): True}, "setting")
        about_school = _(
            "No alcohol, tobacco, gambling, underwear, executions or weapons. "
            "Model-labelled: a language model judged the words."
        )
        for each in self._difficulties, self._categories, self._school:
            self.on_change(each, self._choose)
        self._back = box("row")
        top = box("row", self._language, self._difficulties)
        about = line('<p class="help">{}</p>', about_school, classes="grow")
        school = box("row", self._school, about)
        return box("stack card sunken spaced", top, self._categories, school, self._back)

    def _own_list(self) -> list[pn.Column]:
        _ = self._
        hint = _("Paste words here. They stay hidden.")
        shape = {"label": hint, "placeholder": hint, "rows": 1, "max_length": 2 * MAX_BYTES}
        paste = widget(pn.widgets.TextAreaInput, "grow masked unlabelled", (), **shape)
        widgets.keep_draft(paste, self.desk.drafts, "words")
        upload = widget(pn.widgets.FileInput, "upload", label=_("Upload a file (text, CSV, xlsx)"))

        def use_pasted() -> None:
            data = (paste.value or "").encode(errors="replace")
            self._use(data, then=lambda: setattr(paste, "value", ""))

        def use_uploaded() -> None:
            if isinstance(data := upload.value, bytes):
                upload.clear()  # So that the same file can be picked again, once it is mended.
                self._use(data)

        self.on_change(upload, use_uploaded)
        files = box("row", upload, box("grow"))
        if self.state.packs:
            pack = select(_("Packs in the data folder"), list(self.state.packs), "unlabelled")
            files.append(pack)
            files.append(self.button(_("Use this pack"), lambda: self._use(b"", pack.value)))
        return [box("row", paste, self.button(_("Use these words"), use_pasted)), files]

    def _draw(self) -> None:
        deck = self.state.deck
        if not deck:
            return
        _ = self._
        size = _.plural("{n} word in the deck", "{n} words in the deck", deck.size)
        source = deck.title or _("Your own list") if deck.own_words else _("The built-in deck")
        status = escaped('<p role="status"><b>{}</b> · <bdi>{}</bdi></p>', size, source)
        self._status.html = self.state.bots_words or status
        values: dict[pn.widgets.Widget, object] = {
            self._language: deck.language,
            self._difficulties: list(deck.difficulties),
            self._categories: list(deck.categories),
            self._school: [True] * deck.school,
        }
        for each, value in values.items():
            if value != self._drawn.get(each):  # Another may hold a change on its way here.
                each.value = value
        self._drawn = values
        if bool(deck.own_words) != bool(self._back.objects):
            self._back[:] = self._way_back() if deck.own_words else []

    def _way_back(self) -> list[object]:
        _ = self._
        note = escaped('<p class="muted">{}</p>', _("These apply to the built-in deck alone."))
        return [markup(note, "grow"), self.button(_("Use the built-in deck"), self._use_built_in)]

    def _use_built_in(self) -> None:
        self.desk.send({"type": "use_built_in_deck"})
        self._report.html = ""

    def _choose(self, language: str | None = None) -> None:
        command: JsonObject = {
            "type": "choose_deck",
            "language": language,
            "difficulties": self._difficulties.value,
            "categories": self._categories.value,
            "school": bool(self._school.value),
        }
        try:
            self.desk.send(command)
        except Refusal:
            self._drawn = {}
            self.redraw(self._draw)
            raise

    def _use(self, data: bytes, pack: str = "", then: Callable[[], None] = lambda: None) -> None:
        def report(result: Callable[[], str]) -> None:
            try:
                self._report.html = escaped("{}", result())
                then()
            except Refusal as refusal:
                self._report.html = escaped('<span class="danger">{}</span>', refusal.text(self._))

        self._report.html = "…"
        self.desk.screen.after(self.desk.link.use_words(data, pack), report)

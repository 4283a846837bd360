"""The content of the host's dialog for words. It is projected, so it never shows one."""

from collections.abc import Callable

import panel as pn

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import Refusal
from hiddenroles.web.components.markup import escaped, markup
from hiddenroles.web.components.widgets import box, checkboxes, select, widget
from hiddenroles.web.dashboard.part import Desk
from hiddenroles.web.dashboard.sheets import Sheet
from hiddenroles.words.builtin import CATEGORY_LABELS, DIFFICULTY_LABELS
from hiddenroles.words.reader import MAX_BYTES


class WordsSheet(Sheet):
    """The built-in deck's language and labels, and the host's own list."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        _ = self._
        self._status, self._report = markup(), markup(region="word-report")
        self._drawn: dict[pn.widgets.Widget, object] = {}
        self.layout = box(
            "stack wide",
            self._status,
            self._built_in(),
            markup(escaped("<h3>{}</h3>", _("Your own list"))),
            *self._own_list(),
            self._report,
        )
        self.follow(self._draw, "deck")

    def _built_in(self) -> pn.Column:
        _ = self._
        languages = {_("Czech words"): "cs", _("English words"): "en"}
        self._language = widget(pn.widgets.RadioBoxGroup, "chips grow", options=languages)
        self._difficulties, self._categories = (
            checkboxes({_(label): name for name, label in labels.items()}, "chips")
            for labels in (DIFFICULTY_LABELS, CATEGORY_LABELS)
        )
        self.on_change(self._language, lambda: self._choose(self._language.value))
        self._school = checkboxes({_("Fit for school"): True}, "setting")
        about_school = _(
            "No alcohol, tobacco, gambling, underwear, executions or weapons. "
            "Model-labelled: a language model judged the words."
        )
        for each in self._difficulties, self._categories, self._school:
            self.on_change(each, self._choose)
        self._back = box("row")
        return box(
            "stack card sunken spaced",
            box("row", self._language, self._difficulties),
            self._categories,
            box(
                "row", self._school, markup(escaped('<p class="help">{}</p>', about_school), "grow")
            ),
            self._back,
        )

    def _own_list(self) -> list[pn.Column]:
        _ = self._
        hint = _("Paste words here. They stay hidden.")
        paste = widget(
            pn.widgets.TextAreaInput,
            "grow masked unlabelled",
            label=hint,
            placeholder=hint,
            rows=1,
            max_length=2 * MAX_BYTES,
        )
        self.keep_draft("words", paste)
        upload = widget(pn.widgets.FileInput, "upload", label=_("Upload a file (text, CSV, xlsx)"))

        def use_pasted() -> None:
            self._use(
                (paste.value or "").encode(errors="replace"),
                then=lambda: setattr(paste, "value", ""),
            )

        def use_uploaded() -> None:
            if isinstance(data := upload.value, bytes):
                upload.clear()  # So that the same file can be picked again, once it is mended.
                self._use(data)

        self.on_change(upload, use_uploaded)
        files = box("row", upload, box("grow"))
        if self.state.packs:
            pack = select(_("Packs in the data folder"), list(self.state.packs), "unlabelled")
            files.extend(
                [pack, self.button(_("Use this pack"), lambda: self._use(b"", pack.value))]
            )
        return [box("row", paste, self.button(_("Use these words"), use_pasted)), files]

    def _draw(self) -> None:
        deck = self.state.deck
        if not deck:
            return
        _ = self._
        size = _.plural("{n} word in the deck", "{n} words in the deck", deck.size)
        source = deck.title or _("Your own list") if deck.own_words else _("The built-in deck")
        self._status.html = escaped('<p role="status"><b>{}</b> · <bdi>{}</bdi></p>', size, source)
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

"""The analysis page, behind the host key or alone under `panel serve`."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import panel as pn

from hiddenroles.engine.messages import Command
from hiddenroles.engine.parsing import convert
from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import LANGUAGES, translator
from hiddenroles.store.folder import data_folder
from hiddenroles.web.assets import bundle
from hiddenroles.web.base import as_refusal
from hiddenroles.web.dashboard.analysis import jobs
from hiddenroles.web.dashboard.analysis.archive import Downloads, Filters, Matches, Summaries
from hiddenroles.web.dashboard.analysis.lab import Lab
from hiddenroles.web.dashboard.analysis.parts import box, markup, styled
from hiddenroles.web.dashboard.analysis.store import Store
from hiddenroles.web.dashboard.screen import Screen
from hiddenroles.web.limits import LOOPBACK, client_address
from hiddenroles.web.templating import render


class OpenDebrief(Command, frozen=True):
    match_id: str


class IncludeSimulated(Command, frozen=True):
    pass


class SelfContained(Screen):
    """It carries its styles and scripts, since alone it has no route to fetch them from."""

    def __init__(self, language: str, alone: bool, problem: str = "") -> None:
        wish = pn.state.session_args.get("lang", [b""])[0].decode(errors="replace")
        super().__init__(wish if wish in LANGUAGES else language)
        self._alone, self._problem = alone, problem

    def draw(self) -> dict[str, Any]:
        return {"regions": {}}

    def shell(self, frame: dict[str, Any]) -> str:
        return render(
            "analysis/shell.html",
            self.language,
            bundle=bundle,
            alone=self._alone,
            problem=self._problem,
        )


class Analysis(SelfContained):
    def __init__(self, folder: Path, language: str, alone: bool = False) -> None:
        super().__init__(language, alone)
        self._store = store = Store(folder, self.language, self.tell)
        self._filters, self._matches, lab = Filters(store), Matches(store), Lab(store)
        # A bare box round each, since a class that sets `display` would outweigh `visible`.
        self._filter_box = box("", self._filters)
        self._views = {
            "matches": box("", self._matches),
            "summaries": box("", Summaries(store)),
            "downloads": box("", Downloads(store)),
            "lab": box("", lab),
        }
        self._ended = self._simulated = 0
        self._unreadable: Refusal | None = None
        self._opening = False

        _ = store._
        titles = _("Matches"), _("Summaries"), _("Downloads"), _("Lab")
        options = dict(zip(titles, self._views, strict=True))
        tabs = styled(pn.widgets.RadioButtonGroup, options=options, classes="tabs")
        tabs.param.watch(lambda event: store.param.update(tab=event.new), "value")
        self._advice = markup(classes="card")
        self.extra = box("stack", tabs, self._filter_box, self._advice, *self._views.values())

        store.param.watch(self._arrange, ["tab", "found"], onlychanged=False)
        store.param.watch(lambda event: self.tell(busy=event.new > 0), "busy")
        self._arrange()
        self.on_close(lab.stop)
        pn.state.onload(lambda: store.start(self._load))

    def obey(self, body: dict[str, Any]) -> None:
        match convert(body, OpenDebrief | IncludeSimulated):
            case OpenDebrief(match_id):
                self._store.start(lambda: self._open(match_id))
            case IncludeSimulated():
                self._filters.include_simulated()

    async def _load(self) -> None:
        store = self._store
        try:
            self._ended, self._simulated = await store.ask(jobs.census, store.visit)
            await self._filters.offer_choices()
            await self._matches.open_page(0)
        except Exception as error:
            self._unreadable, self._ended, store.found = as_refusal(error), 0, 0

    async def _open(self, match_id: str) -> None:
        if self._opening:
            return
        store, self._opening = self._store, True
        try:
            await store.hand_over(await store.ask(jobs.debrief, store.visit, match_id))
        finally:
            self._opening = False

    def _arrange(self, *events: Any) -> None:
        """The lab needs no database. The other tabs give way to advice when they have no match."""
        store, in_lab = self._store, self._store.tab == "lab"
        for name, view in self._views.items():
            view.visible = name == store.tab and (in_lab or bool(store.found))
        self._filter_box.visible = not in_lab and self._ended > 0
        self._advice.visible = not in_lab and not store.found
        self._advice.object = render(
            "analysis/advice.html",
            self.language,
            loading=store.found is None,
            unreadable=self._unreadable,
            ended=self._ended,
            left_out=self._simulated if store.query.simulated == "without" else 0,
        )


def open_alone() -> Any:
    """With no key to ask for, it serves this computer only."""
    wishes = pn.state.cookies.get("lang"), os.environ.get("HIDDENROLES_LANG")
    language = next((wish for wish in wishes if wish in LANGUAGES), None) or "en"
    try:
        session: Any = pn.state.curdoc and pn.state.curdoc.session_context
        client = client_address(session.request.remote_ip, pn.state.headers)
        # Whoever made a link that names the session could join it from elsewhere.
        if client not in LOOPBACK or "bokeh-session-id" in unquote(session.request.uri):
            raise Refusal(
                "forbidden",
                "This page opens only on the computer that serves it, at localhost. "
                "From elsewhere, run “hiddenroles serve” and open the host link.",
            )
        return Analysis(data_folder(), language, alone=True).__panel__()
    except Exception as error:  # Panel would send the traceback to the browser.
        problem = as_refusal(error).text(translator(language))
        return SelfContained(language, alone=True, problem=problem).__panel__()

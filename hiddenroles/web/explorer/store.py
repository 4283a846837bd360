"""The Explorer's one state, and the way to the answers that fill it."""

import asyncio
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec
import param

from hiddenroles.analysis.match_set import MatchSet
from hiddenroles.background.pool import Lane, Pool
from hiddenroles.engine.parsing import convert
from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import game_named
from hiddenroles.i18n import N_
from hiddenroles.store.folder import DATABASE, NOTE, data_folder
from hiddenroles.web.components.screen import Pending, Screen, finished
from hiddenroles.web.explorer.index import MatchIndex, Query, Reading, Selection, answer
from hiddenroles.web.explorer.offers import offers
from hiddenroles.web.server.base import as_refusal

T = TypeVar("T")
TABS = {
    "matches": N_("Matches"),
    "summaries": N_("Summaries"),
    "season": N_("Season"),
    "people": N_("People"),
    "downloads": N_("Downloads"),
    "lab": N_("Lab"),
}
FIRST_TAB, FIRST_SUMMARY = "matches", "wins"


class WorkerAnswers:
    """Does a served Explorer's work in the pool. Answers come in the order of the questions."""

    bokeh_url: str | None = "static/js/bokeh.min.js"
    """Where a debrief can load BokehJS from, if it need not carry it."""

    def __init__(self, pool: Pool, folder: Path, language: str) -> None:
        self._pool, self.folder = pool, folder
        self._reading = Reading(folder, time.time(), language)

    def ask(self, question: Callable[..., T], *arguments: object) -> Pending[T]:
        """Put a question, which takes a `MatchIndex` first."""
        return self._pool.run(Lane.EXPLORER, answer, self._reading, question, *arguments)

    ask_aside = ask

    def run(self, lane: Lane, job: Callable[[], T]) -> Pending[T]:
        """If a worker dies, the job runs again, which must do no harm."""
        return self._pool.run(lane, job)

    def erase(self, job: Callable[[], T]) -> Pending[T]:
        # It mostly waits for the server, and a worker that only waits is taken for hung.
        return asyncio.get_running_loop().run_in_executor(None, job)

    def read_again(self) -> None:
        """Let later answers include the matches that have ended since."""
        self._reading = self._reading._replace(started=time.time())


class KernelAnswers:
    """Does the same in a notebook: at once, but slow work in a thread, so the page is drawn."""

    bokeh_url: str | None = None

    def __init__(self, matches: MatchSet, language: str) -> None:
        self._recipe, self._language = matches.recipe, language
        self.folder = _folder_of(matches)
        self._index = MatchIndex(matches, language)
        self._threads = {Lane.LAB: ThreadPoolExecutor(1), Lane.REVIEW: ThreadPoolExecutor(1)}

    def ask(self, question: Callable[..., T], *arguments: object) -> Pending[T]:
        return finished(partial(question, self._index, *arguments))

    def ask_aside(self, question: Callable[..., T], *arguments: object) -> Pending[T]:
        return self.run(Lane.LAB, partial(question, self._index, *arguments))

    def run(self, lane: Lane, job: Callable[[], T]) -> Pending[T]:
        return self._threads[lane].submit(job) if lane in self._threads else finished(job)

    def erase(self, job: Callable[[], T]) -> Pending[T]:
        return self.run(Lane.LAB, job)

    def read_again(self) -> None:
        self._index = MatchIndex(self._recipe.make(), self._language)


def _folder_of(matches: MatchSet) -> Path:
    """The folder for the lab's variants: the first data folder loaded, or else the default one.

    Nobody hosts from a backup or another lone file, nor from a sample of simulated matches.
    """
    for path in matches.recipe.paths:
        folder = path.parent if path.name == DATABASE else path
        kinds = {s.header.simulated for s in matches.loaded if s.path == path}
        is_sample = kinds == {True} and not (folder / NOTE).exists()
        if folder.is_dir() and not is_sample:
            return folder
    return data_folder().absolute()


class ExplorerStore(param.Parameterized):
    """What every view of the Explorer draws from. No browser can write to it."""

    ADDRESSED = ("tab", "summary", "by", "profile")
    """What a page's address holds, beside the query."""
    query = param.ClassSelector(class_=Query, default=Query(), doc="The filters.")
    tab = param.String(default=FIRST_TAB, doc="The open one of `TABS`.")
    summary = param.String(default=FIRST_SUMMARY, doc="The chosen one of `offers()`.")
    by = param.String(doc="The column that it is grouped by. Empty for its first.")
    profile = param.String(doc="The id or name of the season's open person. Empty for its table.")
    profile_name = param.String(doc="That person's name, once their page is drawn.")
    selection = param.Parameter(doc="The query's `Selection`, or None before the first answer.")
    unreadable = param.Parameter(doc="The `Refusal` that says why there is no selection, if any.")
    busy = param.Integer(default=0, doc="How many answers are awaited.")

    def __init__(self, answers: WorkerAnswers | KernelAnswers, screen: Screen) -> None:
        super().__init__()
        self.answers, self.screen, self._ = answers, screen, screen.translate

    def wait_for(self, pending: Pending[T], then: Callable[[Callable[[], T]], object]) -> None:
        """As `Screen.after`, and busy until then."""

        def arrived(result: Callable[[], T]) -> None:
            self.busy -= 1
            then(result)

        self.busy += 1
        self.screen.after(pending, arrived)

    def set_query(self, query: Query) -> None:
        if query != self.query:
            self.query = query
            self.select()

    def set_filters(self, **values: object) -> None:
        """Change some of the filters. An empty value clears one."""
        query = read_query(msgspec.to_builtins(self.query) | values)
        with param.parameterized.batch_call_watchers(self):  # One step of the browser's history.
            if query.group != self.query.group:
                self.profile = ""
            self.set_query(query)

    def open_season(self, group_id: str, profile: str) -> None:
        """Show a person's page, whichever group was chosen before."""
        with param.parameterized.batch_call_watchers(self):
            self.set_filters(group=group_id, session_id="", room="", person="")
            self.param.update(tab="season", profile=profile)

    def open_downloads(self, group_id: str) -> None:
        """Offer all of a group's matches, whatever the filters were."""
        with param.parameterized.batch_call_watchers(self):
            self.set_query(Query(group=group_id, simulated="with", zone=self.query.zone))
            self.tab = "downloads"

    def select(self) -> None:
        """Ask for the matches that meet the query."""
        selection = self.answers.ask(MatchIndex.select, self.query)
        self.wait_for(selection, partial(self._selected, self.query))

    def read_again(self) -> None:
        self.answers.read_again()
        self.select()

    @property
    def address(self) -> dict[str, str]:
        """The filters and what is open, as far as they differ from a fresh page's."""
        now = {key: getattr(self, key) for key in self.ADDRESSED} | msgspec.to_builtins(self.query)
        fresh = {name: self.param[name].default for name in self.ADDRESSED}
        fresh |= msgspec.to_builtins(Query(zone=self.query.zone))
        return {name: value for name, value in now.items() if value != fresh[name]}

    def read_address(self, address: Mapping[str, str]) -> Query:
        """Open the tab that an address names, and give its query. What is not valid is left out."""
        self.param.update(
            tab=address["tab"] if address.get("tab") in TABS else FIRST_TAB,
            summary=address["summary"] if address.get("summary") in offers() else FIRST_SUMMARY,
            by=address.get("by", ""),
            profile=address.get("profile", ""),
        )
        valid = {}
        for name in Query.__struct_fields__:
            with suppress(Refusal, KeyError):
                read_query({name: address[name]})
                valid[name] = address[name]
        return read_query(valid | {"zone": self.query.zone})

    def _selected(self, query: Query, result: Callable[[], Selection]) -> None:
        if query == self.query:  # Or a later answer is on its way.
            try:
                selection, unreadable = result(), None
            except Exception as error:
                selection, unreadable = None, as_refusal(error)
            self.param.update(selection=selection, unreadable=unreadable)


def read_query(values: Mapping[str, object]) -> Query:
    query = convert({name: value for name, value in values.items() if value}, Query)
    if query.game:
        game_named(query.game)
    return query

"""The tab with the table of standings, and each person's page."""

from functools import partial

import panel as pn

from hiddenroles.analysis.profile import FEW_MATCHES, Profile
from hiddenroles.club.ratings import FIRST_RATING, RATED_MATCHES
from hiddenroles.engine.messages import Command
from hiddenroles.engine.parsing import JsonObject, convert
from hiddenroles.web.explorer import formats
from hiddenroles.web.explorer.charts import MOST_DOTS, RatingChart
from hiddenroles.web.explorer.filters import Filters, NoMatches
from hiddenroles.web.explorer.parts import Pager, View, box, club_text, hold
from hiddenroles.web.explorer.season_data import SeasonAnswer, season_of
from hiddenroles.web.explorer.store import ExplorerStore

PAGE_ROWS = 50


class OpenPerson(Command, frozen=True):
    person_id: str
    """Empty to go back to the standings."""


class OpenHome(Command, frozen=True):
    """Open a group or a room. With both fields empty, go back to the list."""

    group: str = ""
    session_id: str = ""


class ChooseGame(Command, frozen=True):
    game: str


class SeasonView(View):
    """One group's ratings from the matches that meet the filters, or the groups to choose from."""

    def __init__(self, store: ExplorerStore) -> None:
        super().__init__(store)
        self._filters = Filters(store, ("group", "since", "until", "room", "simulated"))
        self._no_matches, self._pager = NoMatches(store), Pager(store, PAGE_ROWS, self._draw_table)
        self._heading, self._table = club_text(), club_text()
        self._rating, self._details = club_text(), club_text()
        self._standings = box("stack card", self._table, self._pager.layout)
        self._history = box("stack card", self._rating)
        self._chart: RatingChart | None = None
        self._answer: SeasonAnswer | None = None
        self._query = store.query
        self.layout = box("stack")
        self.follow(self._ask, "tab", "selection", "profile")

    def handle_tap(self, body: JsonObject) -> None:
        match convert(body, OpenPerson | OpenHome | ChooseGame):
            case OpenPerson(person_id):
                self.store.profile = person_id
            case OpenHome(group, session_id):
                self.store.set_filters(group=group, session_id=session_id, room="", person="")
            case ChooseGame(game):
                self.store.set_filters(game=game)

    def _ask(self) -> None:
        store = self.store
        if store.tab == "season" and store.selection:
            key = store.selection, store.profile
            self.ask_once(key, self._draw, season_of, store.query, store.profile)

    def _draw(self, answer: SeasonAnswer) -> None:
        self._answer = answer
        if self._query != self.store.query:
            self._query, self._pager.page = self.store.query, 0
        self._filters.draw(answer.selection)
        self._heading.html = self._drawn("season_heading", chosen_group=self.store.query.group)
        self.store.profile_name = answer.person.person if answer.person else ""
        if answer.selection.rows.empty:
            self._no_matches.draw()
            content: list[object] = [self._no_matches.layout]
        elif answer.profile:
            self._draw_person(answer.profile)
            content = [self._history, self._details]
        else:
            self._draw_table()
            content = [self._standings]
        hold(self.layout, self._filters.layout, self._heading, *content)
        pn.io.push_notebook(self.layout)  # A served page needs no such push, and gets none.

    def _draw_table(self) -> None:
        assert self._answer
        if len(self._answer.homes) > 1:
            self._table.html = self._drawn("homes", homes=self._pager.cut(self._answer.homes))
        else:
            rows = self._pager.cut(self._answer.table)
            self._table.html = self._drawn("standings", rows=rows, chosen=self.store.query.person)

    def _draw_person(self, profile: Profile) -> None:
        self._rating.html, self._details.html = self._drawn("rating"), self._drawn("profile")
        parts: list[object] = [self._rating]
        if len(profile.history) >= RATED_MATCHES:
            self._chart = self._chart or RatingChart(self._)
            self._chart.show(profile.history, self.store.query.zone)
            parts.append(self._chart.pane)
        hold(self._history, *parts)

    def _drawn(self, template: str, **context: object) -> str:
        return self.filled(
            template,
            season=self._answer,
            game=self.store.query.game,
            percent=partial(formats.percent, _=self._),
            FEW_MATCHES=FEW_MATCHES,
            FIRST_RATING=FIRST_RATING,
            RATED_MATCHES=RATED_MATCHES,
            MOST_DOTS=MOST_DOTS,
            **context,
        )

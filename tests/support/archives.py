"""Scripted matches, played through the real rules into a real database."""

from contextlib import closing
from dataclasses import replace
from itertools import count
from random import Random

from hiddenroles.analysis.match_set import load_matches
from hiddenroles.analysis.tables import read_all
from hiddenroles.engine.messages import EVERYONE, GAME_MASTER, Renamed
from hiddenroles.engine.rules import Moment
from hiddenroles.games import GAMES
from hiddenroles.games.insider.rules import messages as insider
from hiddenroles.games.rozvrat.rules import messages as rozvrat
from hiddenroles.kit.record import Entry, Header, Participant
from hiddenroles.store.club import Group, Person, Place, RoomGroup, lookup, put
from hiddenroles.store.writer import Database

START = 1_900_000_000.0  # 2030-03-17 17:46:40 UTC
NAMES = ("Ana", "Ben", "Cyril", "Dana")
_numbers = count()


def whole_matches(folder):
    """The ids of the matches that an export would hold, since their every event can be read."""
    matches = load_matches([folder])
    batches = read_all({"matches": matches.tables["matches"]}, matches.sources)
    return {each for batch in batches for each in batch["matches"]["match_id"].to_pylist()}


class Script:
    """One match. Each step takes a second, and `save` stores what is new."""

    def __init__(
        self, game, names=NAMES, *, word="bear", seed=0, room="ABCD", session_id="evening",
        started_at=START, simulated=False, group=None, **settings,
    ):  # fmt: skip
        self.id = f"match-{next(_numbers)}"
        self.game, self.group = GAMES[game], group
        players = [Participant(name, f"{session_id}-{n}", n) for n, name in enumerate(names)]
        settings = self.game.rules.settings(**settings)
        self.header = Header(
            self.id, session_id, room, self.game, settings, tuple(players),
            simulated, started_at,
        )  # fmt: skip
        self.match = self.header.new_match()
        self.state = self.match.referee
        self.moment = Moment(Random(seed), lambda: word)
        self.entries, self.saved, self.now = [], 0, started_at
        self.happen(self.game.rules.begin(self.state, self.moment))

    def with_ids(self, ids):
        """Some of its players get other ids than their seats', by their names."""
        players = (
            Participant(each.name, ids.get(each.name, each.player_id), each.colour)
            for each in self.header.players
        )
        self.header = replace(self.header, players=tuple(players))
        return self

    def happen(self, facts, actor=None):
        facts = list(facts)
        self.match.adopt(facts)
        self.now += 1
        self.entries += [Entry(self.now, None if n else actor, *f) for n, f in enumerate(facts)]
        return self

    def do(self, actor, move, seconds=0.0):
        self.moment.seconds = seconds
        return self.happen(self.match.decide(actor, move, self.moment), actor)

    def rename(self, seat, name):
        return self.happen([(EVERYONE, Renamed(seat, name))])

    def time_up(self):
        return self.happen(self.game.rules.time_up(self.state, self.moment))

    def leave(self, seat):
        return self.happen(self.game.rules.leave(self.state, seat))

    def abort(self):
        return self.happen(self.game.rules.abort(self.state))

    def save(self, folder):
        with closing(Database(folder)) as store, store.transaction():
            if self.group:
                self._seat_members(store.connection)
            store.add_match(self.header)
            store.add_entries(self.id, self.saved, self.entries[self.saved :])
        self.saved = len(self.entries)
        return self

    def _seat_members(self, db):
        """A name is one member of its group in any letter case."""
        home, session_id = f"group-{self.group.encode().hex()}", self.header.session_id
        put(db, [Group(home, self.group), RoomGroup(session_id, home)])
        for player in (each for each in self.header.players if not each.bot):
            person_id = f"{home}-{player.name.lower().encode().hex()}"
            put(db, [lookup(db, Person, person_id) or Person(person_id, home, player.name)])
            put(db, [Place(player.player_id, session_id, person_id, present=False)])

    # Zasvěcenec

    def name(self, role):
        return self.state.names[self.state.holder(role)]

    def lead(self, move, seconds=0.0):
        return self.do(self.state.leader, move, seconds)

    def confirm_all(self):
        for seat in self.game.rules.waiting_for(self.state):
            self.do(seat, insider.Confirm())
        return self

    def guessed_by(self, role, seconds=60.0):
        """From the deal to the first vote."""
        self.confirm_all().lead(insider.Guessed(self.state.holder(role)), seconds)
        if self.state.phase == "announcement":
            self.lead(insider.Proceed())
        return self.lead(insider.EndDiscussion()) if self.state.phase == "discussion" else self

    def missed(self):
        return self.confirm_all().time_up().lead(insider.NotGuessed())

    def hands(self, majority):
        return self.lead(insider.Hands(majority)).lead(insider.Reveal())

    # Rozvrat

    def round(self, *choices):
        """The living choose in seat order. Those beyond `choices` Save."""
        given = iter(choices)
        for seat in self.state.alive:
            self.do(seat, next(given, rozvrat.Choice("save")))
        return self

    def table_round(self, choice, dice=()):
        """The first seat's choice with its dice, while the others Save."""
        for seat in self.state.alive:
            self.do(GAME_MASTER, rozvrat.Enter(seat, rozvrat.Choice("save") if seat else choice))
        if dice:
            self.do(GAME_MASTER, rozvrat.Roll(0, dice))
        return self.do(GAME_MASTER, rozvrat.Resolve())


def rows(frame, *columns):
    """Plain tuples, with None for a missing value."""
    chosen = frame[list(columns)].astype(object)
    return list(chosen.where(chosen.notna(), None).itertuples(index=False, name=None))


TABLES = {name: table.columns for name, table in load_matches([]).tables.items()}
"""The columns of each released table."""

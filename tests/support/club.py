"""A club's evenings, played through real rooms on a clock that the test moves."""

import json
import re

from hiddenroles import load
from hiddenroles.background import jobs
from tests.support.rooms import DAY, Evening

SURE_HIT = {"base_faces": 20, "first_strike": True}


class Club(Evening):
    """Its matches are Rozvrat in which the first attack wins."""

    def table(self, *names, title="", group=None):
        return Table(self, names, title, group)

    def evening(self, *names, group=None):
        """One match a week later, which the first of them wins."""
        self.now += 7 * DAY
        table = self.table(*names, group=group).won_by(names[0])
        table.close()
        return table

    @property
    def archive(self):
        return load(self.folder)

    @property
    def wins(self):
        table = self.archive.standings()
        return dict(zip(table.person, table.wins, strict=True))

    def people(self, nickname):
        """Who was behind a nickname, match by match."""
        seats = self.archive.seats
        return list(seats.person[seats.player == nickname])


class Table:
    def __init__(self, club, names, title, group):
        self.club, self.tokens = club, {}
        self.host = club.rooms.open_room("rozvrat", SURE_HIT, title=title, group=group)
        for name in names:
            self.join(name)

    def join(self, name):
        self.tokens[name] = self.host.join(name)
        return self

    def send(self, who, kind, **fields):
        self.club.play(self.club.rooms.seat(self.tokens[who]), kind, **fields)
        return self

    def command(self, kind, **fields):
        self.host.submit({"type": kind, "stamp": self.host.stamp, **fields})
        return self

    def rename(self, old, new):
        self.send(old, "rename", name=new)
        self.tokens[new] = self.tokens.pop(old)
        return self

    def leave(self, name):
        self.send(name, "leave")
        del self.tokens[name]
        return self

    def start(self):
        for name in self.tokens:
            self.send(name, "ready")
        self.club.wait(4)
        return self

    def finish(self, winner):
        others = [name for name in self.tokens if name != winner]
        self.send(winner, "rozvrat", target=others[0])
        for name in others:
            self.send(name, "save")
        self.club.wait(1)
        return self

    def won_by(self, winner):
        return self.start().finish(winner)

    def close(self):
        self.club.rooms.close_room(self.host.lobby.code)

    def debrief(self):
        lobby = self.host.lobby
        return jobs.debrief(self.club.folder, lobby.session_id, lobby.matches, "en", False)


def scoreboard(page):
    """The wins and matches of each row in a debrief's chart of the evening."""
    columns = (
        r'\["label",(\[[^]]*\])\],\["colour",[^]]*\]\],\["wins",([^]]*\])\],\["played",([^]]*\])'
    )
    labels, wins, played = map(json.loads, re.search(columns, page).groups())
    assert len(set(labels)) == len(labels)
    return dict(zip(labels, zip(wins, played, strict=True), strict=True))

"""Recorded matches to draw."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from hiddenroles.kit.record import Entry, Header, Participant, Record
from hiddenroles.simulation.run import simulate
from hiddenroles.store import reader, rows
from tests.support.matches import NAMES


def simulated(game, players, matches=1, bots="random", seed=0, **settings):
    with TemporaryDirectory() as folder:
        simulate(
            game, players=players, matches=matches, bots=bots, settings=settings, seed=seed,
            data_dir=folder,
        )  # fmt: skip
        with reader.reading(Path(folder)) as db:
            ids = db.execute("SELECT match_id FROM matches ORDER BY id").fetchall()
            return [rows.read_record(db, match_id) for (match_id,) in ids]


def played_by(names, match):
    """The same match with people in its seats."""
    players = tuple(Participant(name, f"id{seat}", seat) for seat, name in enumerate(names))
    return Record(replace(match.header, players=players, simulated=False), match.entries)


def recorded(play, match_id="match"):
    """A scripted match, at one event a second. Colours run against seats, to tell them apart."""
    players = tuple(Participant(NAMES[seat], f"id{seat}", 11 - seat) for seat in play.players)
    game, settings = play.game, play.referee.settings
    header = Header(match_id, "evening", "ABCD", game, settings, players, False, 0.0)
    return Record(header, [Entry(at, None, *fact) for at, fact in enumerate(play.match.facts)])


def crowded_evening(people, begin):
    """So many people with the longest names, in matches of four that `begin` plays out."""
    names = [f"Drahomíra Němcová {n:02}" for n in range(people)]
    evening = []
    for first in range(0, people, 2):
        match = recorded(begin(first), f"match-{first}")
        seated = (n % people for n in range(first, first + 4))
        players = tuple(Participant(names[n], f"id{n}", n % 12) for n in seated)
        evening.append(Record(replace(match.header, players=players), match.entries))
    return names, evening

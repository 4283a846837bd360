"""A made-up school year to measure on: groups, their members, and a year of their matches.

Bots play these matches, yet they are not marked as simulated, since a season skips those. So
they belong in a temporary folder, never among real ones.
"""

import time
from contextlib import closing
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from hiddenroles.games import GAMES
from hiddenroles.games.rozvrat.bots.simple import Casual
from hiddenroles.kit.bots import RandomBot
from hiddenroles.kit.record import Entry, Header, Participant
from hiddenroles.simulation.bot_match import BotMatch
from hiddenroles.store.club import Group, Person, Place, RoomGroup, put
from hiddenroles.store.folder import DATABASE
from hiddenroles.store.writer import Database

FIRST_NAMES = (  # noqa: SIM905
    "Anna Jakub Tereza Jan Eliška Tomáš Adéla Matyáš Natálie Filip Karolína Vojtěch Ema Ondřej"
    " Viktorie Adam Sofie Lukáš Kristýna David Barbora Šimon Lucie Matěj Julie Marek Jana Štěpán"
    " Klára Kryštof"
).split()
SETTINGS = {"insider": {}, "rozvrat": {"round_cap": 20}}
BOTS = {"insider": RandomBot, "rozvrat": Casual}
FEWEST_PLAYERS, MOST_PLAYERS = 5, 8
SCRIPTS = 20
"""Different matches for each game and size. They repeat with other people in the seats."""
MATCHES_AN_EVENING = 6
DAY = 86_400


class Class(NamedTuple):
    group: Group
    members: list[Person]


def record_school_year(
    folder: Path, matches: int = 5000, people: int = 600, groups: int = 20, seed: int = 1
) -> list[Class]:
    """Fill a new data folder with the 300 days up to yesterday. `groups=1` is one big group."""
    if (folder / DATABASE).exists():
        raise FileExistsError(f"{folder} has matches already. Use a temporary folder.")
    if people < FEWEST_PLAYERS * groups:
        raise ValueError(f"Each group needs {FEWEST_PLAYERS} people.")
    rng = Random(seed)
    classes = [_class(rng, n, len(range(n, people, groups))) for n in range(groups)]
    firsts = range(0, matches, MATCHES_AN_EVENING)
    year_began = time.time() - 301 * DAY
    turns = {each.group: cycle(rng.sample(each.members, len(each.members))) for each in classes}
    with closing(Database(folder)) as database, database.transaction():
        for group, members in classes:
            put(database.connection, [group, *members])
        for first, (group, members) in zip(firsts, cycle(classes)):
            size = rng.randint(FEWEST_PLAYERS, min(MOST_PLAYERS, len(members)))
            table = rng.sample(list(islice(turns[group], size)), size)
            at = year_began + 300 * DAY * first / matches
            _evening(database, rng, group, table, at, min(MATCHES_AN_EVENING, matches - first))
    return classes


def _class(rng: Random, number: int, size: int) -> Class:
    """Every class has the same first names. Beyond the thirtieth, initials tell them apart."""
    group = Group(_new_id(rng), f"{4 + number // 4}.{'ABCD'[number % 4]}")
    members = []
    for place in range(size):
        lap, first = divmod(place, len(FIRST_NAMES))
        initials = f" {chr(65 + (lap - 1) % 26)}.{(lap - 1) // 26 or ''}" if lap else ""
        members.append(Person(_new_id(rng), group.group_id, FIRST_NAMES[first] + initials))
    return Class(group, members)


def _evening(
    database: Database, rng: Random, group: Group, table: list[Person], at: float, matches: int
) -> None:
    session_id, evening_id = _new_id(rng), _new_id(rng)
    code = "".join(rng.choices("BCDFGHJKLMNPRSTVZ", k=4))
    places = [Place(_new_id(rng), session_id, person.person_id) for person in table]
    players = tuple(Participant(table[n].name, p.player_id, n) for n, p in enumerate(places))
    put(database.connection, [RoomGroup(session_id, group.group_id), *places])
    for turn in range(matches):
        game, started_at = GAMES[rng.choice(list(SETTINGS))], at + 900 * turn
        settings = game.rules.settings(**SETTINGS[game.name])
        header = Header(_new_id(rng), session_id, code, game, settings, players, False, started_at)
        script = _script(game.name, len(players), rng.randrange(SCRIPTS))
        database.add_match(header, evening_id)
        database.add_entries(
            header.match_id, 0, [Entry(started_at + each.at, *each[1:]) for each in script]
        )
    database.delete_room(session_id)


@cache
def _script(name: str, size: int, number: int) -> list[Entry]:
    """A match by the real rules, which began at time 0. Its events know seats by number only."""
    game, rng = GAMES[name], Random(f"{name} {size} {number}")
    players = tuple(Participant(f"Bot {seat}", str(seat), seat) for seat in range(size))
    header = Header("", "", "", game, game.rules.settings(**SETTINGS[name]), players, True, 0.0)
    generators = [Random(rng.random()) for _ in range(size + 1)]
    match = BotMatch(header, [BOTS[name]] * size, generators, record=True)
    match.play()
    return match.entries


def _new_id(rng: Random) -> str:
    return f"{rng.getrandbits(64):016x}"

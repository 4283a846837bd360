"""A simulated club, whose members' strengths are known. Its matches go through the real rules."""

from contextlib import closing
from math import exp
from pathlib import Path
from random import Random
from statistics import NormalDist, mean

from hiddenroles.games import GAMES
from hiddenroles.games.insider.bots.levels import Easy, Hard, Normal
from hiddenroles.games.rozvrat.bots.simple import Casual
from hiddenroles.kit.bots import RandomBot
from hiddenroles.kit.record import Header, Participant
from hiddenroles.simulation.bot_match import BotMatch
from hiddenroles.store.club import Group, Person, Place, RoomGroup, put
from hiddenroles.store.places import close_places
from hiddenroles.store.writer import Database

ANIMALS = "Fox Owl Lynx Wolf Hare Bear Stork Otter Badger Mole Crow Deer Boar Swan Frog Moth"
GROUP = "Simulated club"
FIRST_EVENING = 1_767_376_800  # 2026-01-02 18:00 UTC
WEEK = 7 * 86_400
SPREAD = 0.75
"""The standard deviation of the members' strengths, in log odds."""
ADVANTAGE = {"group": 0.0, "insider": -0.7, "traitor": -0.3}
SETTINGS = {
    "insider": [{}, {}, {"traitor": True}],
    "rozvrat": [{"first_strike": True, "starting_secrets": 4, "round_cap": 20}],
}


class SimulatedClub:
    """Members come as often as they like. With `by_level`, the stronger half has its own table.

    With `asks`, they play Zasvěcenec as the bots of their level do, which takes far longer.
    """

    def __init__(self, seed, members=16, by_level=False, asks=False):
        self.rng, self.seed, self.by_level, self.asks = Random(seed), seed, by_level, asks
        names = [f"Sim {animal}" for animal in ANIMALS.split()[:members]]
        self.strengths = {name: self.rng.gauss(0, SPREAD) for name in names}
        self._keenness = {name: self.rng.uniform(0.45, 0.95) for name in names}

    def record(self, folder, evenings, matches_a_table=6):
        group = Group(f"club{self.seed}", GROUP)
        ids = {name: f"{group.group_id}-{name.split()[1].lower()}" for name in self.strengths}
        with closing(Database(Path(folder))) as database, database.transaction():
            db = database.connection
            put(db, [group, *(Person(ids[name], group.group_id, name, True) for name in ids)])
            for week in range(evenings):
                for number, table in enumerate(self._tables()):
                    session = f"club{self.seed}-{week}-{number}"
                    put(db, [RoomGroup(session, group.group_id)])
                    put(db, (Place(f"{session}-{n}", session, ids[p]) for n, p in enumerate(table)))
                    for turn in range(matches_a_table):
                        header, entries = self._play(session, week, number, turn, table)
                        database.add_match(header, f"{session}-1")
                        database.add_entries(header.match_id, 0, entries)
                    close_places(db, session)
        return self

    def _tables(self):
        rng = self.rng
        here = []
        while len(here) < 4:
            here = [name for name, keen in self._keenness.items() if rng.random() < keen]
        here.sort(key=lambda name: self.by_level * self.strengths[name] + rng.gauss(0, 0.4))
        if len(here) < 8:
            return [here]
        cut = rng.randint(4, len(here) - 4)
        return [here[:cut], here[cut:]]

    def _play(self, session, week, number, turn, names):
        rng = self.rng
        game = GAMES["rozvrat" if turn % 3 == 2 else "insider"]
        needs = game.bots.needs if self.asks else {}
        settings = game.rules.settings(**rng.choice(SETTINGS[game.name]), **needs)
        players = [Participant(name, f"{session}-{n}", n) for n, name in enumerate(names)]
        if not game.roles and len(names) < 5:
            players.append(Participant("casual-1", f"{session}-bot", len(names), "casual"))
        header = Header(
            f"{session}-{turn}", session, f"SIM{number + 1}", game, settings, tuple(players), True,
            FIRST_EVENING + week * WEEK + turn * 1200.0,
        )  # fmt: skip
        strengths = [self.strengths.get(player.name) for player in players]
        play = self._play_with_roles if game.roles else self._play_by_skill
        return header, play(header, strengths).entries

    def _play_by_skill(self, header, strengths):
        """The weaker a member, the more of their turns they waste. Nothing else is arranged."""
        bots = [Casual if each is None else dozing(each) for each in strengths]
        match = BotMatch(header, bots, self._generators(len(bots) + 1), record=True)
        match.play()
        return match

    def _play_with_roles(self, header, strengths):
        """Strengths decide who wins, and a deal is replayed until they do."""
        bots = [level_of(each) if self.asks else RandomBot for each in strengths]
        deal, wanted, attempt = self.rng.random(), None, 0
        while True:
            attempt += 1
            generators = [Random(deal), *self._generators(len(strengths))]
            match = BotMatch(header, bots, generators, record=True)
            result = match.play()
            sides = [role if role in ADVANTAGE else "group" for role in result.roles]
            wanted = wanted or self._draw_winner(sides, strengths)
            winners = {sides[seat] for seat in result.winners}
            if result.ending == "nobody" and attempt == 1:  # The time ran out.
                return match
            if wanted in winners and (wanted != "insider" or len(winners) == 1):
                return match
            if attempt % 20 == 0:  # With this deal's dice, that side cannot win.
                deal, wanted = self.rng.random(), None

    def _draw_winner(self, sides, strengths):
        seats, names = list(zip(sides, strengths, strict=True)), sorted(set(sides))
        levels = (ADVANTAGE[n] + mean(s for side, s in seats if side == n) for n in names)
        return self.rng.choices(names, [exp(level) for level in levels])[0]

    def _generators(self, number):
        return [Random(self.rng.random()) for _ in range(number)]


def level_of(strength):
    return Easy if strength < -SPREAD / 2 else Hard if strength > SPREAD else Normal


def dozing(strength):
    lapses = 0.6 * NormalDist(0, SPREAD).cdf(-strength)

    class Dozing(Casual):
        def choose(self, view, options, rng):
            awake = super().choose(view, options, rng)
            idle = [option for option in options if option.type == "see"]
            return rng.choice(idle) if rng.random() < lapses else awake

    return Dozing

"""A room played through the handles that pages hold, on a clock that the test moves."""

import re
from html import unescape
from random import Random

from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.web.phone.screen import PhoneScreen
from hiddenroles.web.server.main import draw_every_page

DAY = 86_400
NOON = 1_900_065_600


class Evening:
    def __init__(self, folder, seed=0):
        self.now, self.folder, self.rng = 0.0, folder, Random(seed)
        self.date_is_off_by = 0
        self.rooms = RoomRegistry(folder, "en", self.clock, draw_every_page)

    def clock(self):
        return Now(self.now, NOON + self.now + self.date_is_off_by, self.rng)

    def open(self, game, names="ABC", **settings):
        self.host = self.rooms.open_room(game, settings)
        self.tokens = [self.host.join(name) for name in names]

    @property
    def seats(self):
        return [self.rooms.seat(token) for token in self.tokens]

    def wait(self, seconds):
        for _ in range(round(seconds * 4)):
            self.now += 0.25
            self.rooms.tick()

    def get_ready(self):
        for seat in self.seats:
            seat.submit({"type": "ready", "stamp": seat.stamp})

    def start(self):
        self.get_ready()
        self.wait(3)

    def command(self, kind, **fields):
        self.host.submit({"type": kind, "stamp": self.host.stamp, **fields})

    def restart(self, after=0):
        self.rooms.close()
        self.now += after
        self.rooms = RoomRegistry(self.folder, "en", self.clock, draw_every_page)
        self.host = self.rooms.host(self.host.lobby.code)

    def play(self, seat, kind, **fields):
        seat.submit({"type": kind, "stamp": seat.stamp, **fields})

    def with_role(self, role):
        return next(seat for seat in self.seats if seat and seat.view.role == role)

    def to_questions(self):
        self.start()
        self.command("carry_on")
        return self.with_role("leader")


def phone_text(seat, *regions, language="en"):
    """What a freshly loaded phone says, in all its regions or in some."""
    drawn = PhoneScreen(seat, language).frame()["regions"]
    html = " ".join(drawn[name] for name in regions or drawn)
    return " ".join(unescape(re.sub("<[^>]*>", "", html)).split())

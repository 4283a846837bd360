"""The server is killed with no warning, and started again."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from itertools import count, pairwise
from random import Random

import pytest
from playwright.sync_api import expect

from hiddenroles.engine.rules import Moment
from hiddenroles.store.reader import reading
from hiddenroles.store.rows import read_record
from tools.evening import (
    NAMES,
    PATIENCE_MS,
    TWELVE,
    expect_live,
    expect_round,
    open_screens,
    query,
    save_on,
)
from tools.pages import tap
from tools.server import until

pytestmark = [pytest.mark.slow, pytest.mark.rigged(per_test=True)]

KILLS = 50
FEW_SECONDS = 4


class Table:
    """Plays match after match at full speed, and resends a command that got no answer."""

    def __init__(self, room, seed):
        self.room, self.rng = room, Random(seed)
        self.done, self.unanswered, self.resent = [], None, 0

    def step(self):
        if self.unanswered:
            self.resent += 1
            self.send(accepted=(None, "stale"))  # Stale if it was stored and only its answer lost.
            return
        seat = self.rng.randrange(len(self.room.players))
        # The dice of an attack decide which events follow, so it could not be checked below.
        options = [o for o in self.room.players[seat].document["options"] if o["type"] != "rozvrat"]
        if options:
            self.unanswered = seat, self.rng.choice(options)
            self.send()

    def send(self, accepted=(None,)):
        seat, command = self.unanswered
        assert self.room.players[seat].post(command).json.get("error") in accepted
        self.done.append(self.unanswered)
        self.unanswered = None


class Door:
    """Opens rooms and fills them."""

    def __init__(self, server):
        self.server, self.done, self.room, self.tries = server, [], None, count()

    def step(self):
        number = next(self.tries)
        if number % 12 == 0 or not self.room:
            self.room = None
            self.room = self.server.open_room("insider")
        self.done.append(self.room.join(f"Guest {number}"))


def work_until_killed(client):
    with suppress(OSError, HTTPException):
        while True:
            client.step()


def kill_under_load(server, clients, delay):
    before = sum(len(client.done) for client in clients)
    with ThreadPoolExecutor(len(clients)) as pool:
        work = pool.map(work_until_killed, clients)
        try:
            until(lambda: sum(len(client.done) for client in clients) > before + 30)
            time.sleep(delay)
        finally:
            server.kill()
        list(work)


def stored_matches(room):
    ids = query(room.server, "SELECT match_id FROM matches WHERE room = ? ORDER BY id", room.code)
    with reading(room.server.folder) as db:
        return [read_record(db, match_id) for (match_id,) in ids]


def assert_each_move_is_stored_whole(records, moves):
    """The rules say which events each move causes, and the database must hold just those."""
    moves, moment = list(moves), Moment(Random(0), lambda: "word", 0.0)
    for record in records:
        match, entries = record.header.new_match(), record.entries
        starts = [n for n, entry in enumerate(entries) if entry.actor is not None]
        for start, end in pairwise([0, *starts, len(entries)]):
            if start == 0:
                due = match.rules.begin(match.referee, moment)
            else:
                seat, command = moves.pop(0)
                assert entries[start].actor == seat
                body = {key: value for key, value in command.items() if key != "stamp"}
                due = match.decide(seat, match.rules.read_move(body, match.public.names), moment)
            assert [e.event.type for e in entries[start:end]] == [event.type for _, event in due]
            match.adopt((entry.audience, entry.event) for entry in entries[start:end])
    assert moves == []


def test_fifty_kills_under_load_lose_no_command_and_leave_none_half_applied(server):
    rooms = [
        server.open_room("rozvrat", NAMES, round_cap=2),
        server.open_room("rozvrat", TWELVE[:5], round_cap=3, round_seconds=3600),
        server.open_room("insider", TWELVE[:4], question_seconds=3600),
        server.open_room("insider", TWELVE[:5], traitor=True, voting="phones"),
    ]
    tables, door = [Table(room, seed) for seed, room in enumerate(rooms)], Door(server)
    moments = Random(9)
    for _ in range(KILLS):
        kill_under_load(server, [*tables, door], moments.uniform(0, 0.05))
        server.start()
    for table in tables:
        if table.unanswered:
            table.step()
    assert [guest.view["name"] for guest in door.done] == [guest.name for guest in door.done]
    server.stop()

    assert sum(table.resent for table in tables) >= 10, "Too few kills hit a command in flight."
    assert query(server, "PRAGMA integrity_check") == [("ok",)]
    lobbies = {}
    for row in query(server, "SELECT lobby, secrets FROM rooms"):
        lobby, secrets = (json.loads(part or '{"seats": {}}') for part in row)
        assert {player["player_id"] for player in lobby["players"]} == {*secrets["seats"].values()}
        lobbies[lobby["code"]] = lobby
    for table in tables:
        records, lobby = stored_matches(table.room), lobbies[table.room.code]
        assert_each_move_is_stored_whole(
            records, [m for m in table.done if m[1]["type"] != "ready"]
        )
        outcomes = [outcome for record in records if (outcome := record.match.public.outcome)]
        assert outcomes
        assert lobby["matches"] == len(records)
        ready = [seat for seat, command in table.done if command["type"] == "ready"]
        for seat, player in enumerate(lobby["players"]):
            assert player["taps"] == ready.count(seat)
            assert player["played"] == sum(o.ending != "unrecorded" for o in outcomes)
            assert player["wins"] == sum(seat in o.winners for o in outcomes)


def test_hourglasses_come_back_paused_as_they_were_and_the_next_move_resumes_them(server):
    insider = server.open_room("insider", TWELVE[:4]).start()
    insider.everyone_plays("confirm")
    rozvrat = server.open_room("rozvrat", NAMES, round_seconds=300).start()
    moves = {insider.with_role("leader"): "answer", rozvrat.players[0]: "save"}
    until(lambda: rozvrat.players[0].seconds_left < 300 - FEW_SECONDS - 1)
    had = [player.seconds_left for player in moves]
    server.kill()
    server.start()
    have = [player.seconds_left for player in moves]
    assert have == pytest.approx(had, abs=FEW_SECONDS)
    server.kill()  # A second crash, with nothing resumed, costs nothing more.
    server.start()

    for (player, move), left in zip(moves.items(), have, strict=True):
        assert (player.view["hourglass"]["paused"], player.seconds_left) == (True, left)
        assert player.play(move)["view"]["hourglass"]["paused"] is False
        until(lambda player=player, left=left: player.seconds_left < left)
        assert player.seconds_left > left - 60


def test_open_pages_recover_by_themselves_and_the_host_resumes_the_clock(server, devices):
    room = server.open_room("rozvrat", NAMES, round_seconds=900).start()
    pages = open_screens(devices, room, server.url)
    room.everyone_plays("save")
    room.players[1].play("steal")
    server.kill()
    for page in pages.values():
        expect(page.locator("#offline")).to_be_visible()
    server.start()
    for page in pages.values():
        expect(page.locator("#hourglass")).to_have_class("paused", timeout=PATIENCE_MS)
        expect_live(page)

    tap(pages["dashboard"], "Resume")
    for page in pages.values():
        expect(page.locator("#hourglass")).not_to_have_class("paused")
    assert room.players[0].view["waiting_for"] == ["Ada", "Cyril"]
    room.players[2].play("save")
    save_on(pages["phone"])
    for page in pages.values():
        expect_round(page, 3)

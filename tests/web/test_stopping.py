"""The server is asked to stop in the middle of play."""

import json
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from itertools import count

import pytest
from websockets.exceptions import WebSocketException

from hiddenroles import load
from hiddenroles.rooms.registry import CHECKPOINT_SECONDS
from hiddenroles.store.folder import DATABASE
from tools.evening import NAMES
from tools.panel_client import big_screen, host_cookie
from tools.server import until

pytestmark = pytest.mark.rigged(per_test=True)

GONE = OSError, HTTPException, WebSocketException


def test_a_slow_stop_keeps_the_database_for_the_last_ticks_and_taps(server):
    room = server.open_room("rozvrat", NAMES, round_seconds=120).start()
    lobby, replies = server.open_room("rozvrat"), []

    def tap_until_gone():
        with suppress(*GONE):
            for cap in count(10):
                settings = {"round_cap": 10 + cap % 50}
                replies.append(lobby.call({"type": "change_settings", "settings": settings}))

    server.rig(stop_seconds=CHECKPOINT_SECONDS + 0.5)
    with ThreadPoolExecutor() as threads:
        threads.submit(tap_until_gone)
        until(lambda: replies)
        server.stop()
    assert {reply.status for reply in replies} <= {200, 429}
    server.start()
    assert room.players[0].seconds_left > 60


@pytest.mark.big_screen
def test_big_screens_that_are_loading_or_talking_end_quietly(server):
    room, seen = server.open_room("rozvrat", NAMES).start(), []

    def watch_until_gone(pulses):
        with suppress(*GONE, TypeError):  # A page that was cut short holds no token.
            while True:
                with big_screen(server, f"/host?board={room.code}") as screen:
                    for _ in range(pulses):
                        screen.post({"type": "pulse"})
                        screen.drain()
                    seen.append(json.loads(screen.document))

    with ThreadPoolExecutor() as threads:
        watchers = [threads.submit(watch_until_gone, pulses) for pulses in (0, 5, 50)]
        until(lambda: len(seen) >= 3, 60)
        server.stop()
    assert [watcher.exception() for watcher in watchers] == [None] * 3


@pytest.mark.big_screen
def test_a_servers_first_tap_leaves_nothing_running_that_would_outlast_the_stop(server):
    room = server.open_room("rozvrat")
    server.rig(stop_seconds=0.5)
    with big_screen(server, f"/host?room={room.code}", host_cookie(server, room)) as host:
        host.post({"type": "add_bot", "bot": "random"})
        host.next_with("random")
        before = server.process.num_ctx_switches().voluntary
        time.sleep(1)
        assert server.process.num_ctx_switches().voluntary - before < 200  # A spin makes 3,000.
        server.stop()


def test_a_closed_terminal_stops_it_cleanly_so_that_the_one_file_is_whole(server, tmp_path):
    server.open_room("rozvrat", NAMES).start().send("end_match")
    server.process.send_signal(signal.SIGHUP)
    server.process.wait(30)
    assert not (server.folder / f"{DATABASE}-wal").exists()
    assert len(load(shutil.copy(server.folder / DATABASE, tmp_path / "copy"))) == 1
